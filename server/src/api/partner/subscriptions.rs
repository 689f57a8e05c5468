//! Endpoints, which this API calls webhook subscriptions.

use delivery::{CreatedEndpoint, EndpointChange, NewEndpoint, Rotation};
use model::{CheckResult, Endpoint, EndpointId, EndpointObject, TestResult};

use crate::api::prelude::*;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_subscription, list_subscriptions))
        .routes(routes!(get_subscription, update_subscription, delete_subscription))
        .routes(routes!(test_subscription))
        .routes(routes!(check_handler))
        .routes(routes!(rotate_secret))
        .routes(routes!(end_overlap))
        .routes(routes!(resume_subscription))
}

/// Create a subscription
#[utoipa::path(post, path = "/webhook_subscriptions", tag = "Subscriptions", request_body = NewEndpoint,
    responses((status = 201, description = "The subscription, with its secret", body = CreatedEndpoint)))]
async fn create_subscription(
    State(core): State<Core>,
    Partner(access): Partner,
    Body(new): Body<NewEndpoint>,
) -> Result<Created<CreatedEndpoint>> {
    Ok(Created(core.create_endpoint(&access, new).await?))
}

/// List subscriptions
#[utoipa::path(get, path = "/webhook_subscriptions", tag = "Subscriptions", params(Page),
    responses((status = 200, description = "Newest first", body = List<Endpoint>)))]
async fn list_subscriptions(
    State(core): State<Core>,
    Partner(access): Partner,
    Params(page): Params<Page>,
) -> Result<List<Endpoint>> {
    Ok(core.endpoints(&access, page.paging()?).await?.into())
}

/// Read a subscription
#[utoipa::path(get, path = "/webhook_subscriptions/{id}", tag = "Subscriptions", params(("id" = EndpointId, Path)),
    responses((status = 200, description = "The subscription", body = Endpoint)))]
async fn get_subscription(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<EndpointId>,
) -> Result<Json<Endpoint>> {
    Ok(Json(core.endpoint(&access, id).await?))
}

/// Edit, disable or enable a subscription
///
/// Its secret is kept. Disabling it ends its pending deliveries as failed.
#[utoipa::path(patch, path = "/webhook_subscriptions/{id}", tag = "Subscriptions", params(("id" = EndpointId, Path)),
    request_body = EndpointChange, responses((status = 200, description = "The subscription", body = Endpoint)))]
async fn update_subscription(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<EndpointId>,
    Body(change): Body<EndpointChange>,
) -> Result<Json<Endpoint>> {
    Ok(Json(core.update_endpoint(&access, id, change).await?))
}

/// Delete a subscription
///
/// Its history and its pending deliveries go with it. The app's events stay.
#[utoipa::path(delete, path = "/webhook_subscriptions/{id}", tag = "Subscriptions", params(("id" = EndpointId, Path)),
    responses((status = 200, description = "It is gone", body = Deleted)))]
async fn delete_subscription(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<EndpointId>,
) -> Result<Json<Deleted>> {
    core.delete_endpoint(&access, id).await?;
    Ok(Deleted::new(EndpointObject::Tag, id))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TestRequest {
    /// Sends this type's sample in place of `webhook.test`.
    event_type: Option<String>,
}

/// Send a test
#[utoipa::path(post, path = "/webhook_subscriptions/{id}/test", tag = "Subscriptions", params(("id" = EndpointId, Path)),
    request_body = Option<TestRequest>, responses((status = 200, description = "What came of the one attempt", body = TestResult)))]
async fn test_subscription(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<EndpointId>,
    Body(test): Body<TestRequest>,
) -> Result<Json<TestResult>> {
    Ok(Json(core.test_endpoint(&access, id, test.event_type.as_deref()).await?))
}

/// Check the handler
///
/// Sends a short series of `webhook.test` events, some of them wrong on purpose, and judges each answer.
#[utoipa::path(post, path = "/webhook_subscriptions/{id}/check", tag = "Subscriptions", params(("id" = EndpointId, Path)),
    responses((status = 200, description = "Each probe's verdict, with advice", body = CheckResult)))]
async fn check_handler(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<EndpointId>,
    _: NoBody,
) -> Result<Json<CheckResult>> {
    Ok(Json(core.check_handler(&access, id).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewSecret {
    /// By default, a new one.
    signing_secret: Option<String>,
}

/// Rotate the secret
///
/// For 24 hours both secrets sign, the new one first. A second rotation drops the oldest.
#[utoipa::path(post, path = "/webhook_subscriptions/{id}/rotate-secret", tag = "Subscriptions", params(("id" = EndpointId, Path)),
    request_body = Option<NewSecret>, responses((status = 200, description = "The new secret", body = Rotation)))]
async fn rotate_secret(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<EndpointId>,
    Body(new): Body<NewSecret>,
) -> Result<Json<Rotation>> {
    Ok(Json(core.rotate_secret(&access, id, new.signing_secret.as_deref()).await?))
}

/// End a rotation's overlap early
#[utoipa::path(delete, path = "/webhook_subscriptions/{id}/previous-secret", tag = "Subscriptions", params(("id" = EndpointId, Path)),
    responses((status = 200, description = "The subscription", body = Endpoint)))]
async fn end_overlap(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<EndpointId>,
) -> Result<Json<Endpoint>> {
    Ok(Json(core.end_overlap(&access, id).await?))
}

/// Resume a suspended subscription
///
/// An enabled one is left as it is. A disabled one answers 409 `WEBHOOK_DISABLED`.
#[utoipa::path(post, path = "/webhook_subscriptions/{id}/resume", tag = "Subscriptions", params(("id" = EndpointId, Path)),
    responses((status = 200, description = "The subscription", body = Endpoint)))]
async fn resume_subscription(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<EndpointId>,
    _: NoBody,
) -> Result<Json<Endpoint>> {
    Ok(Json(core.resume_endpoint(&access, id).await?))
}
