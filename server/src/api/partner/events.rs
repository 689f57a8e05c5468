//! The app's ledger.

use delivery::Span;
use model::{EventId, EventMetadata, ReplayResult, Time, limits::EVENT_PAGE_ROWS};

use crate::api::{
    answers::{Envelope, EnvelopeSchema},
    prelude::*,
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_webhook_events))
        .routes(routes!(get_webhook_event))
        .routes(routes!(replay_webhook_event))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct EventList {
    r#type: Option<String>,
    #[param(minimum = 1, maximum = 50, default = 50)]
    limit: Option<i64>,
    starting_after: Option<EventId>,
}

/// List events
#[utoipa::path(get, path = "/webhook_events", tag = "Events", params(EventList),
    responses((status = 200, description = "Newest first, without their data", body = List<EventMetadata>)))]
async fn list_webhook_events(
    State(core): State<Core>,
    Partner(access): Partner,
    Params(list): Params<EventList>,
) -> Result<List<EventMetadata>> {
    let paging = Paging::at_most(EVENT_PAGE_ROWS, list.limit, list.starting_after)?;
    Ok(core
        .events(&access, list.r#type.as_deref(), Span::since(Time::default(), paging.before), paging.limit)
        .await?
        .into())
}

/// Read an event
#[utoipa::path(get, path = "/webhook_events/{id}", tag = "Events", params(("id" = EventId, Path)),
    responses((status = 200, description = "The event", body = EnvelopeSchema)))]
async fn get_webhook_event(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<EventId>,
) -> Result<Envelope> {
    Ok(Envelope(core.event(&access, id).await?))
}

/// Replay an event
///
/// Makes one attempt for each endpoint that matches the event now and lacks it. A failure schedules nothing.
#[utoipa::path(post, path = "/webhook_events/{id}/replay", tag = "Events", params(("id" = EventId, Path)),
    responses((status = 200, description = "Each endpoint's outcome", body = ReplayResult)))]
async fn replay_webhook_event(
    State(core): State<Core>,
    Partner(access): Partner,
    Path(id): Path<EventId>,
    _: NoBody,
) -> Result<Json<ReplayResult>> {
    Ok(Json(core.replay(&access, id).await?))
}
