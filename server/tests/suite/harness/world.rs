//! One test's installation, and the nodes that serve it inside the test's process.

use std::{path::PathBuf, sync::Arc};

use accounts::{Operator, SecretKey};
use spile::{
    Node, Surroundings,
    settings::{self, Setting, Settings},
};
use tokio::sync::Semaphore;

use super::{
    Api, Engine, Platform,
    api::Front,
    database::{Database, Scratch},
    surroundings::{Clock, Dns},
};

/// However many cores there are, the tests fit in Postgres's default of 100 connections.
static WORLDS_AT_ONCE: Semaphore = Semaphore::const_new(3);

pub struct World {
    pub database: Database,
    /// For the test's own files.
    pub folder: PathBuf,
    pub clock: Arc<Clock>,
    pub dns: Arc<Dns>,
    pub(super) settings: Settings,
    pub(super) front: Front,
    node: Option<Node>,
}

pub fn run(engine: Engine, test: impl AsyncFnOnce(World)) {
    // Its threads bear the test's name, so that what they log can be told apart.
    let test_name = std::thread::current().name().unwrap().to_owned();
    let runtime = || {
        tokio::runtime::Builder::new_multi_thread()
            .thread_name(&test_name)
            .worker_threads(2)
            .enable_all()
            .build()
            .unwrap()
    };
    let _turn = runtime().block_on(WORLDS_AT_ONCE.acquire());
    let scratch = Scratch::new(engine);
    runtime().block_on(test(World::new(&scratch)));
}

impl World {
    fn new(scratch: &Scratch) -> Self {
        let (database, folder, mut settings) = (scratch.database(), scratch.folder(), Settings::default());
        settings.set(&settings::LISTEN, "127.0.0.1:0");
        settings.set(&settings::DATA_DIR, folder.join("data").to_str().unwrap());
        settings.set(&settings::ALLOW_TARGETS, "127.0.0.1/32");
        if database.engine == Engine::Postgres {
            settings.set(&settings::DATABASE_URL, &database.url);
            settings.set(&settings::SECRET_KEY, SecretKey::generate().to_base64());
        }
        let (clock, dns, front) = Default::default();
        World { database, folder, clock, dns, settings, front, node: None }
    }

    /// For the nodes and commands that start from now on. An empty value unsets it.
    pub fn set(&mut self, setting: &Setting, value: &str) {
        self.settings.set(setting, value);
    }

    /// Starts the node, and makes a platform key.
    pub async fn start(&mut self) -> Platform {
        self.restart().await;
        let key = self.node().webhooks.accounts.create_platform_key(&Operator::command_line(), None).await.unwrap();
        self.platform(&key.secret)
    }

    pub async fn stop(&mut self) {
        if let Some(node) = self.node.take() {
            node.stop().await;
        }
    }

    /// The test's keys follow the node to its new port.
    pub async fn restart(&mut self) {
        self.stop().await;
        let node = self.another_node().await;
        *self.front.lock() = Some(node.address);
        self.node = Some(node);
    }

    pub fn node(&self) -> &Node {
        self.node.as_ref().expect("a running node")
    }

    /// A node on the same database, with the same clock and names. Reach it with [`Api::through`].
    pub async fn another_node(&self) -> Node {
        let surroundings = Surroundings { time: self.clock.clone(), resolver: self.dns.clone() };
        Node::start(&self.settings, surroundings).await.unwrap()
    }

    pub fn platform(&self, key: &str) -> Platform {
        Platform(Api::new(self.front.clone(), "/platform/v1", key))
    }

    /// Calls with no key, and with whole paths.
    pub fn visitor(&self) -> Api {
        Api::new(self.front.clone(), "", "")
    }
}
