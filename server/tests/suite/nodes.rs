//! Several nodes on one Postgres database.

use crate::harness::*;

only_on!(
    Postgres: nodes_that_start_together_share_the_work_without_duplicates,
    a_revoked_key_stops_working_on_every_node,
    a_change_on_one_node_routes_the_next_event_on_another,
    a_node_that_froze_cannot_overwrite_the_work_of_its_successor,
);

async fn nodes_that_start_together_share_the_work_without_duplicates(mut world: World) {
    let (one, other) = tokio::join!(world.another_node(), world.another_node());
    let platform = world.start().await;
    let partner = platform.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;

    let batch = json!({"events": vec![partner.event("order.paid"); 400]});
    let publish = async |node| platform.through(node).post("/events/batch", &batch).await.accepted();
    let events = tokio::join!(publish(&one), publish(&other));
    one.stop().await;
    endpoint.settled().await;
    assert_eq!(sorted(receiver.event_ids()), sorted([events.0, events.1].concat()));
}

async fn a_revoked_key_stops_working_on_every_node(mut world: World) {
    let platform = world.start().await;
    let (partner, other) = (platform.partner().await, world.another_node().await);
    partner.through(&other).get("/me").await.ok();

    platform.delete(&format!("/apps/{}/keys/{}", partner.app_id, partner.key_id)).await.ok();
    world.clock.advance(std::time::Duration::from_secs(2));
    eventually(async || {
        let answer = partner.through(&other).get("/me").await;
        (answer.status == 401).then_some(()).ok_or(answer.text)
    })
    .await;
}

async fn a_node_that_froze_cannot_overwrite_the_work_of_its_successor(mut world: World) {
    world.set(&settings::ATTEMPT_TIMEOUT, "5m");
    let frozen = world.serve().await;
    let partner = world.platform_key_from_command().await.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    receiver.next([Reply::Hang]);
    let event = partner.publish("order.paid").await;
    receiver.received(1).await;

    frozen.signal("STOP").await;
    world.database.sql("UPDATE leases SET expires_at = 0").await;
    world.restart().await;
    endpoint.delivery(&event, json!({"status": "succeeded"})).await;

    receiver.release(500);
    frozen.signal("CONT").await;
    frozen.signal("TERM").await;
    assert!(frozen.ended().await.success());
    let kept = json!({"status": "succeeded", "response_status": 200, "next_attempt_at": null});
    assert_eq!(endpoint.delivery(&event, kept).await.items("attempts").len(), 2);
}

async fn a_change_on_one_node_routes_the_next_event_on_another(mut world: World) {
    let platform = world.start().await;
    let (partner, other) = (platform.partner().await, world.another_node().await);
    let publish = async |event_type| platform.through(&other).post("/events", partner.event(event_type)).await;
    publish("order.paid").await.accepted();

    let (endpoint, first) = partner.endpoint_answering(Reply::Status(200)).await;
    let to_first = publish("order.paid").await.accepted();
    let second = Receiver::answering(Reply::Status(200)).await;
    endpoint.change(json!({"notification_url": second.url()})).await.ok();
    let to_second = publish("order.paid").await.accepted();
    endpoint.settled().await;
    endpoint.change(json!({"event_types": ["booking.*"]})).await.ok();
    publish("order.paid").await.accepted();
    endpoint.switch("disabled").await;
    publish("booking.created").await.accepted();
    assert_eq!((endpoint.settled().await.len(), first.event_ids(), second.event_ids()), (2, to_first, to_second));

    platform.put("/event_types/booking.created", json!({"scope": "other:read"})).await.ok();
    publish("booking.created").await.refused(403, "INSUFFICIENT_SCOPE");
    publish("order.paid").await.accepted();
    partner.change_app(json!({"scopes": []})).await;
    publish("order.paid").await.refused(403, "INSUFFICIENT_SCOPE");
}
