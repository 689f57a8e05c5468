//! What each key opens, and what it does not.

use crate::harness::*;

on_both_databases!(
    another_app_or_environment_gets_404_for_every_id,
    a_missing_scope_gets_403,
    a_suspended_app_can_read_and_disable_and_nothing_else,
    a_key_opens_only_its_own_api_until_it_is_revoked,
);

type Call = (&'static str, String, Value);

/// Every call of the partner API that takes an id, about things that `owner` has.
async fn calls_with_ids(owner: &Partner) -> (Endpoint, Receiver, Vec<Call>) {
    let (endpoint, receiver) = owner.endpoint_answering(Reply::Status(200)).await;
    let (event, path) = (owner.publish("order.paid").await, &endpoint.path);
    let delivery = endpoint.delivery(&event, json!({"status": "succeeded"})).await.text("id");
    let calls = vec![
        ("GET", path.clone(), json!({})),
        ("GET", format!("{path}/deliveries"), json!({})),
        ("GET", format!("{path}/deliveries/{delivery}"), json!({})),
        ("GET", format!("/webhook_events/{event}"), json!({})),
        ("POST", format!("/webhook_events/{event}/replay"), json!({})),
        ("POST", format!("{path}/test"), json!({})),
        ("PATCH", path.clone(), json!({"description": "Changed"})),
        ("PATCH", path.clone(), json!({"status": "enabled"})),
        ("DELETE", path.clone(), json!({})),
    ];
    (endpoint, receiver, calls)
}

async fn make(partner: &Partner, (method, path, body): &Call) -> Answer {
    partner
        .send(method, path, if *method == "GET" || *method == "DELETE" { String::new() } else { body.to_string() })
        .await
}

async fn another_app_or_environment_gets_404_for_every_id(mut world: World) {
    let platform = world.start().await;
    let owner = platform.partner().await;
    let (endpoint, receiver, calls) = calls_with_ids(&owner).await;
    let (before, delivery) = (endpoint.read().await, endpoint.deliveries("").await[0].text("id"));

    for stranger in [platform.partner().await, platform.key_for(&owner.app_id, "live").await] {
        for call in &calls {
            make(&stranger, call).await.refused(404, "NOT_FOUND");
        }
        stranger.patch(&endpoint.path, json!({"status": "disabled"})).await.refused(404, "NOT_FOUND");
        assert!(stranger.ids("/webhook_subscriptions").await.is_empty());
        assert!(stranger.ids("/webhook_events").await.is_empty());
        let (own, _) = stranger.endpoint_answering(Reply::Status(200)).await;
        stranger.get(&format!("{}/deliveries/{delivery}", own.path)).await.refused(404, "WEBHOOK_DELIVERY_NOT_FOUND");
    }
    assert_eq!((endpoint.read().await, receiver.count()), (before, 1));
    for call in &calls {
        make(&owner, call).await.ok();
    }
}

async fn a_missing_scope_gets_403(mut world: World) {
    let partner = world.start().await.partner().await;
    let (_, receiver, mut calls) = calls_with_ids(&partner).await;
    calls.extend(
        ["/webhook_subscriptions", "/webhook_events", "/webhook_event_types"]
            .map(|path| ("GET", path.into(), json!({}))),
    );
    let (reads, changes): (Vec<_>, Vec<_>) = calls.iter().partition(|(method, ..)| *method == "GET");

    partner.change_app(json!({"scopes": ["webhooks:read", "orders:read"]})).await;
    for call in &reads {
        make(&partner, call).await.ok();
    }
    for call in changes {
        make(&partner, call).await.refused(403, "INSUFFICIENT_SCOPE");
    }
    partner.try_subscribe(&receiver.url(), &["*"]).await.refused(403, "INSUFFICIENT_SCOPE");

    partner.change_app(json!({"scopes": ["orders:read"]})).await;
    for call in reads {
        make(&partner, call).await.refused(403, "INSUFFICIENT_SCOPE");
    }
    let me = json!({"app_id": partner.app_id, "environment": "test", "scopes": ["orders:read"]});
    partner.get("/me").await.ok().assert_has(me);
}

async fn a_suspended_app_can_read_and_disable_and_nothing_else(mut world: World) {
    let partner = world.start().await.partner().await;
    let (endpoint, receiver, calls) = calls_with_ids(&partner).await;
    partner.change_app(json!({"status": "suspended"})).await;

    for call in &calls {
        let answer = make(&partner, call).await;
        if call.0 == "GET" {
            answer.ok();
        } else {
            answer.refused(403, "APP_SUSPENDED");
        }
    }
    partner.try_subscribe(&receiver.url(), &["*"]).await.refused(403, "APP_SUSPENDED");
    endpoint.change(json!({"status": "disabled", "description": "Too"})).await.refused(403, "APP_SUSPENDED");
    endpoint.change(json!({"status": "disabled"})).await.ok().assert_has(json!({"status": "disabled"}));
}

async fn a_key_opens_only_its_own_api_until_it_is_revoked(mut world: World) {
    let platform = world.start().await;
    let (partner, other) = (platform.partner().await, platform.partner().await);
    assert!(partner.key.starts_with("mpk_test_"));
    assert!(platform.key_for(&partner.app_id, "live").await.key.starts_with("mpk_live_"));
    for key in ["", "spk_wrong", &partner.key] {
        platform.with_key(key).post("/events", partner.event("order.paid")).await.refused(401, "UNAUTHORIZED");
    }
    for key in ["", "mpk_test_wrong", &platform.key] {
        partner.with_key(key).get("/me").await.refused(401, "UNAUTHORIZED");
    }

    platform.delete(&format!("/apps/{}/keys/{}", other.app_id, partner.key_id)).await.refused(404, "NOT_FOUND");
    let key = format!("/apps/{}/keys/{}", partner.app_id, partner.key_id);
    assert!(!platform.get(&key).await.ok().to_string().contains(&partner.key));
    partner.get("/me").await.ok();
    platform.delete(&key).await.ok();
    partner.get("/me").await.refused(401, "UNAUTHORIZED");
}
