//! Apps: their scopes, and their suspension.

use model::{Action, App, AppId, AppStatus, Code, Names, OrganizationId, Page, Paging, Problem, Reference};
use serde::Deserialize;
use utoipa::ToSchema;

use crate::{
    Accounts, Audit, Error, Membership, Operator, Result, checked_external_id, no_such_organization,
    organizations::NAME_MATCHES, text, with_external_id,
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewApp {
    pub organization_id: Reference,
    pub name: String,
    /// Your own id for it, accepted wherever its id is. If it is taken, the answer is what has it, unchanged.
    pub external_id: Option<Reference>,
    pub scopes: Names,
    /// Whether merchants can choose the app by name.
    #[serde(default)]
    pub listed: bool,
}

/// What is left out is kept.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AppChange {
    pub name: Option<String>,
    pub scopes: Option<Names>,
    pub listed: Option<bool>,
    pub status: Option<AppStatus>,
}

fn checked_scopes(scopes: &Names, known: &Names) -> std::result::Result<Names, Problem> {
    match scopes.iter().position(|scope| !known.has(scope.trim())) {
        Some(at) => Err(Problem::invalid(format!("scopes[{at}]"), format!("Use one of: {}.", known.join(", ")))),
        None => Ok(scopes.iter().collect()),
    }
}

pub(crate) fn refuse_built_in(is_built_in: bool) -> std::result::Result<(), Problem> {
    if is_built_in {
        return Err(Problem::new(Code::Conflict, "This is built in, and can be neither changed nor deleted."));
    }
    Ok(())
}

impl Accounts {
    /// `known_scopes` are the built-in ones and those that event types name.
    pub async fn create_app(&self, operator: &Operator, new: NewApp, known_scopes: &Names) -> Result<App> {
        let (name, scopes) = Problem::both(text::name(&new.name), checked_scopes(&new.scopes, known_scopes))?;
        let external_id = checked_external_id::<AppId>(new.external_id.as_ref())?;
        let organization: OrganizationId = self.resolve(new.organization_id).await?;
        let mut tx = self.db.begin().await?;
        let sql = "INSERT INTO apps (id, organization_id, name, scopes, status, listed, external_id)
                   SELECT $1, id, $3, $4, 'active', $5, $6 FROM organizations WHERE id = $2 /*pg FOR KEY SHARE*/
                   ON CONFLICT DO NOTHING RETURNING *";
        let query = tx.query(sql).bind(self.clock.id::<AppId>()).bind(organization).bind(name).bind(scopes);
        let Some(app) = query.bind(new.listed).bind(&external_id).optional::<App>().await? else {
            let existing = with_external_id::<AppId, _>(&mut tx, external_id.as_deref()).await?;
            return Ok(existing.ok_or_else(no_such_organization)?);
        };
        self.audit(&mut tx, Audit::app(operator.actor(), &app), Action::AppCreated, app.id.to_string()).await?;
        tx.commit().await?;
        Ok(app)
    }

    /// Suspending raises the app's epoch, so that nothing that was pending for it is sent.
    pub async fn update_app(
        &self,
        operator: &Operator,
        id: AppId,
        change: AppChange,
        known_scopes: &Names,
    ) -> Result<App> {
        refuse_built_in(id == AppId::OPERATOR)?;
        let before = self.app(operator, id).await?;
        // A scope that no event type names any more may stay where it is held.
        let allowed = known_scopes.iter().chain(before.scopes.iter()).collect();
        let name = change.name.as_deref().map(text::name).transpose();
        let scopes = change.scopes.as_ref().map(|scopes| checked_scopes(scopes, &allowed)).transpose();
        let (name, scopes) = Problem::both(name, scopes)?;
        let mut tx = self.db.begin().await?;
        let sql = "UPDATE apps SET name = COALESCE($2, name), scopes = COALESCE($3, scopes),
                       listed = COALESCE($4, listed), status = COALESCE($5, status),
                       epoch = epoch + CASE WHEN status = 'active' AND $5 = 'suspended' THEN 1 ELSE 0 END
                   WHERE id = $1 RETURNING *";
        let query = tx.query(sql).bind(id).bind(name).bind(scopes).bind(change.listed).bind(change.status);
        let app: App = query.optional().await?.ok_or_else(|| Problem::not_found("app"))?;
        let action = match (before.status, app.status) {
            (AppStatus::Active, AppStatus::Suspended) => Action::AppSuspended,
            (AppStatus::Suspended, AppStatus::Active) => Action::AppActivated,
            _ => Action::AppUpdated,
        };
        self.audit(&mut tx, Audit::app(operator.actor(), &app), action, id.to_string()).await?;
        tx.commit().await?;
        Ok(app)
    }

    pub async fn app(&self, _: &Operator, id: AppId) -> Result<App> {
        self.find_app(id).await?.ok_or_else(|| Error::Refused(Problem::not_found("app")))
    }

    pub(crate) async fn find_app(&self, id: AppId) -> Result<Option<App>> {
        Ok(self.db.query("SELECT * FROM apps WHERE id = $1").bind(id).optional().await?)
    }

    /// Those whose name holds `search`, in one organization or in all.
    pub async fn apps(
        &self,
        _: &Operator,
        organization: Option<OrganizationId>,
        search: &str,
        paging: Paging<AppId>,
    ) -> Result<Page<App>> {
        let owner = if organization.is_some() { "organization_id = $4" } else { "$4 IS NULL" };
        let sql = [
            "SELECT * FROM apps WHERE id < $1 AND id <> $5 AND",
            NAME_MATCHES,
            "AND",
            owner,
            "ORDER BY id DESC LIMIT $2",
        ];
        let query = self.db.query(sql).bind(paging.before).bind(paging.rows_to_read());
        Ok(Page::cut(
            query.bind(text::search(search)).bind(organization).bind(AppId::OPERATOR).all().await?,
            paging.limit,
        ))
    }

    pub async fn apps_of(&self, membership: &Membership) -> Result<Vec<App>> {
        let sql = "SELECT * FROM apps WHERE organization_id = $1 ORDER BY name, id";
        Ok(self.db.query(sql).bind(membership.organization.id).all().await?)
    }
}
