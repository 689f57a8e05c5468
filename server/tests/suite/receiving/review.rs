//! Dead letters and suspected duplicates wait for `spile gate review`.

use super::{proxy::*, signer::*};
use crate::harness::*;

on_both_databases!(
    an_unknown_type_or_version_is_a_dead_letter_to_release_or_discard,
    a_queued_event_is_retried_and_ends_as_a_dead_letter,
    a_repeated_business_key_is_held,
);

async fn review(world: &World, flags: &[&str]) -> Ended {
    world.spile(&[&["gate", "review", "--database", &world.database.url], flags].concat()).await
}

/// Each event's id, state, type and reason.
async fn waiting(world: &World) -> Vec<[String; 4]> {
    let list = review(world, &[]).await.printed();
    let rows = list.lines().filter(|line| *line != "Nothing is held or dead.");
    rows.map(|row| [0, 1, 2, 4].map(|column| row.split('\t').nth(column).unwrap().to_owned())).collect()
}

async fn an_unknown_type_or_version_is_a_dead_letter_to_release_or_discard(world: World) {
    let handler = Receiver::answering(Reply::Status(200)).await;
    let flags = ["--types", "order.*, menu.changed", "--version-field", "/version", "--versions", "1,2"];
    let gate = Proxy::start(&world, &handler, &[&flags[..], &["--retention", "90d"]].concat()).await;
    let event = |id, fields| Draft::new("sayren", id).with(fields);
    let of_type = event("evt_type", json!({"type": "table.freed", "version": 1}));
    let of_version = event("evt_version", json!({"version": 3}));
    gate.takes(&of_type, 202, "dead_letter").await;
    gate.takes(&of_version, 202, "dead_letter").await;
    gate.send(&event("evt_none", json!({}))).await.refused(400, "MISSING_FIELD").blames("/version", "MISSING_FIELD");
    gate.takes(&event("evt_test", json!({"type": "webhook.test"})), 200, "processed").await;
    gate.takes(&event("evt_good", json!({"type": "menu.changed", "version": "2"})), 200, "processed").await;
    let expected = [
        ["evt_type", "dead", "table.freed", "its type is not allowed"],
        ["evt_version", "dead", "order.paid", "its version is not supported"],
    ];
    assert_eq!(waiting(&world).await, expected);
    assert_eq!(review(&world, &["--show", "evt_type"]).await.printed(), of_type.body.to_string());
    review(&world, &["--name", "another", "--release", "evt_type"]).await.failed_saying("nothing with the id");

    review(&world, &["--discard", "evt_version"]).await.printed();
    review(&world, &["--release", "evt_type"]).await.printed();
    inbox_has(&world, 0, "state <> 'processed' OR body IS NOT NULL").await;
    inbox_has(&world, 0, "(due_at - updated_at) / 86400000 NOT IN (89, 90)").await;
    for decided in [&of_type, &of_version] {
        gate.takes(decided, 200, "duplicate").await;
        review(&world, &["--release", &decided.id]).await.failed_saying("nothing with the id");
    }
    assert_eq!(handler.event_ids(), ["evt_good", "evt_type"]);
    assert!(waiting(&world).await.is_empty());
    gate.stop_having_logged("kept as a dead letter").await;
}

async fn a_queued_event_is_retried_and_ends_as_a_dead_letter(world: World) {
    let handler = Receiver::answering(Reply::with_body(500, "Spile-Gate-Steps: charge\r\n", PAYLOAD.as_bytes())).await;
    let gate = Proxy::start(&world, &handler, &["--queued", "--retry-schedule", "10ms,10ms"]).await;
    let request = Draft::new("sayren", "evt_1").signed();
    assert_eq!(request.send(&gate.api).await.with_status(202)["status"], "queued");
    inbox_has(&world, 1, "state = 'dead'").await;
    assert_eq!(waiting(&world).await, [["evt_1", "dead", "order.paid", "its handler failed on every try"]]);
    assert_eq!(handler.count(), 3);

    handler.next([Reply::HangUp, Reply::Status(200)]);
    review(&world, &["--release", "evt_1"]).await.printed();
    inbox_has(&world, 1, "state = 'processed'").await;
    let [.., last] = <[_; 5]>::try_from(handler.received(5).await).unwrap();
    assert_eq!((&last.body, &last.headers["sayren-signature"]), (&request.body, &request.headers[0].1));
    assert_eq!(last.headers["spile-gate-steps"], "charge");
    gate.stop_having_logged("used up its tries").await;
}

async fn a_repeated_business_key_is_held(world: World) {
    let handler = Receiver::answering(Reply::Status(200)).await;
    let gate = Proxy::start(&world, &handler, &["--dedupe-key", "/order/id,/status"]).await;
    let event = |id, status: Value| Draft {
        body: json!({"id": id, "order": {"id": PAYLOAD}, "status": status}),
        ..Draft::new("sayren", "")
    };
    gate.takes(&event("first", json!("paid")), 200, "processed").await;
    gate.takes(&event("other", json!("ready")), 200, "processed").await;
    gate.send(&event("broken", Value::Null)).await.refused(400, "MISSING_FIELD").blames("/status", "MISSING_FIELD");
    gate.takes(&event("new after all", json!("paid")), 202, "held").await;
    gate.takes(&event("a copy", json!("ready")), 202, "held").await;

    let held = waiting(&world).await;
    let [[new, state, _, reason], [copy, ..]] = &held[..] else { panic!("{held:?}") };
    assert_eq!((&**state, reason), ("held", &format!(r#"it may repeat ["{PAYLOAD}","paid"]"#)));
    review(&world, &["--discard", copy]).await.printed();
    review(&world, &["--release", new]).await.printed();
    inbox_has(&world, 0, "state <> 'processed'").await;
    assert_eq!(handler.event_ids(), ["first", "other", "new after all"]);
    gate.stop_having_logged("held for review").await;
}
