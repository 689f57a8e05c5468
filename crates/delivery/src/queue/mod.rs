//! The queue: what is pending, who is sending it, and what came of it.
//!
//! A delivery is queued, leased, attempted, and then settled or put back for a retry. Usually it is
//! born claimed: inserted already leased, and sent as soon as that commits.

mod backlog;
mod dispatch;
mod enqueue;
mod lanes;
mod leases;
mod outcomes;
mod poll;
mod sweep;

use std::sync::Arc;

use model::{DeliveryId, DeliveryKind};

pub use enqueue::Enqueued;
pub use lanes::{Lanes, NODE_TURNS};
pub use leases::{Lease, Leases};
pub use outcomes::{Outcome, OutcomeWriter};
pub use poll::POLL_INTERVAL;

use crate::{Event, history::DeliveryKey, routing::Target};

/// The bytes of data that count as one more turn, so that caps on turns also bound memory.
const BYTES_A_TURN: usize = 16 * 1024;

/// A delivery, with all that its next attempt needs.
pub struct Job {
    pub delivery_id: DeliveryId,
    pub kind: DeliveryKind,
    pub target: Arc<Target>,
    pub event: Arc<Event>,
    /// How many attempts it has had.
    pub attempts: i64,
}

impl Job {
    pub fn new(delivery_id: DeliveryId, kind: DeliveryKind, target: Arc<Target>, event: Arc<Event>) -> Self {
        Job { delivery_id, kind, target, event, attempts: 0 }
    }

    pub fn key(&self) -> DeliveryKey {
        DeliveryKey { event_id: self.event.id, endpoint_id: self.target.endpoint.id, id: self.delivery_id }
    }

    pub fn weight(&self) -> u32 {
        1 + (self.event.data.len() / BYTES_A_TURN) as u32
    }
}
