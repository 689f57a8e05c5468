//! The same key and body give the first answer again.

use std::time::Duration;

use tokio::task::JoinSet;

use crate::harness::*;

on_both_databases!(
    a_key_holds_for_a_day_and_across_a_restart,
    the_events_of_a_batch_share_the_headers_key_space,
    concurrent_requests_with_one_key_make_one_event,
);
only_on!(Postgres: concurrent_requests_to_two_nodes_make_one_event);

async fn a_key_holds_for_a_day_and_across_a_restart(mut world: World) {
    let platform = world.start().await;
    let (partner, keyed) = (platform.partner().await, platform.with_header("Idempotency-Key", "once"));
    let first = keyed.post("/events", partner.event("order.paid")).await.accepted();

    world.clock.advance(Duration::from_hours(24));
    world.restart().await;
    a_quiet_moment().await;
    assert_eq!(keyed.post("/events", partner.event("order.paid")).await.accepted(), first);
    keyed.post("/events", partner.event("order.created")).await.refused(409, "IDEMPOTENCY_CONFLICT");
    assert_eq!(partner.ids("/webhook_events").await, first);
}

async fn the_events_of_a_batch_share_the_headers_key_space(mut world: World) {
    let platform = world.start().await;
    let partner = platform.partner().await;
    let keyed = |event_type, key| {
        let mut event = partner.event(event_type);
        event["idempotency_key"] = json!(key);
        event
    };
    let single = platform.with_header("Idempotency-Key", "a").post("/events", partner.event("order.paid")).await;

    let events =
        [keyed("order.paid", "a"), keyed("order.paid", "b"), keyed("order.paid", "b"), partner.event("order.paid")];
    let (whole, batch) = (platform.with_header("Idempotency-Key", "whole"), json!({"events": events}));
    let ids = whole.post("/events/batch", &batch).await.accepted();
    assert_eq!((&ids[0], &ids[1]), (&single.accepted()[0], &ids[2]));
    assert_eq!(whole.post("/events/batch", &batch).await.accepted(), ids);

    let clash = json!({"events": [keyed("order.paid", "c"), keyed("order.created", "a")]});
    let refusal = platform.post("/events/batch", clash).await;
    refusal.refused(409, "IDEMPOTENCY_CONFLICT").blames("events[1].idempotency_key", "CONFLICT");
    assert_eq!(partner.ids("/webhook_events").await.len(), 3);
}

/// Sends each of several keys many times at once, by each of `ways` in turn.
async fn race(partner: &Partner, ways: &[Api]) {
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    let mut events = Vec::new();
    for key in 0..10 {
        let mut requests = JoinSet::new();
        for way in ways.iter().cycle().take(10) {
            let (keyed, event) = (way.with_header("Idempotency-Key", &key.to_string()), partner.event("order.paid"));
            requests.spawn(async move { keyed.post("/events", event).await.accepted() });
        }
        let mut ids = requests.join_all().await.concat();
        ids.dedup();
        assert_eq!(ids.len(), 1, "{ids:?}");
        events.extend(ids);
    }
    endpoint.settled().await;
    assert_eq!(sorted(receiver.event_ids()), sorted(events));
}

async fn concurrent_requests_with_one_key_make_one_event(mut world: World) {
    let platform = world.start().await;
    race(&platform.partner().await, &[platform.0]).await;
}

async fn concurrent_requests_to_two_nodes_make_one_event(mut world: World) {
    let platform = world.start().await;
    let other = world.another_node().await;
    race(&platform.partner().await, &[platform.through(&other), platform.0]).await;
}
