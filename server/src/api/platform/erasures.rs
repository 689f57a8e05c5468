//! Offboarding a customer, and erasing one person's data.

use model::{AppId, ErasureId, EventId, OrderId, OrganizationId, object_tag};
use orders::{Erasure, Order};

use crate::api::prelude::*;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(delete_app))
        .routes(routes!(delete_organization))
        .routes(routes!(list_erasures))
        .routes(routes!(get_erasure))
        .routes(routes!(erase_event_data))
        .routes(routes!(erase_customer))
}

/// Delete an app
///
/// Access and sending stop at once. A job then erases its endpoints, events and history.
#[utoipa::path(delete, path = "/apps/{id}", tag = "Erasure", params(("id" = AppId, Path)),
    responses((status = 202, description = "The job", body = Erasure)))]
async fn delete_app(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<AppId>,
) -> Result<(StatusCode, Json<Erasure>)> {
    Ok((StatusCode::ACCEPTED, Json(core.offboard_app(&operator, id).await?)))
}

/// Delete an organization
///
/// Its members, apps and locations go at once. A job then erases their events, history and orders.
#[utoipa::path(delete, path = "/organizations/{id}", tag = "Erasure", params(("id" = OrganizationId, Path)),
    responses((status = 202, description = "The job", body = Erasure)))]
async fn delete_organization(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<OrganizationId>,
) -> Result<(StatusCode, Json<Erasure>)> {
    Ok((StatusCode::ACCEPTED, Json(core.offboard_organization(&operator, id).await?)))
}

/// List the jobs that erase
#[utoipa::path(get, path = "/erasures", tag = "Erasure", params(Page), responses((status = 200, description = "Newest first", body = List<Erasure>)))]
async fn list_erasures(
    State(core): State<Core>,
    Platform(operator): Platform,
    Params(page): Params<Page>,
) -> Result<List<Erasure>> {
    Ok(core.erasures(&operator, page.paging()?).await?.into())
}

/// Read a job that erases
#[utoipa::path(get, path = "/erasures/{id}", tag = "Erasure", params(("id" = ErasureId, Path)),
    responses((status = 200, description = "The job", body = Erasure)))]
async fn get_erasure(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<ErasureId>,
) -> Result<Json<Erasure>> {
    Ok(Json(core.erasure(&operator, id).await?))
}

object_tag!(ErasedDataObject = "erased_event_data");

#[derive(Serialize, ToSchema)]
struct ErasedData {
    object: ErasedDataObject,
    id: EventId,
    /// The event's id in the ledger of each app that got it.
    event_ids: Vec<EventId>,
}

/// Erase an event's data
///
/// For every app that got it, with the receivers' answers. It can no longer be sent.
#[utoipa::path(delete, path = "/events/{id}/data", tag = "Erasure", params(("id" = EventId, Path)),
    responses((status = 200, description = "It is gone", body = ErasedData)))]
async fn erase_event_data(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<EventId>,
) -> Result<Json<ErasedData>> {
    Ok(Json(ErasedData { object: ErasedDataObject::Tag, id, event_ids: core.erase_event(&operator, id).await? }))
}

/// Erase an order's customer
///
/// The name, phone number and notes go from the order and its tickets, and the data from its events.
#[utoipa::path(delete, path = "/orders/{id}/customer", tag = "Erasure", params(("id" = OrderId, Path)),
    responses((status = 200, description = "The order", body = Order)))]
async fn erase_customer(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<OrderId>,
) -> Result<Json<Order>> {
    Ok(Json(core.erase_customer(&operator, id).await?))
}
