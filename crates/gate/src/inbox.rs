//! The inbox: a row for each event, claimed under its primary key. Writes share their commits.
//!
//! ```text
//! answered once handled:  processing ──▶ processed, or retryable ──(sent again)──▶ processing
//! answered at once:       queued ──▶ running ──▶ processed, queued again, or dead
//! for a person:           held, dead ──(released)──▶ queued
//! ```

use std::{
    collections::HashMap,
    time::{Duration, UNIX_EPOCH},
};

use bytes::Bytes;
use db::{Db, GroupCommit, Input, Migrations, Tx, Writer};
use tokio::sync::oneshot;

use crate::OpenError;

pub(crate) mod state {
    pub const PROCESSING: &str = "processing";
    pub const PROCESSED: &str = "processed";
    pub const RETRYABLE: &str = "retryable";
    pub const QUEUED: &str = "queued";
    pub const RUNNING: &str = "running";
    pub const HELD: &str = "held";
    pub const DEAD: &str = "dead";
}

/// Unix milliseconds, `ahead` from now.
pub(crate) fn time(ahead: Duration) -> i64 {
    i64::try_from(UNIX_EPOCH.elapsed().unwrap_or_default().saturating_add(ahead).as_millis()).unwrap_or(i64::MAX)
}

#[derive(Debug, thiserror::Error)]
#[error("the inbox is unavailable")]
pub(crate) struct Unavailable;

/// The right to change one row, until someone else claims it.
#[derive(Clone, sqlx::FromRow)]
pub(crate) struct Claim {
    pub key: String,
    pub holder: i64,
    pub attempts: i64,
    pub steps: String,
}

pub(crate) struct Arrival {
    pub key: String,
    pub event_type: String,
    pub state: &'static str,
    pub due_at: i64,
    pub reason: Option<String>,
    /// Its headers as JSON, and its body, if the gate may have to run it by itself.
    pub request: Option<(String, Bytes)>,
}

pub(crate) enum Admission {
    Claimed(Claim),
    /// The state of the row that was there first.
    Known(String),
}

/// What is `None` is kept.
#[derive(Default)]
pub(crate) struct Change {
    pub state: Option<&'static str>,
    pub due_at: Option<i64>,
    pub steps: Option<String>,
    pub reason: Option<&'static str>,
}

pub(crate) struct Inbox {
    pub db: Db,
    pub name: String,
    arrivals: GroupCommit<Arrivals>,
    changes: GroupCommit<Changes>,
}

pub(crate) async fn open_database(url: &str) -> Result<Db, OpenError> {
    let mut migrations =
        Migrations { sqlite: sqlx::migrate!("migrations/sqlite"), postgres: sqlx::migrate!("migrations/postgres") };
    // The database may be the application's own, with migrations of its own.
    migrations.sqlite.dangerous_set_table_name("spile_gate_migrations");
    migrations.postgres.dangerous_set_table_name("spile_gate_migrations");
    let location = url.parse().map_err(|expected: &str| OpenError::Inbox(expected.into()))?;
    Db::open(&location, migrations).await.map_err(|error| OpenError::Inbox(error.to_string().into()))
}

impl Inbox {
    pub async fn open(url: &str, name: String) -> Result<Self, OpenError> {
        let db = open_database(url).await?;
        let ((arrivals, admitter), (changes, changer)) = (GroupCommit::new(db.clone()), GroupCommit::new(db.clone()));
        tokio::spawn(admitter.run(Arrivals(name.clone())));
        tokio::spawn(changer.run(Changes(name.clone())));
        Ok(Inbox { db, name, arrivals, changes })
    }

    /// Claims the event if it is new, retryable, or under a claim that has expired.
    pub async fn admit(&self, arrival: Arrival) -> Result<Admission, Unavailable> {
        let (reply, answer) = oneshot::channel();
        let weight = 1 + arrival.request.as_ref().map_or(0, |(_, body)| body.len() / 1024) as u32;
        self.arrivals.try_submit((arrival, reply), weight).map_err(|_| Unavailable)?;
        answer.await.map_err(|_| Unavailable)
    }

    /// Answers whether the claim still held. A stale holder changes nothing.
    pub async fn change(&self, claim: &Claim, change: Change) -> Result<bool, Unavailable> {
        let (reply, answer) = oneshot::channel();
        self.changes.submit((claim.key.clone(), claim.holder, change, reply), 1).await;
        answer.await.map_err(|_| Unavailable)
    }
}

struct Arrivals(String);

const TAKE_OVER: &str = "
    ON CONFLICT (gate, key) DO UPDATE SET state = excluded.state, holder = excluded.holder, due_at = excluded.due_at,
        attempts = spile_gate_inbox.attempts + excluded.attempts, reason = excluded.reason, headers = excluded.headers,
        body = excluded.body, updated_at = excluded.updated_at
    WHERE spile_gate_inbox.state = 'retryable'
        OR (spile_gate_inbox.state = 'processing' AND spile_gate_inbox.due_at < excluded.updated_at)
    RETURNING key, holder, attempts, steps";

impl Writer for Arrivals {
    type Item = (Arrival, oneshot::Sender<Admission>);
    type Written = Vec<Admission>;
    type Error = db::Error;

    const QUEUE_WEIGHT: u32 = 16 * 1024;
    const BATCH_WEIGHT: u32 = 1024;
    const OUTLASTS_OUTAGES: bool = false;

    async fn write(&self, tx: &mut Tx, items: &[Self::Item]) -> db::Result<Vec<Admission>> {
        // Of copies in one batch, the first stands for all.
        let mut firsts: Vec<&Arrival> = items.iter().map(|(arrival, _)| arrival).collect();
        firsts.sort_by_key(|arrival| &arrival.key);
        firsts.dedup_by_key(|arrival| &arrival.key);
        let rows = Input::new(&firsts)
            .column("gate", |_| &self.0)
            .column("key", |arrival| &arrival.key)
            .column("event_type", |arrival| &arrival.event_type)
            .column("state", |arrival| arrival.state)
            .column("holder", |_| rand::random::<i64>())
            .column("due_at", |arrival| arrival.due_at)
            .column("attempts", |arrival| i64::from(arrival.state == state::PROCESSING))
            .column("reason", |arrival| &arrival.reason)
            .column("headers", |arrival| arrival.request.as_ref().map(|(headers, _)| headers))
            .column("body", |arrival| arrival.request.as_ref().map(|(_, body)| &body[..]))
            .column("updated_at", |_| time(Duration::ZERO));
        let claims: Vec<Claim> = rows.insert(tx.conn(), "spile_gate_inbox", TAKE_OVER).all().await?;
        let mut claims: HashMap<String, Claim> = claims.into_iter().map(|claim| (claim.key.clone(), claim)).collect();
        let won: Vec<Option<Claim>> = items.iter().map(|(arrival, _)| claims.remove(&arrival.key)).collect();

        let lost: Vec<&String> =
            items.iter().zip(&won).filter(|(_, claim)| claim.is_none()).map(|((arrival, _), _)| &arrival.key).collect();
        let lost = Input::new(&lost).key("gate", |_| &self.0).key("key", |key| *key);
        let states: HashMap<String, String> =
            lost.select(tx.conn(), "spile_gate_inbox", "input.key, state").all().await?.into_iter().collect();
        let known = |key| Admission::Known(states.get(key).cloned().unwrap_or(state::PROCESSING.into()));
        Ok(items
            .iter()
            .zip(won)
            .map(|((arrival, _), claim)| claim.map_or_else(|| known(&arrival.key), Admission::Claimed))
            .collect())
    }

    fn committed(&self, items: Vec<Self::Item>, admissions: Vec<Admission>) {
        items.into_iter().zip(admissions).for_each(|((_, reply), admission)| _ = reply.send(admission));
    }

    fn failed(&self, _: Vec<Self::Item>, error: db::Error) {
        tracing::error!(%error, "cannot claim events in the inbox");
    }
}

struct Changes(String);

impl Writer for Changes {
    type Item = (String, i64, Change, oneshot::Sender<bool>);
    type Written = Vec<i64>;
    type Error = db::Error;

    const QUEUE_WEIGHT: u32 = 4096;
    const BATCH_WEIGHT: u32 = 1024;
    /// A handler's success is worth waiting for: losing it would run the handler again.
    const OUTLASTS_OUTAGES: bool = true;

    async fn write(&self, tx: &mut Tx, items: &[Self::Item]) -> db::Result<Vec<i64>> {
        let (mut left, mut held): (Vec<&Self::Item>, _) = (items.iter().collect(), Vec::new());
        left.sort_by_key(|(key, ..)| key);
        // One statement can change a row only once, so a second change to it waits for the next.
        while !left.is_empty() {
            let mut last = None;
            let (round, later): (Vec<_>, Vec<_>) =
                left.into_iter().partition(|(key, ..)| last.replace(key) != Some(key));
            let rows = Input::new(&round)
                .key("gate", |_| &self.0)
                .key("key", |item| &item.0)
                .column("claimant", |item| item.1)
                .column("new_state", |item| item.2.state)
                .column("new_due_at", |item| item.2.due_at)
                .column("new_steps", |item| &item.2.steps)
                .column("new_reason", |item| item.2.reason)
                .column("now", |_| time(Duration::ZERO));
            let set = "state = COALESCE(new_state, state), due_at = COALESCE(new_due_at, due_at), reason = COALESCE(new_reason, reason),
                       steps = CASE WHEN new_state = 'processed' THEN '{}' ELSE COALESCE(new_steps, steps) END, updated_at = now,
                       headers = CASE WHEN new_state = 'processed' THEN NULL ELSE headers END,
                       body = CASE WHEN new_state = 'processed' THEN NULL ELSE body END";
            let fence = "AND holder = claimant AND state IN ('processing', 'running') RETURNING holder";
            held.extend(rows.update(tx.conn(), "spile_gate_inbox", set, fence).column::<i64>().await?);
            left = later;
        }
        Ok(held)
    }

    fn committed(&self, items: Vec<Self::Item>, held: Vec<i64>) {
        items.into_iter().for_each(|(_, holder, _, reply)| _ = reply.send(held.contains(&holder)));
    }

    fn failed(&self, _: Vec<Self::Item>, error: db::Error) {
        tracing::error!(%error, "cannot record in the inbox");
    }
}
