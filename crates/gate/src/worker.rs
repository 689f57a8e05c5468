//! Runs queued and released events, with retries; and forgets finished ones when their time is up.

use std::{sync::Arc, time::Duration};

use http::HeaderMap;
use tokio::{sync::Semaphore, time::Instant};
use tokio_util::sync::CancellationToken;

use crate::{
    Event,
    inbox::{Change, Claim, state, time},
    service::Shared,
};

const AT_ONCE: usize = 32;
const POLL_INTERVAL: Duration = Duration::from_millis(250);
const FORGET_INTERVAL: Duration = Duration::from_secs(10);
const FORGET_BATCH: u64 = 1000;

const KEPT: [&str; 4] = ["content-type", "maple-", "sayren-", "webhook-"];

/// As JSON. Other headers may be credentials, which an inbox is no place for.
pub(crate) fn kept_headers(headers: &HeaderMap) -> String {
    let kept = headers.iter().filter(|(name, _)| KEPT.iter().any(|start| name.as_str().starts_with(start)));
    serde_json::json!(kept.filter_map(|(name, value)| Some((name.as_str(), value.to_str().ok()?))).collect::<Vec<_>>())
        .to_string()
}

#[derive(sqlx::FromRow)]
struct Due {
    #[sqlx(flatten)]
    claim: Claim,
    event_type: String,
    headers: String,
    body: Vec<u8>,
}

impl Shared {
    pub(crate) async fn work(self: Arc<Self>, stop: CancellationToken) {
        let (turns, mut forget_at) = (Arc::new(Semaphore::new(AT_ONCE)), Instant::now());
        while let Some(Ok(_one_is_free)) = stop.run_until_cancelled(async { turns.acquire().await.map(drop) }).await {
            if forget_at <= Instant::now()
                && !self
                    .forget()
                    .await
                    .inspect_err(|error| tracing::warn!(%error, "cannot tidy the inbox"))
                    .unwrap_or(false)
            {
                forget_at = Instant::now() + FORGET_INTERVAL;
            }
            let due = self.claim_due(turns.available_permits()).await;
            let due = due.inspect_err(|error| tracing::warn!(%error, "cannot read the inbox")).unwrap_or_default();
            if due.is_empty() {
                stop.run_until_cancelled(tokio::time::timeout(POLL_INTERVAL, self.newly_queued.notified())).await;
            }
            for due in due {
                let (shared, turn) = (self.clone(), turns.clone().try_acquire_owned());
                self.handlers.spawn(async move { (shared.run(due).await, drop(turn)) });
            }
        }
    }

    /// One that is `running` and due was left by a process that died.
    async fn claim_due(&self, most: usize) -> db::Result<Vec<Due>> {
        let due =
            "FROM spile_gate_inbox WHERE state IN ('queued', 'running') AND due_at <= $2 AND gate || '' = $1 LIMIT $3";
        let (db, name, now) = (&self.inbox.db, &self.inbox.name, time(Duration::ZERO));
        if !db.query(["SELECT 1", due]).bind(name).bind(now).bind(1i64).exists().await? {
            return Ok(Vec::new());
        }
        let mut tx = db.begin().await?;
        let keys: Vec<String> = tx
            .query(["SELECT key", due, "/*pg FOR UPDATE SKIP LOCKED*/"])
            .bind(name)
            .bind(now)
            .bind(most as i64)
            .column()
            .await?;
        let rows = db::Input::new(&keys)
            .key("gate", |_| name)
            .key("key", |key| key)
            .column("claimant", |_| rand::random::<i64>());
        let rows = rows.column("expiry", |_| time(self.config.claim_time)).column("new_state", |_| state::RUNNING);
        let set = "state = new_state, holder = claimant, due_at = expiry, attempts = attempts + 1";
        let returning = "RETURNING spile_gate_inbox.key AS key, holder, attempts, steps, event_type, headers, body";
        let claimed = rows.update(tx.conn(), "spile_gate_inbox", set, returning).all().await?;
        tx.commit().await.map(|()| claimed)
    }

    async fn run(&self, Due { claim, event_type, headers, body }: Due) {
        let (gaps, tried) = (&self.config.retry_gaps, claim.attempts as usize);
        let on_failure = || match gaps.get(tried - 1) {
            Some(gap) => Change { state: Some(state::QUEUED), due_at: Some(time(*gap)), ..Change::default() },
            None => {
                tracing::error!(
                    id = self.loggable(&claim.key),
                    "an event has used up its tries, and is kept as a dead letter"
                );
                Change {
                    state: Some(state::DEAD),
                    due_at: Some(time(self.config.retention)),
                    reason: Some("its handler failed on every try"),
                    ..Change::default()
                }
            }
        };
        // Its last try took the process down with it.
        if tried > gaps.len() + 1 {
            let _ = self.inbox.change(&claim, on_failure()).await;
            return;
        }
        let headers: Vec<(String, String)> = serde_json::from_str(&headers).unwrap_or_default();
        let headers =
            headers.iter().filter_map(|(name, value)| Some((name.parse().ok()?, value.parse().ok()?))).collect();
        self.act(&claim, Event::new(self.inbox.clone(), claim.clone(), event_type, headers, body.into()), on_failure)
            .await;
    }

    /// Answers whether there may be more. A claim that a crash left, and that no copy came for, goes too.
    async fn forget(&self) -> db::Result<bool> {
        let (db, now) = (&self.inbox.db, time(Duration::ZERO));
        let abandoned = now.saturating_sub(time(self.config.retention) - now);
        let mut more = false;
        for (state, before) in [(state::PROCESSED, now), (state::RETRYABLE, now), (state::PROCESSING, abandoned)] {
            // The other states' times include their own gate's retention.
            let old = db.query(
                "SELECT gate, key, holder FROM spile_gate_inbox WHERE state = $1 AND due_at < $2
                 AND (state <> 'processing' OR gate || '' = $4) ORDER BY due_at LIMIT $3",
            );
            let old = old.bind(state).bind(before).bind(FORGET_BATCH as i64).bind(&self.inbox.name);
            let old: Vec<(String, String, i64)> = old.all().await?;
            if !old.is_empty() {
                let mut tx = db.begin().await?;
                let rows = db::Input::new(&old)
                    .key("gate", |row| &row.0)
                    .key("key", |row| &row.1)
                    .column("holder", |row| row.2);
                more |= rows.delete(tx.conn(), "spile_gate_inbox", "").run().await? == FORGET_BATCH;
                tx.commit().await?;
            }
        }
        Ok(more)
    }
}
