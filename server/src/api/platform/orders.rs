//! Orders, from the platform's side.

use model::OrderId;
use orders::{Call, NewOrder, Order};

use super::events::Idempotency;
use crate::api::{input::Reason, prelude::*};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(place_order, list_all_orders))
        .routes(routes!(get_any_order))
        .routes(routes!(pay_order))
        .routes(routes!(cancel_as_customer))
}

/// Place an order
///
/// It goes to the location's connected app: 409 `NO_ORDER_RECEIVER` or `LOCATION_NOT_ACTIVE` otherwise.
#[utoipa::path(post, path = "/orders", tag = "Placing orders", params(Idempotency), request_body = NewOrder,
    responses((status = 201, description = "The order", body = Order)))]
async fn place_order(
    State(core): State<Core>,
    Platform(operator): Platform,
    Idempotency { key }: Idempotency,
    Body(order): Body<NewOrder>,
) -> Result<Created<Order>> {
    Ok(Created(core.place_order(&operator, order, key.as_deref()).await?))
}

/// List every location's orders
#[utoipa::path(get, path = "/orders", tag = "Placing orders", params(Page), responses((status = 200, description = "Newest first", body = List<Order>)))]
async fn list_all_orders(
    State(core): State<Core>,
    Platform(operator): Platform,
    Params(page): Params<Page>,
) -> Result<List<Order>> {
    Ok(core.all_orders(&operator, page.paging()?).await?.into())
}

/// Read an order
#[utoipa::path(get, path = "/orders/{id}", tag = "Placing orders", params(("id" = OrderId, Path)),
    responses((status = 200, description = "The order", body = Order)))]
async fn get_any_order(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<OrderId>,
) -> Result<Json<Order>> {
    Ok(Json(core.any_order(&operator, id).await?))
}

/// Say that an order has been paid for
#[utoipa::path(post, path = "/orders/{id}/pay", tag = "Placing orders", params(("id" = OrderId, Path)),
    responses((status = 200, description = "The order", body = Order)))]
async fn pay_order(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<OrderId>,
    _: NoBody,
) -> Result<Json<Order>> {
    Ok(Json(core.call_as_platform(&operator, id, Call::Pay, None).await?))
}

/// Cancel an order for its customer
#[utoipa::path(post, path = "/orders/{id}/cancel", tag = "Placing orders", params(("id" = OrderId, Path)), request_body = Option<Reason>,
    responses((status = 200, description = "The order", body = Order)))]
async fn cancel_as_customer(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<OrderId>,
    Body(why): Body<Reason>,
) -> Result<Json<Order>> {
    Ok(Json(core.call_as_platform(&operator, id, Call::CancelByCustomer, why.reason.as_deref()).await?))
}
