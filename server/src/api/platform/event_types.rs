//! The catalogue.

use delivery::{EventType, EventTypeChange};

use crate::api::prelude::*;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_event_types)).routes(routes!(save_event_type, get_event_type, archive_event_type))
}

/// Add or change an event type
#[utoipa::path(put, path = "/event_types/{type}", tag = "Catalogue", params(("type" = String, Path)), request_body = EventTypeChange,
    responses((status = 200, description = "The type", body = EventType)))]
async fn save_event_type(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(name): Path<String>,
    Body(change): Body<EventTypeChange>,
) -> Result<Json<EventType>> {
    Ok(Json(core.catalog.save(&operator, &name, change).await?))
}

/// Archive an event type
///
/// It can no longer be published or subscribed to. Its history stays, and saving it again brings it back.
#[utoipa::path(delete, path = "/event_types/{type}", tag = "Catalogue", params(("type" = String, Path)),
    responses((status = 200, description = "The type", body = EventType)))]
async fn archive_event_type(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(name): Path<String>,
) -> Result<Json<EventType>> {
    Ok(Json(core.catalog.archive(&operator, &name).await?))
}

/// Read an event type
#[utoipa::path(get, path = "/event_types/{type}", tag = "Catalogue", params(("type" = String, Path)),
    responses((status = 200, description = "The type", body = EventType)))]
async fn get_event_type(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(name): Path<String>,
) -> Result<Json<EventType>> {
    Ok(Json(core.catalog.event_type(&operator, &name).await?))
}

/// List the event types
#[utoipa::path(get, path = "/event_types", tag = "Catalogue", params(Page),
    responses((status = 200, description = "In order of name", body = List<EventType>)))]
async fn list_event_types(
    State(core): State<Core>,
    Platform(operator): Platform,
    Params(page): Params<Page>,
) -> Result<List<EventType>> {
    let (limit, after) = page.by_name()?;
    Ok(core.catalog.event_types(&operator, limit, after).await?.into())
}
