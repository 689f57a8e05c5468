//! What a key is, and what there is to subscribe to.

use delivery::EventType;
use model::{AppId, AppObject, AppStatus, Environment, Names};

use crate::api::prelude::*;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_me)).routes(routes!(list_webhook_event_types))
}

#[derive(Serialize, ToSchema)]
struct Me {
    object: AppObject,
    id: AppId,
    app_id: AppId,
    name: String,
    status: AppStatus,
    environment: Environment,
    scopes: Names,
}

/// Read what this key opens
#[utoipa::path(get, path = "/me", tag = "App", responses((status = 200, description = "The key's app and environment", body = Me)))]
async fn get_me(Partner(access): Partner) -> Json<Me> {
    let model::App { object, id, name, status, scopes, .. } = access.app.clone();
    Json(Me { object, id, app_id: id, name, status, environment: access.environment, scopes })
}

/// List the event types
#[utoipa::path(get, path = "/webhook_event_types", tag = "App", params(Page),
    responses((status = 200, description = "In order of name", body = List<EventType>)))]
async fn list_webhook_event_types(
    State(core): State<Core>,
    Partner(access): Partner,
    Params(page): Params<Page>,
) -> Result<List<EventType>> {
    let (limit, after) = page.by_name()?;
    Ok(core.catalog.event_types_for(&access, limit, after).await?.into())
}
