//! Writes the rows of deliveries, keeping the tallies in step.

use accounts::Result;
use db::{Input, Tx};
use model::{DeliveryId, DeliveryStatus, EndpointId, ErrorCode, EventId, Time};

use super::Tallies;
use crate::{Core, queue::Entry};

/// A delivery's primary key.
#[derive(Clone, Copy, Debug, sqlx::FromRow)]
pub struct DeliveryKey {
    pub event_id: EventId,
    pub endpoint_id: EndpointId,
    pub id: DeliveryId,
}

impl DeliveryKey {
    pub const RETURNED_FROM_QUEUE: &str =
        "RETURNING queue.event_id AS event_id, queue.endpoint_id AS endpoint_id, queue.delivery_id AS id";

    pub fn input<R>(rows: &[R], key: fn(&R) -> DeliveryKey) -> Input<'_, R> {
        Input::new(rows)
            .key("event_id", |row| key(row).event_id)
            .key("endpoint_id", |row| key(row).endpoint_id)
            .key("id", |row| key(row).id)
    }
}

/// How a pending delivery ends without an attempt of its own.
#[derive(Clone, Copy)]
pub enum Ending {
    Failed(ErrorCode),
    SupersededBy(DeliveryId),
}

impl Core {
    /// A queued delivery has a time that it is due; a test or replay has the lease that it is sent under.
    pub(crate) async fn insert_deliveries(
        &self,
        tx: &mut Tx,
        entries: &[Entry<'_>],
        due_at: Option<Time>,
        lease: Option<i64>,
    ) -> Result<()> {
        let rows = DeliveryKey::input(entries, |entry| entry.key)
            .column("event_type", |entry| entry.event_type)
            .column("kind", |entry| entry.kind)
            .column("redelivery_of", |entry| entry.redelivery_of)
            .column("next_attempt_at", |_| due_at)
            .column("lease", |_| lease);
        rows.insert(tx.conn(), "deliveries", "").run().await?;
        let mut tallies = Tallies::default();
        entries.iter().for_each(|entry| tallies.created(entry.key, entry.event_type));
        tallies.write(tx).await
    }

    pub(crate) async fn end_without_attempt(&self, tx: &mut Tx, endings: &[(DeliveryKey, Ending)]) -> Result<()> {
        let rows = DeliveryKey::input(endings, |(key, _)| *key)
            .column("error_code", |(_, ending)| if let Ending::Failed(code) = ending { Some(*code) } else { None })
            .column(
                "superseded_by",
                |(_, ending)| if let Ending::SupersededBy(id) = ending { Some(*id) } else { None },
            );
        let set = "status = CASE WHEN input.superseded_by IS NULL THEN 'failed' ELSE 'succeeded' END,
                   error_code = input.error_code, superseded_by = input.superseded_by, next_attempt_at = NULL, lease = NULL";
        let tail = "AND deliveries.status = 'pending'
                    RETURNING deliveries.event_id, deliveries.endpoint_id, deliveries.id, deliveries.event_type, deliveries.status";
        let ended: Vec<(_, _, _, String, DeliveryStatus)> =
            rows.update(tx.conn(), "deliveries", set, tail).all().await?;
        let mut tallies = Tallies::default();
        for (event_id, endpoint_id, id, event_type, status) in &ended {
            // A superseded delivery's success is counted once, with the delivery that earned it.
            let counted_as = (*status == DeliveryStatus::Failed).then_some(*status);
            tallies.settled(
                DeliveryKey { event_id: *event_id, endpoint_id: *endpoint_id, id: *id },
                event_type,
                counted_as,
            );
        }
        tallies.write(tx).await
    }

    pub(crate) async fn delete_deliveries(&self, tx: &mut Tx, keys: &[DeliveryKey]) -> Result<()> {
        DeliveryKey::input(keys, |key| *key).delete(tx.conn(), "deliveries", "").run().await?;
        let ids: Vec<DeliveryId> = keys.iter().map(|key| key.id).collect();
        tx.conn().among("DELETE FROM attempts WHERE delivery_id IN (?)", ids).run().await?;
        Ok(())
    }
}
