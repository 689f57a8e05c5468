//! Spile's ids, enums and the metadata that its console shows. No I/O; compiles to WASM.
//!
//! No type here has a field for a payload, a response body or a stored secret, so whatever the
//! console builds from them is safe to send to a browser.

mod account;
mod audit;
mod catalog;
mod check;
mod column;
mod delivery;
mod endpoint;
mod event;
mod history;
mod id;
pub mod limits;
mod location;
mod names;
mod order;
mod page;
mod path;
mod problem;
mod recovery;
mod reference;
mod replay;
mod rights;
mod tally;
mod text_enum;
mod time;

pub use account::*;
pub use audit::*;
pub use catalog::*;
pub use check::*;
pub use delivery::*;
pub use endpoint::*;
pub use event::*;
pub use history::*;
pub use id::*;
pub use location::*;
pub use names::Names;
pub use order::*;
pub use page::*;
pub use path::is_local;
pub use problem::*;
pub use recovery::*;
pub use reference::Reference;
pub use replay::*;
pub use rights::*;
pub use tally::*;
pub use text_enum::{UnknownWord, deserialize_parsed};
pub use time::Time;

/// What the exported macros expand to.
#[doc(hidden)]
pub mod macro_support {
    pub use serde;
    #[cfg(feature = "server")]
    pub use {sqlx, utoipa};
}
