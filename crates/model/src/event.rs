//! An event in a ledger, without its data.

use serde::{Deserialize, Serialize};

use crate::{AppId, DeliveryId, DeliveryStatus, EndpointStatus, Environment, ErrorCode, EventId, Time, object_tag};

object_tag!(EventObject = "event");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow, utoipa::ToSchema))]
pub struct EventMetadata {
    #[cfg_attr(feature = "server", sqlx(skip))]
    pub object: EventObject,
    pub id: EventId,
    #[serde(rename = "type")]
    pub event_type: String,
    #[cfg_attr(feature = "server", sqlx(rename = "id", try_from = "EventId"))]
    pub created: Time,
    pub app_id: AppId,
    pub environment: Environment,
}

/// An event, with how many endpoints have it, are waiting for it, and have failed to get it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventOutcome {
    pub event: EventMetadata,
    pub succeeded: i64,
    pub pending: i64,
    pub failed: i64,
}

/// What became of one event at one endpoint: why it did, or did not, get it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fate {
    /// Its best delivery: one that succeeded, else one that is pending, else the last that failed.
    Sent {
        delivery: DeliveryId,
        status: DeliveryStatus,
        error_code: Option<ErrorCode>,
    },
    CreatedLater,
    NotSubscribed,
    NotListening,
    /// At the time, the endpoint had this status.
    Stopped(EndpointStatus),
    AppSuspended,
}
