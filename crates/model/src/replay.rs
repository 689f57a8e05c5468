//! Sending one event again, to the endpoints that lack it.

use serde::{Deserialize, Serialize};

use crate::{DeliveryId, EndpointId, ErrorCode, EventId, object_tag, text_enum};

text_enum! {
    pub enum SkipReason {
        AlreadySucceeded = "already_succeeded",
        Disabled = "disabled",
        Suspended = "suspended",
        NotSubscribed = "no_longer_subscribed",
        InProgress = "replay_in_progress",
    }
}

text_enum! {
    pub enum ReplayOutcome {
        Delivered = "delivered",
        Failed = "failed",
        Skipped = "skipped",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct EndpointReplay {
    #[serde(rename = "subscription_id")]
    pub endpoint_id: EndpointId,
    pub outcome: ReplayOutcome,
    /// Why it was skipped.
    pub reason: Option<SkipReason>,
    pub delivery_id: Option<DeliveryId>,
    pub response_status: Option<i64>,
    pub error_code: Option<ErrorCode>,
}

object_tag!(ReplayResultObject = "webhook_replay_result");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct ReplayResult {
    pub object: ReplayResultObject,
    pub event_id: EventId,
    pub results: Vec<EndpointReplay>,
}
