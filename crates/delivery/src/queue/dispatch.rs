//! The dispatcher: claims what is due, lane by lane, and starts its attempts.

use std::{collections::HashMap, sync::Arc, time::Duration};

use accounts::Result;
use db::{Input, Sql, Tx};
use model::{DeliveryId, DeliveryKind, EndpointId, ErrorCode, EventId, Time};
use tokio_util::sync::CancellationToken;

use super::{
    Job, Lease, Outcome, POLL_INTERVAL,
    lanes::{FAILED_TURN, HANGING_STEP, Turn},
    pace::{self, Pace},
};
use crate::{
    Event, Webhooks,
    history::DeliveryKey,
    routing::{self, Target},
    visibility::Visibility,
};

const DUE: &str = "FROM queue WHERE lease = 0 AND endpoint_id = input.endpoint_id AND epoch = input.epoch
                   AND due_at <= input.now ORDER BY due_at LIMIT {room}";
const CLAIM_SQLITE: &str = "SELECT due.* FROM input CROSS JOIN queue due
                            WHERE due.endpoint_id = input.endpoint_id AND due.event_id IN (SELECT event_id {due})
                            ORDER BY due.due_at";
const CLAIM_POSTGRES: &str = "SELECT due.* FROM input CROSS JOIN LATERAL (SELECT * {due} FOR UPDATE SKIP LOCKED) due";

#[derive(sqlx::FromRow)]
struct Due {
    event_id: EventId,
    endpoint_id: EndpointId,
    delivery_id: DeliveryId,
    weight: i64,
    attempts: i64,
}

struct Claimed {
    due: Due,
    target: Arc<Target>,
    turn: Turn,
    /// When its rate limit lets it begin.
    slot: Option<Time>,
}

impl Webhooks {
    pub(crate) async fn dispatch(self, stop: CancellationToken) {
        while !stop.is_cancelled() {
            let now = self.clock.now();
            let lease = self.leases.current();
            let ready = if lease.is_some() { self.lanes.ready(now) } else { Vec::new() };
            if let (Some(lease), false) = (lease, ready.is_empty()) {
                if let Err(error) = self.claim(&ready, lease).await {
                    // The next poll finds these lanes again.
                    tracing::warn!(%error, "cannot claim deliveries");
                    ready.iter().for_each(|(endpoint, _)| self.lanes.claimed(*endpoint, false));
                }
                continue;
            }
            let alarm = self.lanes.next_alarm().filter(|alarm| *alarm > now).unwrap_or(now + POLL_INTERVAL);
            tokio::select! {
                () = self.lanes.changed() => {}
                () = self.clock.sleep_until(alarm) => {}
                () = tokio::time::sleep(HANGING_STEP), if self.lanes.is_pacing() => {}
                () = stop.cancelled() => {}
            }
        }
    }

    async fn claim(&self, ready: &[(EndpointId, u32)], lease: Arc<Lease>) -> Result<()> {
        let mut tx = self.db.begin().await?;
        let targets = routing::targets(tx.conn(), ready.iter().map(|(endpoint, _)| *endpoint).collect()).await?;
        let mut paces = pace::lock(&mut tx, &targets, self.clock.now()).await?;
        let targets: HashMap<EndpointId, Arc<Target>> =
            targets.into_iter().map(|target| (target.endpoint.id, target)).collect();
        let mut due = self.read_due(&mut tx, ready, &targets).await?;

        let (mut claimed, mut left_some) = (Vec::new(), Vec::new());
        for (endpoint, room) in ready {
            let rows = due.remove(endpoint).unwrap_or_default();
            let (found, before) = (rows.len(), claimed.len());
            claimed.extend(rows.into_iter().map_while(|due| {
                let pace = paces.get_mut(endpoint);
                let target = targets.get(endpoint).filter(|_| !pace.as_deref().is_some_and(Pace::is_spent))?.clone();
                let turn = self.lanes.turn_for_claimed(*endpoint, target.app.id, due.weight as u32)?;
                Some(Claimed { due, target, turn, slot: pace.map(Pace::take_slot) })
            }));
            left_some.push(found >= room.next_power_of_two() as usize || claimed.len() - before < found);
        }
        let rows =
            Input::new(&claimed).key("event_id", |one| one.due.event_id).key("endpoint_id", |one| one.due.endpoint_id);
        let rows = rows.column("lease", |_| lease.id);
        rows.update(tx.conn(), "queue", "lease = input.lease", "").run().await?;
        drop(rows);
        pace::save(&mut tx, &paces).await?;
        tx.commit().await?;

        let mut drained = Vec::new();
        for ((endpoint, _), left_some) in ready.iter().zip(left_some) {
            let throttled = paces.get(endpoint).filter(|pace| pace.is_spent()).zip(targets.get(endpoint));
            self.lanes.claimed(*endpoint, left_some && throttled.is_none());
            match throttled {
                Some((pace, target)) => self.expect(*endpoint, target.app.id, pace.resumes_at()),
                None => drained.extend((!left_some).then_some(*endpoint)),
            }
        }
        let webhooks = self.clone();
        self.attempts.spawn(async move {
            // On failure the rows stay under the lease, and are freed when it ends.
            if let Err(error) =
                async { webhooks.start_claimed(claimed, lease).await.and(webhooks.look_ahead(&drained).await) }.await
            {
                tracing::warn!(%error, "cannot start claimed deliveries");
            }
        });
        Ok(())
    }

    /// Reads up to each lane's room, longest due first. Rooms are rounded up, so that lanes share a few statements.
    async fn read_due(
        &self,
        tx: &mut Tx,
        ready: &[(EndpointId, u32)],
        targets: &HashMap<EndpointId, Arc<Target>>,
    ) -> Result<HashMap<EndpointId, Vec<Due>>> {
        let mut by_room: HashMap<u32, Vec<&Target>> = HashMap::new();
        for (endpoint, room) in ready {
            by_room.entry(room.next_power_of_two()).or_default().extend(targets.get(endpoint).map(Arc::as_ref));
        }
        let (now, mut due) = (self.clock.now(), HashMap::<_, Vec<_>>::new());
        for (room, targets) in by_room {
            let lanes = Input::new(&targets).column("endpoint_id", |target| target.endpoint.id);
            let lanes = lanes.column("epoch", |target| target.epoch()).column("now", |_| now);
            let sql = Sql::from(tx.conn().pick(CLAIM_SQLITE, CLAIM_POSTGRES))
                .with("{due}", DUE)
                .with("{room}", Sql::number(room));
            for row in lanes.query(tx.conn(), sql).all::<Due>().await? {
                due.entry(row.endpoint_id).or_default().push(row);
            }
        }
        Ok(due)
    }

    /// Reads the events, and sends those that their app may still see.
    async fn start_claimed(&self, claimed: Vec<Claimed>, lease: Arc<Lease>) -> Result<()> {
        let ids: Vec<EventId> = claimed.iter().map(|one| one.due.event_id).collect();
        let events: Vec<Event> =
            self.db.conn().among(["SELECT", Event::COLUMNS, "FROM events WHERE id IN (?)"], ids).all().await?;
        let visibility = Visibility::of(self.db.conn(), &events).await?;
        let events: HashMap<EventId, Arc<Event>> =
            events.into_iter().map(|event| (event.id, Arc::new(event))).collect();

        let mut revoked = Vec::new();
        for Claimed { due, target, turn, slot } in claimed {
            match events
                .get(&due.event_id)
                .filter(|event| !event.is_erased() && visibility.shows(&target.app.scopes, event))
            {
                Some(event) => {
                    let job = Job::new(due.delivery_id, DeliveryKind::Event, target, event.clone());
                    self.send_claimed(Job { attempts: due.attempts, ..job }, turn, lease.clone(), slot);
                }
                None => revoked.push(DeliveryKey {
                    event_id: due.event_id,
                    endpoint_id: due.endpoint_id,
                    id: due.delivery_id,
                }),
            }
        }
        if !revoked.is_empty() {
            let mut tx = self.db.begin().await?;
            self.end_queued(&mut tx, &revoked, lease.id, ErrorCode::AccessRevoked).await?;
            tx.commit().await?;
        }
        Ok(())
    }

    pub(super) fn send_claimed(&self, job: Job, mut turn: Turn, lease: Arc<Lease>, slot: Option<Time>) {
        let webhooks = self.clone();
        self.attempts.spawn(async move {
            if let Some(slot) = slot {
                tokio::time::sleep(slot.since(webhooks.clock.now())).await;
            }
            let report = webhooks.attempt(&job).await;
            let (error, took) = (report.error_code, Duration::from_millis(report.response_time_ms as u64));
            turn.ended = Some((error, took));
            let gap = webhooks.policy(job.target.endpoint.profile).gap_after(job.attempts + 1, &report, rand::random());
            let retry_at = gap.map(|gap| webhooks.clock.now() + gap);
            // The turn is held until there is room for the outcome, so a stalled writer stalls sending.
            webhooks.record(Outcome::new(job, report, lease, retry_at, None)).await;
            if error.is_some() {
                tokio::time::sleep(FAILED_TURN.saturating_sub(took)).await;
            }
            drop(turn);
        });
    }
}
