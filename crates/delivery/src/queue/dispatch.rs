//! The dispatcher: claims what is due, lane by lane, and starts its attempts.

use std::{collections::HashMap, sync::Arc, time::Duration};

use accounts::Result;
use model::{DeliveryKind, EndpointId, ErrorCode, EventId, Time};
use tokio_util::sync::CancellationToken;

use super::{
    Job, Lease, Outcome, POLL_INTERVAL,
    claim::{Claimed, Claims, Left},
    lanes::{FAILED_TURN, HANGING_STEP, Turn},
};
use crate::{Event, Webhooks, history::DeliveryKey, routing, visibility::Visibility};

/// A recovery's attempts begin this many to a millisecond, so that no burst keeps a core from a new event.
const RECOVERY_BURST: u64 = 8;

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
        let mut claims = Claims::under(lease);
        self.claim_due(&mut tx, &mut claims, ready, targets).await?;
        tx.commit().await?;
        self.start_claims(claims);
        Ok(())
    }

    /// To be called once their transaction has committed.
    pub(crate) fn start_claims(&self, Claims { lease, claimed, lanes }: Claims) {
        let mut drained = Vec::new();
        for (endpoint, left) in lanes {
            self.lanes.claimed(endpoint, left == Left::Some);
            match left {
                Left::Nothing => drained.push(endpoint),
                Left::Some => {}
                Left::Throttled { app, until } => self.expect(endpoint, app, until),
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
    }

    /// Reads the events, and sends those that their app may still see.
    async fn start_claimed(&self, claimed: Vec<Claimed>, lease: Arc<Lease>) -> Result<()> {
        let ids: Vec<EventId> = claimed.iter().map(|one| one.due.event_id).collect();
        let events: Vec<Event> =
            self.db.conn().among(["SELECT", Event::COLUMNS, "FROM events WHERE id IN (?)"], ids).all().await?;
        let visibility = Visibility::of(self.db.conn(), &events).await?;
        let events: HashMap<EventId, Arc<Event>> =
            events.into_iter().map(|event| (event.id, Arc::new(event))).collect();

        let (mut revoked, mut recovering, now) = (Vec::new(), 0, self.clock.now());
        for Claimed { due, target, turn, mut slot } in claimed {
            if due.recovery_id.is_some() && slot.is_none() {
                slot = (recovering >= RECOVERY_BURST).then(|| now + Duration::from_millis(recovering / RECOVERY_BURST));
                recovering += 1;
            }
            match events
                .get(&due.event_id)
                .filter(|event| !event.is_erased() && visibility.shows(&target.app.scopes, event))
            {
                Some(event) => {
                    let job = Job::new(due.delivery_id, DeliveryKind::Event, target, event.clone());
                    self.send_claimed(
                        Job { attempts: due.attempts, recovery_id: due.recovery_id, ..job },
                        turn,
                        lease.clone(),
                        slot,
                    );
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
            if job.recovery_id.is_some() {
                webhooks.db.let_urgent_pass().await;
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
