//! Which apps a location's events reach, and what is left to one whose grant is revoked.

use std::time::Duration;

use crate::harness::*;

on_both_databases!(
    a_locations_event_goes_to_each_granted_app_and_a_narrow_one_to_the_connected_app,
    a_grant_covers_only_the_scopes_consented_to,
    a_revoked_app_can_read_find_and_be_sent_nothing,
);

/// Answers the ledger entries.
async fn publish(shop: &Shop, event_type: &str) -> Vec<Value> {
    let event = json!({"type": event_type, "location_id": shop.id, "data": shop.partner.event(event_type)["data"]});
    shop.platform.post("/events", event).await.with_status(202).items("data").to_vec()
}

async fn recipients(shop: &Shop, event_type: &str) -> Vec<String> {
    sorted(publish(shop, event_type).await.iter().map(|entry| entry.text("app_id")).collect())
}

async fn a_locations_event_goes_to_each_granted_app_and_a_narrow_one_to_the_connected_app(mut world: World) {
    let platform = world.start().await;
    let (shop, elsewhere) = (platform.shop().await, platform.shop().await);
    let (connected, onlooker) = (&shop.partner, shop.onlooker().await);
    let (_, receiver) = onlooker.endpoint_answering(Reply::Status(200)).await;

    assert_eq!(recipients(&shop, "order.paid").await, sorted(vec![connected.app_id.clone(), onlooker.app_id.clone()]));
    let (one, other) = (connected.events("order.paid").await, onlooker.events("order.paid").await);
    assert_ne!(one[0]["id"], other[0]["id"]);
    assert_eq!(receiver.received(1).await[0].json(), other[0]);
    assert!(elsewhere.partner.events("order.").await.is_empty());
    assert!(platform.key_for(&connected.app_id, "live").await.events("").await.is_empty());

    let narrow = ["order.notification", "order.validation_requested", "store.status.changed"];
    for event_type in narrow {
        assert_eq!(recipients(&shop, event_type).await, [&*connected.app_id]);
    }
    connected.delete(&shop.connection()).await.ok();
    for event_type in narrow {
        assert!(recipients(&shop, event_type).await.is_empty());
    }
}

async fn a_grant_covers_only_the_scopes_consented_to(mut world: World) {
    let shop = world.start().await.shop().await;
    let app = shop.platform.partner_with(&["webhooks:read"]).await;
    shop.grant(&app, json!({"scopes": ["orders:read"]})).await.invalid("scopes[0]", "INVALID");
    for _ in 0..2 {
        shop.grant(&app, json!({})).await.ok().assert_has(json!({"scopes": ["webhooks:read"]}));
    }
    assert_eq!(app.events("store.provisioned").await.len(), 1);
    assert_eq!(shop.partner.events("store.provisioned").await.len(), 1);

    app.change_app(json!({"scopes": ALL_SCOPES})).await;
    assert_eq!(recipients(&shop, "order.paid").await, [&*shop.partner.app_id]);
    shop.grant(&app, json!({})).await.ok();
    let order = shop.place().await;
    assert_eq!(app.heard_of(&order).await, ["created"]);

    let event = app.events("order.").await[0].text("id");
    for narrowed in [&app, &shop.partner] {
        shop.grant(narrowed, json!({"scopes": ["bookings:read"]})).await.ok();
        assert!(narrowed.events("order.").await.is_empty() && narrowed.ids("/orders").await.is_empty());
    }
    app.get(&format!("/webhook_events/{event}")).await.refused(404, "NOT_FOUND");
}

async fn a_revoked_app_can_read_find_and_be_sent_nothing(mut world: World) {
    world.set(&settings::RETRY_SCHEDULE, "1h");
    let shop = world.start().await.shop().await;
    let (partner, member, onlooker) = (&shop.partner, shop.owner(&world).await, shop.onlooker().await);
    let (endpoint, receiver) = partner.endpoint_answering(Reply::with_body(500, "", CUSTOMER.as_bytes())).await;
    let order = shop.place().await;
    let (mut events, mut confirmations) = (Vec::new(), Vec::new());
    for event in partner.events("order.").await.iter().map(|event| event.text("id")) {
        endpoint.delivery(&event, json!({"status": "pending", "response_excerpt": CUSTOMER})).await;
        events.push(event);
    }
    let late = Receiver::answering(Reply::Status(200)).await;
    partner.subscribe(&late.url(), &["order.*"]).await;
    let search = async |id: &str| member.call("load_search", json!({"q": id})).await.ok();
    for event in &events {
        confirmations.push(member.confirmation(event).await);
        assert!(search(event).await.is_string());
    }
    assert!(search(&order).await.is_string());

    receiver.keep_answering(Reply::Status(200));
    member.call("revoke_app", json!({})).await.ok();
    let left = partner.events("").await;
    assert_eq!(left.iter().map(|event| event.text("type")).collect::<Vec<_>>(), ["store.deprovisioned"]);
    assert_eq!(receiver.received(3).await[2].json(), left[0]);
    for (event, confirmation) in events.iter().zip(&confirmations) {
        let ended = endpoint.delivery(event, json!({"status": "failed", "error_code": "ACCESS_REVOKED"})).await;
        let read = json!([ended, endpoint.deliveries("").await]).to_string();
        assert!([&*order, CUSTOMER, &shop.id].iter().all(|secret| !read.contains(secret)), "{read}");
        partner.get(&format!("/webhook_events/{event}")).await.refused(404, "NOT_FOUND");
        partner.replay(event).await.refused(404, "NOT_FOUND");
        member.call("load_review", json!({"event": event})).await.refused(404, "NOT_FOUND");
        member.confirm(event, confirmation).await.refused(404, "NOT_FOUND");
        assert!(search(event).await.is_null());
        assert!(!member.call("load_events", json!({})).await.ok().to_string().contains(event));
    }
    assert!(search(&order).await.is_null());
    member.call("load_order", json!({"order": order})).await.refused(404, "NOT_FOUND");
    member.call("load_test_orders", json!({})).await.refused(404, "NOT_FOUND");
    member.call("mark_paid", json!({"id": order})).await.refused(404, "NOT_FOUND");

    shop.try_place().await.refused(409, "NO_ORDER_RECEIVER");
    shop.platform.step(&order, "cancel").await.ok();
    assert_eq!(onlooker.heard_of(&order).await, ["cancelled", "created"]);
    assert_eq!(recipients(&shop, "order.paid").await, [&*onlooker.app_id]);
    world.clock.advance(Duration::from_secs(2 * 3600));
    a_quiet_moment().await;
    assert_eq!((receiver.count(), late.count()), (3, 0));
}
