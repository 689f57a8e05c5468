//! What is held or dead, for a person to release or discard.

use db::Db;

use crate::{BoxError, OpenError, inbox::open_database};

/// An event that waits for a person.
#[derive(Debug, sqlx::FromRow)]
#[non_exhaustive]
pub struct Waiting {
    /// What to release or discard it by.
    #[sqlx(rename = "key")]
    pub id: String,
    /// Empty if it named none.
    pub event_type: String,
    /// `held` for a suspected duplicate, or `dead`.
    pub state: String,
    /// Why it is here.
    pub reason: String,
    /// Since when, in Unix milliseconds.
    pub updated_at: i64,
}

/// One gate's held events and dead letters. It works beside a running gate.
pub struct Review {
    db: Db,
    name: String,
}

const WAITING: &str = "WHERE gate = $1 AND state IN ('held', 'dead')";

impl Review {
    /// `name` is the gate's; `default` unless it was given one.
    pub async fn open(database_url: &str, name: &str) -> Result<Review, OpenError> {
        Ok(Review { db: open_database(database_url).await?, name: name.to_owned() })
    }

    /// Oldest first.
    pub async fn list(&self) -> Result<Vec<Waiting>, BoxError> {
        let sql = "SELECT key, event_type, state, reason, updated_at FROM spile_gate_inbox
                   WHERE gate || '' = $1 AND state IN ('held', 'dead') ORDER BY updated_at";
        Ok(self.db.query(sql).bind(&self.name).all().await?)
    }

    /// The request's body, if that event is waiting.
    pub async fn body(&self, id: &str) -> Result<Option<Vec<u8>>, BoxError> {
        Ok(self
            .db
            .query(["SELECT body FROM spile_gate_inbox", WAITING, "AND key = $2"])
            .bind(&self.name)
            .bind(id)
            .column()
            .await?
            .pop())
    }

    /// Has the running gate give it to the handler, with all its retries. False if it is not waiting.
    pub async fn release(&self, id: &str) -> Result<bool, BoxError> {
        self.decide(id, "state = 'queued', due_at = 0, attempts = 0, reason = NULL").await
    }

    /// Drops its payload for good. Within the retention, a copy is still known for a duplicate. False if it is not waiting.
    pub async fn discard(&self, id: &str) -> Result<bool, BoxError> {
        self.decide(id, "state = 'processed', headers = NULL, body = NULL, steps = '{}'").await
    }

    async fn decide(&self, id: &str, set: &'static str) -> Result<bool, BoxError> {
        let query = self.db.write(["UPDATE spile_gate_inbox SET", set, WAITING, "AND key = $2"]);
        Ok(query.bind(&self.name).bind(id).run().await? == 1)
    }
}
