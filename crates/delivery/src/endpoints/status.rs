//! Stops and enables an endpoint, for a person and for a health rule alike.

use accounts::{Access, AppChange, Operator, Result};
use db::Tx;
use model::{
    Action, App, AppId, AppStatus, Code, Endpoint, EndpointId, EndpointStatus, ErrorCode, EventId, Problem, Right,
    StatusReason,
};

use super::LOCKED;
use crate::{Core, routing};

impl Core {
    /// Raising the epoch is what stops it. The first of its pending deliveries end here; the rest,
    /// and any that are in flight, end in the background.
    pub(crate) async fn stop_endpoint(&self, tx: &mut Tx, id: EndpointId, reason: StatusReason) -> Result<()> {
        let status = reason.status();
        let code =
            if status == EndpointStatus::Suspended { ErrorCode::WebhookSuspended } else { ErrorCode::WebhookDisabled };
        let now = self.clock.now();
        let sql = "UPDATE endpoints SET status = $2, status_reason = $3, stopped_with = $4, epoch = epoch + 1,
                       updated_at = $5, suspended_at = $6
                   WHERE id = $1";
        let query = tx.query(sql).bind(id).bind(status).bind(reason).bind(code).bind(now);
        query.bind((status == EndpointStatus::Suspended).then_some(now)).run().await?;
        self.note_change(tx, id).await?;
        let targets = routing::targets(tx.conn(), vec![id]).await?;
        self.end_stale(tx, &targets).await.map(drop)
    }

    pub(crate) async fn enable_endpoint(&self, tx: &mut Tx, id: EndpointId) -> Result<()> {
        let sql = "UPDATE endpoints SET status = 'enabled', status_reason = NULL, suspended_at = NULL, updated_at = $2,
                       first_failure_at = NULL, last_failure_at = NULL, exhausted_events = ''
                   WHERE id = $1";
        tx.query(sql).bind(id).bind(self.clock.now()).run().await?;
        self.note_change(tx, id).await
    }

    /// Resuming an enabled endpoint changes nothing. A disabled one is enabled by an update.
    pub async fn resume_endpoint(&self, access: &Access, id: EndpointId) -> Result<Endpoint> {
        access.require(Right::CHANGE)?;
        let mut tx = self.db.begin().await?;
        match self.own_endpoint(tx.conn(), access, id, LOCKED).await?.status {
            EndpointStatus::Enabled => {}
            EndpointStatus::Disabled => {
                let message = "The endpoint is disabled, not suspended. Enable it by setting its status.";
                return Err(Problem::new(Code::WebhookDisabled, message).into());
            }
            EndpointStatus::Suspended => {
                self.enable_endpoint(&mut tx, id).await?;
                self.accounts.audit(&mut tx, access.into(), Action::EndpointEnabled, id.to_string()).await?;
            }
        }
        let endpoint = self.own_endpoint(tx.conn(), access, id, "").await?;
        tx.commit().await?;
        Ok(endpoint)
    }

    /// Keeps the endpoint's present status and types, to explain later why an event passed it by.
    pub(super) async fn note_change(&self, tx: &mut Tx, id: EndpointId) -> Result<()> {
        let sql = "INSERT INTO endpoint_changes (endpoint_id, at, status, event_types)
                   SELECT id, $2, status, event_types FROM endpoints WHERE id = $1";
        tx.query(sql).bind(id).bind(self.clock.id::<EventId>()).run().await?;
        Ok(())
    }

    /// Changes an app. If that suspends it, its pending deliveries end as a stopped endpoint's do.
    pub async fn update_app(&self, operator: &Operator, id: AppId, change: AppChange) -> Result<App> {
        let app = self.accounts.update_app(operator, id, change, &self.catalog.known_scopes().await?).await?;
        if app.status == AppStatus::Suspended {
            let mut tx = self.db.begin().await?;
            let apps = routing::apps(tx.conn(), vec![id]).await?;
            let targets = routing::targets_of(tx.conn(), &apps).await?;
            self.end_stale(&mut tx, &targets).await?;
            tx.commit().await?;
        }
        Ok(app)
    }
}
