//! The demo partner's server, on loopback.

use std::net::SocketAddr;

use anyhow::Result;
use axum::{Router, http::StatusCode, routing::post};
use tokio_util::sync::CancellationToken;

use crate::http;

pub async fn start() -> Result<SocketAddr> {
    let flaky = async || if rand::random_bool(0.4) { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::OK };
    let router = Router::new()
        .route("/healthy", post(async || StatusCode::OK))
        .route("/flaky", post(flaky))
        .route("/dead", post(async || StatusCode::INTERNAL_SERVER_ERROR));
    let listener = http::bind(([127, 0, 0, 1], 0).into())?;
    let address = listener.local_addr()?;
    tokio::spawn(http::serve(listener, router, CancellationToken::new()));
    Ok(address)
}
