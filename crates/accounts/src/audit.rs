//! The audit log. An entry commits with the change that it records.

use db::Tx;
use model::{Action, App, AppId, AuditEntry, AuditId, Environment, OrganizationId, Page, Paging};

use crate::{Access, Accounts, Actor, Membership, Operator, Result};

/// Who acted, and on whose things.
pub struct Audit<'a> {
    actor: &'a Actor,
    organization_id: Option<OrganizationId>,
    app_id: Option<AppId>,
    environment: Option<Environment>,
}

impl<'a> Audit<'a> {
    pub fn installation(actor: &'a Actor) -> Self {
        Audit { actor, organization_id: None, app_id: None, environment: None }
    }

    pub fn organization(actor: &'a Actor, id: OrganizationId) -> Self {
        Audit { organization_id: Some(id), ..Audit::installation(actor) }
    }

    pub fn app(actor: &'a Actor, app: &App) -> Self {
        Audit { app_id: Some(app.id), ..Audit::organization(actor, app.organization_id) }
    }
}

impl<'a> From<&'a Access> for Audit<'a> {
    fn from(access: &'a Access) -> Self {
        Audit { environment: Some(access.environment), ..Audit::app(access.actor(), &access.app) }
    }
}

impl<'a> From<&'a Membership> for Audit<'a> {
    fn from(membership: &'a Membership) -> Self {
        Audit::organization(membership.actor(), membership.organization.id)
    }
}

impl<'a> From<&'a Operator> for Audit<'a> {
    fn from(operator: &'a Operator) -> Self {
        Audit::installation(operator.actor())
    }
}

const ENTRIES: &str = "
    SELECT audit.*, (SELECT name FROM apps WHERE apps.id = audit.app_id) AS app_name FROM audit
    WHERE id < $1 AND";
const NEWEST: &str = "ORDER BY organization_id DESC, id DESC LIMIT $2";

impl Accounts {
    pub async fn audit(&self, tx: &mut Tx, by: Audit<'_>, action: Action, subject: String) -> Result<()> {
        let sql = "INSERT INTO audit (id, organization_id, app_id, environment, channel, actor, action, subject)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8)";
        let query = tx.query(sql).bind(self.clock.id::<AuditId>());
        let query = query.bind(by.organization_id).bind(by.app_id).bind(by.environment);
        query.bind(by.actor.channel).bind(&by.actor.name).bind(action).bind(subject).run().await?;
        Ok(())
    }

    pub async fn audit_log(&self, of: &Membership, paging: Paging<AuditId>) -> Result<Page<AuditEntry>> {
        let query = self.db.query([ENTRIES, "organization_id = $3", NEWEST]);
        let rows = query.bind(paging.before).bind(paging.rows_to_read()).bind(of.organization.id).all().await?;
        Ok(Page::cut(rows, paging.limit))
    }

    /// What was done to the installation as a whole: its keys, operators and event types.
    pub async fn installation_log(&self, _: &Operator, paging: Paging<AuditId>) -> Result<Page<AuditEntry>> {
        let query = self.db.query([ENTRIES, "organization_id IS NULL", NEWEST]);
        Ok(Page::cut(query.bind(paging.before).bind(paging.rows_to_read()).all().await?, paging.limit))
    }
}
