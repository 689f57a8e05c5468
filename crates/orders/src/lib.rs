//! Locations' grants and menus, the order workflow, test orders and printers; and offboarding, which spans every table.

mod advance;
mod connections;
mod content;
mod customers;
mod erasures;
mod grants;
mod locations;
mod menus;
mod offboarding;
mod order;
mod place;
mod printers;
mod read;
mod retention;
mod test_orders;
mod tickets;
mod workflow;

use std::{ops::Deref, sync::Arc, time::Duration};

use accounts::Clock;
use db::{Db, GroupCommit};
use delivery::{PRUNE_INTERVAL, Running, Webhooks};
use model::Id;
use tokio::sync::Mutex;

pub use connections::Connection;
pub use content::NewOrder;
pub use erasures::Erasure;
pub use locations::{LocationChange, NewLocation};
pub use menus::{Menu, NewMenu};
pub use order::Order;
pub use tickets::TicketText;
pub use workflow::Call;

const TIMER_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub struct Settings {
    /// The partner's time to validate an order, and again to decide on it.
    pub decision_window: Duration,
    /// For each location.
    pub test_orders_a_minute: usize,
}

/// One node's order workflow. It derefs to the delivery core that it stands on.
#[derive(Clone)]
pub struct Orders {
    webhooks: Webhooks,
    db: Db,
    clock: Clock,
    settings: Settings,
    placements: Arc<GroupCommit<place::PlacementWriter>>,
}

impl Deref for Orders {
    type Target = Webhooks;

    fn deref(&self) -> &Webhooks {
        &self.webhooks
    }
}

impl Orders {
    pub fn start(webhooks: Webhooks, settings: Settings, running: &mut Running) -> Orders {
        let (db, clock) = (webhooks.accounts.db.clone(), webhooks.accounts.clock.clone());
        let (placements, committer) = GroupCommit::new(db.clone());
        let orders = Orders { webhooks, db, clock, settings, placements: Arc::new(placements) };
        running.keep_writing(committer.run(place::PlacementWriter(orders.clone())));
        let timers = orders.clone();
        running.repeat("time out orders", TIMER_INTERVAL, move |_| {
            let orders = timers.clone();
            async move { orders.time_out_orders().await }
        });
        let eraser = orders.clone();
        running.repeat("erase what was deleted", Duration::from_secs(1), move |_| {
            let orders = eraser.clone();
            async move { orders.erase_a_batch().await }
        });
        let (pruner, from) = (orders.clone(), Arc::new(Mutex::new(Id::from_bits(0))));
        running.repeat("prune orders", PRUNE_INTERVAL, move |_| {
            let (orders, from) = (pruner.clone(), from.clone());
            async move { orders.prune_orders(&mut *from.lock().await).await }
        });
        orders
    }
}
