//! The pages. Each has its view beside its server functions, which only translate for the core.

pub mod account;
pub mod admin;
pub mod apps;
pub mod audit;
pub mod deliveries;
pub mod endpoints;
pub mod events;
pub mod guide;
pub mod home;
pub mod keys;
pub mod link;
pub mod locations;
pub mod members;
pub mod orders;
pub mod search;
pub mod sign_in;
