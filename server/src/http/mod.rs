//! The HTTP server, and what its APIs and console share.

mod body;
mod listen;
mod refusal;
mod requests;

use std::time::Duration;

use crate::Core;
use axum::{Router, extract::State, routing::get};
use model::{Code, Problem};

pub use body::{Room, read_body};
pub use listen::{bind, serve};
pub use refusal::{Refusal, Result};

use crate::{api, console, printers};

const READINESS_TIMEOUT: Duration = Duration::from_secs(2);

pub fn router(core: &Core, trusted_proxies: Vec<ipnet::IpNet>, branding: console::Branding) -> Router {
    api::router(branding.brand.name())
        .merge(printers::router())
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .with_state(core.clone())
        .merge(console::router(core, trusted_proxies.into(), branding))
        .method_not_allowed_fallback(async || {
            Refusal(Problem::new(Code::MethodNotAllowed, "This route does not take this method."))
        })
}

async fn ready(State(core): State<Core>) -> Result<&'static str> {
    let answer = core.accounts.db.query("SELECT 1 FROM installation LIMIT 1").exists();
    match tokio::time::timeout(READINESS_TIMEOUT, answer).await {
        Ok(Ok(_)) => Ok("ok\n"),
        _ => Err(Problem::unavailable("The database does not answer.").into()),
    }
}
