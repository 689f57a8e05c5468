//! Deliveries and their attempts, without what the receiver wrote back.

use serde::{Deserialize, Serialize};

use crate::{DeliveryId, EndpointId, EventId, Time, object_tag, text_enum};

text_enum! {
    pub enum DeliveryStatus {
        Pending = "pending",
        Succeeded = "succeeded",
        Failed = "failed",
    }
}

text_enum! {
    pub enum DeliveryKind {
        Event = "event",
        Test = "test",
        Replay = "replay",
        Redelivery = "redelivery",
    }
}

text_enum! {
    /// Why an attempt failed, or why a delivery ended without one.
    pub enum ErrorCode {
        Non2xx = "NON_2XX",
        Timeout = "TIMEOUT",
        DnsFailed = "DNS_FAILED",
        ConnectionFailed = "CONNECTION_FAILED",
        TlsFailed = "TLS_FAILED",
        BlockedAddress = "BLOCKED_ADDRESS",
        OutcomeUnknown = "OUTCOME_UNKNOWN",
        WebhookDisabled = "WEBHOOK_DISABLED",
        WebhookSuspended = "WEBHOOK_SUSPENDED",
        AppSuspended = "APP_SUSPENDED",
        AccessRevoked = "ACCESS_REVOKED",
        DataErased = "DATA_ERASED",
    }
}

impl ErrorCode {
    /// A few words, for a list.
    pub fn summary(self) -> &'static str {
        use ErrorCode::*;
        match self {
            Non2xx => "Not a 2xx",
            Timeout => "Timed out",
            DnsFailed => "Name not found",
            ConnectionFailed => "Connection failed",
            TlsFailed => "TLS failed",
            BlockedAddress => "Address blocked",
            OutcomeUnknown => "Outcome unknown",
            WebhookDisabled => "Endpoint disabled",
            WebhookSuspended => "Endpoint suspended",
            AppSuspended => "App suspended",
            AccessRevoked => "Access revoked",
            DataErased => "Data erased",
        }
    }

    /// What happened and what to check. Fixed, so that it can name nothing internal.
    pub fn sentence(self) -> &'static str {
        use ErrorCode::*;
        match self {
            DataErased => "The platform erased this event's data, so it can no longer be sent.",
            Non2xx => "The endpoint did not answer 2xx. Check your handler's logs; redirects are not followed.",
            Timeout => {
                "The endpoint did not answer in time, but the request may have arrived. Look at the receiver before trying again. Have it answer first, and do slow work afterwards."
            }
            DnsFailed => "The host name did not resolve. Check its spelling and its public DNS records.",
            ConnectionFailed => "The connection was refused or broke. Check that the server is up and its port open.",
            TlsFailed => "The TLS handshake failed. Check the certificate's host name, expiry and chain.",
            BlockedAddress => "The host has a private or reserved address, so nothing was sent. Use a public one.",
            OutcomeUnknown => {
                "The request was cut off, and may have arrived. Look at the receiver and refresh the history before trying again."
            }
            WebhookDisabled => {
                "The endpoint was disabled before this could be delivered. Enable it, then send it again."
            }
            WebhookSuspended => {
                "The endpoint was suspended before this could be delivered. Resume it, then send it again."
            }
            AppSuspended => "The app was suspended before this could be delivered. Ask the platform's operator.",
            AccessRevoked => {
                "The app lost access to this event before it could be delivered. Check its scopes and grants."
            }
        }
    }
}

object_tag!(DeliveryObject = "webhook_delivery");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow, utoipa::ToSchema))]
pub struct DeliveryMetadata {
    #[cfg_attr(feature = "server", sqlx(skip))]
    pub object: DeliveryObject,
    pub id: DeliveryId,
    #[serde(rename = "subscription_id")]
    pub endpoint_id: EndpointId,
    pub event_id: EventId,
    pub event_type: String,
    pub kind: DeliveryKind,
    pub status: DeliveryStatus,
    pub attempt_count: i64,
    pub response_status: Option<i64>,
    pub response_time_ms: Option<i64>,
    pub error_code: Option<ErrorCode>,
    pub last_attempt_at: Option<Time>,
    pub next_attempt_at: Option<Time>,
    /// The delivery whose success ended this one.
    pub superseded_by: Option<DeliveryId>,
    pub redelivery_of: Option<DeliveryId>,
    pub redelivered_as: Option<DeliveryId>,
    #[cfg_attr(feature = "server", sqlx(rename = "id", try_from = "DeliveryId"))]
    pub created_at: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow, utoipa::ToSchema))]
pub struct AttemptMetadata {
    /// Counted from 1.
    pub number: i64,
    pub attempted_at: Time,
    pub url: String,
    pub response_status: Option<i64>,
    pub response_time_ms: i64,
    pub error_code: Option<ErrorCode>,
}

object_tag!(TestResultObject = "webhook_test_result");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct TestResult {
    pub object: TestResultObject,
    pub event_id: EventId,
    pub delivery_id: DeliveryId,
    /// Whether the endpoint answered 2xx; not whether it checked the signature.
    pub delivered: bool,
    pub response_status: Option<i64>,
    pub response_time_ms: i64,
    pub error_code: Option<ErrorCode>,
}
