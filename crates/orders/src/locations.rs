//! Creates and changes locations.

use accounts::{
    Actor, Audit, Operator, Result, checked_external_id, find_location, no_such_organization, text, with_external_id,
};
use db::Tx;
use delivery::{Audience, Draft, Recipients};
use model::{Action, AppId, Environment, Location, LocationId, LocationStatus, OrganizationId, Reference, event_type};
use serde::Deserialize;
use serde_json::json;
use utoipa::ToSchema;

use crate::{Orders, menus};

/// Whoever changes a location, its grants or its connection locks its row first.
pub const LOCKED: &str = "/*pg FOR NO KEY UPDATE*/";

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewLocation {
    pub organization_id: Reference,
    pub name: String,
    /// Your own id for it, accepted wherever its id is. If it is taken, the answer is what has it, unchanged.
    pub external_id: Option<Reference>,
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
    pub async fn create_location(&self, operator: &Operator, mut new: NewLocation) -> Result<Location> {
        self.accounts.resolve_all::<OrganizationId>(vec![&mut new.organization_id]).await?;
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
        let sql = "INSERT INTO locations (id, organization_id, name, environment, status, made_for_app_id, external_id)
                   SELECT $1, id, $3, $4, 'active', $5, $6 FROM organizations WHERE id = $2 /*pg FOR KEY SHARE*/
                   ON CONFLICT DO NOTHING RETURNING *";
        let (organization, external_id): (OrganizationId, _) =
            (new.organization_id.id(), checked_external_id::<LocationId>(new.external_id.as_ref())?);
        let query = tx.query(sql).bind(self.clock.id::<LocationId>()).bind(organization).bind(text::name(&new.name)?);
        let Some(location) =
            query.bind(new.environment).bind(made_for).bind(&external_id).optional::<Location>().await?
        else {
            let existing = with_external_id::<LocationId, _>(tx, external_id.as_deref()).await?;
            return Ok(existing.ok_or_else(no_such_organization)?);
        };
        if location.environment == Environment::Test {
            menus::save(tx, location.id, &menus::sample()).await?;
        }
        self.accounts
            .audit(tx, Audit::organization(by, organization), Action::LocationCreated, location.id.to_string())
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
