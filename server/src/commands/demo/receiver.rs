//! The demo partner's server, on loopback. It decides orders through `/v1`, as any partner would.

use std::{net::SocketAddr, time::Duration};

use anyhow::Result;
use axum::{Json, Router, extract::State, http::StatusCode, routing::post};
use model::event_type::{ORDER_NOTIFICATION, VALIDATION_REQUESTED};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use crate::http;

/// Long enough to watch each step in the tracker.
const THINKING_TIME: Duration = Duration::from_secs(2);

#[derive(Clone)]
struct Api {
    client: reqwest::Client,
    url: String,
    key: String,
}

pub fn loopback_client() -> Result<reqwest::Client> {
    Ok(reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(Duration::from_secs(10)).build()?)
}

pub fn start(spile: &str, key: &str) -> Result<SocketAddr> {
    let flaky = async || if rand::random_bool(0.4) { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::OK };
    let router = Router::new()
        .route("/healthy", post(point_of_sale))
        .route("/flaky", post(flaky))
        .route("/dead", post(async || StatusCode::INTERNAL_SERVER_ERROR))
        .with_state(Api { client: loopback_client()?, url: format!("{spile}/v1"), key: key.into() });
    let listener = http::bind(([127, 0, 0, 1], 0).into())?;
    let address = listener.local_addr()?;
    tokio::spawn(http::serve(listener, router, CancellationToken::new()));
    Ok(address)
}

async fn point_of_sale(State(api): State<Api>, Json(event): Json<Value>) {
    let (call, body) = match event["type"].as_str() {
        Some(VALIDATION_REQUESTED) => ("validation", r#"{"valid":true}"#),
        Some(ORDER_NOTIFICATION) => ("accept", ""),
        _ => return,
    };
    let url = format!("{}/orders/{}/{call}", api.url, event["data"]["order_id"].as_str().unwrap_or_default());
    tokio::spawn(async move {
        tokio::time::sleep(THINKING_TIME).await;
        // An order that was cancelled meanwhile, or is a test's sample, refuses the call; that is fine.
        api.client.post(url).bearer_auth(api.key).body(body).send().await
    });
}
