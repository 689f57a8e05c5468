//! Publishing, singly and in batches.

use crate::harness::*;

on_both_databases!(
    data_arrives_byte_for_byte_by_every_route,
    a_bad_event_is_refused_by_field_and_stores_nothing,
    a_batch_is_all_or_none_and_names_the_event_at_fault,
);

async fn data_arrives_byte_for_byte_by_every_route(mut world: World) {
    let platform = world.start().await;
    platform.put("/event_types/free.form", json!({"description": "Anything"})).await.ok();
    let partner = platform.partner().await;
    for (event_type, data) in [
        ("free.form", r#"{"z":1,"a":1.10,"n":1152921506151679042123}"#),
        ("free.form", r#"{"a":"\u0000"}"#),
        ("order.paid", "{ \"order_id\" : \"\\u0000é\",\n\"n\":1152921506151679042123, \"a\":1.10 }"),
    ] {
        let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
        receiver.next([Reply::Status(500), Reply::Status(500)]);
        let event = partner.publish_data(event_type, data).await.accepted().remove(0);
        let first = endpoint.delivery(&event, json!({"attempt_count": 1})).await;
        world.clock.advance_past(first.number("next_attempt_at"));
        endpoint.delivery(&event, json!({"attempt_count": 2})).await;
        partner.replay(&event).await.ok();

        let stored = partner.get(&format!("/webhook_events/{event}")).await.text;
        assert!(stored.ends_with(&format!(r#","data":{data}}}"#)), "{stored}");
        assert_eq!(platform.get(&format!("/events/{event}")).await.text, stored);
        let bodies: Vec<_> = receiver.received(3).await.into_iter().map(|request| request.body).collect();
        assert_eq!(bodies, [stored.as_str(); 3]);
    }
}

async fn a_bad_event_is_refused_by_field_and_stores_nothing(mut world: World) {
    let platform = world.start().await;
    let partner = platform.partner().await;
    partner.endpoint_answering(Reply::Status(200)).await;
    let keyed = platform.with_header("Idempotency-Key", "unspent");
    for (field, value, blamed, code) in [
        ("type", json!("order.eaten"), "type", "UNKNOWN_EVENT_TYPE"),
        ("type", json!("order\0paid"), "type", "UNKNOWN_EVENT_TYPE"),
        ("type", json!("webhook.test"), "type", "INVALID"),
        ("data", json!([]), "data", "INVALID"),
        ("data", json!(null), "data", "INVALID"),
        ("data", json!({}), "data.order_id", "REQUIRED"),
        ("data", json!({"order_id": 7}), "data.order_id", "SCHEMA_MISMATCH"),
        ("environment", json!("staging"), "environment", "INVALID"),
        ("environment", json!(null), "environment", "REQUIRED"),
        ("app_id", json!(["app_1"]), "app_id", "INVALID"),
        ("enviroment", json!("test"), "enviroment", "UNKNOWN_FIELD"),
        ("idempotency_key", json!("a\0b"), "idempotency_key", "INVALID"),
    ] {
        let mut event = partner.event("order.paid");
        event[field] = value;
        keyed.post("/events", event).await.invalid(blamed, code);
    }
    for body in ["", "{", "[]", "null", "type=order.paid"] {
        keyed.post("/events", body).await.refused(400, "VALIDATION_FAILED");
    }
    for table in ["events", "deliveries", "queue", "idempotency_keys"] {
        assert_eq!(world.database.count(table).await, 0, "{table}");
    }
}

async fn a_batch_is_all_or_none_and_names_the_event_at_fault(mut world: World) {
    let platform = world.start().await;
    let (one, other) = (platform.partner().await, platform.partner().await);
    let (_, receiver) = one.endpoint_answering(Reply::Status(200)).await;
    let mut batch = json!({"events": [one.event("order.paid"), other.event("order.paid"), one.event("order.eaten")]});
    batch["events"][0]["idempotency_key"] = json!("first");
    platform.post("/events/batch", &batch).await.invalid("events[2].type", "UNKNOWN_EVENT_TYPE");
    batch["events"][2]["type"] = json!(7);
    platform.post("/events/batch", &batch).await.invalid("events[2].type", "INVALID");
    assert_eq!((world.database.count("events").await, world.database.count("idempotency_keys").await), (0, 0));

    batch["events"][2]["type"] = json!("order.created");
    let answer = platform.post("/events/batch", &batch).await;
    let apps: Vec<_> = answer.with_status(202).items("data").iter().map(|entry| entry.text("app_id")).collect();
    assert_eq!(apps, [&*one.app_id, &other.app_id, &one.app_id]);
    let mut events = answer.accepted();
    assert_eq!(other.ids("/webhook_events").await, [events.remove(1)]);
    receiver.received(2).await;
    assert_eq!(sorted(receiver.event_ids()), sorted(events));
}
