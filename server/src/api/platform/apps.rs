//! Apps.

use accounts::{AppChange, NewApp};
use model::{App, AppId, Reference};

use crate::api::prelude::*;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(create_app, list_apps)).routes(routes!(get_app, update_app))
}

/// Create an app
#[utoipa::path(post, path = "/apps", tag = "Apps", request_body = NewApp, responses((status = 201, description = "The app", body = App)))]
async fn create_app(
    State(core): State<Core>,
    Platform(operator): Platform,
    Body(new): Body<NewApp>,
) -> Result<Created<App>> {
    Ok(Created(core.accounts.create_app(&operator, new, &core.catalog.known_scopes().await?).await?))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct AppList {
    organization_id: Option<Reference>,
    #[param(minimum = 1, maximum = 100, default = 50)]
    limit: Option<i64>,
    starting_after: Option<String>,
}

/// List apps
#[utoipa::path(get, path = "/apps", tag = "Apps", params(AppList), responses((status = 200, description = "Newest first", body = List<App>)))]
async fn list_apps(
    State(core): State<Core>,
    Platform(operator): Platform,
    Params(list): Params<AppList>,
) -> Result<List<App>> {
    let organization = match list.organization_id {
        Some(reference) => Some(core.accounts.resolve(reference).await?),
        None => None,
    };
    let paging = Page { limit: list.limit, starting_after: list.starting_after }.resolved_paging(&core).await?;
    Ok(core.accounts.apps(&operator, organization, "", paging).await?.into())
}

/// Read an app
#[utoipa::path(get, path = "/apps/{id}", tag = "Apps", params(("id" = AppId, Path)), responses((status = 200, description = "The app", body = App)))]
async fn get_app(State(core): State<Core>, Platform(operator): Platform, Path(id): Path<AppId>) -> Result<Json<App>> {
    Ok(Json(core.accounts.app(&operator, id).await?))
}

/// Change or suspend an app
///
/// Narrower scopes apply to its existing keys. Suspending it ends its pending deliveries as failed.
#[utoipa::path(patch, path = "/apps/{id}", tag = "Apps", params(("id" = AppId, Path)), request_body = AppChange,
    responses((status = 200, description = "The app", body = App)))]
async fn update_app(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<AppId>,
    Body(change): Body<AppChange>,
) -> Result<Json<App>> {
    Ok(Json(core.update_app(&operator, id, change).await?))
}
