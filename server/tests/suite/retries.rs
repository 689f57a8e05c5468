//! The `maple` profile's schedule and health rule.

use std::time::Duration;

use crate::harness::*;

on_both_databases!(
    a_refused_delivery_gets_nine_attempts_with_the_profiles_gaps,
    five_exhausted_events_in_a_row_disable_the_endpoint_and_enabling_resets_the_count,
    a_success_resets_the_count_of_exhausted_events,
    failed_tests_and_replays_do_not_count_against_an_endpoint,
    failing_since_shows_after_five_minutes_and_a_success_clears_it,
    a_retry_that_falls_due_while_the_server_is_down_runs_after_the_restart,
    two_failing_endpoints_keep_their_own_schedules,
    a_retry_goes_to_the_current_url,
);

const GAPS: [i64; 8] = [10, 30, 2 * 60, 5 * 60, 15 * 60, 3600, 3 * 3600, 6 * 3600];

async fn a_refused_delivery_gets_nine_attempts_with_the_profiles_gaps(mut world: World) {
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(403)).await;
    let event = partner.publish("order.paid").await;

    for (made, gap) in (1..).zip(GAPS) {
        let delivery = endpoint.delivery(&event, json!({"status": "pending", "attempt_count": made})).await;
        let due = delivery.number("next_attempt_at");
        let waits = due - delivery.number("last_attempt_at");
        // A gap starts when the attempt has ended, and both times are rounded down.
        let rounding = 2 + delivery.number("response_time_ms") / 1000;
        assert!((gap..=gap + gap / 10 + rounding).contains(&waits), "gap {made} is {waits} s");
        world.clock.advance_to(due - 8);
        a_quiet_moment().await;
        assert_eq!(receiver.count(), made, "an attempt came before it was due");
        world.clock.advance_past(due);
    }

    let ended = json!({"status": "failed", "attempt_count": 9, "error_code": "NON_2XX", "next_attempt_at": null});
    let delivery = endpoint.delivery(&event, ended).await;
    world.clock.advance(Duration::from_hours(48));
    a_quiet_moment().await;
    let requests = receiver.received(9).await;
    assert_eq!((requests.len(), delivery.items("attempts").len()), (9, 9));
    for (index, (attempt, request)) in delivery.items("attempts").iter().zip(&requests).enumerate() {
        attempt.assert_has(json!({"number": index + 1, "response_status": 403, "url": receiver.url()}));
        assert!(request.headers["maple-webhook-signature"].starts_with(&format!("t={},v1=", attempt["attempted_at"])));
        assert_eq!(request.body, requests[0].body);
    }
}

async fn failing_endpoint_with_two_attempts(world: &mut World) -> (Partner, Endpoint, Receiver) {
    world.set(&settings::RETRY_SCHEDULE, "1ms");
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(500)).await;
    (partner, endpoint, receiver)
}

/// Answers the endpoint's status afterwards.
async fn exhaust(partner: &Partner, endpoint: &Endpoint, events: usize) -> String {
    for event in partner.publish_many("order.paid", events).await {
        endpoint.delivery(&event, json!({"status": "failed", "attempt_count": 2})).await;
    }
    endpoint.read().await.text("status")
}

async fn five_exhausted_events_in_a_row_disable_the_endpoint_and_enabling_resets_the_count(mut world: World) {
    let (partner, endpoint, receiver) = failing_endpoint_with_two_attempts(&mut world).await;
    assert_eq!(exhaust(&partner, &endpoint, 4).await, "enabled");
    assert_eq!(exhaust(&partner, &endpoint, 1).await, "disabled");
    endpoint.read().await.assert_has(json!({"status_reason": "retries_exhausted"}));
    partner.publish("order.paid").await;
    assert_eq!((endpoint.deliveries("").await.len(), receiver.count()), (5, 10));

    endpoint.change(json!({"status": "enabled"})).await.ok().assert_has(json!({"status_reason": null}));
    assert_eq!(exhaust(&partner, &endpoint, 4).await, "enabled");
    assert_eq!(exhaust(&partner, &endpoint, 1).await, "disabled");
}

async fn a_success_resets_the_count_of_exhausted_events(mut world: World) {
    let (partner, endpoint, receiver) = failing_endpoint_with_two_attempts(&mut world).await;
    assert_eq!(exhaust(&partner, &endpoint, 4).await, "enabled");
    receiver.next([Reply::Status(200)]);
    endpoint.delivery(&partner.publish("order.paid").await, json!({"status": "succeeded"})).await;
    assert_eq!(exhaust(&partner, &endpoint, 4).await, "enabled");
    assert_eq!(exhaust(&partner, &endpoint, 1).await, "disabled");
}

async fn failed_tests_and_replays_do_not_count_against_an_endpoint(mut world: World) {
    world.set(&settings::RETRY_SCHEDULE, "1ms");
    let partner = world.start().await.partner().await;
    let missed = partner.publish_many("order.paid", 5).await;
    let (endpoint, _) = partner.endpoint_answering(Reply::Status(500)).await;
    for event in missed {
        endpoint.test("").await.ok().assert_has(json!({"delivered": false}));
        partner.replay(&event).await.ok()["results"][0].assert_has(json!({"outcome": "failed"}));
    }
    assert_eq!(exhaust(&partner, &endpoint, 4).await, "enabled");
}

async fn failing_since_shows_after_five_minutes_and_a_success_clears_it(mut world: World) {
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(500)).await;
    let event = partner.publish("order.paid").await;
    let first = endpoint.delivery(&event, json!({"attempt_count": 1})).await.number("last_attempt_at");
    endpoint.read().await.assert_has(json!({"failing_since": null}));

    world.clock.advance_past(first + 5 * 60);
    let delivery = endpoint.delivery(&event, json!({"attempt_count": 2})).await;
    endpoint.read().await.assert_has(json!({"failing_since": first, "status": "enabled"}));

    receiver.keep_answering(Reply::Status(200));
    world.clock.advance_past(delivery.number("next_attempt_at"));
    endpoint.delivery(&event, json!({"status": "succeeded", "error_code": null, "next_attempt_at": null})).await;
    endpoint.read().await.assert_has(json!({"failing_since": null}));
}

async fn a_retry_that_falls_due_while_the_server_is_down_runs_after_the_restart(mut world: World) {
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    receiver.next([Reply::Status(500)]);
    let event = partner.publish("order.paid").await;
    endpoint.delivery(&event, json!({"attempt_count": 1})).await;

    world.stop().await;
    world.clock.advance(Duration::from_hours(1));
    a_quiet_moment().await;
    assert_eq!(receiver.count(), 1);
    world.restart().await;
    endpoint.delivery(&event, json!({"status": "succeeded", "attempt_count": 2})).await;
}

async fn two_failing_endpoints_keep_their_own_schedules(mut world: World) {
    world.set(&settings::RETRY_SCHEDULE, "1h,1h");
    world.set(&settings::ATTEMPT_TIMEOUT, "5m");
    let partner = world.start().await.partner().await;
    let (early, _) = partner.endpoint_answering(Reply::Status(500)).await;
    let (late, slow) = partner.endpoint_answering(Reply::Status(500)).await;
    slow.next([Reply::Hang]);
    let event = partner.publish("order.paid").await;
    let due = early.delivery(&event, json!({"attempt_count": 1})).await.number("next_attempt_at");
    world.clock.advance(Duration::from_mins(30));
    slow.release(500);
    let later = late.delivery(&event, json!({"attempt_count": 1})).await.number("next_attempt_at");

    world.clock.advance_past(due);
    let third = early.delivery(&event, json!({"attempt_count": 2})).await.number("next_attempt_at");
    late.delivery(&event, json!({"attempt_count": 1, "next_attempt_at": later})).await;
    world.clock.advance_past(later);
    late.delivery(&event, json!({"attempt_count": 2})).await;
    early.delivery(&event, json!({"attempt_count": 2, "next_attempt_at": third})).await;
}

async fn a_retry_goes_to_the_current_url(mut world: World) {
    let partner = world.start().await.partner().await;
    let (endpoint, old) = partner.endpoint_answering(Reply::Status(500)).await;
    let event = partner.publish("order.paid").await;
    let due = endpoint.delivery(&event, json!({"attempt_count": 1})).await.number("next_attempt_at");

    let new = Receiver::answering(Reply::Status(200)).await;
    endpoint.change(json!({"notification_url": new.url()})).await.ok();
    world.clock.advance_past(due);
    let delivery = endpoint.delivery(&event, json!({"status": "succeeded"})).await;
    let urls: Vec<_> = delivery.items("attempts").iter().map(|attempt| attempt.text("url")).collect();
    assert_eq!(urls, [old.url(), new.url()]);
}
