//! Gives each request an id, which its answer and its log lines carry.

use std::{convert::Infallible, time::Instant};

use axum::{
    Router,
    extract::Request,
    http::{HeaderName, HeaderValue, StatusCode},
    response::Response,
};
use tower::Service;
use tracing::Instrument;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const LONGEST_ID: usize = 64;
/// What follows these in a path is a secret, or an address.
const BEFORE_A_TOKEN: [&str; 3] = ["/links/", "/printers/", "/members/"];

/// A proxy's id is kept, if it can do no harm in a log.
fn id_of(request: &Request) -> HeaderValue {
    let is_plain = |id: &&HeaderValue| {
        (1..=LONGEST_ID).contains(&id.len())
            && id.as_bytes().iter().all(|c| c.is_ascii_alphanumeric() || b"-_.".contains(c))
    };
    let new = || format!("req_{:016x}", rand::random::<u64>()).try_into().expect("letters and digits fit a header");
    request.headers().get(REQUEST_ID).filter(is_plain).cloned().unwrap_or_else(new)
}

/// Refusals are logged at `info`. The rest, and the 503s that come in floods, are logged at `debug`.
pub async fn answer(mut router: Router, request: Request) -> Result<Response, Infallible> {
    let (id, method, uri, began) = (id_of(&request), request.method().clone(), request.uri().clone(), Instant::now());
    // At this level, so that no filter which lets a line through drops its id.
    let span = tracing::error_span!("request", request_id = id.to_str().unwrap_or_default());
    let mut response = router.call(request).instrument(span.clone()).await?;
    let path = || BEFORE_A_TOKEN.into_iter().find(|start| uri.path().contains(start)).unwrap_or(uri.path());
    let (status, ms) = (response.status(), || began.elapsed().as_millis() as u64);
    if status.as_u16() < 400 || status == StatusCode::SERVICE_UNAVAILABLE {
        tracing::debug!(parent: &span, %method, path = path(), status = status.as_u16(), ms = ms(), "answered");
    } else {
        tracing::info!(parent: &span, %method, path = path(), status = status.as_u16(), ms = ms(), "refused");
    }
    response.headers_mut().insert(REQUEST_ID, id);
    Ok(response)
}
