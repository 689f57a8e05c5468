//! Redelivers one failed delivery, once, on the profile's schedule.

use accounts::{Access, Result};
use model::{Action, Code, DeliveryId, DeliveryKind, DeliveryMetadata, DeliveryStatus, EndpointId, Problem, Right};

use super::{
    requeue::{Standing, standings},
    require_enabled,
};
use crate::{Core, DeliveryDetail, endpoints::LOCKED, routing};

impl Core {
    /// Answers the new delivery.
    pub async fn redeliver(&self, access: &Access, endpoint: EndpointId, id: DeliveryId) -> Result<DeliveryDetail> {
        access.require(Right::CHANGE)?;
        let DeliveryMetadata { event_id, kind, status, .. } =
            self.delivery(access, Some(endpoint), id).await?.delivery.metadata;
        if status != DeliveryStatus::Failed {
            return Err(Problem::new(
                Code::DeliveryNotFailed,
                format!("Only a failed delivery can be redelivered, and this one is {status}."),
            )
            .into());
        }
        if kind == DeliveryKind::Test {
            return Err(Problem::new(Code::Conflict, "A test is not redelivered. Send another test.").into());
        }

        let mut tx = self.db.begin().await?;
        let current = self.own_endpoint(tx.conn(), access, endpoint, LOCKED).await?;
        let done = tx.query("SELECT 1 FROM deliveries WHERE event_id = $1 AND id = $2 AND redelivered_as IS NOT NULL");
        if done.bind(event_id).bind(id).exists().await? {
            return Err(
                Problem::new(Code::DeliveryAlreadyRedelivered, "This delivery has been redelivered already.").into()
            );
        }
        require_enabled(&current)?;
        self.visible_event(tx.conn(), access, event_id).await?;
        if tx
            .query("SELECT 1 FROM queue WHERE event_id = $1 AND endpoint_id = $2")
            .bind(event_id)
            .bind(endpoint)
            .exists()
            .await?
        {
            return Err(Problem::new(
                Code::DeliveryAlreadyRedelivered,
                "Another delivery of this event to this endpoint is pending.",
            )
            .into());
        }
        self.spend_console_quota(&mut tx, access).await?;
        let (target, event) =
            (routing::target(tx.conn(), endpoint).await?, standings(&mut tx, endpoint, &[event_id]).await?.pop());
        let (target, mut event): (_, Standing) = target.zip(event).ok_or_else(crate::ledger::erased)?;
        event.failure = Some(id);
        let entries = [self.redelivery(&event, &target, None)];
        self.queue_again(&mut tx, &entries).await?;
        self.accounts.audit(&mut tx, access.into(), Action::Redelivered, id.to_string()).await?;
        tx.commit().await?;
        let queued = self.delivery(access, Some(endpoint), entries[0].key.id).await;
        self.expect(endpoint, access.app.id, self.clock.now());
        queued
    }
}
