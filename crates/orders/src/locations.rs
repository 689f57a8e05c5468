//! Creates and changes locations.

use accounts::{Actor, Audit, Operator, Result, find_location, text};
use db::Tx;
use delivery::{Audience, Draft, Recipients};
use model::{
    Action, AppId, Code, Environment, FieldCode, Location, LocationId, LocationStatus, OrganizationId, Problem,
    event_type,
};
use serde::Deserialize;
use serde_json::json;
use utoipa::ToSchema;

use crate::{Orders, menus};

/// Whoever changes a location, its grants or its connection locks its row first.
pub const LOCKED: &str = "/*pg FOR NO KEY UPDATE*/";

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewLocation {
    pub organization_id: OrganizationId,
    pub name: String,
    /// Cannot be changed later.
    pub environment: Environment,
}

/// What is left out is kept.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LocationChange {
    pub name: Option<String>,
    pub status: Option<LocationStatus>,
}

/// An event about a location: `about` is an object, which gains the location's id.
pub fn location_event(name: &str, location: LocationId, to: Recipients, mut about: serde_json::Value) -> Result<Draft> {
    (about["id"], about["location_id"]) = (json!(location), json!(location));
    Draft::emitted(name, Audience::Location(location, to), &about)
}

impl Orders {
    pub async fn create_location(&self, operator: &Operator, new: NewLocation) -> Result<Location> {
        let mut tx = self.db.begin().await?;
        let location = self.insert_location(&mut tx, operator.actor(), new, None).await?;
        tx.commit().await?;
        Ok(location)
    }

    pub(crate) async fn insert_location(
        &self,
        tx: &mut Tx,
        by: &Actor,
        new: NewLocation,
        made_for: Option<AppId>,
    ) -> Result<Location> {
        let sql = "INSERT INTO locations (id, organization_id, name, environment, status, made_for_app_id)
                   SELECT $1, id, $3, $4, 'active', $5 FROM organizations WHERE id = $2 RETURNING *";
        let query =
            tx.query(sql).bind(self.clock.id::<LocationId>()).bind(new.organization_id).bind(text::name(&new.name)?);
        let location: Location = query.bind(new.environment).bind(made_for).optional().await?.ok_or_else(|| {
            Problem::field("organization_id", FieldCode::NotFound, "There is no such organization.")
                .with_code(Code::NotFound)
        })?;
        if location.environment == Environment::Test {
            menus::save(tx, location.id, &menus::sample()).await?;
        }
        self.accounts
            .audit(tx, Audit::organization(by, new.organization_id), Action::LocationCreated, location.id.to_string())
            .await?;
        Ok(location)
    }

    pub async fn update_location(
        &self,
        operator: &Operator,
        id: LocationId,
        change: LocationChange,
    ) -> Result<Location> {
        let name = change.name.as_deref().map(text::name).transpose()?;
        let mut tx = self.db.begin().await?;
        let before = find_location(tx.conn(), id, LOCKED).await?;
        let sql =
            "UPDATE locations SET name = COALESCE($2, name), status = COALESCE($3, status) WHERE id = $1 RETURNING *";
        let location: Location = tx.query(sql).bind(id).bind(name).bind(change.status).one().await?;
        let by = Audit::organization(operator.actor(), location.organization_id);
        self.accounts.audit(&mut tx, by, Action::LocationUpdated, id.to_string()).await?;
        let about = json!({"status": location.status, "previous_status": before.status});
        let changed = location_event(event_type::STORE_STATUS_CHANGED, id, Recipients::Connected, about)?;
        let is_heard = location.status != before.status && location.connected_app_id.is_some();
        self.commit_with(tx, is_heard.then_some(changed).as_slice()).await?;
        Ok(location)
    }
}
