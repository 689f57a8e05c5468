//! Fitting into a platform that has customers, a login and a sender already.

mod customers;
mod erasure;
mod examples;
mod login;
mod offboarding;
mod own_events;
