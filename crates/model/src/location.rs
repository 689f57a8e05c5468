//! Locations, their grants and menus, and what a merchant sees of them.

use serde::{Deserialize, Serialize};

use crate::{
    AppId, AppStatus, Code, Environment, LocationId, Names, OrganizationId, PrinterId, Problem, Role, Time, object_tag,
    text_enum,
};

text_enum! {
    pub enum LocationStatus {
        Active = "active",
        Paused = "paused",
        Inactive = "inactive",
    }
}

object_tag!(LocationObject = "location");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow, utoipa::ToSchema))]
pub struct Location {
    #[cfg_attr(feature = "server", sqlx(skip))]
    pub object: LocationObject,
    pub id: LocationId,
    /// The platform's own id for it.
    pub external_id: Option<String>,
    pub organization_id: OrganizationId,
    pub name: String,
    pub environment: Environment,
    pub status: LocationStatus,
    /// The app that receives its orders. An app is told this only if it is that app.
    pub connected_app_id: Option<AppId>,
    #[cfg_attr(feature = "server", sqlx(rename = "id", try_from = "LocationId"))]
    pub created_at: Time,
}

/// A location, and what the caller is in the organization that owns it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stewardship {
    pub location: Location,
    pub role: Role,
}

impl Stewardship {
    pub fn require_change(&self) -> Result<(), Problem> {
        if self.role == Role::Viewer {
            return Err(Problem::new(
                Code::Forbidden,
                "Viewers cannot change a location. Ask an owner for another role.",
            ));
        }
        Ok(())
    }
}

object_tag!(GrantObject = "grant");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow, utoipa::ToSchema))]
pub struct Grant {
    #[cfg_attr(feature = "server", sqlx(skip))]
    pub object: GrantObject,
    /// The same as `app_id`.
    #[cfg_attr(feature = "server", sqlx(rename = "app_id"))]
    pub id: AppId,
    pub location_id: LocationId,
    pub app_id: AppId,
    /// What was consented to. The app must hold a scope as well.
    pub scopes: Names,
    pub created_at: Time,
}

/// How an app's latest deliveries of one location's events went.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Flow {
    NothingSent,
    GettingThrough,
    Failing,
}

/// An app, as the merchant who granted it sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConnectedApp {
    pub id: AppId,
    pub name: String,
    pub status: AppStatus,
    /// What it holds and was consented to.
    pub scopes: Names,
    /// Whether it holds scopes that were not consented to.
    pub wants_more: bool,
    /// Whether it has an enabled endpoint for `order.notification`, and may be sent one.
    pub hears_of_orders: bool,
    /// Up to [`Self::MOST_COUNTED`].
    pub open_orders: i64,
    pub flow: Flow,
}

impl ConnectedApp {
    pub const MOST_COUNTED: i64 = 1000;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow))]
pub struct Printer {
    pub id: PrinterId,
    pub name: String,
    pub last_poll_at: Option<Time>,
    /// Tickets that it has yet to print.
    pub waiting: i64,
}

/// Prices are in cents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct MenuItem {
    pub id: String,
    pub name: String,
    pub price: u32,
    #[serde(default = "in_stock_by_default")]
    pub in_stock: bool,
    #[serde(default)]
    pub modifier_groups: Vec<ModifierGroup>,
}

fn in_stock_by_default() -> bool {
    true
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct ModifierGroup {
    pub name: String,
    #[serde(default)]
    pub required: bool,
    pub options: Vec<ModifierOption>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct ModifierOption {
    pub name: String,
    pub price: u32,
}
