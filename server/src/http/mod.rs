//! The HTTP server, and what its APIs and console share.

mod body;
mod listen;
mod refusal;

use std::time::Duration;

use axum::{Router, extract::State, routing::get};
use delivery::Webhooks;
use model::{Code, Problem};

pub use body::{Room, read_body};
pub use listen::{bind, serve};
pub use refusal::{Refusal, Result};

use crate::{api, console};

const READINESS_TIMEOUT: Duration = Duration::from_secs(2);

pub fn router(webhooks: &Webhooks) -> Router {
    api::router()
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .with_state(webhooks.clone())
        .merge(console::router(webhooks))
        .method_not_allowed_fallback(async || {
            Refusal(Problem::new(Code::MethodNotAllowed, "This route does not take this method."))
        })
}

async fn ready(State(webhooks): State<Webhooks>) -> Result<&'static str> {
    let answer = webhooks.accounts.db.query("SELECT 1 FROM installation LIMIT 1").exists();
    match tokio::time::timeout(READINESS_TIMEOUT, answer).await {
        Ok(Ok(_)) => Ok("ok\n"),
        _ => Err(Problem::unavailable("The database does not answer.").into()),
    }
}
