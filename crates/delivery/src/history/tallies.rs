//! Counts deliveries and attempts for the charts, off the hot path.
//!
//! A commit appends its changes as one row of a log, which costs it no lock that another commit
//! wants. A background task folds the log into counts by hour, by day and in all.

use std::collections::{BTreeMap, HashMap};

use accounts::Result;
use db::{Input, Tx};
use model::{
    Counts, DeliveryStatus, EndpointId, Id, Time,
    limits::{DAY, HOUR},
};

use super::DeliveryKey;
use crate::{Core, sender::Report};

/// Stands for every event type.
pub(super) const ALL_TYPES: &str = "*";
const LOG_ROWS_A_FOLD: usize = 128;

/// One endpoint's change for one type in one hour, as the log stores it.
type Change = (EndpointId, String, Time, [i64; 5]);

/// The changes that one transaction makes.
#[derive(Default)]
pub struct Tallies<'a>(HashMap<(EndpointId, &'a str, Time), Counts>);

impl<'a> Tallies<'a> {
    fn at(&mut self, endpoint: EndpointId, event_type: &'a str, time: Time) -> &mut Counts {
        self.0.entry((endpoint, event_type, time.floor(HOUR))).or_default()
    }

    pub fn created(&mut self, key: DeliveryKey, event_type: &'a str) {
        self.at(key.endpoint_id, event_type, key.id.created_at()).pending += 1;
    }

    /// A pending delivery now has `status`; with `None`, it is no longer counted at all.
    pub fn settled(&mut self, key: DeliveryKey, event_type: &'a str, status: Option<DeliveryStatus>) {
        let counts = self.at(key.endpoint_id, event_type, key.id.created_at());
        counts.pending -= 1;
        match status {
            Some(DeliveryStatus::Pending) => counts.pending += 1,
            Some(DeliveryStatus::Succeeded) => counts.succeeded += 1,
            Some(DeliveryStatus::Failed) => counts.failed += 1,
            None => {}
        }
    }

    pub fn attempted(&mut self, endpoint: EndpointId, event_type: &'a str, report: &Report) {
        let counts = self.at(endpoint, event_type, report.attempted_at);
        counts.attempts += 1;
        counts.failed_attempts += i64::from(report.error_code.is_some());
    }

    pub async fn write(self, tx: &mut Tx) -> Result<()> {
        if !self.0.is_empty() {
            let change = |((endpoint, event_type, hour), counts): (_, Counts)| {
                (
                    endpoint,
                    event_type,
                    hour,
                    [counts.pending, counts.succeeded, counts.failed, counts.attempts, counts.failed_attempts],
                )
            };
            let changes: Vec<(EndpointId, &str, Time, _)> = self.0.into_iter().map(change).collect();
            tx.query("INSERT INTO tally_log (changes) VALUES ($1)")
                .bind(serde_json::to_string(&changes)?)
                .run()
                .await?;
        }
        Ok(())
    }
}

impl Core {
    /// Answers whether there may be more.
    pub(crate) async fn fold_tallies(&self) -> Result<bool> {
        let oldest = self.db.query("SELECT id FROM tally_log ORDER BY id LIMIT $1").bind(LOG_ROWS_A_FOLD as i64);
        let oldest: Vec<i64> = oldest.column().await?;
        if oldest.is_empty() {
            return Ok(false);
        }
        let more = oldest.len() == LOG_ROWS_A_FOLD;
        let mut tx = self.db.begin().await?;
        // Of several nodes that fold at once, only the one whose delete takes a row counts it.
        let log: Vec<String> =
            tx.conn().among("DELETE FROM tally_log WHERE id IN (?) RETURNING changes", oldest).column().await?;
        let mut hours: HashMap<(EndpointId, String, Time), Counts> = HashMap::new();
        for row in log {
            for (endpoint, event_type, hour, counts) in serde_json::from_str::<Vec<Change>>(&row)? {
                let [pending, succeeded, failed, attempts, failed_attempts] = counts;
                *hours.entry((endpoint, event_type, hour)).or_default() +=
                    Counts { pending, succeeded, failed, attempts, failed_attempts };
            }
        }
        let mut sums: BTreeMap<(EndpointId, &str, &str, Time), Counts> = BTreeMap::new();
        for ((endpoint, event_type, hour), counts) in &hours {
            for event_type in [event_type, ALL_TYPES] {
                *sums.entry((*endpoint, event_type, "hour", *hour)).or_default() += *counts;
                *sums.entry((*endpoint, event_type, "day", hour.floor(DAY))).or_default() += *counts;
            }
            *sums.entry((*endpoint, ALL_TYPES, "ever", Time::default())).or_default() += *counts;
        }
        let sums: Vec<_> = sums.into_iter().collect();
        let rows = Input::new(&sums)
            .column("endpoint_id", |(key, _)| key.0)
            .column("event_type", |(key, _)| key.1)
            .column("span", |(key, _)| key.2)
            .column("start", |(key, _)| key.3)
            .column("pending", |(_, counts)| counts.pending)
            .column("succeeded", |(_, counts)| counts.succeeded)
            .column("failed", |(_, counts)| counts.failed)
            .column("attempts", |(_, counts)| counts.attempts)
            .column("failed_attempts", |(_, counts)| counts.failed_attempts);
        let add = "AND (SELECT NOT deleted FROM endpoints WHERE id = input.endpoint_id)
                   ON CONFLICT (endpoint_id, event_type, span, start) DO UPDATE SET
                       pending = tallies.pending + excluded.pending, succeeded = tallies.succeeded + excluded.succeeded,
                       failed = tallies.failed + excluded.failed, attempts = tallies.attempts + excluded.attempts,
                       failed_attempts = tallies.failed_attempts + excluded.failed_attempts";
        rows.insert(tx.conn(), "tallies", add).run().await?;
        tx.commit().await?;
        Ok(more)
    }
}
