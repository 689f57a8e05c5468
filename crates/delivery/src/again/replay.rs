//! Replays one event to the endpoints that match it now and lack it.

use std::sync::Arc;

use accounts::{Access, Result};
use db::{Conn, Tx};
use model::{
    Action, DeliveryKind, DeliveryStatus, EndpointId, EndpointReplay, EndpointStatus, EventId, ReplayOutcome,
    ReplayResult, Right, SkipReason,
};

use super::quotas::Sends;
use crate::{
    Event, Webhooks,
    queue::Job,
    routing::{self, Target},
};

/// An endpoint that matches the event now or ever had a delivery of it.
pub(super) struct ReplayTarget {
    pub target: Arc<Target>,
    /// `None` if it is eligible.
    pub skipped: Option<SkipReason>,
}

/// `None` if the endpoint is no target at all. `had` is its deliveries of the event.
fn judge(
    status: EndpointStatus,
    subscribed: bool,
    had: &[(DeliveryKind, DeliveryStatus)],
) -> Option<Option<SkipReason>> {
    let skipped = if had.iter().any(|(_, status)| *status == DeliveryStatus::Succeeded) {
        Some(SkipReason::AlreadySucceeded)
    } else if status == EndpointStatus::Disabled {
        Some(SkipReason::Disabled)
    } else if status == EndpointStatus::Suspended {
        Some(SkipReason::Suspended)
    } else if !subscribed {
        Some(SkipReason::NotSubscribed)
    } else {
        had.contains(&(DeliveryKind::Replay, DeliveryStatus::Pending)).then_some(SkipReason::InProgress)
    };
    (subscribed || !had.is_empty()).then_some(skipped)
}

pub(super) async fn replay_targets(mut conn: Conn<'_>, event: &Event, now: model::Time) -> Result<Vec<ReplayTarget>> {
    let apps = routing::apps(conn.again(), vec![event.workspace.app_id]).await?;
    let mut targets = routing::targets_of(conn.again(), &apps).await?;
    targets.retain(|target| target.endpoint.workspace == event.workspace);
    targets.sort_by_key(|target| target.endpoint.id);
    let deliveries = conn.query("SELECT endpoint_id, kind, status FROM deliveries WHERE event_id = $1").bind(event.id);
    let deliveries: Vec<(EndpointId, DeliveryKind, DeliveryStatus)> = deliveries.all().await?;
    let judged = |target: Arc<Target>| {
        let endpoint = &target.endpoint;
        let had: Vec<_> =
            deliveries.iter().filter(|(to, ..)| *to == endpoint.id).map(|&(_, kind, status)| (kind, status)).collect();
        let skipped = judge(endpoint.status, target.wants(&event.event_type, now), &had)?;
        Some(ReplayTarget { target, skipped })
    };
    Ok(targets.into_iter().filter_map(judged).collect())
}

impl Webhooks {
    /// One attempt for each eligible endpoint. A failure schedules nothing.
    pub async fn replay(&self, access: &Access, id: EventId) -> Result<ReplayResult> {
        let (tx, event, targets) = self.begin_replay(access, id).await?;
        self.finish_replay(tx, access, event, targets).await
    }

    /// Replays of one event take turns here, so that each sees what the last one began.
    pub(super) async fn begin_replay(&self, access: &Access, id: EventId) -> Result<(Tx, Event, Vec<ReplayTarget>)> {
        access.require(Right::CHANGE)?;
        let mut tx = self.db.begin().await?;
        tx.query("SELECT 1 FROM events WHERE id = $1 /*pg FOR UPDATE*/").bind(id).exists().await?;
        let event = self.visible_event(tx.conn(), access, id).await?;
        if event.is_erased() {
            return Err(crate::ledger::erased().into());
        }
        let targets = replay_targets(tx.conn(), &event, self.clock.now()).await?;
        Ok((tx, event, targets))
    }

    pub(super) async fn finish_replay(
        &self,
        mut tx: Tx,
        access: &Access,
        event: Event,
        targets: Vec<ReplayTarget>,
    ) -> Result<ReplayResult> {
        self.spend_quota(&mut tx, access, Sends::Replays).await?;
        self.accounts.audit(&mut tx, access.into(), Action::EventReplayed, event.id.to_string()).await?;
        let event = Arc::new(event);
        let eligible = targets.iter().filter(|one| one.skipped.is_none());
        let jobs: Vec<Job> = eligible
            .map(|one| Job::new(self.clock.id(), DeliveryKind::Replay, one.target.clone(), event.clone()))
            .collect();
        let ids: Vec<_> = jobs.iter().map(|job| job.delivery_id).collect();
        let mut sent = ids.into_iter().zip(self.send_now(tx, access.app.id, jobs).await?);

        let result = |ReplayTarget { target, skipped }| {
            let (delivery_id, report) = skipped.is_none().then(|| sent.next()).flatten().unzip();
            let outcome = match &report {
                None => ReplayOutcome::Skipped,
                Some(report) if report.error_code.is_none() => ReplayOutcome::Delivered,
                Some(_) => ReplayOutcome::Failed,
            };
            let (response_status, error_code) =
                report.map(|report| (report.response_status, report.error_code)).unwrap_or_default();
            EndpointReplay {
                endpoint_id: target.endpoint.id,
                outcome,
                reason: skipped,
                delivery_id,
                response_status,
                error_code,
            }
        };
        Ok(ReplayResult {
            object: Default::default(),
            event_id: event.id,
            results: targets.into_iter().map(result).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use model::{DeliveryKind::*, DeliveryStatus::*, EndpointStatus::*};

    use super::{SkipReason, judge};

    #[test]
    fn who_is_eligible_for_a_replay() {
        assert_eq!(judge(Enabled, false, &[]), None);
        assert_eq!(judge(Enabled, true, &[]), Some(None));
        assert_eq!(judge(Enabled, true, &[(Event, Pending), (Replay, Failed)]), Some(None));
        assert_eq!(
            judge(Disabled, false, &[(Event, Failed), (Replay, Succeeded)]),
            Some(Some(SkipReason::AlreadySucceeded))
        );
        assert_eq!(judge(Disabled, true, &[]), Some(Some(SkipReason::Disabled)));
        assert_eq!(judge(Suspended, true, &[(Event, Failed)]), Some(Some(SkipReason::Suspended)));
        assert_eq!(judge(Enabled, false, &[(Event, Failed)]), Some(Some(SkipReason::NotSubscribed)));
        assert_eq!(judge(Enabled, true, &[(Replay, Pending)]), Some(Some(SkipReason::InProgress)));
    }
}
