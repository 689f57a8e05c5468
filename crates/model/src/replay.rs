//! Sending one event again, to the endpoints that lack it.

use serde::{Deserialize, Serialize};

use crate::{DeliveryId, EndpointId, ErrorCode, EventId, EventMetadata, Fate, object_tag, text_enum};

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

impl SkipReason {
    pub fn label(self) -> &'static str {
        match self {
            SkipReason::AlreadySucceeded => "already succeeded",
            SkipReason::Disabled => "disabled",
            SkipReason::Suspended => "suspended",
            SkipReason::NotSubscribed => "no longer subscribed",
            SkipReason::InProgress => "a retry is being sent",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EndpointReview {
    pub id: EndpointId,
    pub url: String,
    pub fate: Fate,
    /// For a target that a replay would skip.
    pub skipped: Option<SkipReason>,
}

/// What a replay of an event would do. Making one sends nothing and uses no quota.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Review {
    pub event: EventMetadata,
    /// The endpoints that match the event now or ever had a delivery of it. Empty if there are too many.
    pub targets: Vec<EndpointReview>,
    /// The other endpoints that did not get it.
    pub others: Vec<EndpointReview>,
    /// The token that confirms exactly this replay, or why there can be none.
    pub confirmation: Result<String, String>,
}
