//! Counts of deliveries and attempts, for charts.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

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
