//! Deletes an endpoint. It is gone for every caller at once; its history goes in small batches.

use std::time::Duration;

use accounts::{Access, Result};
use db::Input;
use model::{Action, EndpointId, Right, Time};

use super::LOCKED;
use crate::{Core, DELETING, history::DeliveryKey};

/// Longer than any transaction that read the endpoint before it was deleted can go on to write for it.
const LAST_WRITES: Duration = Duration::from_mins(2);

impl Core {
    pub async fn delete_endpoint(&self, access: &Access, id: EndpointId) -> Result<()> {
        access.require(Right::CHANGE)?;
        let mut tx = self.db.begin().await?;
        self.own_endpoint(tx.conn(), access, id, LOCKED).await?;
        let sql =
            "UPDATE endpoints SET deleted = TRUE, status = 'disabled', epoch = epoch + 1, secrets = NULL, updated_at = $2
                   WHERE id = $1";
        tx.query(sql).bind(id).bind(self.clock.now()).run().await?;
        self.accounts.audit(&mut tx, access.into(), Action::EndpointDeleted, id.to_string()).await?;
        Ok(tx.commit().await?)
    }

    /// Removes one batch of what deleted endpoints left. Answers whether there may be more.
    pub(crate) async fn purge_endpoints(&self) -> Result<bool> {
        let sql = "SELECT id FROM endpoints WHERE deleted
                   AND (updated_at < $1 OR (SELECT id FROM deliveries WHERE endpoint_id = endpoints.id ORDER BY series LIMIT 1) IS NOT NULL)
                   LIMIT 1";
        let settled: Time = self.clock.now() - LAST_WRITES;
        let Some(id) = self.db.query(sql).bind(settled).column::<EndpointId>().await?.pop() else { return Ok(false) };

        let mut tx = self.db.begin().await?;
        if !tx.claim(DELETING).await? {
            return Ok(true);
        }
        let sql = "SELECT event_id, endpoint_id, id FROM deliveries WHERE endpoint_id = $1 ORDER BY series LIMIT 500";
        let keys: Vec<DeliveryKey> = tx.query(sql).bind(id).all().await?;
        let queued = Input::new(&keys).key("event_id", |key| key.event_id).key("endpoint_id", |key| key.endpoint_id);
        queued.delete(tx.conn(), "queue", "").run().await?;
        self.delete_deliveries(&mut tx, &keys).await?;
        if keys.is_empty() {
            // An outcome may have put a row back while its batch was being removed.
            tx.query("DELETE FROM queue WHERE lease = 0 AND endpoint_id = $1").bind(id).run().await?;
            tx.query("DELETE FROM tallies WHERE endpoint_id = $1").bind(id).run().await?;
            tx.query("DELETE FROM endpoints WHERE id = $1 AND updated_at < $2").bind(id).bind(settled).run().await?;
        }
        tx.commit().await?;
        Ok(true)
    }
}
