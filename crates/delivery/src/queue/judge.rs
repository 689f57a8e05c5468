//! Applies each endpoint's health rule to a batch of outcomes, inside that batch's transaction.

use std::collections::HashMap;

use accounts::Result;
use db::{Input, Tx};
use model::{EndpointId, EndpointStatus};

use super::Outcome;
use crate::{
    Core, Draft,
    alerts::Alert,
    health::{Failure, Health},
    routing::EPOCH,
};

#[derive(sqlx::FromRow)]
pub struct Watched {
    id: EndpointId,
    status: EndpointStatus,
    current_epoch: i64,
    alerted: Option<String>,
    #[sqlx(flatten)]
    health: Health,
}

/// Locks the endpoints whose health these outcomes may change. A healthy endpoint's success touches none.
pub async fn lock_unhealthy(tx: &mut Tx, outcomes: &[Outcome]) -> Result<Vec<Watched>> {
    let all: Vec<_> = outcomes.iter().map(|outcome| outcome.key.endpoint_id).collect();
    let unhealthy =
        "SELECT id FROM endpoints WHERE id IN (?) AND (first_failure_at IS NOT NULL OR alerted IS NOT NULL)";
    let mut ids: Vec<EndpointId> = tx.conn().among(unhealthy, all).column().await?;
    ids.extend(
        outcomes.iter().filter(|outcome| outcome.counts_against_endpoint()).map(|outcome| outcome.key.endpoint_id),
    );
    let sql = [
        "SELECT *,",
        EPOCH,
        "AS current_epoch FROM endpoints WHERE id IN (?) AND NOT deleted ORDER BY id /*pg FOR NO KEY UPDATE*/",
    ];
    Ok(tx.conn().among(sql, ids).all().await?)
}

impl Core {
    /// Answers the operator's events that are to be recorded.
    pub(super) async fn judge(&self, tx: &mut Tx, watched: Vec<Watched>, outcomes: &[&Outcome]) -> Result<Vec<Draft>> {
        let mut watched: HashMap<EndpointId, Watched> =
            watched.into_iter().map(|endpoint| (endpoint.id, endpoint)).collect();
        let mut alerts = Vec::new();
        for outcome in outcomes {
            let Some(endpoint) = watched.get_mut(&outcome.key.endpoint_id) else { continue };
            let (report, enabled) = (&outcome.report, endpoint.status == EndpointStatus::Enabled);
            // A failure from before the endpoint was stopped and enabled says nothing of it now.
            let counts =
                outcome.counts_against_endpoint() && enabled && endpoint.current_epoch == outcome.target.epoch();
            if report.error_code.is_none() {
                endpoint.health = Health::default();
                alerts.extend(endpoint.alerted.take_if(|_| enabled).map(|_| (endpoint.id, Alert::Recovered)));
            } else if counts {
                let exhausted = outcome.retry_at.is_none().then_some(outcome.key.event_id);
                let failure = Failure { at: report.attempted_at, response_status: report.response_status, exhausted };
                if let Some(reason) = endpoint.health.fail(self.policy(outcome.target.endpoint.profile).health, failure)
                {
                    endpoint.status = reason.status();
                    alerts.push((endpoint.id, Alert::Stopped(reason)));
                }
            }
        }
        let watched: Vec<Watched> = watched.into_values().collect();
        let rows = Input::new(&watched)
            .key("id", |endpoint| endpoint.id)
            .column("first", |endpoint| endpoint.health.first_failure_at)
            .column("last", |endpoint| endpoint.health.last_failure_at)
            .column("exhausted", |endpoint| &endpoint.health.exhausted_events);
        let set = "first_failure_at = input.first, last_failure_at = input.last, exhausted_events = input.exhausted";
        rows.update(tx.conn(), "endpoints", set, "").run().await?;
        let mut drafts = Vec::new();
        for (endpoint, alert) in alerts {
            if let Alert::Stopped(reason) = alert {
                tracing::info!(%endpoint, %reason, "a health rule stopped an endpoint");
                self.stop_endpoint(tx, endpoint, reason).await?;
            }
            drafts.extend(self.alert(tx, endpoint, alert).await?);
        }
        Ok(drafts)
    }
}
