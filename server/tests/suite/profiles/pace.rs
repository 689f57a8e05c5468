//! What slows deliveries down: a receiver's `Retry-After`, and an endpoint's rate limit.

use std::time::{Duration, UNIX_EPOCH};

use crate::harness::*;

on_both_databases!(
    retry_after_lengthens_a_gap_by_up_to_an_hour,
    a_rate_limit_spaces_deliveries_out_and_costs_no_attempt,
    a_refused_rate_changes_nothing,
);
only_on!(Postgres: a_rate_limit_holds_across_nodes);

async fn retry_after_lengthens_a_gap_by_up_to_an_hour(mut world: World) {
    world.clock.stop();
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    let now = world.clock.unix_seconds();
    let date = |ahead: i64| httpdate::fmt_http_date(UNIX_EPOCH + Duration::from_secs((now + ahead) as u64));
    for (status, asked, waits) in [
        (429, "120", 120..=120),
        // The time that the attempt took is taken off, though this clock stands still.
        (503, &date(900), 885..=900),
        (503, "18446744073709551615", 3610..=3611),
        (429, &date(86_400), 3610..=3611),
        (429, "1", 10..=11),
        (429, &date(-60), 10..=11),
        (429, "soon", 10..=11),
        (500, "120", 10..=11),
    ] {
        receiver.next([Reply::with_body(status, &format!("Retry-After: {asked}\r\n"), b"")]);
        let delivery = endpoint.delivery(&partner.publish("order.paid").await, json!({"attempt_count": 1})).await;
        assert!(waits.contains(&(delivery.number("next_attempt_at") - now)), "{status} with {asked}: {delivery}");
    }
}

/// Publishes four events through each of `fronts`, to an endpoint that takes one a second.
async fn holds_the_rate(world: &World, partner: &Partner, fronts: &[&Api]) {
    let (endpoint, receiver) = partner.endpoint_with(json!({"rate_limit": 1}), Reply::Status(200)).await;
    let mut events = Vec::new();
    for front in fronts.repeat(4) {
        events.extend(front.post("/events", partner.event("order.paid")).await.accepted());
    }
    let mut seconds = 0;
    eventually(async || {
        a_quiet_moment().await;
        let sent = receiver.count();
        assert!(sent <= seconds + 1, "{sent} requests in {seconds} s");
        world.clock.advance(Duration::from_secs(1));
        seconds += 1;
        (sent == events.len()).then_some(()).ok_or(format!("{sent} requests"))
    })
    .await;
    assert!(endpoint.settled().await.iter().all(|delivery| delivery["attempt_count"] == 1));
    assert_eq!(sorted(receiver.event_ids()), sorted(events));
}

async fn a_rate_limit_spaces_deliveries_out_and_costs_no_attempt(mut world: World) {
    world.clock.stop();
    let platform = world.start().await;
    holds_the_rate(&world, &platform.partner().await, &[&platform]).await;
}

async fn a_rate_limit_holds_across_nodes(mut world: World) {
    world.clock.stop();
    let (platform, other) = (world.start().await, world.another_node().await);
    holds_the_rate(&world, &platform.partner().await, &[&platform, &platform.through(&other)]).await;
}

async fn a_refused_rate_changes_nothing(mut world: World) {
    let partner = world.start().await.partner().await;
    let (endpoint, _) = partner.endpoint_with(json!({"rate_limit": 5}), Reply::Status(200)).await;
    let before = endpoint.read().await;
    for rate in [json!(0), json!(-1), json!(100_001), json!(1.5), json!("fast")] {
        endpoint.change(json!({"rate_limit": rate, "description": "New"})).await.invalid("rate_limit", "INVALID");
    }
    assert_eq!(endpoint.read().await, before);
    endpoint.change(json!({"description": "New"})).await.ok().assert_has(json!({"rate_limit": 5}));
    endpoint.change(json!({"rate_limit": null})).await.ok().assert_has(json!({"rate_limit": null}));
}
