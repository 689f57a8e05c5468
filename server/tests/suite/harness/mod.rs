//! Gives each test a world of its own: a database, a clock, names, nodes and receivers.

mod api;
mod browser;
mod database;
mod door;
mod mailbox;
mod partner;
mod process;
mod receiver;
mod shop;
mod surroundings;
mod world;

use std::time::{Duration, Instant};

pub use api::{Answer, Api, Fields};
pub use browser::{Browser, PASSWORD, token_of, with};
pub use database::{Database, Engine, Scratch};
pub use door::Door;
pub use partner::{ALL_SCOPES, Endpoint, Partner, Platform};
pub use process::{Ended, Process, repository};
pub use receiver::{Receiver, Reply};
pub use serde_json::{Value, json};
pub use shop::{CUSTOMER, EVERY_SCOPE, Shop};
pub use spile::settings;
pub use world::{World, run};

/// Long enough for a busy machine. Only a test that fails waits for all of it.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Makes the tests `name::sqlite` and `name::postgres` of each `async fn name(world: World)`.
macro_rules! on_both_databases {
    ($($name:ident),+ $(,)?) => {
        $(mod $name {
            #[test]
            fn sqlite() {
                $crate::harness::run($crate::harness::Engine::Sqlite, super::$name);
            }

            #[test]
            fn postgres() {
                $crate::harness::run($crate::harness::Engine::Postgres, super::$name);
            }
        })+
    };
}

/// For what only one database does, such as `only_on!(Postgres: name)` for several nodes.
macro_rules! only_on {
    ($engine:ident: $($name:ident),+ $(,)?) => {
        $(mod $name {
            #[test]
            fn only() {
                $crate::harness::run($crate::harness::Engine::$engine, super::$name);
            }
        })+
    };
}

pub(crate) use {on_both_databases, only_on};

/// Asks until `probe` answers `Ok`. Its last `Err` says what was seen instead.
pub async fn eventually<T>(mut probe: impl AsyncFnMut() -> Result<T, String>) -> T {
    let began = Instant::now();
    loop {
        match probe().await {
            Ok(found) => return found,
            Err(seen) => assert!(began.elapsed() < PATIENCE, "gave up waiting: {seen}"),
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

/// Long enough for something that must not happen to show itself.
pub async fn a_quiet_moment() {
    tokio::time::sleep(Duration::from_millis(300)).await;
}

pub fn sorted(mut ids: Vec<String>) -> Vec<String> {
    ids.sort();
    ids
}
