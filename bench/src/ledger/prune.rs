//! Lets retention delete a whole ledger.

use std::{sync::Arc, time::Duration};

use accounts::{SystemTime, TimeSource};
use anyhow::Result;
use model::{EventId, Id, Time, limits::HISTORY};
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
    // What is pending stays so: it is blocked, and its retry is far off.
    settings.set(&settings::ALLOW_TARGETS, "");
    settings.set(&settings::RETRY_SCHEDULE, ["365d"; 20].join(","));
    let node = Node::start(&settings, Surroundings { time: Arc::new(Ahead), ..Surroundings::real()? }).await?;
    let (db, now) = (&node.webhooks.accounts.db, EventId::first_at(SystemTime.now()));
    let ended = "SELECT id FROM events WHERE id < $1 AND NOT EXISTS (SELECT 1 FROM queue WHERE event_id = events.id) ORDER BY id DESC LIMIT 1";
    while db.query(ended).bind(now).exists().await? {
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    node.stop().await;
    Ok(())
}
