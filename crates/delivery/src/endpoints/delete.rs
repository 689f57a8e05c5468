//! Deletes an endpoint. It is gone for every caller at once; its history goes in small batches.

use std::time::Duration;

use accounts::{Access, Result};
use db::{Input, Tx};
use model::{Action, AppId, EndpointId, Right, Time};

use super::LOCKED;
use crate::{Core, DELETING, history::DeliveryKey};

/// Longer than any transaction that read the endpoint before it was deleted can go on to write for it.
pub const LAST_WRITES: Duration = Duration::from_mins(2);

const HAS_DELIVERIES: &str =
    "(SELECT id FROM deliveries WHERE endpoint_id = endpoints.id ORDER BY series LIMIT 1) IS NOT NULL";

impl Core {
    pub async fn delete_endpoint(&self, access: &Access, id: EndpointId) -> Result<()> {
        access.require(Right::CHANGE)?;
        let mut tx = self.db.begin().await?;
        self.own_endpoint(tx.conn(), access, id, LOCKED).await?;
        self.mark_deleted(&mut tx, vec![id]).await?;
        self.accounts.audit(&mut tx, access.into(), Action::EndpointDeleted, id.to_string()).await?;
        Ok(tx.commit().await?)
    }

    /// Every endpoint of an app that is being deleted. The caller has locked the app.
    pub async fn delete_endpoints_of(&self, tx: &mut Tx, app: AppId) -> Result<()> {
        let endpoints = tx.query(["SELECT id FROM endpoints WHERE app_id = $1 AND NOT deleted ORDER BY id", LOCKED]);
        let endpoints = endpoints.bind(app).column().await?;
        self.mark_deleted(tx, endpoints).await
    }

    /// What its people wrote in the row goes at once.
    async fn mark_deleted(&self, tx: &mut Tx, ids: Vec<EndpointId>) -> Result<()> {
        let set = "deleted = TRUE, status = 'disabled', epoch = epoch + 1, updated_at = input.now,
                   secrets = NULL, url = '', description = NULL, header_names = ''";
        let rows = Input::new(&ids).key("id", |id| *id).column("now", |_| self.clock.now());
        rows.update(tx.conn(), "endpoints", set, "").run().await?;
        tx.conn().among("DELETE FROM relay WHERE endpoint_id IN (?)", ids.iter().copied()).run().await?;
        Ok(())
    }

    /// Whether any delivery of a deleted app's endpoints is yet to be removed.
    pub async fn has_deliveries_left(&self, app: AppId) -> Result<bool> {
        Ok(self
            .db
            .query(["SELECT 1 FROM endpoints WHERE app_id = $1 AND", HAS_DELIVERIES, "LIMIT 1"])
            .bind(app)
            .exists()
            .await?)
    }

    /// Removes one batch of what deleted endpoints left. Answers whether there may be more.
    pub(crate) async fn purge_endpoints(&self) -> Result<bool> {
        let sql = ["SELECT id FROM endpoints WHERE deleted AND (updated_at < $1 OR", HAS_DELIVERIES, ") LIMIT 1"];
        let settled: Time = self.clock.now() - LAST_WRITES;
        let Some(id) = self.db.query(sql).bind(settled).column::<EndpointId>().await?.pop() else { return Ok(false) };

        let rows = self.next_step().await;
        let mut tx = self.db.begin().await?;
        if !tx.claim(DELETING).await? {
            return Ok(true);
        }
        let sql = "SELECT event_id, endpoint_id, id FROM deliveries WHERE endpoint_id = $1 ORDER BY series LIMIT $2";
        let keys: Vec<DeliveryKey> = tx.query(sql).bind(id).bind(rows).all().await?;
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
