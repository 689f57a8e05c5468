//! Erases events: the data of some, or the whole of what a deleted app or location left.

use accounts::{Operator, Result};
use db::Tx;
use model::{
    Action, AppId, Code, DeliveryId, EndpointId, ErrorCode, EventId, LocationId, OrderId, Problem, event_type,
};

use super::read::find;
use crate::{
    Core,
    history::{DeliveryKey, Ending},
};

pub fn erased() -> Problem {
    Problem::new(Code::DataErased, ErrorCode::DataErased.sentence())
}

impl Core {
    /// For every app that got it. Answers the ids that it has in their ledgers.
    pub async fn erase_event(&self, operator: &Operator, id: EventId) -> Result<Vec<EventId>> {
        let mut tx = self.db.begin().await?;
        let event = find(tx.conn(), id).await?;
        let sql =
            "SELECT id FROM events WHERE origin_id = (SELECT origin_id FROM events WHERE id = $1) AND event_type = $2
                   UNION SELECT $1";
        let ids: Vec<EventId> = tx.query(sql).bind(id).bind(&event.event_type).column().await?;
        self.erase_data(&mut tx, &ids).await?;
        self.accounts.audit(&mut tx, operator.into(), Action::EventErased, id.to_string()).await?;
        tx.commit().await?;
        Ok(ids)
    }

    pub async fn erase_events_of(&self, tx: &mut Tx, order: OrderId) -> Result<()> {
        let ids: Vec<EventId> = tx.query("SELECT id FROM events WHERE origin_id = $1").bind(order).column().await?;
        self.erase_data(tx, &ids).await
    }

    /// A receiver's answer may repeat the data, so the excerpts go too.
    async fn erase_data(&self, tx: &mut Tx, events: &[EventId]) -> Result<()> {
        let keys = self.stop_sending(tx, events, ErrorCode::DataErased).await?;
        let sql = "UPDATE events SET erased = TRUE, data = substr(data, 1, 0) WHERE id IN (?) AND NOT erased";
        tx.conn().among(sql, events.iter().copied()).run().await?;
        let (deliveries, endpoints): (Vec<DeliveryId>, Vec<EndpointId>) =
            keys.iter().map(|key| (key.id, key.endpoint_id)).unzip();
        tx.conn()
            .among("UPDATE attempts SET response_excerpt = NULL WHERE delivery_id IN (?)", deliveries)
            .run()
            .await?;
        // A listener's other requests are then tried again.
        tx.conn().among("DELETE FROM relay WHERE endpoint_id IN (?)", endpoints).run().await?;
        Ok(())
    }

    /// Locks the events, and ends their pending deliveries, in flight or not. Answers all their deliveries.
    async fn stop_sending(&self, tx: &mut Tx, events: &[EventId], code: ErrorCode) -> Result<Vec<DeliveryKey>> {
        let ids = || events.iter().copied();
        tx.conn().among("SELECT 1 FROM events WHERE id IN (?) ORDER BY id /*pg FOR UPDATE*/", ids()).exists().await?;
        tx.conn().among("DELETE FROM queue WHERE event_id IN (?)", ids()).run().await?;
        let sql = "SELECT event_id, endpoint_id, id FROM deliveries WHERE event_id IN (?) /*pg FOR UPDATE*/";
        let keys: Vec<DeliveryKey> = tx.conn().among(sql, ids()).all().await?;
        self.end_without_attempt(tx, &keys.iter().map(|key| (*key, Ending::Failed(code))).collect::<Vec<_>>()).await?;
        Ok(keys)
    }

    async fn delete_events(&self, tx: &mut Tx, events: Vec<EventId>) -> Result<usize> {
        let keys = self.stop_sending(tx, &events, ErrorCode::AccessRevoked).await?;
        self.delete_deliveries(tx, &keys).await?;
        Ok(tx.conn().among("DELETE FROM events WHERE id IN (?)", events).run().await? as usize)
    }

    /// Deletes up to `rows` events of a deleted app. Answers how many.
    pub async fn delete_events_of_app(&self, tx: &mut Tx, app: AppId, rows: i64) -> Result<usize> {
        let sql = "SELECT ordinal FROM events WHERE app_id = $1 ORDER BY environment, event_type, ordinal LIMIT $2";
        let events = tx.query(sql).bind(app).bind(rows).column().await?;
        self.delete_events(tx, events).await
    }

    /// The same for a deleted location, in every app's ledger. The news that it is gone stays.
    pub async fn delete_events_of_location(&self, tx: &mut Tx, location: LocationId, rows: i64) -> Result<usize> {
        let sql =
            "SELECT ordinal FROM events WHERE location_id = $1 AND event_type <> $2 ORDER BY app_id, ordinal LIMIT $3";
        let events = tx.query(sql).bind(location).bind(event_type::STORE_DEPROVISIONED).bind(rows).column().await?;
        self.delete_events(tx, events).await
    }
}
