//! What a gate answers. No answer repeats a payload or a handler's error.

use bytes::Bytes;
use http::{HeaderValue, Response, StatusCode, header};
use http_body_util::Full;
use serde_json::json;

/// The request got no further, or the handler did not succeed.
#[derive(Debug)]
pub(crate) struct Refusal {
    pub status: StatusCode,
    pub code: &'static str,
    pub message: String,
    pub field: Option<String>,
}

impl Refusal {
    pub fn new(status: StatusCode, code: &'static str, message: impl Into<String>) -> Self {
        Refusal { status, code, message: message.into(), field: None }
    }

    pub fn unauthorized(code: &'static str, message: impl Into<String>) -> Self {
        Refusal::new(StatusCode::UNAUTHORIZED, code, message)
    }

    pub fn field(code: &'static str, field: impl Into<String>, message: impl Into<String>) -> Self {
        Refusal { field: Some(field.into()), ..Refusal::new(StatusCode::BAD_REQUEST, code, message) }
    }

    pub fn unavailable() -> Self {
        Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "UNAVAILABLE", "The inbox is unavailable. Send this again.")
    }
}

/// The sender need not send it again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Taken {
    Processed,
    Duplicate,
    Queued,
    Held,
    DeadLetter,
}

pub(crate) fn response(answer: Result<Taken, Refusal>) -> Response<Full<Bytes>> {
    let taken = |status, word: &str| (status, json!({"status": word}));
    let (status, json) = match answer {
        Ok(Taken::Processed) => taken(StatusCode::OK, "processed"),
        Ok(Taken::Duplicate) => taken(StatusCode::OK, "duplicate"),
        Ok(Taken::Queued) => taken(StatusCode::ACCEPTED, "queued"),
        Ok(Taken::Held) => taken(StatusCode::ACCEPTED, "held"),
        Ok(Taken::DeadLetter) => taken(StatusCode::ACCEPTED, "dead_letter"),
        Err(Refusal { status, code, message, field: None }) => (status, json!({"code": code, "message": message})),
        Err(Refusal { status, code, message, field: Some(field) }) => {
            let field_errors = json!([{"field": field, "code": code, "message": message}]);
            (status, json!({"code": code, "message": format!("{field}: {message}"), "field_errors": field_errors}))
        }
    };
    let mut response = Response::new(Full::from(json.to_string()));
    *response.status_mut() = status;
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
    if [StatusCode::CONFLICT, StatusCode::SERVICE_UNAVAILABLE].contains(&status) {
        response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from_static("5"));
    }
    response
}
