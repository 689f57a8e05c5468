//! `/v1`: for a partner's app, in one environment.

mod app;
mod deliveries;
mod events;
mod listener;
mod locations;
mod orders;
mod recoveries;
mod subscriptions;

use super::Routes;

pub fn routes() -> Routes {
    app::routes()
        .merge(subscriptions::routes())
        .merge(deliveries::routes())
        .merge(recoveries::routes())
        .merge(events::routes())
        .merge(listener::routes())
        .merge(locations::routes())
        .merge(orders::routes())
}
