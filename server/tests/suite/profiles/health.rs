//! The schedules and health rules of `sayren` and `standard`, at their edges.

use std::time::Duration;

use crate::harness::*;

on_both_databases!(
    sayren_makes_five_attempts_with_its_gaps,
    standard_makes_ten_attempts_with_its_gaps,
    sayren_is_suspended_at_24_hours_of_failure_until_resumed_or_edited,
    a_long_pause_a_success_or_an_edit_starts_sayrens_count_again,
    five_exhausted_events_disable_standard_and_not_sayren,
    sayren_waits_10_seconds_for_an_answer_and_standard_15,
    a_410_disables_only_standard_and_never_in_a_test,
);

const HOUR: i64 = 3600;
const INSTANT: Duration = Duration::from_millis(1);
const THREE_HOURS: Duration = Duration::from_hours(3);

async fn follows_the_schedule(mut world: World, profile: &str, gaps: &[i64]) {
    world.clock.stop();
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = partner.endpoint_with(json!({"profile": profile}), Reply::Status(403)).await;
    let event = partner.publish("order.paid").await;
    for (made, &gap) in (1..).zip(gaps) {
        let delivery = endpoint.delivery(&event, json!({"status": "pending", "attempt_count": made})).await;
        let due = delivery.number("next_attempt_at");
        let waits = due - delivery.number("last_attempt_at");
        assert!((gap..=gap + gap / 10 + 1).contains(&waits), "gap {made} is {waits} s");
        world.clock.advance_to(due - 1);
        a_quiet_moment().await;
        assert_eq!(receiver.count(), made, "an attempt came before it was due");
        world.clock.advance_past(due);
    }
    let attempts = gaps.len() + 1;
    endpoint.delivery(&event, json!({"status": "failed", "attempt_count": attempts, "next_attempt_at": null})).await;
    assert_eq!(receiver.count(), attempts);
}

async fn sayren_makes_five_attempts_with_its_gaps(world: World) {
    follows_the_schedule(world, "sayren", &[60, 300, 1800, 2 * HOUR]).await;
}

async fn standard_makes_ten_attempts_with_its_gaps(world: World) {
    let gaps = [5, 300, 1800, 2 * HOUR, 5 * HOUR, 10 * HOUR, 14 * HOUR, 20 * HOUR, 24 * HOUR];
    follows_the_schedule(world, "standard", &gaps).await;
}

/// A `sayren` endpoint that fails, and is tried only when the test says so.
struct Failing {
    world: World,
    partner: Partner,
    endpoint: Endpoint,
    receiver: Receiver,
}

impl Failing {
    async fn start(mut world: World) -> Failing {
        world.clock.stop();
        world.set(&settings::RETRY_SCHEDULE, "200h");
        let partner = world.start().await.partner().await;
        let (endpoint, receiver) = partner.endpoint_with(json!({"profile": "sayren"}), Reply::Status(500)).await;
        Failing { world, partner, endpoint, receiver }
    }

    /// Answers the endpoint's status afterwards.
    async fn attempt_after(&self, pause: Duration) -> String {
        self.world.clock.advance(pause);
        self.endpoint.delivery(&self.partner.publish("order.paid").await, json!({"attempt_count": 1})).await;
        self.endpoint.read().await.text("status")
    }

    /// The first failure comes after `pause`.
    async fn fail_for_all_but_an_instant_of_a_day(&self, pause: Duration) {
        for pause in [pause].into_iter().chain([THREE_HOURS; 7]).chain([THREE_HOURS - INSTANT]) {
            assert_eq!(self.attempt_after(pause).await, "enabled");
        }
    }
}

async fn sayren_is_suspended_at_24_hours_of_failure_until_resumed_or_edited(world: World) {
    let failing = Failing::start(world).await;
    let (endpoint, enabled) = (&failing.endpoint, json!({"status": "enabled", "suspended_at": null}));
    failing.fail_for_all_but_an_instant_of_a_day(INSTANT).await;
    let before = endpoint.read().await;
    assert_eq!(endpoint.post("resume", "").await.ok(), before);
    assert_eq!(failing.attempt_after(INSTANT).await, "suspended");
    endpoint.read().await.assert_has(json!({"suspended_at": failing.world.clock.unix_seconds()}));

    failing.partner.publish("order.paid").await;
    let ended = endpoint.settled().await;
    assert_eq!(ended.len(), 10);
    ended[9].assert_has(json!({"status": "failed", "error_code": "WEBHOOK_SUSPENDED"}));
    endpoint.post(&format!("deliveries/{}/redeliver", ended[9].text("id")), "").await.refused(409, "WEBHOOK_SUSPENDED");
    failing.receiver.next([Reply::Status(200)]);
    endpoint.test("").await.ok().assert_has(json!({"delivered": true}));
    endpoint.read().await.assert_has(json!({"status": "suspended"}));

    endpoint.post("resume", "").await.ok().assert_has(enabled.clone());
    failing.fail_for_all_but_an_instant_of_a_day(INSTANT).await;
    assert_eq!(failing.attempt_after(INSTANT).await, "suspended");
    endpoint.change(json!({"description": "Repaired"})).await.ok().assert_has(enabled);
    assert_eq!(failing.attempt_after(INSTANT).await, "enabled");
}

async fn a_long_pause_a_success_or_an_edit_starts_sayrens_count_again(world: World) {
    let failing = Failing::start(world).await;
    failing.fail_for_all_but_an_instant_of_a_day(INSTANT).await;
    failing.fail_for_all_but_an_instant_of_a_day(THREE_HOURS + INSTANT).await;
    failing.receiver.next([Reply::Status(200)]);
    failing.attempt_after(Duration::ZERO).await;
    failing.fail_for_all_but_an_instant_of_a_day(INSTANT).await;
    failing.endpoint.change(json!({"description": "Edited"})).await.ok();
    failing.fail_for_all_but_an_instant_of_a_day(INSTANT).await;
    assert_eq!(failing.attempt_after(THREE_HOURS).await, "suspended");
}

async fn five_exhausted_events_disable_standard_and_not_sayren(mut world: World) {
    world.set(&settings::RETRY_SCHEDULE, "1ms");
    let platform = world.start().await;
    for (profile, at_last) in [("standard", "disabled"), ("sayren", "enabled")] {
        let partner = platform.partner().await;
        let (endpoint, _) = partner.endpoint_with(json!({"profile": profile}), Reply::Status(500)).await;
        for (events, status) in [(4, "enabled"), (1, at_last)] {
            partner.publish_many("order.paid", events).await;
            endpoint.settled().await;
            endpoint.read().await.assert_has(json!({"status": status}));
        }
    }
}

async fn sayren_waits_10_seconds_for_an_answer_and_standard_15(mut world: World) {
    let partner = world.start().await.partner().await;
    let waits = async |profile| {
        let (endpoint, _) = partner.endpoint_with(json!({"profile": profile}), Reply::Hang).await;
        let result = endpoint.test("").await.ok();
        result.assert_has(json!({"error_code": "TIMEOUT"}));
        result.number("response_time_ms")
    };
    let (sayren, standard) = tokio::join!(waits("sayren"), waits("standard"));
    assert!((10_000..15_000).contains(&sayren) && standard >= 15_000, "{sayren} and {standard} ms");
}

async fn a_410_disables_only_standard_and_never_in_a_test(mut world: World) {
    world.clock.stop();
    let platform = world.start().await;
    for profile in ["maple", "sayren", "standard"] {
        let partner = platform.partner().await;
        let (endpoint, _) = partner.endpoint_with(json!({"profile": profile}), Reply::Status(410)).await;
        endpoint.test("").await.ok().assert_has(json!({"response_status": 410}));
        endpoint.read().await.assert_has(json!({"status": "enabled"}));
        let delivery = endpoint.delivery(&partner.publish("order.paid").await, json!({"attempt_count": 1})).await;
        if profile == "standard" {
            delivery.assert_has(json!({"status": "failed", "error_code": "NON_2XX"}));
            endpoint.read().await.assert_has(json!({"status": "disabled", "status_reason": "gone"}));
            endpoint.post("resume", "").await.refused(409, "WEBHOOK_DISABLED");
        } else {
            delivery.assert_has(json!({"status": "pending"}));
            endpoint.read().await.assert_has(json!({"status": "enabled"}));
        }
    }
}
