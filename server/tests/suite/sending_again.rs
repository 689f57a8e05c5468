//! Tests and replays, and their quota.

use std::time::Duration;

use crate::harness::*;

on_both_databases!(
    a_test_is_one_recorded_attempt_with_no_ledger_entry,
    a_replay_goes_only_to_the_endpoints_that_match_now_and_lack_the_event,
    a_replay_that_succeeds_ends_the_pending_retry_and_touches_no_other_app,
    a_replay_that_is_asked_for_twice_at_once_is_sent_once,
    tests_and_replays_share_a_quota_for_each_app_and_environment,
);

async fn a_test_is_one_recorded_attempt_with_no_ledger_entry(mut world: World) {
    let platform = world.start().await;
    let partner = platform.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    receiver.next([Reply::Status(500)]);
    let failed = endpoint.test("").await.ok();
    failed.assert_has(json!({"object": "webhook_test_result", "delivered": false, "response_status": 500}));
    assert!(failed.text("event_id").starts_with("evt_test_"));

    endpoint.change(json!({"status": "disabled"})).await.ok();
    endpoint.test(json!({"event_type": "booking.created"})).await.ok().assert_has(json!({"delivered": true}));
    endpoint.read().await.assert_has(json!({"status": "disabled"}));
    endpoint.test(json!({"event_type": "order.eaten"})).await.invalid("event_type", "UNKNOWN_EVENT_TYPE");

    let (requests, deliveries) = (receiver.received(2).await, endpoint.deliveries("").await);
    requests[0].json().assert_has(json!({"id": failed["event_id"], "type": "webhook.test"}));
    let sample = platform.get("/event_types/booking.created").await.ok()["sample"].take();
    requests[1].json().assert_has(json!({"type": "booking.created", "data": sample}));
    deliveries[0].assert_has(json!({"kind": "test", "status": "succeeded"}));
    deliveries[1].assert_has(json!({"event_id": failed["event_id"], "status": "failed", "next_attempt_at": null}));
    assert!(partner.ids("/webhook_events").await.is_empty());
}

async fn a_replay_goes_only_to_the_endpoints_that_match_now_and_lack_the_event(mut world: World) {
    world.set(&settings::RETRY_SCHEDULE, "1h");
    let partner = world.start().await.partner().await;
    let served = partner.endpoint_answering(Reply::Status(200)).await;
    let disabled = partner.endpoint_answering(Reply::Status(500)).await;
    let moved_on = partner.endpoint_answering(Reply::Status(500)).await;
    let event = partner.publish("order.paid").await;
    for (endpoint, _) in [&served, &disabled, &moved_on] {
        endpoint.delivery(&event, json!({"attempt_count": 1})).await;
    }
    disabled.0.change(json!({"status": "disabled"})).await.ok();
    moved_on.0.change(json!({"event_types": ["booking.*"]})).await.ok();
    let new = partner.endpoint_answering(Reply::Status(200)).await;
    let broken = partner.endpoint_answering(Reply::Status(503)).await;

    let replay = partner.replay(&event).await.ok();
    replay.assert_has(json!({"object": "webhook_replay_result", "event_id": event}));
    assert_eq!(replay.items("results").len(), 5);
    for ((endpoint, receiver), expected) in [
        (&served, json!({"outcome": "skipped", "reason": "already_succeeded"})),
        (&disabled, json!({"outcome": "skipped", "reason": "disabled"})),
        (&moved_on, json!({"outcome": "skipped", "reason": "no_longer_subscribed"})),
        (&new, json!({"outcome": "delivered", "response_status": 200})),
        (&broken, json!({"outcome": "failed", "response_status": 503})),
    ] {
        let result = replay.items("results").iter().find(|result| result["subscription_id"] == endpoint.id);
        result.unwrap().assert_has(expected);
        assert_eq!(receiver.event_ids(), [event.as_str()]);
    }
    broken.0.deliveries("").await[0].assert_has(json!({"kind": "replay", "status": "failed", "next_attempt_at": null}));
}

async fn a_replay_that_succeeds_ends_the_pending_retry_and_touches_no_other_app(mut world: World) {
    world.set(&settings::RETRY_SCHEDULE, "1h,1h");
    let platform = world.start().await;
    let fail_once = async || {
        let partner = platform.partner().await;
        let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
        receiver.next([Reply::Status(500)]);
        let event = partner.publish("order.paid").await;
        endpoint.delivery(&event, json!({"attempt_count": 1})).await;
        (partner, endpoint, receiver, event)
    };
    let (partner, endpoint, receiver, event) = fail_once().await;
    let (_, others_endpoint, others_receiver, others_event) = fail_once().await;

    let replayed = partner.replay(&event).await.ok()["results"][0].text("delivery_id");
    endpoint.delivery(&event, json!({"status": "succeeded", "superseded_by": replayed, "next_attempt_at": null})).await;
    assert_eq!(others_receiver.count(), 1);

    world.clock.advance(Duration::from_hours(2));
    others_endpoint.delivery(&others_event, json!({"status": "succeeded", "attempt_count": 2})).await;
    a_quiet_moment().await;
    assert_eq!(receiver.count(), 2);
}

async fn a_replay_that_is_asked_for_twice_at_once_is_sent_once(mut world: World) {
    let partner = world.start().await.partner().await;
    let event = partner.publish("order.paid").await;
    let (_, receiver) = partner.endpoint_answering(Reply::Hang).await;
    let replay = async || {
        let outcome = partner.replay(&event).await.ok()["results"][0].text("outcome");
        receiver.release(200);
        outcome
    };
    let (one, other) = tokio::join!(replay(), replay());
    assert_eq!(sorted(vec![one, other]), ["delivered", "skipped"]);
    assert_eq!(receiver.count(), 1);
}

async fn tests_and_replays_share_a_quota_for_each_app_and_environment(mut world: World) {
    let platform = world.start().await;
    let partner = platform.partner().await;
    let event = partner.publish("order.paid").await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(500)).await;
    for _ in 0..60 {
        let (test, replay) = tokio::join!(endpoint.test(""), partner.replay(&event));
        assert_eq!((test.status, replay.status), (200, 200));
    }
    partner.replay(&event).await.refused(429, "RATE_LIMITED");
    let refusal = endpoint.test("").await;
    let wait = refusal.refused(429, "RATE_LIMITED").headers["retry-after"].to_str().unwrap().parse().unwrap();
    assert!((1..=60).contains(&wait));
    assert_eq!(receiver.count(), 120);

    for other in [platform.partner().await, platform.key_for(&partner.app_id, "live").await] {
        other.endpoint_answering(Reply::Status(200)).await.0.test("").await.ok();
    }
    world.clock.advance(Duration::from_secs(wait));
    endpoint.test("").await.ok();
}
