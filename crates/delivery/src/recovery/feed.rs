//! The recovery job. It walks the ledger from a stored cursor and queues what the endpoint lacks.
//!
//! It keeps only a short stretch waiting in the queue, about as much as the endpoint takes between
//! two steps. So its memory is flat, and a new event never waits behind more than that stretch.

use std::{
    collections::{BTreeMap, HashMap},
    time::Duration,
};

use accounts::Result;
use db::{Input, Sql, Tx};
use model::{
    AppId, DeliveryId, DeliveryKind, DeliveryStatus, EndpointId, EventId, Id, LocationId, RecoveryId, RecoveryStatus,
    Time,
};

use super::missing::Wanted;
use crate::{
    Core,
    catalog::Archived,
    giving_way::{SMALL_STEP, STEP_REST},
    history::{DeliveryKey, Span, Tallies, deliveries_of},
    queue::{Entry, weight},
    routing::{self, Target},
    visibility::needed_grant,
};

const SHORTEST_STRETCH: i64 = SMALL_STEP;
/// How long it waits when no endpoint had room for more.
const IDLE_REST: Duration = Duration::from_millis(15);

#[derive(Clone, Copy)]
struct Gait {
    /// Also the most that one step writes, and so how long it can hold up a new event's commit.
    longest_stretch: i64,
    rest: Duration,
}

const ALONE: Gait = Gait { longest_stretch: 512, rest: Duration::ZERO };
const BESIDE_NEW_EVENTS: Gait = Gait { longest_stretch: SMALL_STEP, rest: STEP_REST };

#[derive(sqlx::FromRow)]
struct Running {
    id: RecoveryId,
    endpoint_id: EndpointId,
    epoch: i64,
    /// `None` if it is limited to failures.
    since: Option<Time>,
    cursor: EventId,
    until: EventId,
    stretch: i64,
}

/// An event, and how it stands at an endpoint.
#[derive(sqlx::FromRow)]
pub(super) struct Standing {
    pub id: EventId,
    event_type: String,
    location_id: Option<LocationId>,
    bytes: i64,
    erased: bool,
    pub best: Option<DeliveryStatus>,
    /// Its latest failure there that has not been redelivered.
    pub failure: Option<DeliveryId>,
    /// Of its queued delivery, if it has one.
    lease: Option<i64>,
}

/// Leaves out an event whose data has been erased.
pub(super) async fn standings(tx: &mut Tx, endpoint: EndpointId, events: &[EventId]) -> Result<Vec<Standing>> {
    if !tx.conn().is_sqlite() {
        // Retention and erasure wait for this, and then find what has been queued.
        tx.conn()
            .among("SELECT 1 FROM events WHERE id IN (?) ORDER BY id FOR KEY SHARE", events.iter().copied())
            .run()
            .await?;
    }
    let columns = concat!(
        "events.id, event_type, location_id, CAST(length(data) AS BIGINT) AS bytes, erased, (SELECT max(status) FROM ",
        deliveries_of!("input.id", "input.endpoint"),
        ") AS best, (SELECT id FROM ",
        deliveries_of!("input.id", "input.endpoint"),
        " AND status = 'failed' AND redelivered_as IS NULL ORDER BY id DESC LIMIT 1) AS failure,
        (SELECT lease FROM queue WHERE event_id = input.id AND endpoint_id = input.endpoint) AS lease"
    );
    let rows = Input::new(events).key("id", |id| *id).column("endpoint", |_| endpoint);
    let mut standings: Vec<Standing> = rows.select(tx.conn(), "events", columns).all().await?;
    standings.retain(|event| !event.erased);
    Ok(standings)
}

impl Core {
    /// Queues a redelivery of each event, which must have no queued delivery to `target`.
    pub(super) async fn queue_again(
        &self,
        tx: &mut Tx,
        target: &Target,
        events: &[&Standing],
        recovery_id: Option<RecoveryId>,
    ) -> Result<Vec<DeliveryId>> {
        let entries: Vec<Entry> = events
            .iter()
            .map(|event| Entry {
                key: DeliveryKey { event_id: event.id, endpoint_id: target.endpoint.id, id: self.clock.id() },
                event_type: &event.event_type,
                kind: DeliveryKind::Redelivery,
                redelivery_of: event.failure,
                epoch: target.epoch(),
                weight: weight(event.bytes as usize),
                needed_grant: needed_grant(&event.event_type, event.location_id),
                lease: 0,
                recovery_id,
            })
            .collect();
        self.insert_queued(tx, &entries).await?;
        let links: Vec<_> = entries
            .iter()
            .filter_map(|entry| Some((DeliveryKey { id: entry.redelivery_of?, ..entry.key }, entry.key.id)))
            .collect();
        let rows = DeliveryKey::input(&links, |(old, _)| *old).column("new", |(_, new)| *new);
        rows.update(tx.conn(), "deliveries", "redelivered_as = input.new", "").run().await?;
        Ok(entries.iter().map(|entry| entry.key.id).collect())
    }

    /// Takes each running recovery a step on. Answers whether any is still looking for events.
    pub(crate) async fn feed_recoveries(&self) -> Result<bool> {
        let sql = "SELECT id, endpoint_id, (SELECT app_id FROM endpoints WHERE id = endpoint_id), cursor < until,
                   EXISTS (SELECT 1 FROM queue WHERE recovery_id = recoveries.id)
                   FROM recoveries WHERE status = 'running' ORDER BY id";
        let running: Vec<(RecoveryId, EndpointId, AppId, bool, bool)> = self.db.query(sql).all().await?;
        let gait = if self.events_are_arriving() { BESIDE_NEW_EVENTS } else { ALONE };
        let (mut looking, mut moved) = (false, false);
        for (id, endpoint, app, is_looking, has_queued) in running {
            if is_looking || !has_queued {
                moved |= self.step(id, endpoint, app, gait).await?;
            }
            looking |= is_looking;
        }
        if looking {
            tokio::time::sleep(if moved { gait.rest } else { IDLE_REST }).await;
        }
        Ok(looking)
    }

    /// Answers whether its cursor moved.
    async fn step(&self, id: RecoveryId, endpoint: EndpointId, app: AppId, gait: Gait) -> Result<bool> {
        let catalog = self.catalog.scopes_by_type(app, Archived::Included).await?;
        let mut tx = self.db.begin().await?;
        // Whoever queues for an endpoint by hand locks it, so nothing is queued twice.
        tx.query("SELECT 1 FROM endpoints WHERE id = $1 /*pg FOR NO KEY UPDATE*/").bind(endpoint).exists().await?;
        let running = tx
            .query("SELECT * FROM recoveries WHERE id = $1 AND status = 'running'")
            .bind(id)
            .optional::<Running>()
            .await?;
        let Some(mut recovery) = running else { return Ok(false) };
        let began_at = recovery.cursor;
        let target = routing::target(tx.conn(), endpoint).await?;
        let (mut status, mut taken) = (RecoveryStatus::Running, 0);
        match target.as_ref().filter(|target| target.epoch() == recovery.epoch) {
            None => status = RecoveryStatus::Stopped,
            Some(_) if recovery.cursor >= recovery.until => {
                if !tx.query("SELECT 1 FROM queue WHERE recovery_id = $1 LIMIT 1").bind(id).exists().await? {
                    status = RecoveryStatus::Completed;
                }
            }
            // What was pending when the endpoint was stopped must end before it can be queued again.
            Some(_) if self.end_stale(&mut tx, target.as_slice()).await? > 0 => {}
            Some(target) => {
                let wanted =
                    Wanted::new(&catalog, target.endpoint.workspace, &target.app.scopes, &target.endpoint.event_types);
                taken = self.feed(&mut tx, &mut recovery, target, &wanted, gait).await?;
            }
        }
        let sql = "UPDATE recoveries SET status = $2, cursor = $3, stretch = $4, taken = taken + $5 WHERE id = $1";
        tx.query(sql)
            .bind(id)
            .bind(status)
            .bind(recovery.cursor)
            .bind(recovery.stretch)
            .bind(taken as i64)
            .run()
            .await?;
        tx.commit().await?;
        if taken > 0 {
            self.expect(endpoint, app, self.clock.now());
        }
        Ok(recovery.cursor > began_at)
    }

    /// Answers how many events it took on.
    async fn feed(
        &self,
        tx: &mut Tx,
        recovery: &mut Running,
        target: &Target,
        wanted: &Wanted,
        gait: Gait,
    ) -> Result<usize> {
        let now = self.clock.now();
        let waiting = tx.query("SELECT count(*) FROM queue WHERE recovery_id = $1 AND due_at <= $2 AND lease + 0 = 0");
        let (waiting,): (i64,) = waiting.bind(recovery.id).bind(now).one().await?;
        let shortest = target.endpoint.rate_limit.map_or(SHORTEST_STRETCH, |rate| rate.min(SHORTEST_STRETCH));
        let stretch = match waiting {
            0 => recovery.stretch * 2,
            _ if waiting * 4 > recovery.stretch * 3 => recovery.stretch * 3 / 4,
            _ => recovery.stretch,
        };
        recovery.stretch = stretch.clamp(shortest, gait.longest_stretch);
        let room = recovery.stretch - waiting;
        if room <= 0 {
            return Ok(0);
        }
        let events = next_events(tx, wanted, recovery, room).await?;
        let mut standings = standings(tx, recovery.endpoint_id, &events).await?;
        let only_failures = recovery.since.is_none();
        // An attempt in flight may yet fail, so the walk waits there until it has ended.
        let in_flight = standings
            .iter()
            .filter(|event| !only_failures && event.best == Some(DeliveryStatus::Pending) && event.lease != Some(0));
        if let Some(first) = in_flight.map(|event| event.id).min() {
            recovery.cursor = first;
            standings.retain(|event| event.id < first);
        }
        let with_best = |best| standings.iter().filter(move |event| event.best == best);
        let lacking: Vec<&Standing> =
            with_best(Some(DeliveryStatus::Failed)).chain(with_best(None).filter(|_| !only_failures)).collect();
        self.queue_again(tx, target, &lacking, Some(recovery.id)).await?;
        let pending: Vec<EventId> =
            with_best(Some(DeliveryStatus::Pending)).filter(|_| !only_failures).map(|event| event.id).collect();
        Ok(lacking.len() + hurry(tx, recovery, &pending, now).await?)
    }

    /// Removes, as if they had never been, the deliveries that a recovery made and nothing has tried.
    pub(super) async fn take_back_untried(&self, tx: &mut Tx, recovery: RecoveryId) -> Result<()> {
        let sql = [
            "DELETE FROM queue WHERE recovery_id = $1 AND due_at <= $2 AND lease + 0 = 0 AND attempts = 0 AND delivery_id > $1",
            DeliveryKey::RETURNED_FROM_QUEUE,
        ];
        let keys: Vec<DeliveryKey> =
            tx.query(sql).bind(recovery).bind(self.clock.now() + model::limits::HOUR).all().await?;
        let rows = DeliveryKey::input(&keys, |key| *key);
        let returning = "RETURNING deliveries.event_id, deliveries.endpoint_id, deliveries.id, deliveries.event_type, deliveries.redelivery_of";
        let removed: Vec<(_, _, _, String, Option<DeliveryId>)> =
            rows.delete(tx.conn(), "deliveries", returning).all().await?;
        let (mut tallies, mut failures) = (Tallies::default(), Vec::new());
        for (event_id, endpoint_id, id, event_type, failure) in &removed {
            let key = DeliveryKey { event_id: *event_id, endpoint_id: *endpoint_id, id: *id };
            tallies.settled(key, event_type, None);
            failures.extend(failure.map(|id| DeliveryKey { id, ..key }));
        }
        DeliveryKey::input(&failures, |key| *key)
            .update(tx.conn(), "deliveries", "redelivered_as = NULL", "")
            .run()
            .await?;
        tallies.write(tx).await
    }
}

/// Up to `count` events after the cursor, oldest first; and moves the cursor past them.
async fn next_events(tx: &mut Tx, wanted: &Wanted, recovery: &mut Running, count: i64) -> Result<Vec<EventId>> {
    // No type has more than `count` events before the earliest of these, which bounds what is sorted below.
    let bound = "SELECT bound FROM (
                     SELECT (SELECT ordinal FROM events WHERE app_id = $3 AND environment = $4 AND event_type = s.name
                             AND ordinal >= $1 AND ordinal < $2 ORDER BY ordinal LIMIT 1 OFFSET $6) AS bound
                     FROM event_types s WHERE replace($5, ' ' || s.name || ' ', '') <> $5 LIMIT 100000) bounds
                 WHERE bound IS NOT NULL ORDER BY bound LIMIT 1";
    let mut span = Span { from: recovery.cursor, before: recovery.until };
    span.before = wanted.query(tx.conn(), bound.into(), span).bind(count).column().await?.pop().unwrap_or(span.before);
    let oldest = Sql::from("SELECT ordinal {matching} ORDER BY ordinal LIMIT $6");
    let events: Vec<EventId> = wanted.query(tx.conn(), oldest, span).bind(count).column().await?;
    recovery.cursor = events.last().filter(|_| events.len() as i64 == count).map_or(span.before, |last| last.next());
    Ok(events)
}

/// Makes pending deliveries due at once, as part of the recovery. Answers how many.
async fn hurry(tx: &mut Tx, recovery: &Running, events: &[EventId], now: Time) -> Result<usize> {
    let rows = Input::new(events).key("event_id", |id| *id).key("endpoint_id", |_| recovery.endpoint_id);
    let earlier: Vec<(EventId, Option<RecoveryId>)> =
        rows.select(tx.conn(), "queue", "queue.event_id, queue.recovery_id").all().await?;
    let rows = rows.column("recovery", |_| recovery.id).column("now", |_| now);
    let set = "recovery_id = input.recovery, due_at = CASE WHEN due_at < input.now THEN due_at ELSE input.now END";
    let tail = "AND queue.lease + 0 = 0 RETURNING queue.event_id AS event_id, queue.endpoint_id AS endpoint_id, queue.delivery_id AS id";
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
