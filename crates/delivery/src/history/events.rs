//! What became of events: across their endpoints, and at each one.

use std::collections::HashMap;

use accounts::{Access, Result};
use model::{
    DeliveryId, DeliveryStatus, EndpointId, EndpointReview, EndpointStatus, ErrorCode, EventId, EventMetadata,
    EventOutcome, Fate, HistoryPage, Names, subscribes,
};

use super::Browse;
use crate::{Core, Event};

/// By the alphabet, `succeeded` outranks `pending`, and that outranks `failed`.
const BEST_AT_EACH_ENDPOINT: &str = "
    SELECT event_id, status, count(*) FROM (
        SELECT event_id, max(status) AS status FROM deliveries
        WHERE event_id IN (?) AND endpoint_id NOT IN (SELECT id FROM endpoints WHERE deleted)
        GROUP BY event_id, endpoint_id) best
    GROUP BY event_id, status";

/// Why nothing was queued for an endpoint that was, at the time, as `then` says.
fn passed_by(then: Option<(EndpointStatus, Names)>, event_type: &str, routed: bool, is_listeners: bool) -> Fate {
    match then {
        None => Fate::CreatedLater,
        Some((_, types)) if !subscribes(&types, event_type) => Fate::NotSubscribed,
        Some(_) if !routed => Fate::AppSuspended,
        Some((EndpointStatus::Enabled, _)) if is_listeners => Fate::NotListening,
        // The endpoint was being made, changed or enabled at the very moment.
        Some((EndpointStatus::Enabled, _)) => Fate::NotSubscribed,
        Some((status, _)) => Fate::Stopped(status),
    }
}

impl Core {
    pub async fn event_history(
        &self,
        access: &Access,
        event_type: Option<&str>,
        browse: Browse<'_>,
    ) -> Result<HistoryPage<EventOutcome>> {
        let read = |span, limit| self.events(access, event_type, span, limit);
        let HistoryPage { rows, window, cursor } =
            self.browse(access, ("events", event_type), browse, |event: &EventMetadata| event.id, read).await?;
        let ids: Vec<EventId> = rows.iter().map(|event| event.id).collect();
        let counts: Vec<(EventId, DeliveryStatus, i64)> =
            self.db.conn().among(BEST_AT_EACH_ENDPOINT, ids).all().await?;
        let counts: HashMap<_, _> = counts.into_iter().map(|(event, status, count)| ((event, status), count)).collect();
        let outcome = |event: EventMetadata| {
            let count = |status| counts.get(&(event.id, status)).copied().unwrap_or(0);
            let [succeeded, pending, failed] =
                [DeliveryStatus::Succeeded, DeliveryStatus::Pending, DeliveryStatus::Failed].map(count);
            EventOutcome { event, succeeded, pending, failed }
        };
        Ok(HistoryPage { rows: rows.into_iter().map(outcome).collect(), window, cursor })
    }

    /// For every endpoint of the event's app and environment.
    pub(crate) async fn fates(&self, event: &Event) -> Result<Vec<EndpointReview>> {
        let sql = "SELECT endpoint_id, id, status, error_code FROM deliveries WHERE event_id = $1 ORDER BY status, id";
        let sent: Vec<(EndpointId, DeliveryId, DeliveryStatus, Option<ErrorCode>)> =
            self.db.query(sql).bind(event.id).all().await?;
        let sent: HashMap<_, _> = sent
            .into_iter()
            .map(|(to, delivery, status, error_code)| (to, Fate::Sent { delivery, status, error_code }))
            .collect();
        let (routed,) = self.db.query("SELECT routed FROM events WHERE id = $1").bind(event.id).one().await?;
        let sql = "SELECT e.id, e.url, c.status, c.event_types, e.listener_key_id IS NOT NULL
                   FROM endpoints e LEFT JOIN endpoint_changes c ON c.endpoint_id = e.id
                       AND c.at = (SELECT at FROM endpoint_changes WHERE endpoint_id = e.id AND at < $3 ORDER BY at DESC LIMIT 1)
                   WHERE e.app_id = $1 AND e.environment = $2 AND NOT e.deleted ORDER BY e.id DESC";
        let endpoints =
            self.db.query(sql).bind(event.workspace.app_id).bind(event.workspace.environment).bind(event.id);
        let review = |(id, url, status, types, is_listeners): (
            EndpointId,
            String,
            Option<EndpointStatus>,
            Option<Names>,
            bool,
        )| {
            let fate = sent
                .get(&id)
                .copied()
                .unwrap_or_else(|| passed_by(status.zip(types), &event.event_type, routed, is_listeners));
            EndpointReview { id, url, fate, skipped: None }
        };
        Ok(endpoints.all().await?.into_iter().map(review).collect())
    }
}
