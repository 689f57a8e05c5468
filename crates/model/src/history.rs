//! Browsing deliveries and events in the console.

use serde::{Deserialize, Serialize};

use crate::Time;

/// The ranges on offer, as a URL names them and in days. The first is the default.
pub const RANGES: [(&str, u32); 4] = [("24h", 1), ("3d", 3), ("7d", 7), ("30d", 30)];
pub const CUSTOM_RANGE: &str = "custom";
/// The first is the default.
pub const PAGE_SIZES: [u32; 3] = [25, 50, 100];

/// The time that a list covers. Its first page fixes it for the pages that follow.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub from: Time,
    pub until: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HistoryPage<T> {
    pub rows: Vec<T>,
    pub window: Window,
    /// Leads to the next page, if there is one.
    pub cursor: Option<String>,
}
