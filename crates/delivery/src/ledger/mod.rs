//! The ledger: every event, recorded for one app.

mod data;
mod fan_out;
mod idempotency;
mod publish;
mod read;
mod record;

use bytes::Bytes;
use model::{EventId, LocationId, Profile, Workspace};

pub(crate) use data::check_data;
pub(crate) use fan_out::FanOut;
pub use idempotency::{Answers, IdempotencyKey};
pub use publish::NewEvent;
pub(crate) use publish::PublishWriter;
pub use record::{Audience, Draft, Published, Recipients, Recorded, Recorder};

#[derive(sqlx::FromRow)]
pub struct Event {
    pub id: EventId,
    #[sqlx(flatten)]
    pub workspace: Workspace,
    pub location_id: Option<LocationId>,
    pub event_type: String,
    /// Byte for byte as it was published.
    #[sqlx(try_from = "Vec<u8>")]
    pub data: Bytes,
}

impl Event {
    pub(crate) const COLUMNS: &str = "id, app_id, environment, location_id, event_type, data";

    /// The event as the API shows it, which is the body that a `maple` endpoint gets.
    pub fn envelope(&self) -> Vec<u8> {
        crate::profile::body(Profile::Maple, self)
    }
}
