//! Tests Spile from outside: over HTTP, on SQLite and on Postgres. `scripts/test` runs them.

mod harness;

mod access;
mod address_guard;
mod adoption;
mod catalog;
mod commands;
mod console;
mod conventions;
mod crashes;
mod endpoints;
mod fuzzing;
mod idempotency;
mod limits;
mod lists;
mod manual;
mod nodes;
mod operations;
mod orders;
mod profiles;
mod publishing;
mod receiving;
mod recovery;
mod retries;
mod routing;
mod sender;
mod sending_again;
mod signing;
mod snippets;
mod stored;
