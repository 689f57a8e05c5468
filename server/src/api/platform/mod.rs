//! `/platform/v1`: for the platform itself.

mod apps;
mod event_types;
mod events;
mod keys;
mod organizations;

use super::Routes;

pub fn routes() -> Routes {
    events::routes()
        .merge(event_types::routes())
        .merge(organizations::routes())
        .merge(apps::routes())
        .merge(keys::routes())
}
