//! The tower service: takes a request through the gates in order.

use std::{
    convert::Infallible,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use bytes::Bytes;
use http::{HeaderMap, Method, Request, Response, StatusCode};
use http_body::Body;
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use signature::{HeaderError, TOLERANCE_SECONDS};
use tokio::{sync::Notify, time::Instant};
use tokio_util::{
    sync::{CancellationToken, DropGuard},
    task::TaskTracker,
};

use crate::{
    BoxError, Event,
    answer::{Refusal, Taken, response},
    builder::{Config, Handler},
    inbox::{Admission, Arrival, Change, Inbox, state, time},
    shape::{Shaped, Verdict},
    worker::kept_headers,
};

const BODY_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a copy waits for the one that is being processed, and how often it looks.
const WAIT_FOR_FIRST: Duration = Duration::from_secs(2);
const LOOK_AGAIN: Duration = Duration::from_millis(100);

pub(crate) struct Shared {
    pub config: Config,
    pub inbox: Arc<Inbox>,
    pub handler: Handler,
    pub handlers: TaskTracker,
    pub newly_queued: Notify,
}

/// The five gates in front of a handler, as a [`tower::Service`]. Clones share one inbox and one worker.
#[derive(Clone)]
pub struct Gate {
    shared: Arc<Shared>,
    stop: CancellationToken,
    _stop_with_the_last_clone: Arc<DropGuard>,
}

impl Gate {
    pub(crate) fn start(config: Config, inbox: Arc<Inbox>, handler: Handler) -> Gate {
        let shared =
            Arc::new(Shared { config, inbox, handler, handlers: TaskTracker::new(), newly_queued: Notify::new() });
        let stop = CancellationToken::new();
        shared.handlers.spawn(shared.clone().work(stop.clone()));
        Gate { shared, _stop_with_the_last_clone: Arc::new(stop.clone().drop_guard()), stop }
    }

    /// Starts no more queued events, and waits for the handlers that are running. Call it once the server has stopped.
    pub async fn shutdown(&self) {
        self.stop.cancel();
        self.shared.handlers.close();
        self.shared.handlers.wait().await;
    }
}

impl<B> tower::Service<Request<B>> for Gate
where
    B: Body<Data: Send, Error: Into<BoxError>> + Send + 'static,
{
    type Response = Response<Full<Bytes>>;
    type Error = Infallible;
    type Future = Pin<Box<dyn Future<Output = Result<Self::Response, Infallible>> + Send>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        let (shared, (parts, body)) = (self.shared.clone(), request.into_parts());
        let body = read(body, shared.config.max_bytes);
        Box::pin(async move {
            let answer = shared.receive(parts.method, parts.headers, body).await;
            if let Err(refusal) = &answer {
                tracing::info!(code = refusal.code, "a request did not pass");
            }
            Ok(response(answer))
        })
    }
}

impl Shared {
    async fn receive(self: Arc<Self>, method: Method, headers: HeaderMap, body: Reading) -> Result<Taken, Refusal> {
        if method != Method::POST {
            return Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "METHOD_NOT_ALLOWED", "A webhook is a POST."));
        }
        let Config { profile, keys, shape, .. } = &self.config;
        let claim =
            profile.read(|name| headers.get(name).map(|value| value.as_bytes())).map_err(|error| match error {
                HeaderError::Missing(name) => {
                    Refusal::unauthorized("MISSING_HEADER", format!("The header {name} is missing."))
                }
                HeaderError::Malformed(name) => {
                    Refusal::unauthorized("MALFORMED_HEADER", format!("The header {name} is malformed."))
                }
            })?;
        let body = body.await?;
        if !profile.is_genuine(&claim, keys, &body) {
            return Err(Refusal::unauthorized("SIGNATURE_MISMATCH", "No signature matches."));
        }
        if !claim.is_timely(time(Duration::ZERO) as u64 / 1000) {
            return Err(Refusal::unauthorized(
                "TIMESTAMP_OUT_OF_TOLERANCE",
                format!("The signed time is more than {TOLERANCE_SECONDS} s from now."),
            ));
        }
        let shaped = shape.check(profile, claim.event_id, &body)?;
        // A sender that hangs up cannot stop a claim, or a handler, half-way.
        let once = self.handlers.clone().spawn(async move { self.once(shaped, headers, body).await });
        once.await.unwrap_or_else(|_| Err(Refusal::unavailable()))
    }

    /// Gate 4, and then gate 5.
    async fn once(&self, shaped: Shaped, headers: HeaderMap, body: Bytes) -> Result<Taken, Refusal> {
        let (id, event_type) = (self.loggable(&shaped.key), &shaped.event_type);
        let (state, lasts, taken, reason) = match shaped.verdict {
            Verdict::Test => (state::PROCESSED, self.config.retention, Taken::Processed, None),
            Verdict::DeadLetter(reason) => (state::DEAD, self.config.retention, Taken::DeadLetter, Some(reason)),
            Verdict::Act if self.config.queued => (state::QUEUED, Duration::ZERO, Taken::Queued, None),
            Verdict::Act => (state::PROCESSING, self.config.claim_time, Taken::Processed, None),
        };
        let arrival = |key: String, state, reason: Option<String>| {
            let request = (![state::PROCESSING, state::PROCESSED].contains(&state))
                .then(|| (kept_headers(&headers), body.clone()));
            self.inbox.admit(Arrival {
                key,
                event_type: event_type.clone(),
                state,
                due_at: time(lasts),
                reason,
                request,
            })
        };
        let began = Instant::now();
        let claim = loop {
            match arrival(shaped.key.clone(), state, reason.map(str::to_owned))
                .await
                .map_err(|_| Refusal::unavailable())?
            {
                Admission::Claimed(claim) => break claim,
                Admission::Known(first) if first == state::PROCESSING && began.elapsed() < WAIT_FOR_FIRST => {
                    tokio::time::sleep(LOOK_AGAIN).await
                }
                Admission::Known(first) if first == state::PROCESSING => {
                    return Err(Refusal::new(
                        StatusCode::CONFLICT,
                        "IN_PROGRESS",
                        "This event is being processed. Send it again later.",
                    ));
                }
                Admission::Known(_) if self.config.shape.business_key.is_empty() || shaped.verdict == Verdict::Test => {
                    tracing::info!(id, event_type, "a duplicate was answered without running the handler");
                    return Ok(Taken::Duplicate);
                }
                Admission::Known(_) => {
                    let (key, reason) =
                        (format!("held_{:016x}", rand::random::<u64>()), format!("it may repeat {}", shaped.key));
                    tracing::warn!(id = key, event_type, "a suspected duplicate is held for review");
                    return arrival(key, state::HELD, Some(reason))
                        .await
                        .map(|_| Taken::Held)
                        .map_err(|_| Refusal::unavailable());
                }
            }
        };
        match state {
            state::PROCESSING => {
                let event = Event::new(self.inbox.clone(), claim.clone(), event_type.clone(), headers, body);
                let retryable = || Change {
                    state: Some(state::RETRYABLE),
                    due_at: Some(time(self.config.retention)),
                    ..Change::default()
                };
                if !self.act(&claim, event, retryable).await {
                    return Err(Refusal::new(
                        StatusCode::INTERNAL_SERVER_ERROR,
                        "HANDLER_FAILED",
                        "The handler did not succeed. Send this again.",
                    ));
                }
            }
            state::QUEUED => self.newly_queued.notify_one(),
            state::DEAD => tracing::warn!(id, event_type, reason, "an event is kept as a dead letter"),
            _ => {}
        }
        Ok(taken)
    }
}

/// Nothing is read until it is awaited.
type Reading = Pin<Box<dyn Future<Output = Result<Bytes, Refusal>> + Send>>;

/// The limit is enforced while reading.
fn read<B: Body<Data: Send, Error: Into<BoxError>> + Send + 'static>(body: B, limit: usize) -> Reading {
    let too_large = move || {
        Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            "TOO_LARGE",
            format!("The body is larger than the limit of {limit} bytes."),
        )
    };
    if body.size_hint().lower() > limit as u64 {
        return Box::pin(std::future::ready(Err(too_large())));
    }
    let whole: Pin<Box<dyn Future<Output = _> + Send>> = Box::pin(Limited::new(body, limit).collect());
    Box::pin(async move {
        match tokio::time::timeout(BODY_TIMEOUT, whole).await {
            Ok(Ok(whole)) => Ok(whole.to_bytes()),
            Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
            _ => Err(Refusal::new(
                StatusCode::REQUEST_TIMEOUT,
                "INCOMPLETE_BODY",
                "The body was cut off, or came too slowly.",
            )),
        }
    })
}
