//! What metrics, logs and a dump of the database show, and what they never do.

use std::{collections::HashMap, fs, time::Duration};

use crate::harness::*;

on_both_databases!(metrics_count_and_time_the_work, neither_logs_nor_a_dump_hold_a_usable_secret);

async fn samples(platform: &Platform) -> HashMap<String, f64> {
    let text = platform.under("").get("/metrics").await.text;
    let samples = text.lines().filter(|line| !line.starts_with('#')).map(|line| line.rsplit_once(' ').unwrap());
    samples.map(|(name, value)| (name.to_owned(), value.parse().unwrap())).collect()
}

async fn metrics_count_and_time_the_work(mut world: World) {
    world.set(&settings::ATTEMPT_TIMEOUT, "5m");
    let platform = world.start().await;
    let partner = platform.partner().await;
    for key in ["", &partner.key] {
        world.visitor().with_key(key).get("/metrics").await.refused(401, "UNAUTHORIZED");
    }
    assert_eq!(samples(&platform).await["spile_oldest_due_seconds"], 0.0);
    let (_, receiver) = partner.endpoint_answering(Reply::Hang).await;
    receiver.next([Reply::Status(200), Reply::Status(200), Reply::Status(500)]);
    partner.publish_many("order.paid", 100).await;

    let expected = [
        ("spile_events_published_total", 100.0),
        ("spile_publish_seconds_count", 1.0),
        (r#"spile_attempts_total{outcome="SUCCEEDED"}"#, 2.0),
        (r#"spile_attempts_total{outcome="NON_2XX"}"#, 1.0),
        ("spile_attempt_seconds_count", 3.0),
        ("spile_delivery_seconds_count", 2.0),
        ("spile_backlog", 98.0),
    ];
    eventually(async || {
        let seen = samples(&platform).await;
        expected.iter().all(|(name, value)| seen.get(*name) == Some(value)).then_some(()).ok_or(format!("{seen:?}"))
    })
    .await;
    world.clock.advance(Duration::from_secs(600));
    assert!((600.0..700.0).contains(&samples(&platform).await["spile_oldest_due_seconds"]));
}

async fn neither_logs_nor_a_dump_hold_a_usable_secret(mut world: World) {
    world.set(&settings::LOG, "trace");
    world.set(&settings::LOG_FORMAT, "json");
    let log = world.folder.join("log");
    let server = world.serve_by(world.command(&["serve"]).stderr(fs::File::create(&log).unwrap())).await;
    let platform = world.platform_key_from_command().await;
    let shop = platform.shop().await;
    let partner = &shop.partner;
    let header = json!({"headers": {"Authorization": "marker-of-a-header"}});
    let (endpoint, receiver) = partner.endpoint_with(header, Reply::with_body(500, "", b"marker-of-an-answer")).await;
    let rotated = endpoint.post("rotate-secret", "").await.ok().text("signing_secret");
    partner.publish_data("order.paid", r#"{"order_id":"marker-of-a-payload"}"#).await.accepted();
    partner
        .publish_data("order.paid", r#"{"order_id":["marker-of-a-payload"]}"#)
        .await
        .refused(400, "VALIDATION_FAILED");
    shop.place().await;
    receiver.received(2).await;
    let (browser, invitation) =
        (world.browser(), partner.link("invitations", "new@example.com", "owner").await.text("url"));
    browser.redeem(&invitation, PASSWORD).await.ok();
    let unspent = partner.link("sign_in_links", "other@example.com", "owner").await.text("url");
    assert_eq!(browser.page(&format!("/links/{}", token_of(&unspent))).await.status, 200);
    world.visitor().post("/printers/marker-of-a-token", "").await.refused(404, "NOT_FOUND");
    let own_id = partner.with_header("x-request-id", "from-a-proxy").get("/nothing").await;
    let new_id = partner.with_header("x-request-id", "not \"plain\"").get("/nothing").await;
    server.signal("TERM").await;
    assert!(server.ended().await.success());

    let log = fs::read_to_string(log).unwrap();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(own_id.header("x-request-id") == "from-a-proxy" && new_id.header("x-request-id").starts_with("req_"));
    for answer in [own_id, new_id] {
        let refusal = json!({"level": "INFO", "method": "GET", "path": "/v1/nothing", "status": 404});
        assert!(
            lines.iter().any(|line| line["span"]["request_id"] == answer.header("x-request-id") && line.has(&refusal))
        );
    }
    let cookie = browser.cookie();
    let session = cookie.split_once('=').unwrap().1;
    for secret in [
        &platform.key,
        &partner.key,
        &endpoint.secret,
        &rotated,
        "marker-of-a-header",
        PASSWORD,
        session,
        token_of(&unspent),
    ] {
        assert!(!log.contains(secret), "{secret} is in the log");
        assert_eq!(world.database.tables_holding(secret).await, [""; 0], "{secret}");
    }
    assert_eq!(world.database.tables_holding("marker-of-a-payload").await, ["events"]);
    assert_eq!(log.lines().find(|line| line.contains("marker-of")), None);
}
