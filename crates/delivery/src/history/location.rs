//! What the `orders` crate asks of history: how a location's events and an order's notification fared.

use std::collections::HashMap;

use accounts::{Result, Steward};
use model::{AppId, DeliveryId, DeliveryStatus, EndpointId, EventId, Flow};

use crate::Core;

/// Deliveries of so many of the latest events say whether an app's are getting through.
const LATEST_EVENTS: i64 = 20;

const STOPPED: &str = "SELECT 1 FROM endpoints WHERE app_id = $1 AND environment = $2 AND NOT deleted AND status_reason <> 'manual' LIMIT 1";

impl Core {
    pub async fn flow_to(&self, steward: &Steward, app: AppId) -> Result<Flow> {
        let sql = "SELECT ordinal FROM events WHERE location_id = $1 AND app_id = $2 ORDER BY ordinal DESC LIMIT $3";
        let latest: Vec<EventId> =
            self.db.query(sql).bind(steward.location.id).bind(app).bind(LATEST_EVENTS).column().await?;
        let sql = "SELECT endpoint_id, status FROM deliveries
                   WHERE event_id IN (?) AND (status <> 'pending' OR error_code IS NOT NULL)
                       AND endpoint_id NOT IN (SELECT id FROM endpoints WHERE deleted)
                   ORDER BY event_id, status";
        // Later rows replace earlier ones, which leaves each endpoint's best result for its latest event.
        let last: HashMap<EndpointId, DeliveryStatus> =
            self.db.conn().among(sql, latest).all().await?.into_iter().collect();
        Ok(match last.values().find(|status| **status != DeliveryStatus::Succeeded) {
            Some(_) => Flow::Failing,
            // Nothing is queued for an endpoint that its health rule has stopped.
            None if last.is_empty()
                && self.db.query(STOPPED).bind(app).bind(steward.location.environment).exists().await? =>
            {
                Flow::Failing
            }
            None if last.is_empty() => Flow::NothingSent,
            None => Flow::GettingThrough,
        })
    }

    /// For events that the caller has found that it may see: each one's best delivery at each endpoint.
    pub async fn best_deliveries(
        &self,
        events: Vec<EventId>,
    ) -> Result<HashMap<EventId, Vec<(DeliveryId, DeliveryStatus)>>> {
        let sql = "SELECT event_id, endpoint_id, id, status FROM deliveries
                   WHERE event_id IN (?) AND endpoint_id NOT IN (SELECT id FROM endpoints WHERE deleted)
                   ORDER BY event_id, endpoint_id, status DESC, id DESC";
        let mut rows: Vec<(EventId, EndpointId, DeliveryId, DeliveryStatus)> =
            self.db.conn().among(sql, events).all().await?;
        rows.dedup_by_key(|(event, endpoint, ..)| (*event, *endpoint));
        let mut best: HashMap<_, Vec<_>> = HashMap::new();
        rows.into_iter()
            .for_each(|(event, _, delivery, status)| best.entry(event).or_default().push((delivery, status)));
        Ok(best)
    }
}
