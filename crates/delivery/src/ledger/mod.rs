//! The ledger: every event, recorded for one app.

mod data;
mod idempotency;
mod publish;
mod read;
mod record;
mod weight;

use bytes::Bytes;
use model::{EventId, Profile, Workspace};

pub(crate) use data::check_data;
pub use publish::NewEvent;
pub(crate) use publish::PublishWriter;
pub use record::Published;
pub(crate) use weight::FanOut;

#[derive(sqlx::FromRow)]
pub struct Event {
    pub id: EventId,
    #[sqlx(flatten)]
    pub workspace: Workspace,
    pub event_type: String,
    /// Byte for byte as it was published.
    #[sqlx(try_from = "Vec<u8>")]
    pub data: Bytes,
}

impl Event {
    pub(crate) const COLUMNS: &str = "id, app_id, environment, event_type, data";

    /// The event as the API shows it, which is the body that a `maple` endpoint gets.
    pub fn envelope(&self) -> Vec<u8> {
        crate::profile::body(Profile::Maple, self)
    }
}
