//! The few pieces that every page is assembled from.

mod badge;
mod chart;
mod copy;
mod dialog;
mod field;
mod filters;
mod form;
pub mod icons;
mod layout;
mod results;
mod time;

pub use badge::*;
pub use chart::*;
pub use copy::*;
pub use dialog::*;
pub use field::*;
pub use filters::*;
pub use form::*;
pub use icons::Icon;
pub use layout::*;
pub use results::*;
pub use time::*;
