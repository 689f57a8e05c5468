//! A recovery's preview and its job.

use std::{collections::BTreeSet, time::Duration};

use super::{Outage, completed, missing, reaches};
use crate::{crashes::kill_and_serve_again, harness::*};

on_both_databases!(
    a_recovery_asked_for_twice_sends_each_missing_event_once_and_nothing_of_another_app,
    recoveries_that_overlap_send_each_event_once,
    a_second_recovery_takes_over_what_the_first_is_still_retrying,
    a_recovery_waits_for_a_pending_event_whose_attempt_is_in_flight,
    only_events_since_the_time_that_match_now_are_counted,
    a_long_ledger_is_counted_and_listed_whole_and_in_order,
    a_refused_recovery_changes_nothing,
    a_new_event_does_not_wait_for_a_recovery_under_a_rate_limit,
    a_recovery_goes_on_after_kill_9,
    a_cancelled_recovery_sends_no_more_and_another_finishes_it,
    disabling_the_endpoint_stops_a_recovery,
    a_revoked_location_or_a_lost_scope_is_not_recovered,
);

async fn preview(endpoint: &Endpoint, since: impl Into<Value>) -> [i64; 3] {
    let counts = endpoint.post("recoveries", json!({"since": since.into(), "dry_run": true})).await.ok();
    ["failed", "missed", "pending"].map(|field| counts.number(field))
}

async fn a_recovery_asked_for_twice_sends_each_missing_event_once_and_nothing_of_another_app(mut world: World) {
    let platform = world.start().await;
    let outage = Outage::of(platform.partner().await).await;
    let Outage { partner, endpoint, receiver, .. } = &outage;
    let live = platform.key_for(&partner.app_id, "live").await;
    let others = [Outage::of(platform.partner().await).await, Outage::of(live).await];
    assert_eq!((preview(endpoint, 0).await, missing(partner, endpoint).await), ([2, 3, 1], outage.lacking()));
    assert!(outage.sent_since().is_empty());

    receiver.keep_answering(Reply::Hang);
    let (recovery, again) = tokio::join!(endpoint.recover(), endpoint.recover());
    recovery.assert_has(json!({"id": again["id"], "failed": 2, "missed": 3, "pending": 1, "outstanding": 6}));
    receiver.received(outage.requests_before + 1).await;
    assert_eq!(endpoint.recover().await["id"], recovery["id"]);
    receiver.release(200);
    reaches(partner, endpoint, &recovery, completed(6)).await;
    endpoint.recover().await.assert_has(completed(0));
    assert_eq!((outage.sent_since(), missing(partner, endpoint).await), (outage.lacking(), vec![]));
    for other in others {
        assert_eq!((preview(&other.endpoint, 0).await, other.sent_since()), ([2, 3, 1], vec![]));
    }
}

async fn recoveries_that_overlap_send_each_event_once(mut world: World) {
    let outage = Outage::of(world.start().await.partner().await).await;
    let Outage { partner, endpoint, .. } = &outage;
    let (failures, all) = tokio::join!(endpoint.post("deliveries/redeliver-failed", ""), endpoint.recover());
    for recovery in [failures.with_status(202), all] {
        reaches(partner, endpoint, &recovery, json!({"status": "completed", "outstanding": 0})).await;
    }
    endpoint.settled().await;
    assert_eq!(outage.sent_since(), outage.lacking());
}

async fn a_second_recovery_takes_over_what_the_first_is_still_retrying(mut world: World) {
    let partner = world.start().await.partner().await;
    partner.publish_many("order.paid", 3).await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::with_body(503, "Retry-After: 3600\r\n", b"")).await;
    receiver.next([Reply::Status(200)]);
    let too_early = endpoint.recover().await;
    eventually(async || {
        let deliveries = endpoint.deliveries("").await;
        let tried = deliveries.iter().filter(|delivery| delivery["attempt_count"] == 1).count();
        (tried == 3).then_some(()).ok_or(format!("{deliveries:?}"))
    })
    .await;
    reaches(&partner, &endpoint, &too_early, json!({"status": "running", "succeeded": 1, "outstanding": 2})).await;

    receiver.keep_answering(Reply::Status(200));
    reaches(&partner, &endpoint, &endpoint.recover().await, completed(2)).await;
    reaches(&partner, &endpoint, &too_early, completed(1)).await;
    assert_eq!(receiver.count(), 5);
}

async fn a_recovery_waits_for_a_pending_event_whose_attempt_is_in_flight(mut world: World) {
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Hang).await;
    partner.publish("order.paid").await;
    receiver.received(1).await;
    let recovery = endpoint.recover().await;
    for _ in 0..4 {
        world.clock.advance(Duration::from_secs(1));
        a_quiet_moment().await;
    }
    let path = format!("{}/recoveries/{}", endpoint.path, recovery.text("id"));
    partner.get(&path).await.ok().assert_has(json!({"status": "running", "pending": 1, "outstanding": 1}));
    receiver.keep_answering(Reply::Status(200));
    receiver.release(500);
    reaches(&partner, &endpoint, &recovery, completed(1)).await;
}

async fn only_events_since_the_time_that_match_now_are_counted(mut world: World) {
    world.clock.stop();
    let partner = world.start().await.partner().await;
    let since = world.clock.unix_seconds() + 10;
    world.clock.advance_to(since - 1);
    world.clock.advance(Duration::from_millis(999));
    partner.publish("order.paid").await;
    world.clock.advance_to(since);
    for event_type in ["order.paid", "booking.created", "order.validation_requested"] {
        partner.publish(event_type).await;
    }
    let (endpoint, _) = partner.endpoint_with(json!({"event_types": ["order.*"]}), Reply::Status(200)).await;
    assert_eq!(
        (preview(&endpoint, since).await, preview(&endpoint, "2020-01-01T09:00:00+09:00").await),
        ([0, 1, 0], [0, 2, 0])
    );
    endpoint.change(json!({"event_types": ["*"]})).await.ok();
    assert_eq!(preview(&endpoint, since).await, [0, 2, 0]);
}

async fn a_long_ledger_is_counted_and_listed_whole_and_in_order(mut world: World) {
    let partner = world.start().await.partner().await;
    let mut events = Vec::new();
    // More than one statement visits. The first page spans the gap, at which they are divided.
    for (event_type, count) in
        [("order.created", 1000); 32].into_iter().chain([("order.paid", 190), ("order.paid", 10)])
    {
        world.clock.advance(Duration::from_hours(if count == 10 { 1000 } else { 1 }));
        events.extend(partner.publish_many(event_type, count).await);
    }
    let (endpoint, _receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    assert_eq!(preview(&endpoint, 0).await, [0, 32_200, 0]);
    let page = partner.get(&format!("{}/missing?since=0", endpoint.path)).await.ok();
    let listed: Vec<String> = page.items("data").iter().map(|event| event.text("id")).collect();
    assert_eq!((listed, &page["has_more"]), (events.into_iter().rev().take(50).collect(), &json!(true)));
}

async fn a_refused_recovery_changes_nothing(mut world: World) {
    let outage = Outage::of(world.start().await.partner().await).await;
    let Outage { partner, endpoint, .. } = &outage;
    for since in [json!(world.clock.unix_seconds() + 3600), json!("yesterday"), json!(-1), json!(1e30)] {
        endpoint.post("recoveries", json!({"since": since})).await.invalid("since", "INVALID");
    }
    endpoint.post("recoveries", "{}").await.invalid("since", "REQUIRED");
    partner.get(&format!("{}/missing?since=yesterday", endpoint.path)).await.invalid("since", "INVALID");
    endpoint.switch("disabled").await;
    endpoint.post("recoveries", json!({"since": 0})).await.refused(409, "WEBHOOK_DISABLED");
    assert_eq!(preview(endpoint, 0).await, [3, 3, 0]);
    assert!(partner.list(&format!("{}/recoveries", endpoint.path)).await.is_empty());
}

async fn a_new_event_does_not_wait_for_a_recovery_under_a_rate_limit(mut world: World) {
    let partner = world.start().await.partner().await;
    partner.publish_many("order.paid", 120).await;
    let (endpoint, receiver) = partner.endpoint_with(json!({"rate_limit": 15}), Reply::Status(200)).await;
    endpoint.recover().await;
    receiver.received(1).await;
    let new = partner.publish("order.paid").await;
    let arrived = receiver.count();
    receiver.received(arrived + 45).await;
    assert!(receiver.event_ids().contains(&new));
}

/// A recovery of 300 events. Fifty have arrived, and the receiver hangs.
async fn under_way(partner: &Partner) -> (Vec<String>, Endpoint, Receiver, Value) {
    let events = sorted(partner.publish_many("order.paid", 300).await);
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Hang).await;
    receiver.next(vec![Reply::Status(200); 50]);
    let recovery = endpoint.recover().await;
    reaches(partner, &endpoint, &recovery, json!({"status": "running", "succeeded": 50, "outstanding": 250})).await;
    receiver.received(51).await;
    (events, endpoint, receiver, recovery)
}

async fn a_recovery_goes_on_after_kill_9(world: World) {
    let platform = world.platform_key_from_command().await;
    let server = world.serve().await;
    let partner = platform.partner().await;
    let (events, endpoint, receiver, recovery) = under_way(&partner).await;
    let _server = kill_and_serve_again(&world, server, async || receiver.keep_answering(Reply::Status(200))).await;

    reaches(&partner, &endpoint, &recovery, completed(300)).await;
    let deliveries = endpoint.settled().await;
    assert_eq!(sorted(deliveries.iter().map(|delivery| delivery.text("event_id")).collect()), events);
    // Only what the kill cut off is sent twice.
    let sent = receiver.event_ids();
    assert!(sent[..50].iter().all(|event| !sent[50..].contains(event)));
    assert_eq!(Vec::from_iter(BTreeSet::from_iter(sent)), events);
    assert!(missing(&partner, &endpoint).await.is_empty());
}

async fn a_cancelled_recovery_sends_no_more_and_another_finishes_it(mut world: World) {
    let partner = world.start().await.partner().await;
    let (events, endpoint, receiver, recovery) = under_way(&partner).await;
    for _ in 0..2 {
        let cancelled = partner.delete(&format!("{}/recoveries/{}", endpoint.path, recovery.text("id"))).await;
        cancelled.ok().assert_has(json!({"status": "cancelled"}));
    }
    let tried = endpoint.deliveries("limit=100").await.len();
    receiver.release(200);
    endpoint.settled().await;
    a_quiet_moment().await;
    assert_eq!(receiver.count(), tried);
    let left = missing(&partner, &endpoint).await.len();
    assert!(left > 0 && left == 300 - tried, "{left} left after {tried}");

    reaches(&partner, &endpoint, &endpoint.recover().await, completed(left)).await;
    assert_eq!(sorted(receiver.event_ids()), events);
}

async fn disabling_the_endpoint_stops_a_recovery(mut world: World) {
    let partner = world.start().await.partner().await;
    let (events, endpoint, receiver, recovery) = under_way(&partner).await;
    endpoint.switch("disabled").await;
    receiver.release(200);
    reaches(&partner, &endpoint, &recovery, json!({"status": "stopped"})).await;
    endpoint.settled().await;
    endpoint.switch("enabled").await;
    reaches(&partner, &endpoint, &endpoint.recover().await, json!({"status": "completed", "outstanding": 0})).await;
    assert_eq!(sorted(receiver.event_ids()), events);
}

async fn a_revoked_location_or_a_lost_scope_is_not_recovered(mut world: World) {
    let revoked = world.start().await.shop().await;
    let (partner, kept) = (&revoked.partner, revoked.partner.shop().await);
    let publish = async |shop: &Shop| {
        let event = json!({"type": "booking.created", "location_id": shop.id, "data": {"id": "1"}});
        shop.platform.post("/events", event).await.accepted()
    };
    publish(&revoked).await;
    partner.publish("order.paid").await;
    let visible = publish(&kept).await;
    let fields = json!({"event_types": ["booking.*", "order.*"]});
    let (endpoint, receiver) = partner.endpoint_with(fields, Reply::Status(200)).await;
    assert_eq!(preview(&endpoint, 0).await, [0, 3, 0]);

    revoked.revoke(partner).await;
    assert_eq!(preview(&endpoint, 0).await, [0, 2, 0]);
    partner.change_app(json!({"scopes": ["webhooks:read", "webhooks:write", "bookings:read"]})).await;
    assert_eq!(missing(partner, &endpoint).await, visible);
    reaches(partner, &endpoint, &endpoint.recover().await, completed(1)).await;
    assert_eq!((receiver.event_ids(), endpoint.deliveries("").await.len()), (visible, 1));
}
