//! Tests the `sayren` and `standard` profiles, and the options that any endpoint can have.

mod alerts;
mod headers;
mod health;
mod pace;
mod wire;
