//! What `spile listen` calls. Only a sandbox key can.

use delivery::{CreatedEndpoint, Listen, RelayedOutcome, RelayedRequest};
use model::RelayId;

use crate::api::prelude::*;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(start_listening, stop_listening))
        .routes(routes!(take_requests))
        .routes(routes!(answer_request))
}

/// Start listening
///
/// Makes or enables this key's one listening subscription, and answers its secret again.
#[utoipa::path(put, path = "/listener", tag = "Listening", request_body = Option<Listen>,
    responses((status = 200, description = "The subscription, with its secret", body = CreatedEndpoint)))]
async fn start_listening(
    State(core): State<Core>,
    Partner(access): Partner,
    Body(listen): Body<Listen>,
) -> Result<Json<CreatedEndpoint>> {
    Ok(Json(core.listen(&access, listen).await?))
}

/// Stop listening
#[utoipa::path(delete, path = "/listener", tag = "Listening",
    responses((status = 200, description = "The subscription stays, and is no longer routed to", body = Deleted)))]
async fn stop_listening(State(core): State<Core>, Partner(access): Partner) -> Result<Json<Deleted>> {
    Ok(Deleted::new("listener", core.stop_listening(&access).await?))
}

/// Wait a few seconds for signed requests
#[utoipa::path(post, path = "/listener/requests", tag = "Listening",
    responses((status = 200, description = "Each is handed out once", body = List<RelayedRequest>)))]
async fn take_requests(State(core): State<Core>, Partner(access): Partner, _: NoBody) -> Result<List<RelayedRequest>> {
    Ok(core.take_relayed(&access).await?.into())
}

/// Say what the local handler answered
#[utoipa::path(put, path = "/listener/requests/{id}", tag = "Listening", params(("id" = RelayId, Path)), request_body = RelayedOutcome,
    responses((status = 204, description = "It is the attempt's outcome")))]
async fn answer_request(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<RelayId>,
    Body(outcome): Body<RelayedOutcome>,
) -> Result<StatusCode> {
    core.answer_relayed(&access, id, outcome).await?;
    Ok(StatusCode::NO_CONTENT)
}
