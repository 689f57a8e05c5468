//! An endpoint's life: created, edited, stopped and deleted.

use std::time::Duration;

use crate::harness::*;

on_both_databases!(
    editing_changes_only_what_is_given_and_never_shows_the_secret,
    a_bad_endpoint_is_refused_by_field_and_stores_nothing,
    disabling_ends_what_is_pending_and_enabling_does_not_bring_it_back,
    suspending_an_app_ends_what_is_pending_and_still_records_its_events,
    an_attempt_in_flight_when_its_endpoint_is_disabled_gets_no_retry,
    deleting_removes_the_history_and_keeps_the_events,
);

async fn editing_changes_only_what_is_given_and_never_shows_the_secret(mut world: World) {
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    endpoint.change(json!({"description": "Kitchen"})).await.ok();
    let edited = endpoint.change(json!({"event_types": ["order.paid"]})).await.ok();
    edited.assert_has(json!({
        "object": "webhook_subscription", "notification_url": receiver.url(), "event_types": ["order.paid"],
        "description": "Kitchen", "profile": "maple", "status": "enabled", "environment": "test",
    }));
    assert!(!edited.to_string().contains(&endpoint.secret));
    assert_eq!(partner.list("/webhook_subscriptions").await, [edited]);
    endpoint.change(json!({"description": null})).await.ok().assert_has(json!({"description": null}));
}

async fn a_bad_endpoint_is_refused_by_field_and_stores_nothing(mut world: World) {
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    let before = endpoint.read().await;
    for (field, value, blamed, code) in [
        ("notification_url", json!(" "), "notification_url", "REQUIRED"),
        ("notification_url", json!(7), "notification_url", "INVALID"),
        ("event_types", json!([]), "event_types", "REQUIRED"),
        ("event_types", json!("order.paid"), "event_types", "INVALID"),
        ("event_types", json!(["order.paid", "order.eaten"]), "event_types[1]", "UNKNOWN_EVENT_TYPE"),
        ("event_types", json!(["ord*"]), "event_types[0]", "UNKNOWN_EVENT_TYPE"),
        ("event_types", json!(["webhook.test"]), "event_types[0]", "INVALID"),
        ("description", json!("a\0b"), "description", "INVALID"),
        ("event_type", json!(["*"]), "event_type", "UNKNOWN_FIELD"),
    ] {
        let mut body = json!({"notification_url": receiver.url(), "event_types": ["order.*"], "description": "New"});
        body[field] = value;
        partner.post("/webhook_subscriptions", &body).await.invalid(blamed, code);
        endpoint.change(body).await.invalid(blamed, code);
    }
    endpoint.change(json!({"status": "suspended"})).await.invalid("status", "INVALID");
    partner
        .try_subscribe("nowhere", &[])
        .await
        .invalid("notification_url", "INVALID")
        .blames("event_types", "REQUIRED");
    assert_eq!(partner.list("/webhook_subscriptions").await, [before]);
}

/// More events than a stop ends at once, each waiting for a retry or its first turn.
async fn with_backlog(world: &mut World) -> (Partner, Endpoint, Receiver) {
    world.set(&settings::RETRY_SCHEDULE, "1h");
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(500)).await;
    partner.publish_many("order.paid", 600).await;
    receiver.received(600).await;
    receiver.keep_answering(Reply::Status(200));
    (partner, endpoint, receiver)
}

/// The backlog has ended with `code`, and of all events since, only one published now is sent.
async fn only_new_events_flow(world: &World, (partner, endpoint, receiver): (Partner, Endpoint, Receiver), code: &str) {
    world.clock.advance(Duration::from_hours(2));
    let ended = endpoint.settled().await;
    assert_eq!(ended.len(), 600);
    for delivery in ended {
        delivery.assert_has(json!({"status": "failed", "error_code": code, "next_attempt_at": null}));
    }
    let event = partner.publish("order.paid").await;
    endpoint.delivery(&event, json!({"status": "succeeded"})).await;
    assert_eq!(receiver.event_ids()[600..], [event]);
}

async fn disabling_ends_what_is_pending_and_enabling_does_not_bring_it_back(mut world: World) {
    let (partner, endpoint, receiver) = with_backlog(&mut world).await;
    endpoint.change(json!({"status": "disabled"})).await.ok().assert_has(json!({"status_reason": "manual"}));
    partner.publish("order.paid").await;
    endpoint.change(json!({"status": "enabled"})).await.ok();
    only_new_events_flow(&world, (partner, endpoint, receiver), "WEBHOOK_DISABLED").await;
}

async fn suspending_an_app_ends_what_is_pending_and_still_records_its_events(mut world: World) {
    let (partner, endpoint, receiver) = with_backlog(&mut world).await;
    partner.change_app(json!({"status": "suspended"})).await;
    partner.get(&format!("/webhook_events/{}", partner.publish("order.paid").await)).await.ok();
    partner.change_app(json!({"status": "active"})).await;
    only_new_events_flow(&world, (partner, endpoint, receiver), "APP_SUSPENDED").await;
}

async fn an_attempt_in_flight_when_its_endpoint_is_disabled_gets_no_retry(mut world: World) {
    world.set(&settings::RETRY_SCHEDULE, "1ms");
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Hang).await;
    let event = partner.publish("order.paid").await;
    receiver.received(1).await;
    endpoint.change(json!({"status": "disabled"})).await.ok();
    receiver.release(500);
    endpoint.delivery(&event, json!({"status": "failed", "error_code": "WEBHOOK_DISABLED", "attempt_count": 1})).await;
    assert_eq!(receiver.count(), 1);
}

async fn deleting_removes_the_history_and_keeps_the_events(mut world: World) {
    let (partner, endpoint, receiver) = with_backlog(&mut world).await;
    partner.delete(&endpoint.path).await.ok();
    partner.get(&endpoint.path).await.refused(404, "NOT_FOUND");
    partner.delete(&endpoint.path).await.refused(404, "NOT_FOUND");
    partner.publish("order.paid").await;

    world.clock.advance(Duration::from_hours(2));
    for table in ["queue", "deliveries", "attempts", "endpoints"] {
        eventually(async || {
            let rows = world.database.count(table).await;
            (rows == 0).then_some(()).ok_or(format!("{rows} rows in {table}"))
        })
        .await;
    }
    assert_eq!((partner.ids("/webhook_events").await.len(), receiver.count()), (601, 600));
}
