//! Sending an endpoint everything that it lacks.

use serde::{Deserialize, Serialize};

use crate::{EndpointId, RecoveryId, Time, object_tag, text_enum};

text_enum! {
    pub enum RecoveryStatus {
        /// A dry run: nothing was queued.
        Preview = "preview",
        Running = "running",
        /// Every event that it took on has arrived or used up its attempts.
        Completed = "completed",
        Cancelled = "cancelled",
        /// The endpoint, or its app, was stopped meanwhile.
        Stopped = "stopped",
    }
}

object_tag!(RecoveryObject = "webhook_recovery");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow, utoipa::ToSchema))]
pub struct Recovery {
    #[cfg_attr(feature = "server", sqlx(skip))]
    pub object: RecoveryObject,
    /// A dry run has none.
    pub id: Option<RecoveryId>,
    #[serde(rename = "subscription_id")]
    pub endpoint_id: EndpointId,
    /// Null for a recovery that is limited to failures.
    pub since: Option<Time>,
    pub status: RecoveryStatus,
    /// When it began: the events whose deliveries had failed.
    pub failed: i64,
    /// When it began: the events that had never been queued for the endpoint.
    pub missed: i64,
    /// When it began: the events that were still being retried.
    pub pending: i64,
    /// How many it has delivered.
    pub succeeded: i64,
    /// How many have yet to arrive.
    pub outstanding: i64,
}
