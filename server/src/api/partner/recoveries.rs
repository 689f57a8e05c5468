//! Recovering what a subscription lacks, and proving that it lacks nothing.

use model::{EndpointId, EventId, EventMetadata, Recovery, RecoveryId, Time};

use crate::api::prelude::*;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_recovery, list_recoveries))
        .routes(routes!(get_recovery, cancel_recovery))
        .routes(routes!(redeliver_failed))
        .routes(routes!(list_missing))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewRecovery {
    /// Unix seconds or RFC 3339.
    since: Time,
    /// Counts, and sends nothing.
    #[serde(default)]
    dry_run: bool,
}

/// Send every event since some time that the subscription lacks
#[utoipa::path(post, path = "/webhook_subscriptions/{id}/recoveries", tag = "Recovery", params(("id" = EndpointId, Path)), request_body = NewRecovery,
    responses((status = 202, description = "The recovery", body = Recovery), (status = 200, description = "A dry run's counts", body = Recovery)))]
async fn create_recovery(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<EndpointId>,
    Body(new): Body<NewRecovery>,
) -> Result<(StatusCode, Json<Recovery>)> {
    Ok(if new.dry_run {
        (StatusCode::OK, Json(core.preview_recovery(&access, id, Some(new.since)).await?))
    } else {
        (StatusCode::ACCEPTED, Json(core.recover(&access, id, Some(new.since)).await?))
    })
}

/// Redeliver every failure whose event the subscription still lacks
#[utoipa::path(post, path = "/webhook_subscriptions/{id}/deliveries/redeliver-failed", tag = "Recovery", params(("id" = EndpointId, Path)),
    responses((status = 202, description = "A recovery that is limited to failures", body = Recovery)))]
async fn redeliver_failed(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<EndpointId>,
    _: NoBody,
) -> Result<(StatusCode, Json<Recovery>)> {
    Ok((StatusCode::ACCEPTED, Json(core.recover(&access, id, None).await?)))
}

/// List a subscription's recoveries
#[utoipa::path(get, path = "/webhook_subscriptions/{id}/recoveries", tag = "Recovery", params(("id" = EndpointId, Path), Page),
    responses((status = 200, description = "Newest first", body = List<Recovery>)))]
async fn list_recoveries(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<EndpointId>,
    Params(page): Params<Page>,
) -> Result<List<Recovery>> {
    Ok(core.recoveries(&access, id, page.paging()?).await?.into())
}

/// Read a recovery's progress
#[utoipa::path(get, path = "/webhook_subscriptions/{id}/recoveries/{recovery}", tag = "Recovery",
    params(("id" = EndpointId, Path), ("recovery" = RecoveryId, Path)), responses((status = 200, description = "The recovery", body = Recovery)))]
async fn get_recovery(
    State(core): State<Core>,
    Partner(access): Partner,
    Path((id, recovery)): Path<(EndpointId, RecoveryId)>,
) -> Result<Json<Recovery>> {
    Ok(Json(core.recovery(&access, id, recovery).await?))
}

/// Cancel a recovery
///
/// What it has not yet tried is not sent. What it has tried keeps its retries.
#[utoipa::path(delete, path = "/webhook_subscriptions/{id}/recoveries/{recovery}", tag = "Recovery",
    params(("id" = EndpointId, Path), ("recovery" = RecoveryId, Path)), responses((status = 200, description = "The recovery", body = Recovery)))]
async fn cancel_recovery(
    State(core): State<Core>,
    Partner(access): Partner,
    Path((id, recovery)): Path<(EndpointId, RecoveryId)>,
) -> Result<Json<Recovery>> {
    Ok(Json(core.cancel_recovery(&access, id, recovery).await?))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct MissingList {
    /// Unix seconds or RFC 3339. By default, when the subscription was created.
    #[param(value_type = Option<String>)]
    since: Option<Time>,
    #[param(minimum = 1, maximum = 100, default = 50)]
    limit: Option<i64>,
    starting_after: Option<EventId>,
}

/// List the events that a recovery would send
///
/// An empty list proves that the subscription has caught up.
#[utoipa::path(get, path = "/webhook_subscriptions/{id}/missing", tag = "Recovery", params(("id" = EndpointId, Path), MissingList),
    responses((status = 200, description = "Newest first, without their data", body = List<EventMetadata>)))]
async fn list_missing(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<EndpointId>,
    Params(list): Params<MissingList>,
) -> Result<List<EventMetadata>> {
    Ok(core.missing(&access, id, list.since, Paging::new(list.limit, list.starting_after)?).await?.into())
}
