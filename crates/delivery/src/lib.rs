//! The delivery core: catalogue, endpoints, ledger, queue, sender, health, and sending again.

mod again;
mod alerts;
mod background;
mod catalog;
mod check;
mod endpoints;
mod giving_way;
mod guide;
mod health;
mod history;
mod ledger;
mod listen;
mod metrics;
mod profile;
mod queue;
mod recovery;
mod retention;
mod routing;
mod search;
mod sender;
mod visibility;

use std::{ops::Deref, sync::Arc, time::Duration};

use accounts::{Accounts, Clock};
use db::{Db, GroupCommit};
use ipnet::IpNet;
use model::Profile;
use tokio_util::task::TaskTracker;

pub use background::Running;
pub use catalog::{Catalog, CatalogSource, EventType, EventTypeChange};
pub use check::Subject;
pub use endpoints::{
    CreatedEndpoint, EndpointChange, Headers, LAST_WRITES, NewEndpoint, Rotation, Switch, change_secret_key,
};
pub use history::{Attempt, Browse, Delivery, DeliveryDetail, DeliveryFilter, Span};
pub use ledger::{
    Answers, Audience, Draft, Event, IdempotencyKey, NewEvent, Published, Recipients, Recorded, Recorder,
};
pub use listen::{Listen, RelayedOutcome, RelayedRequest};
pub use retention::{DELETING, PRUNE_INTERVAL};
pub use search::{Found, allowed};
pub use sender::{Resolve, SystemResolver, excerpt};

pub struct Settings {
    /// Ranges that the address guard exempts.
    pub allow_targets: Vec<IpNet>,
    /// Trusted beside the system's own.
    pub extra_roots: Vec<reqwest::Certificate>,
    pub resolver: Arc<dyn Resolve>,
    pub egress_proxy: Option<reqwest::Proxy>,
    pub default_profile: Profile,
    /// The gaps between attempts, in place of every profile's own.
    pub retry_schedule: Option<Vec<Duration>>,
    pub attempt_timeout: Option<Duration>,
    /// How long history is kept, if not for ever.
    pub retention: Option<Duration>,
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("cannot make the HTTP client")]
    Client(#[from] reqwest::Error),
    #[error(transparent)]
    Operation(#[from] accounts::Error),
}

/// One node's delivery core. Its operations are in the modules that are named for them.
#[derive(Clone)]
pub struct Webhooks(Arc<Core>);

pub struct Core {
    pub accounts: Accounts,
    pub catalog: Catalog,
    db: Db,
    clock: Clock,
    settings: Settings,
    sender: sender::Sender,
    lanes: Arc<queue::Lanes>,
    leases: queue::Leases,
    publishes: GroupCommit<ledger::PublishWriter>,
    outcomes: GroupCommit<queue::OutcomeWriter>,
    recovery_outcomes: GroupCommit<queue::RecoveryOutcomeWriter>,
    fan_out: ledger::FanOut,
    meters: metrics::Meters,
    /// When this node last recorded an event.
    last_event: parking_lot::Mutex<Option<std::time::Instant>>,
    unqueued_turns: again::Turns,
    /// The attempts in flight, which a shutdown waits for.
    attempts: TaskTracker,
}

impl Deref for Webhooks {
    type Target = Core;

    fn deref(&self) -> &Core {
        &self.0
    }
}
