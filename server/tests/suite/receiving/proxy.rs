//! Runs `spile gate` on a world's database.

use std::{
    fs::{self, File},
    net::SocketAddr,
    path::PathBuf,
};

use tokio::process::Command;

use super::signer::*;
use crate::harness::*;

pub struct Proxy {
    pub process: Process,
    pub address: SocketAddr,
    pub api: Api,
    log: PathBuf,
}

/// With no server to make it, the SQLite file's folder may not be there yet.
pub fn inbox_url(world: &World) -> &str {
    fs::create_dir_all(world.folder.join("data")).unwrap();
    &world.database.url
}

pub fn gate_command(world: &World, handler: &Receiver, secrets: &str, flags: &[&str]) -> Command {
    let mut command = world.command(&["gate", "--listen", "127.0.0.1:0", "--database", inbox_url(world)]);
    command.args(["--forward-to", &handler.url()]).args(flags).env("SPILE_GATE_SECRETS", secrets);
    command
}

impl Proxy {
    /// For `sayren`, which needs no registration.
    pub async fn start(world: &World, handler: &Receiver, flags: &[&str]) -> Proxy {
        Proxy::spawn(world, gate_command(world, handler, SECRET, &[&["--profile", "sayren"], flags].concat())).await
    }

    pub async fn spawn(world: &World, mut command: Command) -> Proxy {
        let log = world.folder.join(format!("{}.log", rand::random::<u64>()));
        let mut process = Process::spawn(command.env("SPILE_LOG", "trace").stderr(File::create(&log).unwrap()));
        let address = process.line().await.rsplit_once("http://").unwrap().1.parse().unwrap();
        Proxy { process, address, api: world.visitor().at(address), log }
    }

    pub async fn send(&self, draft: &Draft) -> Answer {
        draft.signed().send(&self.api).await
    }

    /// Sends it, and expects it to be taken with this status and word.
    pub async fn takes(&self, draft: &Draft, status: u16, word: &str) {
        assert_eq!(self.send(draft).await.with_status(status)["status"], word, "{}", draft.body);
    }

    /// Stops it, and checks that its log, at the most talkative level, says `words` and nothing private.
    pub async fn stop_having_logged(self, words: &str) {
        self.process.signal("TERM").await;
        assert!(self.process.ended().await.success());
        let log = fs::read_to_string(self.log).unwrap();
        assert!(log.contains(words), "expected {words:?} in {log}");
        for private in [PAYLOAD, &SECRET["whsec_".len()..], "marker-in-a-secret"] {
            assert_eq!(log.lines().find(|line| line.contains(private)), None);
        }
    }
}

/// Waits until the inbox has exactly `count` rows that meet the condition.
pub async fn inbox_has(world: &World, count: i64, condition: &str) {
    eventually(async || {
        let found = world.database.count(&format!("spile_gate_inbox WHERE {condition}")).await;
        (found == count).then_some(()).ok_or(format!("{found} rows where {condition}"))
    })
    .await;
}
