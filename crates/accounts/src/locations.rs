//! Who may look after a location, and which apps may see it. Changes to either emit events, so they
//! are made in the `orders` crate.

use std::ops::Deref;

use db::Conn;
use model::{Code, Grant, Location, LocationId, Names, Page, Paging, Problem, Right, Role, Stewardship, scope};

use crate::{Access, Accounts, Actor, Audit, Membership, Operator, Person, Result, organizations::NAME_MATCHES, text};

/// Proof that the platform, or a member of the organization that owns a location, is asking.
#[derive(Clone, Debug)]
pub struct Steward {
    stewardship: Stewardship,
    actor: Actor,
}

impl Deref for Steward {
    type Target = Stewardship;

    fn deref(&self) -> &Stewardship {
        &self.stewardship
    }
}

impl<'a> From<&'a Steward> for Audit<'a> {
    fn from(steward: &'a Steward) -> Self {
        Audit::organization(&steward.actor, steward.location.organization_id)
    }
}

/// Holds for a row of `grants` that covers the scope `{scope}`.
pub const GRANT_COVERS: &str =
    "replace(' ' || grants.scopes || ' ', ' ' || {scope} || ' ', '') <> ' ' || grants.scopes || ' '";

/// `lock` is empty, or how to lock its row.
pub async fn find_location(conn: Conn<'_>, id: LocationId, lock: &'static str) -> Result<Location> {
    let location = conn.query(["SELECT * FROM locations WHERE id = $1", lock]).bind(id).optional().await?;
    Ok(location.ok_or_else(|| Problem::not_found("location"))?)
}

/// A location that an app may use `right` on: the app holds the right's scope, and so does its grant.
/// Without a grant, or in the other environment, there is no such location.
pub async fn granted_location(
    mut conn: Conn<'_>,
    access: &Access,
    id: LocationId,
    right: Right,
    lock: &'static str,
) -> Result<Location> {
    access.require(right)?;
    let location = find_location(conn.again(), id, lock).await?;
    let grant = conn.query("SELECT scopes FROM grants WHERE location_id = $1 AND app_id = $2 /*pg FOR KEY SHARE*/");
    let consented: Option<Names> = grant.bind(id).bind(access.app.id).column().await?.pop();
    let consented = consented
        .filter(|_| location.environment == access.environment)
        .ok_or_else(|| Problem::not_found("location"))?;
    if let Some(scope) = right.scope().filter(|scope| !consented.has(scope)) {
        let message =
            format!("This location's grant does not cover the {scope} scope. Ask its merchant to grant the app again.");
        return Err(Problem::new(Code::InsufficientScope, message).into());
    }
    Ok(location)
}

/// Which other app takes a location's orders is not this app's business.
fn as_seen_by(access: &Access, location: Location) -> Location {
    Location { connected_app_id: location.connected_app_id.filter(|app| *app == access.app.id), ..location }
}

impl Accounts {
    pub async fn operator_steward(&self, operator: &Operator, id: LocationId) -> Result<Steward> {
        let stewardship = Stewardship { location: find_location(self.db.conn(), id, "").await?, role: Role::Owner };
        Ok(Steward { stewardship, actor: operator.actor().clone() })
    }

    pub async fn member_steward(&self, person: &Person, id: LocationId) -> Result<Steward> {
        let location: Option<Location> =
            self.db.query("SELECT * FROM locations WHERE id = $1").bind(id).optional().await?;
        let location = location.ok_or_else(|| Problem::not_found("page"))?;
        let role = self.membership(person, location.organization_id).await?.role;
        Ok(Steward { stewardship: Stewardship { location, role }, actor: person.actor() })
    }

    /// Those whose name holds `search`.
    pub async fn locations(&self, _: &Operator, search: &str, paging: Paging<LocationId>) -> Result<Page<Location>> {
        let query =
            self.db.query(["SELECT * FROM locations WHERE id < $1 AND", NAME_MATCHES, "ORDER BY id DESC LIMIT $2"]);
        Ok(Page::cut(
            query.bind(paging.before).bind(paging.rows_to_read()).bind(text::search(search)).all().await?,
            paging.limit,
        ))
    }

    pub async fn locations_of(&self, of: &Membership) -> Result<Vec<Location>> {
        Ok(self
            .db
            .query("SELECT * FROM locations WHERE organization_id = $1 ORDER BY name, id")
            .bind(of.organization.id)
            .all()
            .await?)
    }

    pub async fn has_locations(&self, of: &Membership) -> Result<bool> {
        Ok(self
            .db
            .query("SELECT 1 FROM locations WHERE organization_id = $1 LIMIT 1")
            .bind(of.organization.id)
            .exists()
            .await?)
    }

    /// Newest app first.
    pub async fn grants(&self, steward: &Steward) -> Result<Vec<Grant>> {
        Ok(self
            .db
            .query("SELECT * FROM grants WHERE location_id = $1 ORDER BY app_id DESC")
            .bind(steward.location.id)
            .all()
            .await?)
    }

    pub async fn app_location(&self, access: &Access, id: LocationId) -> Result<Location> {
        let location = granted_location(self.db.conn(), access, id, Right::reading(scope::LOCATIONS_READ), "").await?;
        Ok(as_seen_by(access, location))
    }

    /// The locations that an app may use `right` on.
    pub async fn app_locations(
        &self,
        access: &Access,
        right: Right,
        paging: Paging<LocationId>,
    ) -> Result<Page<Location>> {
        access.require(right)?;
        let sql = db::Sql::from([
            "SELECT locations.* FROM grants JOIN locations ON locations.id = grants.location_id
             WHERE grants.app_id = $1 AND environment = $2 AND grants.location_id < $3 AND ($5 IS NULL OR",
            GRANT_COVERS,
            ") ORDER BY grants.location_id DESC LIMIT $4",
        ]);
        let query = self.db.query(sql.with("{scope}", "$5")).bind(access.app.id).bind(access.environment);
        let rows = query.bind(paging.before).bind(paging.rows_to_read()).bind(right.scope()).all().await?;
        Ok(Page::cut(rows, paging.limit).map(|location| as_seen_by(access, location)))
    }

    /// The app that a merchant is about to grant. Anyone who has its id may learn its name and scopes.
    pub async fn app_to_grant(&self, _: &Steward, id: model::AppId) -> Result<model::App> {
        Ok(self
            .find_app(id)
            .await?
            .filter(|app| app.id != model::AppId::OPERATOR)
            .ok_or_else(|| Problem::not_found("app"))?)
    }

    /// The apps that merchants can choose by name.
    pub async fn listed_apps(&self, _: &Steward) -> Result<Vec<(model::AppId, String)>> {
        Ok(self
            .db
            .query("SELECT id, name FROM apps WHERE listed AND status = 'active' ORDER BY name, id")
            .all()
            .await?)
    }
}
