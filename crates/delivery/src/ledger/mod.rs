//! The ledger: every event, recorded for one app.

mod data;
mod erase;
mod fan_out;
mod idempotency;
mod publish;
mod read;
mod record;

use bytes::Bytes;
use model::{EventId, LocationId, Profile, Workspace};

pub(crate) use data::check_data;
pub(crate) use erase::erased;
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
    /// Byte for byte as it was published; or empty, once it has been erased.
    #[sqlx(try_from = "Vec<u8>")]
    pub data: Bytes,
}

impl Event {
    pub(crate) const COLUMNS: &str = "id, app_id, environment, location_id, event_type, data";

    /// The event as the API shows it, which is the body that a `maple` endpoint gets.
    pub fn envelope(&self) -> Vec<u8> {
        let mut body = crate::profile::body(Profile::Maple, self);
        if self.is_erased() {
            body.splice(body.len() - 1.., *br#"{},"erased":true}"#);
        }
        body
    }

    pub(crate) fn is_erased(&self) -> bool {
        self.data.is_empty()
    }
}
