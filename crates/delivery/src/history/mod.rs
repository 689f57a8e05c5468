//! History: the records of deliveries and attempts, their lists, and the counts behind the charts.

mod browse;
mod charts;
mod events;
mod location;
mod read;
mod records;
mod series;
mod tallies;

/// The deliveries of one event to one endpoint, for a `FROM`. Only the primary key can serve a range of both
/// columns. By an equality, stale statistics could have Postgres walk all of the endpoint's deliveries.
macro_rules! deliveries_of {
    ($event:literal, $endpoint:literal) => {
        concat!(
            "deliveries WHERE (event_id, endpoint_id) >= (",
            $event,
            ", ",
            $endpoint,
            ") ",
            "AND (event_id, endpoint_id) <= (",
            $event,
            ", ",
            $endpoint,
            ")"
        )
    };
}

pub use browse::Browse;
pub(crate) use charts::BACKLOG;
pub(crate) use deliveries_of;
pub use read::{Attempt, Delivery, DeliveryDetail, DeliveryFilter};
pub(crate) use records::{DeliveryKey, Ending};
pub(crate) use series::Series;
pub use series::Span;
pub(crate) use tallies::Tallies;
