//! Publishing, and reading what was published.

use axum::{extract::FromRequestParts, http::request::Parts};
use delivery::{NewEvent, Published};
use model::{
    EventId, EventMetadata,
    limits::{BATCH_BYTES, DATA_BYTES, REQUEST_BYTES},
};

use crate::{
    api::{
        answers::{Envelope, EnvelopeSchema},
        input::LargeBody,
        prelude::*,
    },
    http::Refusal,
};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(publish_event, list_events)).routes(routes!(publish_batch)).routes(routes!(get_event))
}

#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
pub struct Idempotency {
    /// For 24 hours, the same key and body give the first answer again.
    #[param(rename = "Idempotency-Key", nullable = false)]
    pub key: Option<String>,
}

impl<S: Sync> FromRequestParts<S> for Idempotency {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let key = parts.headers.get("idempotency-key").map(|key| String::from_utf8(key.as_bytes().into())).transpose();
        Ok(Idempotency { key: key.map_err(|_| Problem::invalid("Idempotency-Key", "Use text in UTF-8."))? })
    }
}

/// Publish an event
///
/// The answer comes once the event and its deliveries are committed and synced.
#[utoipa::path(post, path = "/events", tag = "Publishing", params(Idempotency), request_body = NewEvent,
    responses((status = 202, description = "An entry for each app that the event was recorded for", body = List<Published>)))]
async fn publish_event(
    State(core): State<Core>,
    Platform(operator): Platform,
    Idempotency { key }: Idempotency,
    LargeBody(event, _room): LargeBody<NewEvent, { DATA_BYTES + REQUEST_BYTES }>,
) -> Result<(StatusCode, List<Published>)> {
    Ok((StatusCode::ACCEPTED, core.publish(&operator, event, key.as_deref()).await?.into()))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Batch {
    #[schema(max_items = 1000)]
    events: Vec<NewEvent>,
}

/// Publish a batch, all or none
#[utoipa::path(post, path = "/events/batch", tag = "Publishing", params(Idempotency), request_body = Batch,
    responses((status = 202, description = "The entries, in the order of the events", body = List<Published>)))]
async fn publish_batch(
    State(core): State<Core>,
    Platform(operator): Platform,
    Idempotency { key }: Idempotency,
    LargeBody(batch, _room): LargeBody<Batch, BATCH_BYTES>,
) -> Result<(StatusCode, List<Published>)> {
    Ok((StatusCode::ACCEPTED, core.publish_batch(&operator, batch.events, key).await?.into()))
}

/// List every app's events
#[utoipa::path(get, path = "/events", tag = "Publishing", params(Page),
    responses((status = 200, description = "Newest first, without their data", body = List<EventMetadata>)))]
async fn list_events(
    State(core): State<Core>,
    Platform(operator): Platform,
    Params(page): Params<Page>,
) -> Result<List<EventMetadata>> {
    Ok(core.all_events(&operator, page.paging()?).await?.into())
}

/// Read an event
#[utoipa::path(get, path = "/events/{id}", tag = "Publishing", params(("id" = EventId, Path)),
    responses((status = 200, description = "The event", body = EnvelopeSchema)))]
async fn get_event(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<EventId>,
) -> Result<Envelope> {
    Ok(Envelope(core.any_event(&operator, id).await?))
}
