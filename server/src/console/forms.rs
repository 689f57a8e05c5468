//! Calls server functions: for the hydrated console, and for a form that a browser posts by itself.
//!
//! A posted form is answered with a redirect, so that reloading never sends it again. Its result
//! reaches the next page in a read-once, encrypted session entry, never in a URL.

use crate::Core;
use accounts::SessionStore;
use app::{Brand, Posted, server::Visit};
use axum::{
    Extension,
    body::to_bytes,
    extract::{Request, State},
    http::header,
    response::{IntoResponse, Redirect, Response},
};
use leptos::prelude::provide_context;
use model::{
    Problem,
    limits::{REQUEST_BYTES, URL_CHARS},
};
use std::sync::Arc;
use tower_sessions::Session;
use url::{Position, Url};

use super::{Client, wants_html};
use crate::http::{Refusal, Result, read_body};

const RESULT: &str = "result";
/// Anyone can have this much kept for a few minutes, so it is no more than signing in needs.
const SIGNED_OUT_FORM_BYTES: usize = 1024;

pub async fn call(
    State(core): State<Core>,
    session: Session,
    Extension(Client(client)): Extension<Client>,
    Extension(brand): Extension<Arc<Brand>>,
    request: Request,
) -> Result<Response> {
    let (mut parts, body) = request.into_parts();
    let (action, posted_by_browser) = (parts.uri.path().to_owned(), wants_html(&parts.headers));
    // Seeing these, Leptos would redirect by itself, with the error in the URL.
    parts.headers.remove(header::ACCEPT);
    let referer = parts.headers.remove(header::REFERER).and_then(|referer| Url::parse(referer.to_str().ok()?).ok());

    let mut form = Vec::new();
    let answer = async {
        form = read_body(body, REQUEST_BYTES).await?.0;
        let visit = Visit::new(core.clone(), brand, session.clone(), client, None);
        let request = Request::from_parts(parts, form.clone().into());
        let response = leptos_axum::handle_server_fns_with_context(move || provide_context(visit.clone()), request)
            .await
            .into_response();
        let succeeded = response.status().is_success();
        let json = to_bytes(response.into_body(), usize::MAX).await.unwrap_or_default();
        if succeeded {
            Ok(json)
        } else {
            Err(serde_json::from_slice(&json).unwrap_or_else(|_| Problem::not_found("route")))
        }
    };
    let answer = answer.await;
    if !posted_by_browser || answer.as_ref().is_err_and(|problem| *problem == Problem::not_found("route")) {
        return Ok(([(header::CONTENT_TYPE, "application/json")], answer.map_err(Refusal)?).into_response());
    }

    let here = referer.as_ref().map(|referer| &referer[Position::BeforePath..Position::AfterQuery]);
    let here = here.filter(|here| here.len() <= URL_CHARS).unwrap_or("/");
    if !session.get_value(SessionStore::IDENTITY).await.is_ok_and(|identity| identity.is_some()) {
        form.truncate(SIGNED_OUT_FORM_BYTES);
    }
    let result = answer.map(|json| serde_json::from_slice(&json).unwrap_or_default());
    let posted = Posted::new(action, &form, result, here, core.accounts.clock.now());
    let sealed = core.accounts.vault.seal(RESULT.as_bytes(), &posted)?;
    session.insert(RESULT, hex::encode(sealed)).await.map_err(app::server::session_failed)?;
    Ok(Redirect::to(&posted.shown_at).into_response())
}

pub async fn take_result(core: &Core, session: &Session, path: &str) -> Option<Posted> {
    let sealed = hex::decode(session.get::<String>(RESULT).await.ok()??).ok()?;
    let posted: Posted = core.accounts.vault.open(RESULT.as_bytes(), &sealed).ok()?;
    // Another page, as in another tab, leaves it for the one that it belongs to.
    if posted.shown_at.split('?').next() != Some(path) {
        return None;
    }
    session.remove_value(RESULT).await.ok().map(|_| posted)
}
