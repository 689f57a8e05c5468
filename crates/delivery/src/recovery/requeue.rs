//! Queues a stored event again for an endpoint, and takes that back.

use accounts::Result;
use db::{Input, Tx};
use model::{DeliveryId, DeliveryKind, DeliveryStatus, EndpointId, EventId, LocationId, RecoveryId};

use crate::{
    Core,
    history::{DeliveryKey, Tallies, deliveries_of},
    queue::{Entry, weight},
    routing::Target,
    visibility::needed_grant,
};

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
    pub lease: Option<i64>,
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
    pub(super) fn redelivery<'a>(
        &self,
        event: &'a Standing,
        target: &Target,
        recovery_id: Option<RecoveryId>,
    ) -> Entry<'a> {
        Entry {
            key: DeliveryKey { event_id: event.id, endpoint_id: target.endpoint.id, id: self.clock.id() },
            event_type: &event.event_type,
            kind: DeliveryKind::Redelivery,
            redelivery_of: event.failure,
            epoch: target.epoch(),
            weight: weight(event.bytes as usize),
            needed_grant: needed_grant(&event.event_type, event.location_id),
            lease: 0,
            recovery_id,
        }
    }

    /// Their events must have no queued delivery to their endpoint.
    pub(super) async fn queue_again(&self, tx: &mut Tx, entries: &[Entry<'_>]) -> Result<()> {
        self.insert_queued(tx, entries).await?;
        let links: Vec<_> = entries
            .iter()
            .filter_map(|entry| Some((DeliveryKey { id: entry.redelivery_of?, ..entry.key }, entry.key.id)))
            .collect();
        let rows = DeliveryKey::input(&links, |(old, _)| *old).column("new", |(_, new)| *new);
        rows.update(tx.conn(), "deliveries", "redelivered_as = input.new", "").run().await?;
        Ok(())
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
