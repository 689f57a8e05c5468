//! Tells an app's owners and developers, and the operator's app, once each, that an endpoint is failing, was stopped or has recovered.

use accounts::Result;
use db::Tx;
use model::{AppId, EndpointId, Environment, OrganizationId, StatusReason, Workspace, event_type};
use serde_json::json;

use crate::{Audience, Core, Draft, Webhooks, health::FAILING_AFTER};

#[derive(Clone, Copy, PartialEq)]
pub enum Alert {
    Failing,
    Stopped(StatusReason),
    Recovered,
}

#[derive(sqlx::FromRow)]
struct Subject {
    #[sqlx(flatten)]
    workspace: Workspace,
    url: String,
}

impl Core {
    /// The letters commit with the change that they tell of. The caller has locked the endpoint, and records the event.
    pub(crate) async fn alert(&self, tx: &mut Tx, id: EndpointId, alert: Alert) -> Result<Option<Draft>> {
        let (alerted, state, advice) = match alert {
            Alert::Failing => (
                Some("failing"),
                "is failing",
                "Every attempt has failed for five minutes. Its deliveries are being retried.".to_owned(),
            ),
            Alert::Stopped(reason) => {
                let advice = format!(
                    "{} New events are not sent to it. Nothing is lost: once it is repaired, use Recover.",
                    reason.sentence()
                );
                (Some("stopped"), "was stopped", advice)
            }
            Alert::Recovered => (
                None,
                "has recovered",
                "It is answering again. Use Recover to send whatever it still lacks.".to_owned(),
            ),
        };
        let sql = "UPDATE endpoints SET alerted = $2 WHERE id = $1 RETURNING app_id, environment, url";
        let Subject { workspace, url } = tx.query(sql).bind(id).bind(alerted).one().await?;
        let app = tx.query("SELECT organization_id, name, external_id FROM apps WHERE id = $1").bind(workspace.app_id);
        let (organization, app, external_id): (OrganizationId, String, Option<String>) = app.one().await?;
        // A URL's query can hold the receiver's token, which mail is no place for.
        let url = url.split(['?', '#']).next().unwrap_or_default();
        let subject = format!("A webhook endpoint of {app} ({}) {state}", workspace.environment.label());
        let body = format!(
            "{url}\n{id}\n\n{advice}\n\n{}/developers/{workspace}/webhooks/endpoints\n",
            self.accounts.public_url
        );
        self.accounts.mail_developers(tx, organization, &subject, &body).await?;

        let (name, reason) = match alert {
            Alert::Failing => (event_type::ENDPOINT_FAILING, "attempts_failing"),
            Alert::Stopped(reason) => (event_type::ENDPOINT_STOPPED, reason.as_str()),
            Alert::Recovered => (event_type::ENDPOINT_RECOVERED, "attempt_succeeded"),
        };
        let Workspace { app_id, environment } = workspace;
        let data = json!({"app_id": app_id, "app_external_id": external_id, "environment": environment, "endpoint_id": id, "reason": reason});
        let to = Audience::App(Workspace { app_id: AppId::OPERATOR, environment: Environment::Live });
        (app_id != AppId::OPERATOR).then(|| Draft::emitted(name, to, &data)).transpose()
    }
}

impl Webhooks {
    /// Answers whether there may be more.
    pub(crate) async fn alert_failing_endpoints(&self) -> Result<bool> {
        let failing = "SELECT id FROM endpoints WHERE first_failure_at IS NOT NULL AND first_failure_at <= $1 AND status = 'enabled'
                       AND (alerted IS NULL OR alerted <> 'failing') LIMIT 50";
        let since = self.clock.now() - FAILING_AFTER;
        if !self.db.query(failing).bind(since).exists().await? {
            return Ok(false);
        }
        let mut tx = self.db.begin().await?;
        let ids: Vec<EndpointId> =
            tx.query([failing, "/*pg FOR NO KEY UPDATE SKIP LOCKED*/"]).bind(since).column().await?;
        let mut drafts = Vec::new();
        for id in &ids {
            drafts.extend(self.alert(&mut tx, *id, Alert::Failing).await?);
        }
        self.commit_with(tx, &drafts).await?;
        Ok(!ids.is_empty())
    }
}
