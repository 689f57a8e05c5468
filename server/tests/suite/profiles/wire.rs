//! Bodies, headers and signatures, as a receiver sees them.

use std::time::Duration;

use tokio::process::Command;

use crate::harness::*;

on_both_databases!(
    each_profile_has_its_own_body_and_headers,
    published_libraries_accept_deliveries_before_during_and_after_a_rotation,
    the_commerce_catalogue_is_thin_and_a_sayren_test_sends_a_real_type,
);

async fn each_profile_has_its_own_body_and_headers(mut world: World) {
    const DATA: &str = r#"{"z":1,"id":"1","a":1.10,"n":1152921506151679042123,"s":"\u0000"}"#;
    world.clock.stop();
    world.clock.advance_to(4_000_000_000);
    let shop = world.start().await.shop().await;
    let subscribe = async |profile| {
        let fields = json!({"profile": profile, "event_types": ["booking.*"]});
        shop.partner.endpoint_with(fields, Reply::Status(200)).await
    };
    let ((sayren, at_sayren), (_, at_standard)) = (subscribe("sayren").await, subscribe("standard").await);
    let id = shop.partner.publish_data("booking.created", DATA).await.accepted().remove(0);
    let (head, time) = (format!(r#"{{"id":"{id}","type":"booking.created""#), "2096-10-02T07:06:40.000Z");

    let request = at_standard.received(1).await.remove(0);
    assert_eq!(request.body, format!(r#"{head},"timestamp":"{time}","data":{DATA}}}"#));
    json!(request.headers)
        .assert_has(json!({"content-type": "application/json", "webhook-id": id, "webhook-timestamp": "4000000000"}));

    let request = at_sayren.received(1).await.remove(0);
    assert_eq!(request.body, format!(r#"{head},"createdAt":"{time}","storeId":null,"data":{DATA}}}"#));
    json!(request.headers).assert_has(json!({
        "content-type": "application/json",
        "user-agent": "Sayren-Webhooks/1.0",
        "sayren-event-id": id,
        "sayren-event-type": "booking.created",
        "sayren-delivery-id": sayren.delivery(&id, json!({"status": "succeeded"})).await["id"],
    }));
    assert!(request.headers["sayren-signature"].starts_with("t=4000000000,v1="));

    let event = json!({"type": "booking.created", "location_id": shop.id, "data": {"id": "1"}});
    shop.platform.post("/events", event).await.accepted();
    assert_eq!(at_sayren.received(2).await[1].json()["storeId"], shop.id);
}

async fn published_libraries_accept_deliveries_before_during_and_after_a_rotation(mut world: World) {
    world.clock.stop();
    let platform = world.start().await;
    for (profile, header, separator) in [("sayren", "sayren-signature", ","), ("standard", "webhook-signature", " ")] {
        let partner = platform.partner().await;
        let (endpoint, receiver) = partner.endpoint_with(json!({"profile": profile}), Reply::Status(200)).await;
        let deliver = async || {
            let before = receiver.count();
            partner.publish_data("booking.created", r#"{"id": "crème 🍮"}"#).await.accepted();
            let request = receiver.received(before + 1).await.remove(before);
            endpoint.settled().await;
            json!({"profile": profile, "headers": request.headers, "body": request.body})
        };
        let accepted_with = async |request: Value, secrets: &[&String]| {
            let case = with(request, json!({"secrets": secrets, "now": world.clock.unix_seconds()}));
            let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/receivers/libraries.mjs");
            let output = Command::new("node").arg(script).arg(case.to_string()).output().await.unwrap();
            assert!(output.status.success(), "Run scripts/test. {}", String::from_utf8_lossy(&output.stderr));
            serde_json::from_slice::<Vec<bool>>(&output.stdout).unwrap()
        };
        let rotate = async || {
            let rotation = endpoint.post("rotate-secret", "").await.ok();
            rotation.assert_has(json!({"previous_expires_at": world.clock.unix_seconds() + 24 * 3600}));
            rotation.text("signing_secret")
        };
        let (before, first) = (deliver().await, &endpoint.secret);
        let second = &rotate().await;
        assert_eq!(accepted_with(before, &[first, second]).await, [true, false]);

        world.clock.advance(Duration::from_hours(24) - Duration::from_millis(1));
        let mut during = deliver().await;
        assert_eq!(accepted_with(during.clone(), &[first, second]).await, [true, true]);
        during["headers"][header] = json!(during["headers"].text(header).rsplit_once(separator).unwrap().0);
        assert_eq!(accepted_with(during, &[first, second]).await, [false, true], "the new signature comes first");
        world.clock.advance(Duration::from_millis(1));
        assert_eq!(accepted_with(deliver().await, &[first, second]).await, [false, true]);
        endpoint.read().await.assert_has(json!({"previous_expires_at": null}));

        let (third, fourth) = (&rotate().await, &rotate().await);
        assert_eq!(accepted_with(deliver().await, &[second, third, fourth]).await, [false, true, true]);
        partner.delete(&format!("{}/previous-secret", endpoint.path)).await.ok();
        assert_eq!(accepted_with(deliver().await, &[third, fourth]).await, [false, true]);
    }
}

async fn the_commerce_catalogue_is_thin_and_a_sayren_test_sends_a_real_type(mut world: World) {
    world.set(&settings::CATALOG, "commerce");
    let partner = world.start().await.partner().await;
    let types = partner.list("/webhook_event_types").await;
    assert_eq!(types.len(), 13);
    for entry in &types {
        let (name, sample) = (entry.text("type"), entry["sample"].clone());
        partner.publish_data(&name, &sample.to_string()).await.accepted();
        let with_buyer = with(sample, json!({"buyerName": "A buyer"})).to_string();
        partner.publish_data(&name, &with_buyer).await.refused(400, "VALIDATION_FAILED");
    }

    let fields = json!({"profile": "sayren", "event_types": ["ORDER.PAID", "REVIEW.CREATED"]});
    let (endpoint, receiver) = partner.endpoint_with(fields, Reply::Status(200)).await;
    endpoint.test("").await.ok();
    endpoint.test(json!({"event_type": "REVIEW.CREATED"})).await.ok();
    for (request, name) in receiver.received(2).await.iter().zip(["ORDER.PAID", "REVIEW.CREATED"]) {
        let sample = &types.iter().find(|entry| entry["type"] == name).unwrap()["sample"];
        request.json().assert_has(json!({"type": name, "data": sample}));
        assert!(request.json().text("id").starts_with("evt_test_"));
    }
}
