//! The locations that an app has been granted.

use model::{Location, LocationId, Right, scope};
use orders::{Connection, Menu, NewMenu};

use crate::api::{input::MenuUpload, prelude::*};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_granted_locations))
        .routes(routes!(get_granted_location))
        .routes(routes!(get_connection, connect, disconnect))
        .routes(routes!(sync_menu, get_granted_menu))
}

/// List the locations that are granted to this app
#[utoipa::path(get, path = "/locations", tag = "Granted locations", params(Page),
    responses((status = 200, description = "Newest first", body = List<Location>)))]
async fn list_granted_locations(
    State(core): State<Core>,
    Partner(access): Partner,
    Params(page): Params<Page>,
) -> Result<List<Location>> {
    Ok(core.accounts.app_locations(&access, Right::reading(scope::LOCATIONS_READ), page.paging()?).await?.into())
}

/// Read a location
#[utoipa::path(get, path = "/locations/{id}", tag = "Granted locations", params(("id" = LocationId, Path)),
    responses((status = 200, description = "The location", body = Location)))]
async fn get_granted_location(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<LocationId>,
) -> Result<Json<Location>> {
    Ok(Json(core.accounts.app_location(&access, id).await?))
}

/// See whether this app receives a location's orders
#[utoipa::path(get, path = "/locations/{id}/connection", tag = "Granted locations", params(("id" = LocationId, Path)),
    responses((status = 200, description = "The connection", body = Connection)))]
async fn get_connection(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<LocationId>,
) -> Result<Json<Connection>> {
    Ok(Json(core.connection(&access, id).await?))
}

/// Receive a location's orders
///
/// 409 `LOCATION_ALREADY_CONNECTED` while another app does.
#[utoipa::path(post, path = "/locations/{id}/connection", tag = "Granted locations", params(("id" = LocationId, Path)),
    responses((status = 200, description = "The connection", body = Connection)))]
async fn connect(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<LocationId>,
    _: NoBody,
) -> Result<Json<Connection>> {
    Ok(Json(core.connect(&access, id, true).await?))
}

/// Stop receiving a location's orders
#[utoipa::path(delete, path = "/locations/{id}/connection", tag = "Granted locations", params(("id" = LocationId, Path)),
    responses((status = 200, description = "The connection", body = Connection)))]
async fn disconnect(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<LocationId>,
) -> Result<Json<Connection>> {
    Ok(Json(core.connect(&access, id, false).await?))
}

/// Replace a location's menu
///
/// Only for the connected app. Emits `menu.sync.completed` or `menu.sync.failed`.
#[utoipa::path(put, path = "/locations/{id}/menu", tag = "Granted locations", params(("id" = LocationId, Path)), request_body = NewMenu,
    responses((status = 200, description = "The menu", body = Menu)))]
async fn sync_menu(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<LocationId>,
    MenuUpload(menu, _room): MenuUpload,
) -> Result<Json<Menu>> {
    Ok(Json(core.sync_menu(&access, id, &menu).await?))
}

/// Read a location's menu
#[utoipa::path(get, path = "/locations/{id}/menu", tag = "Granted locations", params(("id" = LocationId, Path)),
    responses((status = 200, description = "The menu", body = Menu)))]
async fn get_granted_menu(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<LocationId>,
) -> Result<Json<Menu>> {
    Ok(Json(core.app_menu(&access, id).await?))
}
