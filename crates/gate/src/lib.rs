//! A tower service that lets each genuine webhook through once.
//!
//! Delivery is at least once, and anyone can post to a public URL. A [`Gate`] puts five checks in
//! front of a handler, in this order, and the handler never sees what one of them stopped:
//!
//! 1. **Signature**: an HMAC over the raw bytes, in Maple's, Sayren's or the Standard Webhooks format.
//! 2. **Time**: the signed time is within 300 seconds of now.
//! 3. **Shape**: a size limit, a whole envelope, an allowed type, its schema, a supported version.
//! 4. **Once**: the signed event id is claimed in an inbox, in SQLite or Postgres.
//! 5. **Act**: the handler runs. Success is answered only once it is recorded.
//!
//! ```no_run
//! use spile_gate::{BoxError, Event, Gate, Profile};
//!
//! async fn handle(event: Event) -> Result<(), BoxError> {
//!     event.step("ship", async { Ok::<_, BoxError>(println!("shipping {}", event.id())) }).await
//! }
//!
//! # async fn run() -> Result<(), BoxError> {
//! let gate = Gate::builder(Profile::Standard, [std::env::var("WEBHOOK_SECRET")?])
//!     .types(["order.paid"])
//!     .open("sqlite://inbox.db", handle)
//!     .await?;
//! let app = axum::Router::new().route_service("/webhooks", gate);
//! axum::serve(tokio::net::TcpListener::bind("127.0.0.1:3000").await?, app).await?;
//! # Ok(())
//! # }
//! ```
//!
//! An inbox cannot make an outside side effect atomic with its own record. If the process dies
//! after a card is charged and before that is recorded, the next try charges it again, unless the
//! charge has an idempotency key of its own. [`Event::id`] makes a good one.

#![warn(missing_docs)]

mod act;
mod answer;
mod builder;
mod event;
mod inbox;
mod review;
mod service;
mod shape;
mod worker;

pub use builder::{Builder, OpenError};
pub use event::Event;
pub use review::{Review, Waiting};
pub use service::Gate;
pub use signature::Profile;

/// Any error. A handler that returns one leaves its event to be tried again.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;
