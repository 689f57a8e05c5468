//! Where an order stands. Its content, which names a customer, is not here.

use serde::{Deserialize, Serialize};

use crate::{DeliveryId, DeliveryStatus, LocationId, OrderId, Time, text_enum};

text_enum! {
    pub enum OrderStatus {
        Pending = "PENDING",
        Accepted = "ACCEPTED",
        Ready = "READY",
        Fulfilled = "FULFILLED",
        Rejected = "REJECTED",
        StoreCancelled = "STORE_CANCELLED",
        CustomerCancelled = "CUSTOMER_CANCELLED",
    }
}

impl OrderStatus {
    pub fn is_open(self) -> bool {
        matches!(self, OrderStatus::Pending | OrderStatus::Accepted | OrderStatus::Ready)
    }
}

text_enum! {
    /// Why an order was rejected or cancelled.
    pub enum EndReason {
        Invalid = "invalid",
        Denied = "denied",
        Timeout = "timeout",
        StoreCancelled = "store_cancelled",
        CustomerCancelled = "customer_cancelled",
    }
}

text_enum! {
    pub enum Validation {
        /// The app had no endpoint for it.
        Skipped = "skipped",
        /// Asked for, and not answered.
        Requested = "requested",
        Valid = "valid",
        Invalid = "invalid",
    }
}

text_enum! {
    #[derive(Default)]
    pub enum PaymentStatus {
        #[default]
        Unpaid = "UNPAID",
        Pending = "PENDING",
        Paid = "PAID",
    }
}

/// All that the workflow knows of an order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow))]
pub struct OrderState {
    pub status: OrderStatus,
    pub reason: Option<EndReason>,
    pub validation: Validation,
    pub notified: bool,
    pub payment_status: PaymentStatus,
    /// When the partner's time to validate or decide runs out, while that is waited for.
    pub deadline: Option<Time>,
}

text_enum! {
    pub enum TicketState {
        Queued = "queued",
        /// The printer has taken it, and has not yet said how it went.
        Fetched = "fetched",
        Printed = "printed",
        Failed = "failed",
        Dropped = "dropped",
    }
}

/// An order as the tracker shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrackedOrder {
    pub id: OrderId,
    pub location_id: LocationId,
    pub created: Time,
    pub state: OrderState,
    /// The deliveries of its notification: the best one at each endpoint.
    pub notifications: Vec<(DeliveryId, DeliveryStatus)>,
    /// One for each printer, without VOID tickets.
    pub tickets: Vec<TicketState>,
}
