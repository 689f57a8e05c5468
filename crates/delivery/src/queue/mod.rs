//! The queue: what is pending, who is sending it, and what came of it.
//!
//! A delivery is queued, leased, attempted, and then settled or put back for a retry. Usually it is
//! born claimed: inserted already leased, and sent as soon as that commits.

mod backlog;
mod claim;
mod dispatch;
mod enqueue;
mod judge;
mod lanes;
mod leases;
mod outcomes;
mod pace;
mod poll;
mod sweep;

use std::sync::Arc;

use model::{DeliveryId, DeliveryKind, LocationId, RecoveryId};

pub use claim::Claims;
pub use enqueue::Enqueued;
pub use lanes::{Lanes, NODE_TURNS};
pub use leases::{Lease, Leases, any_node_lives};
pub use outcomes::{Outcome, OutcomeWriter, RecoveryOutcomeWriter};
pub use poll::POLL_INTERVAL;

use crate::{Event, history::DeliveryKey, routing::Target, visibility::needed_grant};

/// The bytes of data that count as one more turn, so that caps on turns also bound memory.
const BYTES_A_TURN: usize = 16 * 1024;

pub fn weight(data_bytes: usize) -> u32 {
    1 + (data_bytes / BYTES_A_TURN) as u32
}

/// A new delivery, as its rows need it.
pub struct Entry<'a> {
    pub key: DeliveryKey,
    pub event_type: &'a str,
    pub kind: DeliveryKind,
    pub redelivery_of: Option<DeliveryId>,
    pub epoch: i64,
    pub weight: u32,
    pub needed_grant: Option<LocationId>,
    /// 0 unless it is born claimed.
    pub lease: i64,
    pub recovery_id: Option<RecoveryId>,
}

/// A delivery, with all that its next attempt needs.
pub struct Job {
    pub delivery_id: DeliveryId,
    pub kind: DeliveryKind,
    pub target: Arc<Target>,
    pub event: Arc<Event>,
    /// How many attempts it has had.
    pub attempts: i64,
    pub recovery_id: Option<RecoveryId>,
}

impl Job {
    pub fn new(delivery_id: DeliveryId, kind: DeliveryKind, target: Arc<Target>, event: Arc<Event>) -> Self {
        Job { delivery_id, kind, target, event, attempts: 0, recovery_id: None }
    }

    pub fn key(&self) -> DeliveryKey {
        DeliveryKey { event_id: self.event.id, endpoint_id: self.target.endpoint.id, id: self.delivery_id }
    }

    pub fn weight(&self) -> u32 {
        weight(self.event.data.len())
    }

    pub fn entry(&self) -> Entry<'_> {
        Entry {
            key: self.key(),
            event_type: &self.event.event_type,
            kind: self.kind,
            redelivery_of: None,
            epoch: self.target.epoch(),
            weight: self.weight(),
            needed_grant: needed_grant(&self.event.event_type, self.event.location_id),
            lease: 0,
            recovery_id: self.recovery_id,
        }
    }
}
