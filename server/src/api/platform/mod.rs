//! `/platform/v1`: for the platform itself.

mod apps;
mod erasures;
mod event_types;
mod events;
mod keys;
mod locations;
mod orders;
mod organizations;

use super::Routes;

pub fn routes() -> Routes {
    events::routes()
        .merge(event_types::routes())
        .merge(organizations::routes())
        .merge(apps::routes())
        .merge(keys::routes())
        .merge(locations::routes())
        .merge(orders::routes())
        .merge(erasures::routes())
}
