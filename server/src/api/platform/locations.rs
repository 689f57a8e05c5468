//! Locations, their menus and their grants.

use model::{AppId, Grant, GrantObject, Location, LocationId, Names};
use orders::{LocationChange, Menu, NewLocation, NewMenu};

use crate::api::{input::MenuUpload, prelude::*};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_location, list_locations))
        .routes(routes!(get_location, update_location))
        .routes(routes!(replace_menu, get_menu))
        .routes(routes!(list_grants))
        .routes(routes!(save_grant, get_grant, revoke_grant))
}

/// Create a location
///
/// One in the sandbox starts with a small sample menu.
#[utoipa::path(post, path = "/locations", tag = "Locations", request_body = NewLocation,
    responses((status = 201, description = "The location", body = Location)))]
async fn create_location(
    State(core): State<Core>,
    Platform(operator): Platform,
    Body(new): Body<NewLocation>,
) -> Result<Created<Location>> {
    Ok(Created(core.create_location(&operator, new).await?))
}

/// List locations
#[utoipa::path(get, path = "/locations", tag = "Locations", params(Page),
    responses((status = 200, description = "Newest first", body = List<Location>)))]
async fn list_locations(
    State(core): State<Core>,
    Platform(operator): Platform,
    Params(page): Params<Page>,
) -> Result<List<Location>> {
    Ok(core.accounts.locations(&operator, "", page.resolved_paging(&core).await?).await?.into())
}

/// Read a location
#[utoipa::path(get, path = "/locations/{id}", tag = "Locations", params(("id" = LocationId, Path)),
    responses((status = 200, description = "The location", body = Location)))]
async fn get_location(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<LocationId>,
) -> Result<Json<Location>> {
    Ok(Json(core.accounts.operator_steward(&operator, id).await?.location.clone()))
}

/// Change a location
///
/// A change of status emits `store.status.changed` to the connected app.
#[utoipa::path(patch, path = "/locations/{id}", tag = "Locations", params(("id" = LocationId, Path)), request_body = LocationChange,
    responses((status = 200, description = "The location", body = Location)))]
async fn update_location(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<LocationId>,
    Body(change): Body<LocationChange>,
) -> Result<Json<Location>> {
    Ok(Json(core.update_location(&operator, id, change).await?))
}

/// Replace a location's menu
#[utoipa::path(put, path = "/locations/{id}/menu", tag = "Locations", params(("id" = LocationId, Path)), request_body = NewMenu,
    responses((status = 200, description = "The menu", body = Menu)))]
async fn replace_menu(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<LocationId>,
    MenuUpload(menu, _room): MenuUpload,
) -> Result<Json<Menu>> {
    Ok(Json(core.replace_menu(&core.accounts.operator_steward(&operator, id).await?, &menu).await?))
}

/// Read a location's menu
#[utoipa::path(get, path = "/locations/{id}/menu", tag = "Locations", params(("id" = LocationId, Path)),
    responses((status = 200, description = "The menu", body = Menu)))]
async fn get_menu(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<LocationId>,
) -> Result<Json<Menu>> {
    Ok(Json(core.menu(&core.accounts.operator_steward(&operator, id).await?).await?))
}

/// List a location's grants
#[utoipa::path(get, path = "/locations/{id}/grants", tag = "Locations", params(("id" = LocationId, Path), Page),
    responses((status = 200, description = "Newest app first", body = List<Grant>)))]
async fn list_grants(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<LocationId>,
    Params(page): Params<Page>,
) -> Result<List<Grant>> {
    let (paging, mut grants) = (
        page.resolved_paging(&core).await?,
        core.accounts.grants(&core.accounts.operator_steward(&operator, id).await?).await?,
    );
    grants.retain(|grant| grant.id < paging.before);
    Ok(model::Page::cut(grants, paging.limit).into())
}

/// Read a grant
#[utoipa::path(get, path = "/locations/{id}/grants/{app}", tag = "Locations", params(("id" = LocationId, Path), ("app" = AppId, Path)),
    responses((status = 200, description = "The grant", body = Grant)))]
async fn get_grant(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path((id, app)): Path<(LocationId, AppId)>,
) -> Result<Json<Grant>> {
    let grants = core.accounts.grants(&core.accounts.operator_steward(&operator, id).await?).await?;
    Ok(Json(grants.into_iter().find(|grant| grant.app_id == app).ok_or_else(|| Problem::not_found("grant"))?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Consent {
    /// By default, those that the app holds now.
    scopes: Option<Names>,
}

/// Grant an app a location
#[utoipa::path(put, path = "/locations/{id}/grants/{app}", tag = "Locations", params(("id" = LocationId, Path), ("app" = AppId, Path)),
    request_body = Option<Consent>, responses((status = 200, description = "The grant", body = Grant)))]
async fn save_grant(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path((id, app)): Path<(LocationId, AppId)>,
    Body(consent): Body<Consent>,
) -> Result<Json<Grant>> {
    Ok(Json(core.grant(&core.accounts.operator_steward(&operator, id).await?, app, consent.scopes).await?))
}

/// Revoke a grant
///
/// From that moment the app can read, and be sent, nothing of the location.
#[utoipa::path(delete, path = "/locations/{id}/grants/{app}", tag = "Locations", params(("id" = LocationId, Path), ("app" = AppId, Path)),
    responses((status = 200, description = "It is gone", body = Deleted)))]
async fn revoke_grant(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path((id, app)): Path<(LocationId, AppId)>,
) -> Result<Json<Deleted>> {
    core.revoke(&core.accounts.operator_steward(&operator, id).await?, app).await?;
    Ok(Deleted::new(GrantObject::Tag, app))
}
