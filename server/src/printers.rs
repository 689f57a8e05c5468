//! Star's CloudPRNT over HTTP: a printer POSTs to poll, GETs its ticket, and DELETEs it to confirm.

use axum::{
    Json, Router,
    extract::{Path, RawQuery, State},
    http::header,
    response::{IntoResponse, Response},
    routing::post,
};
use model::{Id, TicketId};
use serde_json::{Value, json};

use crate::{Core, http::Result};

const MEDIA_TYPE: &str = "text/plain";

pub fn router() -> Router<Core> {
    Router::new().route("/printers/{token}", post(poll).get(fetch).delete(confirm))
}

/// A printer sends more parameters than these, and which ones depends on its firmware.
fn parameter(query: &RawQuery, name: &str) -> Option<String> {
    let mut pairs = form_urlencoded::parse(query.0.as_deref()?.as_bytes());
    pairs.find(|(given, _)| given == name).map(|(_, value)| value.into_owned())
}

/// A token that is not ours names no ticket, rather than the next one.
fn ticket(query: &RawQuery) -> Option<TicketId> {
    parameter(query, "token")
        .filter(|token| !token.is_empty())
        .map(|token| token.parse().unwrap_or(TicketId::highest()))
}

/// The printer's report of its own state is not needed: while it is offline it fetches nothing.
async fn poll(State(core): State<Core>, Path(token): Path<String>) -> Result<Json<Value>> {
    Ok(Json(match core.poll_printer(&token).await? {
        Some(ticket) => {
            json!({"jobReady": true, "mediaTypes": [MEDIA_TYPE], "jobToken": ticket, "deleteMethod": "DELETE"})
        }
        None => json!({"jobReady": false}),
    }))
}

async fn fetch(State(core): State<Core>, Path(token): Path<String>, query: RawQuery) -> Result<Response> {
    if parameter(&query, "type").is_some_and(|wanted| !wanted.starts_with(MEDIA_TYPE)) {
        return Ok(axum::http::StatusCode::UNSUPPORTED_MEDIA_TYPE.into_response());
    }
    let orders::TicketText(text) = core.fetch_ticket(&token, ticket(&query)).await?;
    Ok(([(header::CACHE_CONTROL, "no-store"), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")], text).into_response())
}

/// `code` is `OK`, or a status such as `200 OK` or `520 Timeout`. Those in the 200s mean that it printed.
async fn confirm(State(core): State<Core>, Path(token): Path<String>, query: RawQuery) -> Result<()> {
    let code = parameter(&query, "code").unwrap_or("OK".into());
    // The 400s are the printer's own troubles, such as having no paper. The ticket waits for it.
    if code.starts_with('4') {
        return Ok(());
    }
    let printed = code.starts_with('2') || code.eq_ignore_ascii_case("ok");
    Ok(core.confirm_ticket(&token, ticket(&query), printed).await?)
}
