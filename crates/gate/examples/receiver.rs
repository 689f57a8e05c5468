//! A receiver behind the gate. It sends itself one event three times, and shows that the card is
//! charged once though the first try fails half-way and the third is a duplicate.

use std::{
    sync::atomic::{AtomicU32, Ordering},
    time::UNIX_EPOCH,
};

use axum::{Router, body::Body, http::Request};
use signature::{Key, Scheme};
use spile_gate::{BoxError, Event, Gate, Profile};
use tower::ServiceExt;

/// A real receiver reads its secret from the environment.
const SECRET: &str = "whsec_an_example";
const EVENT: &str =
    r#"{"id":"evt_1","type":"ORDER.PAID","createdAt":"2026-09-19T05:20:00.000Z","storeId":null,"data":{}}"#;

static CHARGES: AtomicU32 = AtomicU32::new(0);

async fn handle(event: Event) -> Result<(), BoxError> {
    event.step("charge", async { Ok::<_, BoxError>(CHARGES.fetch_add(1, Ordering::Relaxed)) }).await?;
    event.step("ship", async { if event.attempt() == 1 { Err("the warehouse is down") } else { Ok(()) } }).await
}

#[tokio::main]
async fn main() -> Result<(), BoxError> {
    let folder = tempfile::tempdir()?;
    let inbox = format!("sqlite://{}/inbox.db", folder.path().display());
    let gate = Gate::builder(Profile::Sayren, [SECRET]).types(["ORDER.PAID"]).open(&inbox, handle).await?;
    let app = Router::new().route_service("/webhooks", gate);

    for expected in [500, 200, 200] {
        let now = UNIX_EPOCH.elapsed()?.as_secs() as i64;
        let signature = Scheme::Sayren.sign(Key::whole(SECRET).as_slice(), now, EVENT.as_bytes());
        let request = Request::post("/webhooks").header("sayren-signature", signature).body(Body::from(EVENT))?;
        let status = app.clone().oneshot(request).await?.status();
        println!("answered {status}; charges so far: {}", CHARGES.load(Ordering::Relaxed));
        assert_eq!((status.as_u16(), CHARGES.load(Ordering::Relaxed)), (expected, 1));
    }
    Ok(())
}
