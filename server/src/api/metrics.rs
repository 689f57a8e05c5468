//! `/metrics`, for Prometheus.

use axum::{http::header::CONTENT_TYPE, response::IntoResponse};

use crate::api::prelude::*;

pub async fn metrics(State(core): State<Core>, Platform(operator): Platform) -> Result<impl IntoResponse> {
    Ok(([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], core.metrics(&operator).await?))
}
