//! Lets retention delete a whole ledger.

use std::{sync::Arc, time::Duration};

use accounts::{SystemTime, TimeSource};
use anyhow::Result;
use model::{Time, limits::HISTORY};
use spile::{
    Node, Surroundings,
    settings::{self, Settings},
};

struct Ahead;

impl TimeSource for Ahead {
    fn now(&self) -> Time {
        SystemTime.now() + 2 * HISTORY
    }
}

pub async fn prune() -> Result<()> {
    let mut settings = Settings::from_environment();
    settings.set(&settings::LISTEN, "127.0.0.1:0");
    settings.set(&settings::RETENTION, "30d");
    let node = Node::start(&settings, Surroundings { time: Arc::new(Ahead), ..Surroundings::real()? }).await?;
    while node.webhooks.accounts.db.query("SELECT id FROM events ORDER BY id DESC LIMIT 1").exists().await? {
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    node.stop().await;
    Ok(())
}
