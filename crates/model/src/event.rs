//! An event in a ledger, without its data.

use serde::{Deserialize, Serialize};

use crate::{AppId, Environment, EventId, Time, object_tag};

object_tag!(EventObject = "event");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow, utoipa::ToSchema))]
pub struct EventMetadata {
    #[cfg_attr(feature = "server", sqlx(skip))]
    pub object: EventObject,
    pub id: EventId,
    #[serde(rename = "type")]
    pub event_type: String,
    #[cfg_attr(feature = "server", sqlx(rename = "id", try_from = "EventId"))]
    pub created: Time,
    pub app_id: AppId,
    pub environment: Environment,
}
