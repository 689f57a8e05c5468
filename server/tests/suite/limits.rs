//! Each limit, at its edge and one step past it.

use crate::harness::*;

on_both_databases!(
    data_holds_one_mib_and_64_levels,
    a_batch_holds_1000_events_and_16_mib,
    other_requests_hold_64_kib_and_a_url_2048_characters,
    an_app_has_500_endpoints_in_each_environment,
);

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

fn padded(body: &Value, bytes: usize) -> String {
    let text = body.to_string();
    " ".repeat(bytes - text.len()) + &text
}

async fn data_holds_one_mib_and_64_levels(mut world: World) {
    let partner = world.start().await.partner().await;
    let (_, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    let sized = |bytes: usize| format!(r#"{{"order_id":"{}"}}"#, "x".repeat(bytes - r#"{"order_id":""}"#.len()));
    partner.publish_data("order.paid", &sized(MIB)).await.accepted();
    assert!(receiver.received(1).await[0].body.contains(&sized(MIB)));
    partner.publish_data("order.paid", &sized(MIB + 1)).await.refused(413, "TOO_LARGE").saying("1 MiB");

    let nested = |depth: usize| format!(r#"{{"order_id":"1","a":{}{}}}"#, "[".repeat(depth - 1), "]".repeat(depth - 1));
    partner.publish_data("order.paid", &nested(64)).await.accepted();
    for depth in [65, 100_000] {
        partner.publish_data("order.paid", &nested(depth)).await.invalid("data", "INVALID").saying("64");
    }
    assert_eq!(world.database.count("events").await, 2);
}

async fn a_batch_holds_1000_events_and_16_mib(mut world: World) {
    let platform = world.start().await;
    let partner = platform.partner().await;
    let batch = |events| json!({"events": vec![partner.event("order.paid"); events]});
    assert_eq!(platform.post("/events/batch", batch(1000)).await.accepted().len(), 1000);
    platform.post("/events/batch", batch(1001)).await.invalid("events", "TOO_LARGE").saying("1000");
    platform.post("/events/batch", padded(&batch(1), 16 * MIB)).await.accepted();
    platform.post("/events/batch", padded(&batch(1), 16 * MIB + 1)).await.refused(413, "TOO_LARGE").saying("16 MiB");
    assert_eq!(world.database.count("events").await, 1001);
}

async fn other_requests_hold_64_kib_and_a_url_2048_characters(mut world: World) {
    let platform = world.start().await;
    let organization = json!({"name": "Partner"});
    platform.post("/organizations", padded(&organization, 64 * KIB)).await.created();
    platform
        .post("/organizations", padded(&organization, 64 * KIB + 1))
        .await
        .refused(413, "TOO_LARGE")
        .saying("64 KiB");

    let partner = platform.partner().await;
    let url = |length: usize| format!("{:é<length$}", "https://new.test/");
    partner.subscribe(&url(2048), &["*"]).await;
    partner.try_subscribe(&url(2049), &["*"]).await.refused(400, "VALIDATION_FAILED").saying("2048");
}

async fn an_app_has_500_endpoints_in_each_environment(mut world: World) {
    let platform = world.start().await;
    let partner = platform.partner().await;
    let create = async || partner.try_subscribe("https://new.test/", &["*"]).await;
    let first = partner.subscribe("https://new.test/", &["*"]).await;
    for _ in 1..499 {
        create().await.created();
    }
    let mut last: [Answer; 2] = tokio::join!(create(), create()).into();
    last.sort_by_key(|answer| answer.status);
    last[0].created();
    last[1].refused(400, "VALIDATION_FAILED").saying("500");

    platform.key_for(&partner.app_id, "live").await.subscribe("https://new.test/", &["*"]).await;
    partner.delete(&first.path).await.ok();
    create().await.created();
}
