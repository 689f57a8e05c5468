//! The pages. Each has its view beside its server functions, which only translate for the core.

pub mod apps;
pub mod deliveries;
pub mod endpoints;
pub mod home;
pub mod link;
pub mod sign_in;
