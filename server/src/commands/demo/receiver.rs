//! The demo partner's server, on loopback, behind the gate. It decides orders through `/v1`, as any partner would.

use std::{path::Path, time::Duration};

use anyhow::Result;
use axum::{Router, http::StatusCode, routing::post};
use delivery::CreatedEndpoint;
use gate::{BoxError, Event, Gate, Profile};
use model::event_type::{ORDER_NOTIFICATION, VALIDATION_REQUESTED};
use serde_json::Value;

use crate::commands::receiving::handler_client;

/// Long enough to watch each step in the tracker.
const THINKING_TIME: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Api {
    pub client: reqwest::Client,
    pub url: String,
    pub key: String,
}

pub fn loopback_client() -> Result<reqwest::Client> {
    Ok(handler_client().tls_certs_only([]).timeout(Duration::from_secs(10)).build()?)
}

fn gate_for(created: &CreatedEndpoint) -> gate::Builder {
    let endpoint = &created.endpoint;
    let profile = Profile::Maple {
        subscription_id: endpoint.id.to_string(),
        notification_url: endpoint.notification_url.clone(),
    };
    Gate::builder(profile, [&created.signing_secret])
}

/// The inboxes go in `folder`.
pub async fn router(api: Api, folder: &Path, healthy: &CreatedEndpoint, flaky: &CreatedEndpoint) -> Result<Router> {
    let inbox = |name| format!("sqlite://{}/{name}.db", folder.display());
    let point_of_sale =
        gate_for(healthy).queued(true).open(&inbox("healthy"), move |event| decide(api.clone(), event)).await?;
    let table_planner = gate_for(flaky)
        .open(&inbox("flaky"), async |_| if rand::random_bool(0.4) { Err("it is flaky".into()) } else { Ok(()) })
        .await?;
    let dead = post(async || StatusCode::SERVICE_UNAVAILABLE);
    Ok(Router::new()
        .route_service("/healthy", point_of_sale)
        .route_service("/flaky", table_planner)
        .route("/dead", dead))
}

async fn decide(api: Api, event: Event) -> Result<(), BoxError> {
    let (call, body) = match event.event_type() {
        VALIDATION_REQUESTED => ("validation", r#"{"valid":true}"#),
        ORDER_NOTIFICATION => ("accept", ""),
        _ => return Ok(()),
    };
    let url =
        format!("{}/v1/orders/{}/{call}", api.url, event.data::<Value>()?["order_id"].as_str().unwrap_or_default());
    tokio::time::sleep(THINKING_TIME).await;
    // An order that was cancelled meanwhile, or is a test's sample, refuses the call; trying again would not help.
    api.client.post(url).bearer_auth(api.key).body(body).send().await?;
    Ok(())
}
