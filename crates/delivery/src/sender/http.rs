//! Makes one guarded POST, bounded in time and memory.

use std::{
    cell::Cell,
    net::IpAddr,
    sync::Arc,
    time::{Duration, UNIX_EPOCH},
};

use bytes::Bytes;
use model::{ErrorCode, Time, limits::EXCERPT_CHARS};
use reqwest::{
    Client, Method, Request, Response,
    header::{HeaderMap, RETRY_AFTER},
    redirect,
};
use tokio::time::{Instant, timeout, timeout_at};
use tower::util::MapRequestLayer;
use url::{Host, Url};

use super::{
    Report, failure,
    guard::{Blocked, Guard},
    resolver::{GuardedResolver, Unreachable},
};
use crate::{Settings, queue::NODE_TURNS};

/// A body that ends within this much leaves its connection fit to use again.
const BODY_BYTES: usize = 16 * 1024;
/// The status has decided the attempt by the time the body is read; the rest is only the excerpt.
const BODY_TIMEOUT: Duration = Duration::from_secs(1);
/// Shared among a host's addresses, so that a dead one leaves time for the next.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(9);
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
const REGISTRATION_LOOKUP_TIMEOUT: Duration = Duration::from_secs(3);

tokio::task_local! {
    /// Whether the request in hand opened a connection, rather than use a kept-alive one.
    static DIALLED: Cell<bool>;
}

/// The clients for one scheme. The guard is stricter with plain HTTP, so the two share nothing.
struct Clients {
    resolver: GuardedResolver,
    pooled: Client,
    fresh: Client,
    is_proxied: bool,
}

pub struct Sender {
    https: Clients,
    http: Clients,
}

impl Clients {
    fn new(settings: &Settings, https: bool) -> reqwest::Result<Self> {
        let guard = Arc::new(Guard { exempt: settings.allow_targets.clone() });
        let resolver = GuardedResolver { resolver: settings.resolver.clone(), guard, https };
        let client = |idle_connections| {
            let builder = Client::builder()
                .user_agent(concat!("Spile/", env!("CARGO_PKG_VERSION")))
                .http1_only()
                .http1_title_case_headers()
                .redirect(redirect::Policy::none())
                .retry(reqwest::retry::never())
                .connect_timeout(settings.attempt_timeout.map_or(CONNECT_TIMEOUT, |whole| whole.mul_f64(0.9)))
                .pool_idle_timeout(IDLE_TIMEOUT)
                .pool_max_idle_per_host(idle_connections)
                .connector_layer(MapRequestLayer::new(|destination| {
                    let _ = DIALLED.try_with(|dialled| dialled.set(true));
                    destination
                }));
            let (builder, needs_roots) = match &settings.egress_proxy {
                // Only the proxy is dialled, and its name is the operator's own choice.
                Some(proxy) => (builder.proxy(proxy.clone()), true),
                None => (builder.no_proxy().dns_resolver(resolver.clone()), https),
            };
            if needs_roots { builder.tls_certs_merge(settings.extra_roots.clone()) } else { builder.tls_certs_only([]) }
                .build()
        };
        Ok(Clients {
            pooled: client(NODE_TURNS as usize)?,
            fresh: client(0)?,
            resolver,
            is_proxied: settings.egress_proxy.is_some(),
        })
    }

    /// Puts before the guard what the client's resolver will never see: an IP literal, or a name that goes to a proxy.
    async fn check(&self, url: &Url) -> Result<(), Unreachable> {
        match literal(url) {
            Some(address) => Ok(self.resolver.guard.check(&[address], self.resolver.https)?),
            None if self.is_proxied => self.resolver.addresses(url.host_str().unwrap_or_default()).await.map(drop),
            None => Ok(()),
        }
    }

    /// A kept-alive connection that the receiver had closed costs neither an attempt nor a wait.
    async fn execute(&self, request: impl Fn() -> Request) -> reqwest::Result<Response> {
        let first = async { (self.pooled.execute(request()).await, DIALLED.with(Cell::get)) };
        match DIALLED.scope(Cell::new(false), first).await {
            (Err(error), false) if failure::connection_broke(&error) => self.fresh.execute(request()).await,
            (result, _) => result,
        }
    }
}

fn literal(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.into()),
        Host::Domain(_) => None,
    }
}

impl Sender {
    pub fn new(settings: &Settings) -> reqwest::Result<Self> {
        Ok(Sender { https: Clients::new(settings, true)?, http: Clients::new(settings, false)? })
    }

    fn clients(&self, url: &Url) -> &Clients {
        if url.scheme() == "https" { &self.https } else { &self.http }
    }

    /// Whether `url` may be registered. A name that does not resolve yet may be, for HTTPS.
    pub async fn vet(&self, url: &Url) -> Result<(), Blocked> {
        let resolver = &self.clients(url).resolver;
        if let Some(address) = literal(url) {
            return resolver.guard.check(&[address], resolver.https);
        }
        match timeout(REGISTRATION_LOOKUP_TIMEOUT, resolver.addresses(url.host_str().unwrap_or_default())).await {
            Ok(Ok(_)) => Ok(()),
            Ok(Err(Unreachable::Blocked(blocked))) => Err(blocked),
            Ok(Err(Unreachable::Dns(_))) | Err(_) => resolver.guard.check(&[], resolver.https),
        }
    }

    pub async fn post(
        &self,
        url: &Url,
        headers: HeaderMap,
        body: Bytes,
        limit: Duration,
        attempted_at: Time,
    ) -> Report {
        let (clients, began) = (self.clients(url), Instant::now());
        let elapsed = || began.elapsed().as_micros().div_ceil(1000) as i64;
        let failed =
            |code| Report { attempted_at, error_code: Some(code), response_time_ms: elapsed(), ..Report::default() };
        match timeout_at(began + limit, clients.check(url)).await {
            Ok(Ok(())) => {}
            Ok(Err(unreachable)) => return failed(unreachable.code()),
            Err(_) => return failed(ErrorCode::Timeout),
        }
        let request = || {
            let mut request = Request::new(Method::POST, url.clone());
            *request.headers_mut() = headers.clone();
            *request.body_mut() = Some(body.clone().into());
            request
        };
        let response = match timeout_at(began + limit, clients.execute(request)).await {
            Ok(Ok(response)) => response,
            Ok(Err(error)) => {
                tracing::debug!(host = url.host_str(), cause = failure::detail(&error), "an attempt failed");
                return failed(failure::code_of(&error));
            }
            Err(_) => return failed(ErrorCode::Timeout),
        };
        Report {
            attempted_at,
            retry_after: retry_after(&response, attempted_at + began.elapsed()),
            response_time_ms: elapsed(),
            response_status: Some(response.status().as_u16().into()),
            error_code: (!response.status().is_success()).then_some(ErrorCode::Non2xx),
            response_excerpt: Some(excerpt(response, began + limit).await),
        }
    }
}

/// In seconds, or as a date.
fn retry_after(response: &Response, now: Time) -> Option<Duration> {
    let header = response.headers().get(RETRY_AFTER).filter(|_| matches!(response.status().as_u16(), 429 | 503))?;
    let text = header.to_str().ok()?.trim();
    let until = || Some(Time::default() + httpdate::parse_http_date(text).ok()?.duration_since(UNIX_EPOCH).ok()?);
    text.parse().ok().map(Duration::from_secs).or_else(|| Some(until()?.since(now)))
}

/// The first characters of a response, however long or slow the rest is.
pub async fn excerpt(mut response: Response, deadline: Instant) -> String {
    let deadline = deadline.min(Instant::now() + BODY_TIMEOUT);
    let mut body = Vec::new();
    while body.len() < BODY_BYTES
        && let Ok(Ok(Some(chunk))) = timeout_at(deadline, response.chunk()).await
    {
        body.extend_from_slice(&chunk[..chunk.len().min(BODY_BYTES)]);
    }
    String::from_utf8_lossy(&body).chars().take(EXCERPT_CHARS).collect()
}
