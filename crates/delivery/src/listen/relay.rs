//! Carries an attempt's signed request to a listener, and its outcome back, by way of the database.
//! So the node that makes the attempt need not be the one that the listener asks.

use std::time::Duration;

use accounts::{Access, Result};
use model::{EndpointId, ErrorCode, Problem, RelayId, Time, limits::EXCERPT_CHARS};
use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use utoipa::ToSchema;

use super::PRESENCE;
use crate::{Core, sender::Report};

/// Well within [`PRESENCE`], which polls renew.
const LONG_POLL: Duration = Duration::from_secs(8);
const LOOK_AGAIN: Duration = Duration::from_millis(40);
const REQUESTS_A_POLL: i64 = 16;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct RelayedRequest {
    pub id: RelayId,
    /// Each a name and a value.
    #[schema(value_type = Vec<Vec<String>>)]
    pub headers: Vec<(String, String)>,
    pub body: String,
    /// The time that the handler has.
    pub timeout_ms: u64,
}

/// With no status, the handler could not be reached.
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RelayedOutcome {
    #[schema(minimum = 100, maximum = 999)]
    pub response_status: Option<u16>,
    pub response_excerpt: Option<String>,
}

impl Core {
    pub(crate) async fn relay(
        &self,
        endpoint: EndpointId,
        headers: Vec<(String, String)>,
        body: &[u8],
        limit: Duration,
        attempted_at: Time,
    ) -> Report {
        let (began, body) = (Instant::now(), String::from_utf8_lossy(body).into_owned());
        let request = RelayedRequest { id: self.clock.id(), headers, body, timeout_ms: limit.as_millis() as u64 };
        let outcome = self.exchange(endpoint, &request, began + limit).await;
        let outcome = outcome
            .inspect_err(|error| tracing::warn!(%error, "cannot relay a request"))
            .unwrap_or(Some(RelayedOutcome::default()));
        let error_code = match outcome.as_ref().map(|outcome| outcome.response_status) {
            None => Some(ErrorCode::Timeout),
            Some(None) => Some(ErrorCode::ConnectionFailed),
            Some(Some(status)) => (!(200..300).contains(&status)).then_some(ErrorCode::Non2xx),
        };
        let RelayedOutcome { response_status, response_excerpt } = outcome.unwrap_or_default();
        let response_time_ms = began.elapsed().as_millis() as i64;
        Report {
            attempted_at,
            response_time_ms,
            response_status: response_status.map(i64::from),
            response_excerpt,
            retry_after: None,
            error_code,
        }
    }

    /// `None` if no outcome came by the deadline.
    async fn exchange(
        &self,
        endpoint: EndpointId,
        request: &RelayedRequest,
        deadline: Instant,
    ) -> Result<Option<RelayedOutcome>> {
        let expires_at = self.clock.now() + Duration::from_millis(request.timeout_ms);
        let insert = self.db.write("INSERT INTO relay (id, endpoint_id, request, expires_at) VALUES ($1, $2, $3, $4)");
        insert.bind(request.id).bind(endpoint).bind(serde_json::to_vec(request)?).bind(expires_at).run().await?;
        let mut outcome: Option<Vec<u8>> = None;
        while outcome.is_none() && Instant::now() < deadline {
            tokio::time::sleep(LOOK_AGAIN).await;
            outcome = self
                .db
                .query("SELECT outcome FROM relay WHERE id = $1 AND outcome IS NOT NULL")
                .bind(request.id)
                .column()
                .await?
                .pop();
        }
        // Whatever a crash left goes with it.
        self.db
            .write("DELETE FROM relay WHERE id = $1 OR expires_at < $2")
            .bind(request.id)
            .bind(self.clock.now() - PRESENCE)
            .run()
            .await?;
        Ok(outcome.map(|json| serde_json::from_slice(&json)).transpose()?)
    }

    /// Waits a few seconds for requests. Each is handed out once.
    pub async fn take_relayed(&self, access: &Access) -> Result<Vec<RelayedRequest>> {
        let (id, deadline) = (self.listener(access).await?, Instant::now() + LONG_POLL);
        self.renew_presence(access, id).await?;
        let waiting =
            "SELECT id FROM relay WHERE endpoint_id = $1 AND NOT taken AND expires_at > $2 ORDER BY id LIMIT $3";
        while Instant::now() < deadline && !self.lanes.is_closed() {
            let ids: Vec<RelayId> =
                self.db.query(waiting).bind(id).bind(self.clock.now()).bind(REQUESTS_A_POLL).column().await?;
            if !ids.is_empty() {
                let mut tx = self.db.begin().await?;
                let taken: Vec<Vec<u8>> = tx
                    .conn()
                    .among("UPDATE relay SET taken = TRUE WHERE id IN (?) AND NOT taken RETURNING request", ids)
                    .column()
                    .await?;
                tx.commit().await?;
                return Ok(taken.iter().map(|json| serde_json::from_slice(json)).collect::<serde_json::Result<_>>()?);
            }
            tokio::time::sleep(LOOK_AGAIN).await;
        }
        Ok(Vec::new())
    }

    pub async fn answer_relayed(&self, access: &Access, id: RelayId, mut outcome: RelayedOutcome) -> Result<()> {
        let endpoint = self.listener(access).await?;
        if outcome.response_status.is_some_and(|status| !(100..1000).contains(&status)) {
            return Err(Problem::invalid("response_status", "Use an HTTP status.").into());
        }
        outcome.response_excerpt =
            outcome.response_excerpt.map(|excerpt| excerpt.chars().take(EXCERPT_CHARS).collect());
        let query =
            self.db.write("UPDATE relay SET outcome = $3 WHERE id = $1 AND endpoint_id = $2").bind(id).bind(endpoint);
        if query.bind(serde_json::to_vec(&outcome)?).run().await? == 0 {
            return Err(Problem::not_found("request; its attempt may have timed out").into());
        }
        Ok(())
    }
}
