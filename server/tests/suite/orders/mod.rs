//! Tests locations and their orders, over HTTP.

mod grants;
mod locations;
mod placing;
mod printers;
mod sandbox;
mod steps;
mod timers;
