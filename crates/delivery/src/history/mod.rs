//! History: the records of deliveries and attempts, their lists, and the counts behind the charts.

mod browse;
mod charts;
mod events;
mod location;
mod read;
mod records;
mod series;
mod tallies;

pub use browse::Browse;
pub(crate) use charts::BACKLOG;
pub use read::{Attempt, Delivery, DeliveryDetail, DeliveryFilter};
pub(crate) use records::{DeliveryKey, Ending};
pub(crate) use series::Series;
pub use series::Span;
pub(crate) use tallies::Tallies;
