//! One step of a recovery: a transaction that queues a few events, claims them and moves the cursor.

use std::collections::{BTreeMap, HashMap};

use accounts::Result;
use db::{Input, Tx};
use model::{DeliveryStatus, EventId, RecoveryId, Time};

use super::{
    feed::Running,
    requeue::{Standing, standings},
};
use crate::{Core, Webhooks, history::DeliveryKey, queue::Claims, routing};

/// The most deliveries that a step queues. More make a recovery faster, and new events slower.
pub const SQLITE_STEP: u32 = 56;
pub const POSTGRES_STEP: u32 = 40;

impl Webhooks {
    /// Sends those of `events` that the endpoint still lacks. The cursor moves to `next`, unless something
    /// must end first, or the recovery has been stopped, cancelled or taken on by another node.
    /// Answers whether it did move there, and left nothing waiting.
    pub(super) async fn step(&self, recovery: &mut Running, events: &[EventId], next: EventId) -> Result<bool> {
        let mut tx = self.db.begin().await?;
        let written = match self.db.giving_way(self.write_step(&mut tx, recovery, events, next)).await {
            Ok(written) => written?,
            Err(_gave_way) => {
                drop(tx);
                tx = self.db.begin().await?;
                self.write_step(&mut tx, recovery, events, next).await?
            }
        };
        let Some((cursor, claims)) = written else { return Ok(false) };
        tx.commit().await?;
        recovery.cursor = cursor;
        let keeps_up = cursor == next && !claims.left_some();
        self.start_claims(claims);
        Ok(keeps_up)
    }
}

impl Core {
    /// Answers the new cursor, or `None` if nothing is to be committed.
    async fn write_step(
        &self,
        tx: &mut Tx,
        recovery: &Running,
        events: &[EventId],
        next: EventId,
    ) -> Result<Option<(EventId, Claims)>> {
        // Whoever queues for an endpoint by hand locks it, so nothing is queued twice.
        let lock = tx.query("SELECT 1 FROM endpoints WHERE id = $1 /*pg FOR NO KEY UPDATE*/");
        lock.bind(recovery.endpoint_id).exists().await?;
        let target = routing::target(tx.conn(), recovery.endpoint_id).await?;
        let target = target.filter(|target| target.epoch() == recovery.epoch);
        let Some((target, lease)) = target.zip(self.leases.current()) else { return Ok(None) };

        let mut standings = standings(tx, recovery.endpoint_id, events).await?;
        let only_failures = recovery.since.is_none();
        let is_pending = |event: &&Standing| event.best == Some(DeliveryStatus::Pending);
        // What was pending when the endpoint was stopped must end before it can be queued again.
        let were_stale = standings.iter().any(|event| is_pending(&event))
            && self.end_stale(tx, std::slice::from_ref(&target)).await? > 0;
        // An attempt in flight may yet fail, so the walk waits there until it has ended.
        let in_flight = standings.iter().filter(is_pending).filter(|event| !only_failures && event.lease != Some(0));
        let cursor = if were_stale { recovery.cursor } else { in_flight.map(|event| event.id).min().unwrap_or(next) };
        if cursor == recovery.cursor && !were_stale {
            return Ok(None);
        }
        standings.retain(|event| event.id < cursor);

        let with_best = |best| standings.iter().filter(move |event| event.best == best);
        let lacking = with_best(Some(DeliveryStatus::Failed)).chain(with_best(None).filter(|_| !only_failures));
        let mut entries: Vec<_> = lacking.map(|event| self.redelivery(event, &target, Some(recovery.id))).collect();
        let mut claims = Claims::under(lease);
        self.claim_new(&mut claims, &target, &mut entries);
        self.queue_again(tx, &entries).await?;
        let pending: Vec<EventId> =
            with_best(Some(DeliveryStatus::Pending)).filter(|_| !only_failures).map(|event| event.id).collect();
        if hurry(tx, recovery, &pending, self.clock.now()).await? < pending.len() {
            // On Postgres, one was claimed or ended since it was read. The next step sees how it stands.
            return Ok(None);
        }
        let taken = entries.len() + pending.len();
        if claims.len() < taken {
            // It asks for more than a step, so that a short answer means that nothing is left.
            self.claim_due(tx, &mut claims, &[(recovery.endpoint_id, recovery.step as u32 + 1)], vec![target]).await?;
        }

        let sql = "UPDATE recoveries SET cursor = $3, taken = taken + $4 WHERE id = $1 AND cursor = $2 AND status = 'running'";
        let moved = tx.query(sql).bind(recovery.id).bind(recovery.cursor).bind(cursor).bind(taken as i64).run().await?;
        Ok((moved > 0).then_some((cursor, claims)))
    }
}

/// Makes pending deliveries due at once, as part of the recovery. Answers how many.
async fn hurry(tx: &mut Tx, recovery: &Running, events: &[EventId], now: Time) -> Result<usize> {
    let rows = Input::new(events).key("event_id", |id| *id).key("endpoint_id", |_| recovery.endpoint_id);
    let earlier: Vec<(EventId, Option<RecoveryId>)> =
        rows.select(tx.conn(), "queue", "queue.event_id, queue.recovery_id").all().await?;
    let rows = rows.column("recovery", |_| recovery.id).column("epoch", |_| recovery.epoch).column("now", |_| now);
    let set = "recovery_id = input.recovery, due_at = CASE WHEN due_at < input.now THEN due_at ELSE input.now END";
    let tail = "AND queue.lease + 0 = 0 AND queue.epoch + 0 = input.epoch
                RETURNING queue.event_id AS event_id, queue.endpoint_id AS endpoint_id, queue.delivery_id AS id";
    let hurried: Vec<DeliveryKey> = rows.update(tx.conn(), "queue", set, tail).all().await?;
    let rows = DeliveryKey::input(&hurried, |key| *key).column("now", |_| now);
    rows.update(tx.conn(), "deliveries", "next_attempt_at = input.now", "").run().await?;
    take_over(tx, &hurried, earlier.into_iter().collect()).await?;
    Ok(hurried.len())
}

/// A success counts for one recovery, so an `earlier` one stops waiting for what is taken from it.
async fn take_over(tx: &mut Tx, taken: &[DeliveryKey], earlier: HashMap<EventId, Option<RecoveryId>>) -> Result<()> {
    let mut counts = BTreeMap::<RecoveryId, i64>::new();
    for recovery in taken.iter().filter_map(|key| *earlier.get(&key.event_id)?) {
        *counts.entry(recovery).or_default() += 1;
    }
    for (recovery, count) in counts {
        tx.query("UPDATE recoveries SET taken = taken - $2 WHERE id = $1").bind(recovery).bind(count).run().await?;
    }
    Ok(())
}
