//! Serves the console: its pages, its server functions and its assets.

mod assets;
mod brand;
mod client;
mod forms;
mod theme;

use crate::Core;
use std::sync::Arc;

use accounts::SessionStore;
use app::{Brand, server::Visit};
use axum::{
    Extension, Router,
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, Method, StatusCode, header},
    middleware::{map_request_with_state, map_response},
    response::{IntoResponse, Redirect, Response},
    routing::post,
};
pub use brand::Branding;
use client::Client;
use ipnet::IpNet;
use leptos::prelude::provide_context;
use model::Problem;
use tower_http::csrf::CsrfLayer;
use tower_sessions::{Expiry, Session, SessionManagerLayer, cookie::SameSite};

use crate::http::{Refusal, Result};

pub fn router(core: &Core, trusted_proxies: Arc<[IpNet]>, branding: Branding) -> Router {
    // It fails only if another node in this process has done it already.
    let _ = any_spawner::Executor::init_tokio();
    let public_url = &core.accounts.public_url;
    let secure = public_url.starts_with("https:");
    let sessions = SessionManagerLayer::new(SessionStore(core.accounts.clone()))
        .with_name(if secure { "__Host-spile_session" } else { "spile_session" })
        .with_secure(secure)
        // A sign-in link is followed from the platform's own site.
        .with_same_site(SameSite::Lax)
        .with_expiry(Expiry::OnInactivity(SessionStore::LIFETIME.try_into().unwrap_or_default()));
    let same_origin = CsrfLayer::new().add_trusted_origin(&**public_url).unwrap_or_default();
    Router::new()
        .route("/console/{function}", post(forms::call))
        .fallback(page)
        .layer(sessions)
        .layer(same_origin)
        .layer(map_request_with_state(trusted_proxies, client::identify))
        .layer(Extension(branding.brand))
        .layer(map_response(private))
        .with_state(core.clone())
        .merge(assets::router())
        .merge(branding.files)
}

fn wants_html(headers: &HeaderMap) -> bool {
    headers
        .get(header::ACCEPT)
        .and_then(|accept| accept.to_str().ok())
        .is_some_and(|accept| accept.contains("text/html"))
}

async fn page(
    State(core): State<Core>,
    session: Session,
    Extension(Client(client)): Extension<Client>,
    Extension(brand): Extension<Arc<Brand>>,
    request: Request,
) -> Result<Response> {
    let no_route = Refusal(Problem::not_found("route"));
    let in_api = ["/v1", "/platform"].iter().any(|api| request.uri().path().starts_with(api));
    if in_api || ![Method::GET, Method::HEAD].contains(request.method()) {
        return Err(no_route);
    }
    let for_browser = wants_html(request.headers());
    let posted = forms::take_result(&core, &session, request.uri().path()).await;
    let visit = Visit::new(core, brand, session, client, posted);
    if let Some(elsewhere) =
        visit.by_external_id(request.uri().path_and_query().map_or("/", |url| url.as_str())).await?
    {
        return Ok(Redirect::to(&elsewhere).into_response());
    }
    let render = leptos_axum::render_app_async_with_context(
        move || provide_context(visit.clone()),
        || app::document(assets::PREFIX),
    );
    let page = render(request).await;
    Ok(if page.status() == StatusCode::NOT_FOUND && !for_browser { no_route.into_response() } else { page })
}

async fn private(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // A form that is posted without JavaScript is sent back by its `Referer`, so this cannot be stricter.
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    response
}
