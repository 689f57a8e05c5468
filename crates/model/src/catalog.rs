//! The names of event types, and the patterns that endpoints subscribe with.

use serde::{Deserialize, Serialize};

use self::event_type::VALIDATION_REQUESTED;
use crate::Names;

/// An event type, for choosing among them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow))]
pub struct TypeSummary {
    pub name: String,
    pub description: String,
    pub scope: Option<String>,
}

/// Built in. It can be neither published nor subscribed to.
pub const TEST_EVENT_TYPE: &str = "webhook.test";

/// The types that Spile emits itself.
pub mod event_type {
    /// An order waits for the answer to this event, so no wildcard subscribes to it.
    pub const VALIDATION_REQUESTED: &str = "order.validation_requested";
    pub const ORDER_NOTIFICATION: &str = "order.notification";
    pub const ORDER_CREATED: &str = "order.created";
    pub const ORDER_PAID: &str = "order.paid";
    pub const ORDER_CANCELLED: &str = "order.cancelled";
    pub const STORE_PROVISIONED: &str = "store.provisioned";
    pub const STORE_DEPROVISIONED: &str = "store.deprovisioned";
    pub const STORE_STATUS_CHANGED: &str = "store.status.changed";
    pub const MENU_SYNC_COMPLETED: &str = "menu.sync.completed";
    pub const MENU_SYNC_FAILED: &str = "menu.sync.failed";
    /// These three are built in, and only the operator's app sees them.
    pub const ENDPOINT_FAILING: &str = "endpoint.failing";
    pub const ENDPOINT_STOPPED: &str = "endpoint.stopped";
    pub const ENDPOINT_RECOVERED: &str = "endpoint.recovered";
}

/// Whether `pattern` (a type, `prefix.*` or `*`) covers `event_type`.
pub fn covers(pattern: &str, event_type: &str) -> bool {
    match pattern.strip_suffix('*') {
        Some(prefix) => event_type.starts_with(prefix) && event_type != VALIDATION_REQUESTED,
        None => pattern == event_type,
    }
}

pub fn subscribes(patterns: &Names, event_type: &str) -> bool {
    patterns.iter().any(|pattern| covers(pattern, event_type))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_cover_what_they_say() {
        for (pattern, event_type, covered) in [
            ("order.paid", "order.paid", true),
            ("order.paid", "ORDER.PAID", false),
            ("store.*", "store.status.changed", true),
            ("order.*", "orders.paid", false),
            ("order.*", "order", false),
            ("*", "menu.sync.failed", true),
            ("*", VALIDATION_REQUESTED, false),
            ("order.*", VALIDATION_REQUESTED, false),
            (VALIDATION_REQUESTED, VALIDATION_REQUESTED, true),
        ] {
            assert_eq!(covers(pattern, event_type), covered, "{pattern} and {event_type}");
        }
    }
}
