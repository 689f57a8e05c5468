//! A subscription's deliveries.

use delivery::{Delivery, DeliveryDetail, DeliveryFilter};
use model::{Code, DeliveryId, DeliveryKind, DeliveryStatus, EndpointId};

use crate::api::prelude::*;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_deliveries)).routes(routes!(get_delivery)).routes(routes!(redeliver))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct DeliveryList {
    status: Option<DeliveryStatus>,
    kind: Option<DeliveryKind>,
    #[param(minimum = 1, maximum = 100, default = 50)]
    limit: Option<i64>,
    starting_after: Option<DeliveryId>,
}

/// List a subscription's deliveries of the last 30 days
#[utoipa::path(get, path = "/webhook_subscriptions/{id}/deliveries", tag = "Deliveries", params(("id" = EndpointId, Path), DeliveryList),
    responses((status = 200, description = "Newest first", body = List<Delivery>)))]
async fn list_deliveries(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<EndpointId>,
    Params(list): Params<DeliveryList>,
) -> Result<List<Delivery>> {
    let filter = DeliveryFilter { endpoint: Some(id), event_type: None, kind: list.kind, status: list.status };
    Ok(core.recent_deliveries(&access, &filter, Paging::new(list.limit, list.starting_after)?).await?.into())
}

fn delivery_id(text: &str) -> std::result::Result<DeliveryId, Problem> {
    text.parse().map_err(|_| Problem::not_found("delivery").with_code(Code::DeliveryNotFound))
}

/// Read a delivery, with its attempts
#[utoipa::path(get, path = "/webhook_subscriptions/{id}/deliveries/{delivery}", tag = "Deliveries",
    params(("id" = EndpointId, Path), ("delivery" = DeliveryId, Path)),
    responses((status = 200, description = "The delivery", body = DeliveryDetail)))]
async fn get_delivery(
    State(core): State<Core>,
    Partner(access): Partner,
    Path((id, delivery)): Path<(EndpointId, String)>,
) -> Result<Json<DeliveryDetail>> {
    Ok(Json(core.delivery(&access, Some(id), delivery_id(&delivery)?).await?))
}

/// Redeliver a failed delivery
///
/// It can be done once. The new delivery has the profile's whole schedule.
#[utoipa::path(post, path = "/webhook_subscriptions/{id}/deliveries/{delivery}/redeliver", tag = "Deliveries",
    params(("id" = EndpointId, Path), ("delivery" = DeliveryId, Path)),
    responses((status = 202, description = "The new delivery", body = Delivery)))]
async fn redeliver(
    State(core): State<Core>,
    Partner(access): Partner,
    Path((id, delivery)): Path<(EndpointId, String)>,
    _: NoBody,
) -> Result<(StatusCode, Json<Delivery>)> {
    Ok((StatusCode::ACCEPTED, Json(core.redeliver(&access, id, delivery_id(&delivery)?).await?.delivery)))
}
