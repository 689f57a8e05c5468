//! What each key opens, and what it does not.

use crate::harness::*;

on_both_databases!(
    another_app_or_environment_gets_404_for_every_id,
    a_missing_scope_gets_403,
    a_suspended_app_can_read_and_disable_and_nothing_else,
    a_key_opens_only_its_own_api_until_it_is_revoked,
    every_route_refuses_the_wrong_kind_of_key_and_has_a_row_here,
    a_location_and_its_orders_are_404_without_a_grant_or_in_the_other_environment,
    a_location_needs_the_scope_in_both_the_app_and_its_grant,
    a_suspended_app_can_only_read_a_location_and_its_orders,
);

type Call = (&'static str, String, Value);

/// Every call of the partner API that takes an id, about things that `owner` has.
async fn calls_with_ids(owner: &Partner) -> (Endpoint, Receiver, Vec<Call>) {
    let (endpoint, receiver) = owner.endpoint_answering(Reply::Status(200)).await;
    let recovery = endpoint.recover().await.text("id");
    receiver.next([Reply::Status(500)]);
    let failure = endpoint.give_up_on(&owner.publish("order.paid").await).await;
    let (event, path) = (owner.publish("order.paid").await, &endpoint.path);
    let delivery = endpoint.delivery(&event, json!({"status": "succeeded"})).await.text("id");
    let calls = vec![
        ("GET", path.clone(), json!({})),
        ("GET", format!("{path}/deliveries"), json!({})),
        ("GET", format!("{path}/deliveries/{delivery}"), json!({})),
        ("GET", format!("/webhook_events/{event}"), json!({})),
        ("POST", format!("/webhook_events/{event}/replay"), json!({})),
        ("POST", format!("{path}/test"), json!({})),
        ("POST", format!("{path}/check"), json!({})),
        ("POST", format!("{path}/deliveries/{failure}/redeliver"), json!({})),
        ("POST", format!("{path}/deliveries/redeliver-failed"), json!({})),
        ("POST", format!("{path}/recoveries"), json!({"since": 0})),
        ("GET", format!("{path}/recoveries"), json!({})),
        ("GET", format!("{path}/recoveries/{recovery}"), json!({})),
        ("DELETE", format!("{path}/recoveries/{recovery}"), json!({})),
        ("GET", format!("{path}/missing"), json!({})),
        ("POST", format!("{path}/rotate-secret"), json!({})),
        ("DELETE", format!("{path}/previous-secret"), json!({})),
        ("POST", format!("{path}/resume"), json!({})),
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
    let recovery = owner.ids(&format!("{}/recoveries", endpoint.path)).await.remove(0);

    for stranger in [platform.partner().await, platform.key_for(&owner.app_id, "live").await] {
        for call in &calls {
            make(&stranger, call).await.refused(404, "NOT_FOUND");
        }
        stranger.patch(&endpoint.path, json!({"status": "disabled"})).await.refused(404, "NOT_FOUND");
        assert!(stranger.ids("/webhook_subscriptions").await.is_empty());
        assert!(stranger.ids("/webhook_events").await.is_empty());
        let (own, _) = stranger.endpoint_answering(Reply::Status(200)).await;
        stranger.get(&format!("{}/deliveries/{delivery}", own.path)).await.refused(404, "WEBHOOK_DELIVERY_NOT_FOUND");
        own.post(&format!("deliveries/{delivery}/redeliver"), "").await.refused(404, "WEBHOOK_DELIVERY_NOT_FOUND");
        for method in ["GET", "DELETE"] {
            stranger.send(method, &format!("{}/recoveries/{recovery}", own.path), "").await.refused(404, "NOT_FOUND");
        }
    }
    assert_eq!((endpoint.read().await, receiver.count()), (before, 2));
    for call in &calls {
        let answer = make(&owner, call).await;
        assert!([200, 202].contains(&answer.status), "{answer:?}");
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

/// Every call about a location or its orders, with the scope that it needs. They succeed in this order.
async fn calls_about(shop: &Shop) -> Vec<(&'static str, Call)> {
    let receiver = Receiver::answering(Reply::Status(200)).await;
    let (denied, cancelled) = (shop.place().await, shop.place().await);
    shop.partner.subscribe(&receiver.url(), &["order.validation_requested"]).await;
    let order = shop.place().await;
    let step = |order: &str, step: &str, body| ("orders:write", ("POST", format!("/orders/{order}/{step}"), body));
    vec![
        ("locations:read", ("GET", shop.path.clone(), json!({}))),
        ("locations:read", ("GET", shop.menu(), json!({}))),
        ("menus:write", ("PUT", shop.menu(), json!({"items": []}))),
        ("connections:write", ("DELETE", shop.connection(), json!({}))),
        ("connections:write", ("POST", shop.connection(), json!({}))),
        ("orders:read", ("GET", format!("/orders/{order}"), json!({}))),
        step(&order, "validation", json!({"valid": true})),
        step(&order, "accept", json!({})),
        step(&order, "resend", json!({})),
        step(&order, "ready", json!({})),
        step(&order, "complete", json!({})),
        step(&denied, "deny", json!({})),
        step(&cancelled, "cancel", json!({})),
    ]
}

async fn a_location_and_its_orders_are_404_without_a_grant_or_in_the_other_environment(mut world: World) {
    let platform = world.start().await;
    let sandbox = platform.shop().await;
    let live = platform.key_for(&sandbox.partner.app_id, "live").await.shop().await;
    let find_nothing = async |stranger: &Partner, shop: &Shop, calls: &[(&str, Call)]| {
        for (_, call) in calls {
            make(stranger, call).await.refused(404, "NOT_FOUND");
        }
        stranger.get(&shop.connection()).await.refused(404, "NOT_FOUND");
        for list in ["/locations", "/orders", "/orders?since=0"] {
            assert!(!json!(stranger.list(list).await).to_string().contains(&shop.id), "{list}");
        }
    };
    let (of_sandbox, of_live) = (calls_about(&sandbox).await, calls_about(&live).await);
    find_nothing(&platform.partner_with(EVERY_SCOPE).await, &sandbox, &of_sandbox).await;
    find_nothing(&live.partner, &sandbox, &of_sandbox).await;
    find_nothing(&sandbox.partner, &live, &of_live).await;
    for (_, call) in &of_live {
        make(&live.partner, call).await.ok();
    }
    assert_eq!(sandbox.partner.ids("/locations").await, [&*sandbox.id]);
    sandbox.revoke(&sandbox.partner).await;
    find_nothing(&sandbox.partner, &sandbox, &of_sandbox).await;
}

async fn a_location_needs_the_scope_in_both_the_app_and_its_grant(mut world: World) {
    let shop = world.start().await.shop().await;
    let partner = &shop.partner;
    for (scope, call) in &calls_about(&shop).await {
        let others = json!({"scopes": EVERY_SCOPE.iter().filter(|other| *other != scope).collect::<Vec<_>>()});
        partner.change_app(others.clone()).await;
        make(partner, call).await.refused(403, "INSUFFICIENT_SCOPE").saying("does not hold");
        partner.change_app(json!({"scopes": EVERY_SCOPE})).await;
        shop.grant(partner, others).await.ok();
        make(partner, call).await.refused(403, "INSUFFICIENT_SCOPE").saying("grant does not cover");
        shop.grant(partner, json!({"scopes": [scope]})).await.ok();
        make(partner, call).await.ok();
    }
}

async fn a_suspended_app_can_only_read_a_location_and_its_orders(mut world: World) {
    let shop = world.start().await.shop().await;
    let calls = calls_about(&shop).await;
    shop.partner.change_app(json!({"status": "suspended"})).await;
    for (_, call) in &calls {
        let answer = make(&shop.partner, call).await;
        if call.0 == "GET" {
            answer.ok();
        } else {
            answer.refused(403, "APP_SUSPENDED");
        }
    }
}

/// The partner's routes that take no id of anyone's. The tests above, and those of `listen`, show what a stranger finds there.
const OWN_ONLY: [&str; 11] = [
    "GET /me",
    "GET /webhook_event_types",
    "GET /webhook_events",
    "GET /webhook_subscriptions",
    "POST /webhook_subscriptions",
    "GET /locations",
    "GET /orders",
    "PUT /listener",
    "DELETE /listener",
    "POST /listener/requests",
    "PUT /listener/requests/{id}",
];

async fn every_route_refuses_the_wrong_kind_of_key_and_has_a_row_here(mut world: World) {
    let platform = world.start().await;
    let (shop, revoked, visitor) = (platform.shop().await, platform.partner().await, world.visitor());
    platform.delete(&format!("/apps/{}/keys/{}", revoked.app_id, revoked.key_id)).await.ok();
    let (.., mut rows) = calls_with_ids(&platform.partner().await).await;
    rows.extend(calls_about(&shop).await.into_iter().map(|(_, call)| call));
    rows.push(("GET", shop.connection(), json!({})));
    let cookie = shop.owner(&world).await.cookie();

    for (path, operations) in visitor.get("/openapi.json").await.ok()["paths"].as_object().unwrap() {
        for method in operations.as_object().unwrap().keys().map(|method| method.to_uppercase()) {
            let below = path.strip_prefix("/v1");
            for key in ["", &revoked.key, if below.is_some() { &platform.key } else { &shop.partner.key }] {
                visitor
                    .with_key(key)
                    .with_header("cookie", &cookie)
                    .send(&method, path, "")
                    .await
                    .refused(401, "UNAUTHORIZED");
            }
            let Some(route) = below.filter(|route| !OWN_ONLY.contains(&&*format!("{method} {route}"))) else {
                continue;
            };
            let fits = |(verb, called, _): &Call| {
                let mut parts = called.split('/').zip(route.split('/'));
                *verb == method
                    && called.split('/').count() == route.split('/').count()
                    && parts.all(|(given, wanted)| given == wanted || wanted.starts_with('{'))
            };
            assert!(rows.iter().any(fits), "{method} {path} has no row");
        }
    }
}
