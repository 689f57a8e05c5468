//! The orders that an app has received. Repeating a call is harmless; an illegal move is 409.

use model::{OrderId, Time, limits::PAGE_ROWS, page_limit};
use orders::{Call, Order};

use crate::api::{input::Reason, prelude::*};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_orders))
        .routes(routes!(get_order))
        .routes(routes!(validate_order))
        .routes(routes!(accept_order))
        .routes(routes!(deny_order))
        .routes(routes!(ready_order))
        .routes(routes!(complete_order))
        .routes(routes!(cancel_order))
        .routes(routes!(resend_order))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct OrderList {
    /// Unix seconds or RFC 3339, inclusive. With it the list runs oldest first, and following
    /// `starting_after` misses nothing.
    #[param(value_type = Option<String>)]
    since: Option<Time>,
    #[param(minimum = 1, maximum = 100, default = 50)]
    limit: Option<i64>,
    starting_after: Option<OrderId>,
}

/// List the orders that this app received
#[utoipa::path(get, path = "/orders", tag = "Orders", params(OrderList),
    responses((status = 200, description = "Newest first, or oldest first with `since`", body = List<Order>)))]
async fn list_orders(
    State(core): State<Core>,
    Partner(access): Partner,
    Params(list): Params<OrderList>,
) -> Result<List<Order>> {
    Ok(core.orders(&access, list.since, list.starting_after, page_limit(PAGE_ROWS, list.limit)?).await?.into())
}

/// Read an order
#[utoipa::path(get, path = "/orders/{id}", tag = "Orders", params(("id" = OrderId, Path)), responses((status = 200, description = "The order", body = Order)))]
async fn get_order(State(core): State<Core>, Partner(access): Partner, Path(id): Path<OrderId>) -> Result<Json<Order>> {
    Ok(Json(core.order(&access, id).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Verdict {
    valid: bool,
    reason: Option<String>,
}

/// Answer `order.validation_requested`
#[utoipa::path(post, path = "/orders/{id}/validation", tag = "Orders", params(("id" = OrderId, Path)), request_body = Verdict,
    responses((status = 200, description = "The order", body = Order)))]
async fn validate_order(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<OrderId>,
    Body(verdict): Body<Verdict>,
) -> Result<Json<Order>> {
    Ok(Json(core.call_as_app(&access, id, Call::Validate { valid: verdict.valid }, verdict.reason.as_deref()).await?))
}

/// A route that makes one call on an order. With `because`, it takes a reason.
macro_rules! order_call {
    ($summary:literal, $handler:ident, $path:literal, $call:expr) => {
        #[utoipa::path(post, path = $path, summary = $summary, tag = "Orders", params(("id" = OrderId, Path)),
                    responses((status = 200, description = "The order", body = Order)))]
        async fn $handler(
            State(core): State<Core>,
            Partner(access): Partner,
            Path(id): Path<OrderId>,
            _: NoBody,
        ) -> Result<Json<Order>> {
            Ok(Json(core.call_as_app(&access, id, $call, None).await?))
        }
    };
    ($summary:literal, $handler:ident, $path:literal, $call:expr, because) => {
        #[utoipa::path(post, path = $path, summary = $summary, tag = "Orders", params(("id" = OrderId, Path)),
                    request_body = Option<Reason>, responses((status = 200, description = "The order", body = Order)))]
        async fn $handler(
            State(core): State<Core>,
            Partner(access): Partner,
            Path(id): Path<OrderId>,
            Body(why): Body<Reason>,
        ) -> Result<Json<Order>> {
            Ok(Json(core.call_as_app(&access, id, $call, why.reason.as_deref()).await?))
        }
    };
}

order_call!("Accept an order", accept_order, "/orders/{id}/accept", Call::Accept);
order_call!("Deny an order", deny_order, "/orders/{id}/deny", Call::Deny, because);
order_call!("Say that an order is ready", ready_order, "/orders/{id}/ready", Call::Ready);
order_call!("Say that an order has been handed over", complete_order, "/orders/{id}/complete", Call::Complete);
order_call!("Cancel an order", cancel_order, "/orders/{id}/cancel", Call::CancelByStore, because);
order_call!(
    "Send an order's notification again, under a new event id",
    resend_order,
    "/orders/{id}/resend",
    Call::Resend
);
