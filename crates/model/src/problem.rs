//! What went wrong, in words for the caller. Both APIs and the console answer with this.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text_enum;

text_enum! {
    pub enum Code {
        ValidationFailed = "VALIDATION_FAILED",
        Unauthorized = "UNAUTHORIZED",
        InsufficientScope = "INSUFFICIENT_SCOPE",
        AppSuspended = "APP_SUSPENDED",
        Forbidden = "FORBIDDEN",
        NotFound = "NOT_FOUND",
        DeliveryNotFound = "WEBHOOK_DELIVERY_NOT_FOUND",
        MethodNotAllowed = "METHOD_NOT_ALLOWED",
        RequestTimeout = "REQUEST_TIMEOUT",
        Conflict = "CONFLICT",
        IdempotencyConflict = "IDEMPOTENCY_CONFLICT",
        WebhookDisabled = "WEBHOOK_DISABLED",
        WebhookSuspended = "WEBHOOK_SUSPENDED",
        DeliveryNotFailed = "DELIVERY_NOT_FAILED",
        DeliveryAlreadyRedelivered = "DELIVERY_ALREADY_REDELIVERED",
        LocationAlreadyConnected = "LOCATION_ALREADY_CONNECTED",
        LocationNotActive = "LOCATION_NOT_ACTIVE",
        NoOrderReceiver = "NO_ORDER_RECEIVER",
        InvalidTransition = "INVALID_TRANSITION",
        OrderNotResendable = "ORDER_NOT_RESENDABLE",
        DataErased = "DATA_ERASED",
        Expired = "EXPIRED",
        TooLarge = "TOO_LARGE",
        RateLimited = "RATE_LIMITED",
        Internal = "INTERNAL",
        Unavailable = "UNAVAILABLE",
    }
}

impl Code {
    pub fn http_status(self) -> u16 {
        match self {
            Code::ValidationFailed => 400,
            Code::Unauthorized => 401,
            Code::InsufficientScope | Code::AppSuspended | Code::Forbidden => 403,
            Code::NotFound | Code::DeliveryNotFound => 404,
            Code::MethodNotAllowed => 405,
            Code::RequestTimeout => 408,
            Code::Conflict
            | Code::IdempotencyConflict
            | Code::WebhookDisabled
            | Code::WebhookSuspended
            | Code::DeliveryNotFailed
            | Code::DeliveryAlreadyRedelivered
            | Code::LocationAlreadyConnected
            | Code::LocationNotActive
            | Code::NoOrderReceiver
            | Code::InvalidTransition
            | Code::DataErased
            | Code::OrderNotResendable => 409,
            Code::Expired => 410,
            Code::TooLarge => 413,
            Code::RateLimited => 429,
            Code::Internal => 500,
            Code::Unavailable => 503,
        }
    }
}

text_enum! {
    pub enum FieldCode {
        Required = "REQUIRED",
        Invalid = "INVALID",
        UnknownField = "UNKNOWN_FIELD",
        UnknownEventType = "UNKNOWN_EVENT_TYPE",
        SchemaMismatch = "SCHEMA_MISMATCH",
        BlockedAddress = "BLOCKED_ADDRESS",
        InsufficientScope = "INSUFFICIENT_SCOPE",
        NotFound = "NOT_FOUND",
        Conflict = "CONFLICT",
        TooLarge = "TOO_LARGE",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct FieldError {
    /// The path of the field, such as `events[2].data.order_id`.
    pub field: String,
    pub code: FieldCode,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Problem {
    pub code: Code,
    pub message: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub field_errors: Vec<FieldError>,
    /// Seconds to wait before trying again, as in the `Retry-After` header.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_after: Option<u32>,
}

impl Problem {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Problem { code, message: message.into(), field_errors: Vec::new(), retry_after: None }
    }

    /// A refusal of one field's value.
    pub fn field(field: impl Into<String>, code: FieldCode, message: impl Into<String>) -> Self {
        let (field, message) = (field.into(), message.into());
        let mut problem = Problem::new(Code::ValidationFailed, format!("{field}: {message}"));
        problem.field_errors.push(FieldError { field, code, message });
        problem
    }

    pub fn invalid(field: impl Into<String>, message: impl Into<String>) -> Self {
        Problem::field(field, FieldCode::Invalid, message)
    }

    pub fn required(field: impl Into<String>) -> Self {
        Problem::field(field, FieldCode::Required, "This is required.")
    }

    pub fn not_found(noun: &str) -> Self {
        Problem::new(Code::NotFound, format!("There is no such {noun}."))
    }

    pub fn unavailable(message: impl Into<String>) -> Self {
        Problem::new(Code::Unavailable, message).retry_after(1)
    }

    /// For where it is plain which field is meant.
    pub fn plainest(&self) -> String {
        self.field_errors.first().map_or(&self.message, |error| &error.message).clone()
    }

    /// The same problem under a code, and so a status, other than `VALIDATION_FAILED`.
    pub fn with_code(self, code: Code) -> Self {
        Problem { code, ..self }
    }

    pub fn retry_after(self, seconds: u32) -> Self {
        Problem { retry_after: Some(seconds), ..self }
    }

    /// The same problem, found inside the field `parent` of a larger request.
    pub fn inside(mut self, parent: &str) -> Self {
        let separator = if self.field_errors.is_empty() { ": " } else { "." };
        self.message = format!("{parent}{separator}{}", self.message);
        for error in &mut self.field_errors {
            error.field = format!("{parent}.{}", error.field);
        }
        self
    }

    /// Both values, or one problem that names the fields at fault in either.
    pub fn both<A, B>(a: Result<A, Problem>, b: Result<B, Problem>) -> Result<(A, B), Problem> {
        match (a, b) {
            (Err(mut first), Err(second)) => {
                first.field_errors.extend(second.field_errors);
                Err(first)
            }
            (a, b) => Ok((a?, b?)),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Problem {}
