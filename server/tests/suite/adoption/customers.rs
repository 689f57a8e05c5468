//! External ids, imported secrets, and acting for a customer.

use crate::harness::*;

on_both_databases!(
    an_external_id_stands_for_the_id_and_creates_once,
    an_external_id_shows_a_stranger_nothing,
    a_given_secret_is_kept_unless_it_is_unfit,
    a_platform_key_acts_for_one_app_and_is_audited,
    an_operator_opens_any_console_and_is_audited,
);

async fn an_external_id_stands_for_the_id_and_creates_once(mut world: World) {
    let platform = world.start().await;
    let twice = async |path, new: Value| {
        let (one, other) = tokio::join!(platform.post(path, &new), platform.post(path, &new));
        let renamed = platform.post(path, with(new, json!({"name": "Other"}))).await.created();
        assert!(one.created() == other.created() && one.created() == renamed);
        assert_eq!(platform.list(path).await, [renamed]);
        one.created()
    };
    let organization = twice("/organizations", json!({"name": "Own", "external_id": 1042})).await;
    let app = json!({"name": "Own", "external_id": " a/é ", "organization_id": "1042", "scopes": EVERY_SCOPE});
    let app = twice("/apps", app).await;
    let location = json!({"name": "Own", "external_id": "quay", "organization_id": 1042, "environment": "test"});
    let location = twice("/locations", location).await;
    assert_eq!([&organization["external_id"], &app["external_id"]], ["1042", "a/é"]);

    assert_eq!(platform.get("/organizations/1042").await.ok(), organization);
    for (list, last) in [("organizations", "1042"), ("apps", "a%2F%C3%A9"), ("locations", "quay")] {
        assert!(platform.get(&format!("/{list}?starting_after={last}")).await.ok().items("data").is_empty());
        platform.get(&format!("/{list}?starting_after=other")).await.invalid("starting_after", "INVALID");
    }
    assert_eq!(platform.list("/apps?organization_id=1042").await, [platform.get("/apps/a%2F%C3%A9").await.ok()]);
    platform.put("/locations/quay/grants/a%2F%C3%A9", "").await.ok().assert_has(json!({"app_id": app["id"]}));
    let partner = platform.acting_for("a/é", "test");
    partner.post("/locations/quay/connection", "").await.ok().assert_has(json!({"location_id": location["id"]}));
    let shop = Shop { platform: platform.clone(), partner: partner.clone(), id: "quay".into(), path: String::new() };
    shop.try_place().await.created().assert_has(json!({"location_id": location["id"]}));
    let events =
        [partner.event("order.paid"), json!({"type": "order.paid", "location_id": "quay", "data": {"order_id": "1"}})];
    let published = platform.post("/events/batch", json!({"events": events})).await.with_status(202);
    assert_eq!(Vec::from_iter(published.items("data").iter().map(|entry| &entry["app_id"])), [&app["id"]; 2]);

    let keyed = platform.with_header("idempotency-key", "once");
    let by_id = with(partner.event("order.paid"), json!({"app_id": app["id"]}));
    assert_eq!(keyed.post("/events", &events[0]).await.accepted(), keyed.post("/events", by_id).await.accepted());
    for unfit in [organization["id"].clone(), json!(""), json!("a\0"), json!("x".repeat(201)), json!(1.5)] {
        let refusal = platform.post("/organizations", json!({"name": "Own", "external_id": unfit})).await;
        refusal.refused(400, "VALIDATION_FAILED").saying("external_id");
    }
    platform.get("/apps/1042").await.refused(404, "NOT_FOUND");
    platform.post("/events", with(events[0].clone(), json!({"app_id": "1042"}))).await.blames("app_id", "NOT_FOUND");
}

async fn an_external_id_shows_a_stranger_nothing(mut world: World) {
    let platform = world.start().await;
    let organization = platform.partner().await.organization().await;
    let new = json!({"name": "Own", "external_id": "quay", "organization_id": organization, "environment": "test"});
    platform.post("/locations", new).await.created();
    for (scopes, status) in [(EVERY_SCOPE, 404), (&[], 403)] {
        let stranger = platform.partner_with(scopes).await;
        let (present, absent) = (stranger.get("/locations/quay").await, stranger.get("/locations/other").await);
        assert_eq!(present.with_status(status), absent.with_status(status));
    }
}

async fn a_given_secret_is_kept_unless_it_is_unfit(mut world: World) {
    let partner = world.start().await.partner().await;
    let standard = |characters| format!("whsec_{}", "A".repeat(characters));
    for (profile, fit, next, unfit) in [
        ("maple", "x".repeat(16), "y".repeat(256), ["x".repeat(15), "x".repeat(257), "two\nlines of a secret".into()]),
        (
            "standard",
            standard(32),
            standard(44),
            [standard(31) + "=", format!("whsec_{}", "?".repeat(32)), String::new()],
        ),
    ] {
        let given = json!({"profile": profile, "signing_secret": format!(" {fit}\n")});
        let (endpoint, receiver) = partner.endpoint_with(given, Reply::Status(200)).await;
        assert_eq!(endpoint.secret, fit);
        for secret in unfit {
            let new = json!({"notification_url": receiver.url(), "event_types": ["*"], "profile": profile, "signing_secret": secret});
            let rotation = endpoint.post("rotate-secret", json!({"signing_secret": secret})).await;
            for refusal in [partner.post("/webhook_subscriptions", new).await, rotation] {
                refusal.refused(400, "VALIDATION_FAILED").saying("signing_secret");
                assert!(secret.is_empty() || !refusal.text.contains(&secret));
            }
        }
        let rotate = async || endpoint.post("rotate-secret", json!({"signing_secret": next})).await.ok();
        let rotated = rotate().await;
        world.clock.advance(model::limits::HOUR);
        assert_eq!(
            (&rotated["signing_secret"], &rotate().await),
            (&json!(next), &rotated),
            "a retry keeps the old secret signing"
        );
    }
    assert_eq!(partner.ids("/webhook_subscriptions").await.len(), 2);
}

async fn audit_log(world: &World, partner: &Partner) -> Vec<Value> {
    let (owner, organization) =
        (world.member(partner, "owner@example.com", "owner").await, partner.organization().await);
    owner.call("load_audit", json!({"organization": organization})).await.ok().items("rows").to_vec()
}

async fn a_platform_key_acts_for_one_app_and_is_audited(mut world: World) {
    let platform = world.start().await;
    let (partner, other) = (platform.partner().await, platform.partner().await);
    let acting = platform.acting_for(&partner.app_id, "test");
    let (endpoint, _receiver) = acting.endpoint_answering(Reply::Status(200)).await;
    assert_eq!(partner.ids("/webhook_subscriptions").await, [&*endpoint.id]);
    for elsewhere in [platform.acting_for(&other.app_id, "test"), platform.acting_for(&partner.app_id, "live")] {
        elsewhere.get(&endpoint.path).await.refused(404, "NOT_FOUND");
    }
    platform.acting_for("nobody", "test").get("/me").await.refused(404, "NOT_FOUND");
    platform.acting_for(&partner.app_id, "staging").get("/me").await.invalid("Spile-Environment", "INVALID");
    platform
        .under("/v1")
        .with_header("spile-app", &partner.app_id)
        .get("/me")
        .await
        .refused(401, "UNAUTHORIZED")
        .saying("Spile-Environment");
    acting.put("/listener", "").await.refused(403, "FORBIDDEN");
    acting.with_key(&other.key).get(&endpoint.path).await.refused(404, "NOT_FOUND");

    let entry = json!({"action": "endpoint.created", "channel": "platform_key", "subject": endpoint.id});
    assert!(audit_log(&world, &partner).await.iter().any(|found| found.has(&entry)));
    let read = json!({"action": "app.opened", "channel": "platform_key"});
    assert!(audit_log(&world, &other).await.iter().any(|found| found.has(&read)));
}

async fn an_operator_opens_any_console_and_is_audited(mut world: World) {
    let platform = world.start().await;
    let partner = platform.partner().await;
    let (endpoint, _receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    let operator = world.operator("operator@example.com").await.at(&partner);
    assert!(operator.opens(&partner).await && operator.opens(&partner).await);
    operator.call("send_test", json!({"id": endpoint.id})).await.ok();

    let log = audit_log(&world, &partner).await;
    let own = log.iter().filter(|entry| entry["actor"] == "operator@example.com").map(|entry| entry.text("action"));
    assert_eq!(Vec::from_iter(own), ["endpoint.tested", "app.opened"]);
    let by_link = world.member(&platform.partner().await, "operator@example.com", "viewer").await;
    assert!(!by_link.opens(&partner).await, "a sign-in link opens one organization, even for an operator");
}
