//! A catalogue of one's own, and the operator's events.

use std::time::Duration;

use crate::harness::*;

on_both_databases!(
    an_archived_type_keeps_its_history,
    the_operator_hears_of_each_endpoint_but_its_own,
    only_the_operators_app_sees_the_built_in_types,
);

async fn an_archived_type_keeps_its_history(mut world: World) {
    world.set(&settings::CATALOG, "none");
    let platform = world.start().await;
    let (partner, path) = (platform.partner().await, "/event_types/invoice.paid");
    platform.put(path, json!({"description": "Paid"})).await.ok();
    let event = partner.publish("invoice.paid").await;
    let receiver = Receiver::answering(Reply::Status(200)).await;
    let endpoint = partner.subscribe(&receiver.url(), &["invoice.paid"]).await;

    platform.delete(path).await.ok().assert_has(json!({"archived": true, "description": "Paid"}));
    platform
        .post("/events", partner.event("invoice.paid"))
        .await
        .invalid("type", "UNKNOWN_EVENT_TYPE")
        .saying("archived");
    partner.try_subscribe(&receiver.url(), &["invoice.paid"]).await.invalid("event_types[0]", "UNKNOWN_EVENT_TYPE");
    assert!(platform.list("/event_types").await.is_empty() && partner.list("/webhook_event_types").await.is_empty());
    assert_eq!(partner.ids("/webhook_events?type=invoice.paid").await, [&*event]);
    endpoint.change(json!({"event_types": ["invoice.paid"], "description": "Kept"})).await.ok();
    endpoint.recover().await;
    assert_eq!(receiver.received(1).await[0].json()["id"], event);

    platform.put(path, json!({})).await.ok().assert_has(json!({"archived": false}));
    partner.publish("invoice.paid").await;
    platform.delete("/event_types/absent").await.refused(404, "NOT_FOUND");
}

async fn the_operator_hears_of_each_endpoint_but_its_own(mut world: World) {
    world.set(&settings::RETRY_SCHEDULE, "10h");
    let platform = world.start().await;
    let (partner, operator) = (platform.partner().await, platform.acting_for("app_operator", "live"));
    let (_, told) = operator.endpoint_answering(Reply::Status(200)).await;
    let (own, _gone) = operator.endpoint_with(json!({"profile": "standard"}), Reply::Status(410)).await;
    let (endpoint, receiver) = partner.endpoint_with(json!({"profile": "standard"}), Reply::Status(500)).await;

    endpoint.delivery(&partner.publish("order.paid").await, json!({"attempt_count": 1})).await;
    world.clock.advance(Duration::from_mins(6));
    told.received(1).await;
    receiver.next([Reply::Status(410), Reply::Status(200)]);
    partner.publish("order.paid").await;
    told.received(2).await;
    endpoint.switch("enabled").await;
    partner.publish("order.paid").await;

    let expected = [
        ("endpoint.failing", "attempts_failing"),
        ("endpoint.stopped", "gone"),
        ("endpoint.recovered", "attempt_succeeded"),
    ];
    for (request, (name, reason)) in told.received(3).await.iter().zip(expected) {
        assert_eq!(request.json()["type"], name);
        request.json()["data"].assert_has(
            json!({"app_id": partner.app_id, "environment": "test", "endpoint_id": endpoint.id, "reason": reason}),
        );
    }
    own.read().await.assert_has(json!({"status": "disabled"}));
    assert_eq!((operator.ids("/webhook_events").await.len(), partner.ids("/webhook_events").await.len()), (3, 3));
}

async fn only_the_operators_app_sees_the_built_in_types(mut world: World) {
    let platform = world.start().await;
    let (shop, operator) = (platform.shop().await, platform.key_for("app_operator", "live").await);
    let partner = &shop.partner;
    assert_eq!(
        operator.ids("/webhook_event_types").await,
        ["endpoint.failing", "endpoint.recovered", "endpoint.stopped"]
    );
    assert!(!json!(partner.list("/webhook_event_types").await).to_string().contains("endpoint."));
    partner.try_subscribe("https://new.test/", &["endpoint.*"]).await.invalid("event_types[0]", "UNKNOWN_EVENT_TYPE");
    platform
        .patch(&format!("/apps/{}", partner.app_id), json!({"scopes": ["operator:events"]}))
        .await
        .invalid("scopes[0]", "INVALID");
    platform.post("/events", partner.event("endpoint.failing")).await.refused(403, "INSUFFICIENT_SCOPE");
    platform.post("/events", operator.event("endpoint.failing")).await.invalid("app_id", "INVALID");
    platform.put("/event_types/endpoint.failing", json!({"scope": null})).await.invalid("type", "INVALID");
    platform.delete("/event_types/endpoint.failing").await.invalid("type", "INVALID");
    shop.grant(&operator, json!({})).await.refused(404, "NOT_FOUND");
    platform.patch("/apps/app_operator", json!({"status": "suspended"})).await.refused(409, "CONFLICT");
    for built_in in ["/apps/app_operator", "/organizations/org_operator"] {
        platform.delete(built_in).await.refused(409, "CONFLICT");
        platform.get(built_in).await.ok();
    }
}
