//! Records what came of attempts, many to a commit.
//!
//! On Postgres it locks endpoints, then the queue, then deliveries, as every other writer does.

use std::{collections::HashSet, sync::Arc, time::Duration};

use accounts::{Error, Result};
use db::{Input, Priority, Tx, Writer};
use model::{DeliveryId, DeliveryKind, DeliveryStatus, RecoveryId, Time};
use tokio::sync::oneshot;

use super::{Job, Lease, judge::lock_unhealthy};
use crate::{
    Core, Recorded, Webhooks,
    history::{DeliveryKey, Ending, Tallies},
    routing::Target,
    sender::Report,
};

pub struct Outcome {
    pub(super) key: DeliveryKey,
    kind: DeliveryKind,
    is_of_a_recovery: bool,
    event_type: String,
    pub(super) target: Arc<Target>,
    lease: Arc<Lease>,
    number: i64,
    pub(super) report: Report,
    pub(super) retry_at: Option<Time>,
    /// Told once the outcome is committed.
    recorded: Option<oneshot::Sender<()>>,
}

impl Outcome {
    pub fn new(
        job: Job,
        report: Report,
        lease: Arc<Lease>,
        retry_at: Option<Time>,
        recorded: Option<oneshot::Sender<()>>,
    ) -> Self {
        let (key, event_type, number) = (job.key(), job.event.event_type.clone(), job.attempts + 1);
        let (kind, is_of_a_recovery) = (job.kind, job.recovery_id.is_some());
        Outcome {
            key,
            kind,
            is_of_a_recovery,
            event_type,
            target: job.target,
            lease,
            number,
            report,
            retry_at,
            recorded,
        }
    }

    fn is_queued(&self) -> bool {
        matches!(self.kind, DeliveryKind::Event | DeliveryKind::Redelivery)
    }

    fn status(&self) -> DeliveryStatus {
        match (self.report.error_code, self.retry_at) {
            (None, _) => DeliveryStatus::Succeeded,
            (Some(_), Some(_)) => DeliveryStatus::Pending,
            (Some(_), None) => DeliveryStatus::Failed,
        }
    }

    pub(super) fn counts_against_endpoint(&self) -> bool {
        self.is_queued() && self.report.error_code.is_some()
    }
}

impl Core {
    /// Waits for room in the writer's queue, not for the commit.
    pub(crate) async fn record(&self, outcome: Outcome) {
        let weight = 1 + outcome.report.response_excerpt.as_ref().map_or(0, String::len) as u32 / 1024;
        if outcome.is_of_a_recovery {
            self.recovery_outcomes.submit(outcome, weight).await;
        } else {
            self.outcomes.submit(outcome, weight).await;
        }
    }
}

pub struct OutcomeWriter(pub Webhooks);

impl Writer for OutcomeWriter {
    type Item = Outcome;
    type Written = Recorded;
    type Error = Error;

    const QUEUE_WEIGHT: u32 = 4096;
    const BATCH_WEIGHT: u32 = 1024;
    const OUTLASTS_OUTAGES: bool = true;
    const GATHERING: Duration = Duration::from_millis(10);

    async fn write(&self, tx: &mut Tx, outcomes: &[Outcome]) -> Result<Recorded> {
        let watched = lock_unhealthy(tx, outcomes).await?;
        let (held, mut recovered) = release(tx, outcomes).await?;
        let (held, lost): (Vec<&Outcome>, Vec<&Outcome>) =
            outcomes.iter().partition(|outcome| held.contains(&outcome.key.id));
        settle(tx, &held).await?;
        // After settling, so that a retry which this very batch scheduled is ended too.
        recovered.extend(self.supersede(tx, &held).await?);
        count_recovered(tx, recovered).await?;
        attempts(&held)
            .column("response_excerpt", |outcome| outcome.report.response_excerpt.as_deref().map(str::as_bytes))
            .insert(tx.conn(), "attempts", "")
            .run()
            .await?;
        keep_lost_attempts(tx, &lost).await?;
        let alerts = self.0.judge(tx, watched, &held).await?;
        self.0.record_all(tx, &alerts).await
    }

    fn committed(&self, outcomes: Vec<Outcome>, alerts: Recorded) {
        alerts.dispatch();
        for outcome in outcomes {
            if let Some(retry_at) = outcome.retry_at {
                self.0.expect(outcome.key.endpoint_id, outcome.target.app.id, retry_at);
            }
            if let Some(recorded) = outcome.recorded {
                let _ = recorded.send(());
            }
        }
    }

    fn failed(&self, outcomes: Vec<Outcome>, error: Error) {
        tracing::error!(%error, attempts = outcomes.len(), "cannot record attempts; they will be made again");
    }
}

/// The same for a recovery's, in batches that are small and give way to new events.
pub struct RecoveryOutcomeWriter(pub OutcomeWriter);

impl Writer for RecoveryOutcomeWriter {
    type Item = Outcome;
    type Written = Recorded;
    type Error = Error;

    const QUEUE_WEIGHT: u32 = 512;
    const BATCH_WEIGHT: u32 = OutcomeWriter::BATCH_WEIGHT;
    const BATCH_ROWS: u32 = 64;
    const OUTLASTS_OUTAGES: bool = true;
    const PRIORITY: Priority = Priority::GivesWay;
    const GATHERING: Duration = OutcomeWriter::GATHERING;

    async fn write(&self, tx: &mut Tx, outcomes: &[Outcome]) -> Result<Recorded> {
        self.0.write(tx, outcomes).await
    }

    fn committed(&self, outcomes: Vec<Outcome>, alerts: Recorded) {
        self.0.committed(outcomes, alerts);
    }

    fn failed(&self, outcomes: Vec<Outcome>, error: Error) {
        self.0.failed(outcomes, error);
    }
}

/// Takes each delivery from under its lease: out of the queue, or back into it for a retry. Answers
/// those whose lease still held (the others are no longer this node's to change), and the recovery
/// of each success that has one.
async fn release(tx: &mut Tx, outcomes: &[Outcome]) -> Result<(HashSet<DeliveryId>, Vec<RecoveryId>)> {
    fn leased<'r>(outcomes: &'r [&'r Outcome]) -> Input<'r, &'r Outcome> {
        let rows = Input::new(outcomes).key("event_id", |outcome| outcome.key.event_id);
        rows.key("endpoint_id", |outcome| outcome.key.endpoint_id).column("lease", |outcome| outcome.lease.id)
    }
    let (queued, unqueued): (Vec<&Outcome>, Vec<&Outcome>) = outcomes.iter().partition(|outcome| outcome.is_queued());
    let (retried, ended): (Vec<&Outcome>, Vec<&Outcome>) =
        queued.iter().partition(|outcome| outcome.retry_at.is_some());

    let ending = leased(&ended).column("delivery_id", |outcome| outcome.key.id);
    let removed: Vec<(DeliveryId, Option<RecoveryId>)> =
        ending.delete(tx.conn(), "queue", "RETURNING queue.delivery_id, queue.recovery_id").all().await?;
    let failed: HashSet<_> =
        ended.iter().filter(|outcome| outcome.report.error_code.is_some()).map(|outcome| outcome.key.id).collect();
    let recovered =
        removed.iter().filter(|(id, _)| !failed.contains(id)).filter_map(|(_, recovery)| *recovery).collect();
    let mut held: Vec<DeliveryId> = removed.into_iter().map(|(id, _)| id).collect();
    let retries = leased(&retried)
        .column("id", |outcome| outcome.key.id)
        .column("due_at", |outcome| outcome.retry_at)
        .column("attempts", |outcome| outcome.number);
    let set = "lease = 0, due_at = input.due_at, attempts = input.attempts";
    held.extend(
        retries
            .update(
                tx.conn(),
                "queue",
                set,
                "AND queue.lease = input.lease AND queue.delivery_id = input.id RETURNING queue.delivery_id",
            )
            .column::<DeliveryId>()
            .await?,
    );
    let sent = leased(&unqueued).key("id", |outcome| outcome.key.id);
    let tail = "AND deliveries.lease = input.lease RETURNING deliveries.id";
    held.extend(sent.update(tx.conn(), "deliveries", "lease = NULL", tail).column::<DeliveryId>().await?);
    Ok((held.into_iter().collect(), recovered))
}

/// Each is the recovery of an event that has just arrived.
async fn count_recovered(tx: &mut Tx, mut recovered: Vec<RecoveryId>) -> Result<()> {
    recovered.sort_unstable();
    for same in recovered.chunk_by(RecoveryId::eq) {
        tx.query("UPDATE recoveries SET succeeded = succeeded + $2 WHERE id = $1")
            .bind(same[0])
            .bind(same.len() as i64)
            .run()
            .await?;
    }
    Ok(())
}

async fn settle(tx: &mut Tx, outcomes: &[&Outcome]) -> Result<()> {
    let rows = DeliveryKey::input(outcomes, |outcome| outcome.key)
        .column("status", |outcome| outcome.status())
        .column("attempt_count", |outcome| outcome.number)
        .column("error_code", |outcome| outcome.report.error_code)
        .column("last_attempt_at", |outcome| outcome.report.attempted_at)
        .column("next_attempt_at", |outcome| outcome.retry_at);
    let set = "status = input.status, attempt_count = input.attempt_count, error_code = input.error_code,
               last_attempt_at = input.last_attempt_at, next_attempt_at = input.next_attempt_at";
    rows.update(tx.conn(), "deliveries", set, "").run().await?;

    let mut tallies = Tallies::default();
    for outcome in outcomes {
        tallies.attempted(outcome.key.endpoint_id, &outcome.event_type, &outcome.report);
        tallies.settled(outcome.key, &outcome.event_type, Some(outcome.status()));
    }
    tallies.write(tx).await
}

fn attempts<'r>(outcomes: &'r [&'r Outcome]) -> Input<'r, &'r Outcome> {
    Input::new(outcomes)
        .column("delivery_id", |outcome| outcome.key.id)
        .column("number", |outcome| outcome.number)
        .column("attempted_at", |outcome| outcome.report.attempted_at)
        .column("url", |outcome| &outcome.target.endpoint.url)
        .column("response_status", |outcome| outcome.report.response_status)
        .column("response_time_ms", |outcome| outcome.report.response_time_ms)
        .column("error_code", |outcome| outcome.report.error_code)
}

/// An attempt that was made is history even if its lease was lost, unless its delivery is gone. Its
/// excerpt is not kept, because erasing an event is one way to lose a lease.
async fn keep_lost_attempts(tx: &mut Tx, lost: &[&Outcome]) -> Result<()> {
    let rows = DeliveryKey::input(lost, |outcome| outcome.key);
    let existing: Vec<DeliveryId> = rows.select(tx.conn(), "deliveries", "deliveries.id").column().await?;
    let kept: Vec<&Outcome> = lost.iter().copied().filter(|outcome| existing.contains(&outcome.key.id)).collect();
    attempts(&kept).insert(tx.conn(), "attempts", "ON CONFLICT DO NOTHING").run().await?;
    Ok(())
}

impl OutcomeWriter {
    /// A replay that succeeds ends the same event's pending delivery to that endpoint. Answers the
    /// recoveries of those that it ends.
    async fn supersede(&self, tx: &mut Tx, outcomes: &[&Outcome]) -> Result<Vec<RecoveryId>> {
        let (mut endings, mut recovered) = (Vec::new(), Vec::new());
        for outcome in outcomes
            .iter()
            .filter(|outcome| outcome.kind == DeliveryKind::Replay && outcome.report.error_code.is_none())
        {
            let query = tx
                .query("DELETE FROM queue WHERE event_id = $1 AND endpoint_id = $2 RETURNING delivery_id, recovery_id");
            let pending: Option<(_, Option<RecoveryId>)> =
                query.bind(outcome.key.event_id).bind(outcome.key.endpoint_id).optional().await?;
            endings.extend(
                pending.map(|(id, _)| (DeliveryKey { id, ..outcome.key }, Ending::SupersededBy(outcome.key.id))),
            );
            recovered.extend(pending.and_then(|(_, recovery)| recovery));
        }
        self.0.end_without_attempt(tx, &endings).await?;
        Ok(recovered)
    }
}
