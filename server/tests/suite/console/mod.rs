//! Tests the console over HTTP. What needs a real browser is in `end2end/`.

mod functions;
mod history;
mod invitations;
mod pages;
mod passwords;
mod plans;
mod quotas;
mod review;
mod rights;
mod stage;
mod states;
