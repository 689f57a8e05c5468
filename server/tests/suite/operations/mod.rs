//! What an operator relies on: retention, backups, moving, keys, metrics, logs and proxies.

mod egress;
mod observing;
mod retention;
mod stalls;
mod storage;
