//! An endpoint, which the API calls a webhook subscription.

use serde::{Deserialize, Serialize};

use crate::{EndpointId, Environment, Names, Time, object_tag, text_enum};

text_enum! {
    /// An endpoint's wire format, retry schedule and health rule.
    #[derive(Default)]
    pub enum Profile {
        #[default]
        Maple = "maple",
        Sayren = "sayren",
        Standard = "standard",
    }
}

impl Profile {
    pub fn label(self) -> &'static str {
        match self {
            Profile::Maple => "Maple",
            Profile::Sayren => "Sayren",
            Profile::Standard => "Standard Webhooks",
        }
    }
}

text_enum! {
    pub enum EndpointStatus {
        Enabled = "enabled",
        Disabled = "disabled",
        Suspended = "suspended",
    }
}

text_enum! {
    /// Why an endpoint is not enabled.
    pub enum StatusReason {
        Manual = "manual",
        RetriesExhausted = "retries_exhausted",
        Gone = "gone",
        FailedForADay = "failed_for_24_hours",
    }
}

impl StatusReason {
    pub fn status(self) -> EndpointStatus {
        if self == StatusReason::FailedForADay { EndpointStatus::Suspended } else { EndpointStatus::Disabled }
    }

    pub fn sentence(self) -> &'static str {
        match self {
            StatusReason::Manual => "Disabled by hand.",
            StatusReason::RetriesExhausted => "Disabled after five events in a row used up every attempt.",
            StatusReason::Gone => "Disabled because it answered 410 Gone.",
            StatusReason::FailedForADay => "Suspended after its attempts had failed for 24 hours.",
        }
    }
}

object_tag!(EndpointObject = "webhook_subscription");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow, utoipa::ToSchema), schema(as = WebhookSubscription))]
pub struct Endpoint {
    #[cfg_attr(feature = "server", sqlx(skip))]
    pub object: EndpointObject,
    pub id: EndpointId,
    pub environment: Environment,
    /// Exactly as it was registered.
    #[cfg_attr(feature = "server", sqlx(rename = "url"))]
    pub notification_url: String,
    pub event_types: Names,
    pub profile: Profile,
    pub description: Option<String>,
    /// The names of its custom headers. Their values are never shown.
    #[cfg_attr(feature = "server", sqlx(rename = "header_names"))]
    pub headers: Names,
    /// Deliveries a second.
    pub rate_limit: Option<i64>,
    /// While its previous secret still signs too: when that ends.
    pub previous_expires_at: Option<Time>,
    /// Set for the endpoint of `spile listen`, which is routed to only until then.
    pub listening_until: Option<Time>,
    pub status: EndpointStatus,
    pub status_reason: Option<StatusReason>,
    /// When its failures began, once they have gone on for five minutes with no success.
    #[cfg_attr(feature = "server", sqlx(rename = "first_failure_at"))]
    pub failing_since: Option<Time>,
    pub suspended_at: Option<Time>,
    #[cfg_attr(feature = "server", sqlx(rename = "id", try_from = "EndpointId"))]
    pub created_at: Time,
    pub updated_at: Time,
}

/// A profile as the guide explains it, with a request that is made up and correctly signed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProfileGuide {
    pub profile: Profile,
    pub signed: String,
    pub key: String,
    pub timeout_in_seconds: u64,
    pub gaps_in_seconds: Vec<i64>,
    pub health_rule: String,
    pub example_request: String,
    pub example_secret: String,
    pub example_endpoint: EndpointId,
    pub example_url: String,
}
