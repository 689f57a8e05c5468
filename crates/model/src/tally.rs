//! Counts of deliveries and attempts, for charts.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::{Endpoint, EndpointId, Time, Workspace};

/// Deliveries count at their time of creation, under their present status; attempts at their own time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow))]
pub struct Counts {
    pub pending: i64,
    pub succeeded: i64,
    pub failed: i64,
    pub attempts: i64,
    pub failed_attempts: i64,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, more: Counts) {
        self.pending += more.pending;
        self.succeeded += more.succeeded;
        self.failed += more.failed;
        self.attempts += more.attempts;
        self.failed_attempts += more.failed_attempts;
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    /// When the first bar begins.
    pub start: Time,
    pub hours_a_bar: u32,
    pub bars: Vec<Counts>,
}

/// An endpoint with how it is doing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EndpointGlance {
    pub endpoint: Endpoint,
    /// For each of the last 24 hours, oldest first: its attempts, and how many of them failed.
    pub hours: Vec<(i64, i64)>,
    /// Its pending deliveries.
    pub backlog: i64,
    pub last_attempt_failed: bool,
}

/// How an app's endpoints in one environment are doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow))]
pub struct WorkspaceHealth {
    pub endpoints: i64,
    /// Enabled, and the last attempt failed.
    pub failing: i64,
    /// Disabled or suspended by a health rule.
    pub stopped: i64,
    pub backlog: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow))]
pub struct TroubledEndpoint {
    pub id: EndpointId,
    #[cfg_attr(feature = "server", sqlx(flatten))]
    pub workspace: Workspace,
    pub app_name: String,
    pub url: String,
    pub backlog: i64,
    pub first_failure_at: Option<Time>,
}

/// The queue of the whole installation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QueueHealth {
    pub backlog: i64,
    /// When the delivery that has waited longest for its turn fell due.
    pub oldest_due: Option<Time>,
    pub failing_endpoints: i64,
    /// Those with the largest backlogs.
    pub worst: Vec<TroubledEndpoint>,
}
