//! Which endpoints an event goes to.

use crate::harness::*;

on_both_databases!(
    each_matching_endpoint_of_the_app_and_environment_gets_its_own_delivery,
    a_type_needs_its_scope,
    losing_a_scope_ends_pending_deliveries_and_hides_their_events,
);

async fn each_matching_endpoint_of_the_app_and_environment_gets_its_own_delivery(mut world: World) {
    const TYPES: [&str; 4] = ["order.paid", "order.validation_requested", "store.status.changed", "booking.created"];
    let platform = world.start().await;
    let (partner, other) = (platform.partner().await, platform.partner().await);
    let live = platform.key_for(&partner.app_id, "live").await;
    let mut expectations = Vec::new();
    for (owner, patterns, gets) in [
        (&partner, &["*"][..], &[0, 2, 3][..]),
        (&partner, &["order.*", "order.paid"], &[0]),
        (&partner, &["store.*"], &[2]),
        (&partner, &["order.validation_requested", "booking.created"], &[1, 3]),
        (&partner, &["menu.sync.*"], &[]),
        (&live, &["*"], &[]),
        (&other, &["*"], &[]),
    ] {
        let receiver = Receiver::answering(Reply::Status(200)).await;
        expectations.push((owner.subscribe(&receiver.url(), patterns).await, receiver, gets));
    }
    let events =
        platform.post("/events/batch", json!({"events": TYPES.map(|name| partner.event(name))})).await.accepted();

    for (endpoint, receiver, gets) in expectations {
        assert_eq!(endpoint.settled().await.len(), gets.len());
        assert_eq!(sorted(receiver.event_ids()), sorted(gets.iter().map(|index| events[*index].clone()).collect()));
    }
}

async fn a_type_needs_its_scope(mut world: World) {
    let platform = world.start().await;
    let partner = platform.partner_with(&["webhooks:read", "webhooks:write", "bookings:read"]).await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    for pattern in ["order.paid", "order.*"] {
        partner.try_subscribe(&receiver.url(), &[pattern]).await.refused(403, "INSUFFICIENT_SCOPE");
        endpoint.change(json!({"event_types": [pattern]})).await.refused(403, "INSUFFICIENT_SCOPE");
    }
    platform.post("/events", partner.event("order.paid")).await.refused(403, "INSUFFICIENT_SCOPE");
    endpoint.test(json!({"event_type": "order.paid"})).await.refused(403, "INSUFFICIENT_SCOPE");
    assert_eq!(world.database.count("events").await, 0);

    partner.change_app(json!({"scopes": ALL_SCOPES})).await;
    endpoint.delivery(&partner.publish("order.paid").await, json!({"status": "succeeded"})).await;
}

async fn losing_a_scope_ends_pending_deliveries_and_hides_their_events(mut world: World) {
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    receiver.next([Reply::Status(500), Reply::Status(500)]);
    let (order, booking) = (partner.publish("order.paid").await, partner.publish("booking.created").await);
    for event in [&order, &booking] {
        endpoint.delivery(event, json!({"attempt_count": 1})).await;
    }

    partner.change_app(json!({"scopes": ["webhooks:read", "webhooks:write", "bookings:read"]})).await;
    world.clock.advance(std::time::Duration::from_mins(1));
    endpoint.delivery(&order, json!({"status": "failed", "error_code": "ACCESS_REVOKED", "attempt_count": 1})).await;
    endpoint.delivery(&booking, json!({"status": "succeeded"})).await;
    partner.get(&format!("/webhook_events/{order}")).await.refused(404, "NOT_FOUND");
    partner.replay(&order).await.refused(404, "NOT_FOUND");
    assert_eq!((partner.ids("/webhook_events").await, receiver.count()), (vec![booking], 3));
}
