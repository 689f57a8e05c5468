//! Spile's commands, settings and HTTP APIs, and the wiring that makes a node of them.

#![recursion_limit = "512"]

mod api;
mod commands;
mod console;
mod http;
mod node;
mod printers;
pub mod settings;
mod storage;

pub use commands::Command;
pub use node::{Node, Surroundings};

/// Every operation: the top layer of the core, which derefs to those below it.
pub type Core = orders::Orders;
