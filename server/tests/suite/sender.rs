//! One attempt, against receivers and networks that misbehave.

use tokio::net::{TcpSocket, TcpStream};

use crate::harness::*;

on_both_databases!(
    any_bytes_after_a_200_are_one_success_with_a_text_excerpt,
    each_kind_of_failure_has_its_code,
    a_redirect_is_not_followed,
    a_kept_alive_connection_that_closes_as_it_is_reused_costs_no_attempt,
    a_name_with_a_dead_and_a_live_address_is_always_delivered_to,
    a_failed_lookup_is_retried_like_any_failure,
    ten_thousand_events_for_a_hanging_endpoint_hold_up_no_other,
);

/// `ok`, compressed.
const GZIP: &[u8] = b"\x1f\x8b\x08\0\0\0\0\0\0\x03\xcb\xcf\x06\0\x47\xdd\xdc\x79\x02\0\0\0";

async fn any_bytes_after_a_200_are_one_success_with_a_text_excerpt(mut world: World) {
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(500)).await;
    let excerpt_of = async |reply| {
        receiver.next([reply]);
        let event = partner.publish("order.paid").await;
        let delivery = endpoint.delivery(&event, json!({"attempt_count": 1})).await;
        delivery.assert_has(json!({"status": "succeeded", "response_status": 200}));
        assert_eq!(delivery.items("attempts").len(), 1);
        delivery.text("response_excerpt")
    };
    assert_eq!(excerpt_of(Reply::with_body(200, "", b"\xe2\x00\xff")).await, "\u{fffd}\0\u{fffd}");
    assert!(!excerpt_of(Reply::with_body(200, "Content-Encoding: gzip\r\n", GZIP)).await.is_empty());
    assert_eq!(excerpt_of(Reply::with_body(200, "", "한".repeat(9000).as_bytes())).await, "한".repeat(1024));
    assert_eq!(excerpt_of(Reply::Endless(64 * 1024)).await, "x".repeat(1024));
    assert!(excerpt_of(Reply::Endless(1)).await.starts_with('x'));
    assert_eq!(excerpt_of(Reply::Raw(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\npart".into())).await, "part");
}

async fn each_kind_of_failure_has_its_code(mut world: World) {
    world.set(&settings::ATTEMPT_TIMEOUT, "2s");
    let partner = world.start().await.partner().await;
    for (reply, code, status) in [
        (Reply::Status(404), "NON_2XX", Some(404)),
        (Reply::Hang, "TIMEOUT", None),
        (Reply::HangUp, "CONNECTION_FAILED", None),
        (Reply::Raw(b"not HTTP\r\n\r\n".into()), "CONNECTION_FAILED", None),
    ] {
        let (endpoint, receiver) = partner.endpoint_answering(reply).await;
        let result = endpoint.test("").await.ok();
        result.assert_has(json!({"delivered": false, "error_code": code, "response_status": status}));
        assert_eq!(receiver.count(), 1, "{code}");
    }
}

async fn a_redirect_is_not_followed(mut world: World) {
    let partner = world.start().await.partner().await;
    let elsewhere = Receiver::answering(Reply::Status(200)).await;
    let redirect = Reply::with_body(307, &format!("Location: {}\r\n", elsewhere.url()), b"");
    let (endpoint, _) = partner.endpoint_answering(redirect).await;
    endpoint.test("").await.ok().assert_has(json!({"error_code": "NON_2XX", "response_status": 307}));
    assert_eq!(elsewhere.count(), 0);
}

async fn a_kept_alive_connection_that_closes_as_it_is_reused_costs_no_attempt(mut world: World) {
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    endpoint.delivery(&partner.publish("order.paid").await, json!({"status": "succeeded"})).await;

    receiver.next([Reply::HangUp]);
    let delivery = endpoint.delivery(&partner.publish("order.paid").await, json!({"attempt_count": 1})).await;
    delivery.assert_has(json!({"status": "succeeded"}));
    assert_eq!(receiver.count(), 3);
}

async fn a_name_with_a_dead_and_a_live_address_is_always_delivered_to(mut world: World) {
    world.set(&settings::ALLOW_TARGETS, "127.0.0.1,127.0.0.2");
    world.set(&settings::ATTEMPT_TIMEOUT, "6s");
    let partner = world.start().await.partner().await;
    let live = Receiver::answering(Reply::Status(200)).await;
    // A listener whose backlog is full neither accepts a connection nor refuses it.
    let dead = TcpSocket::new_v4().unwrap();
    dead.bind(([127, 0, 0, 2], live.address.port()).into()).unwrap();
    let dead = dead.listen(0).unwrap();
    let _filler = TcpStream::connect(dead.local_addr().unwrap()).await.unwrap();
    world.dns.point("two.test", &["127.0.0.2", "127.0.0.1"]);
    let endpoint = partner.subscribe(&format!("http://two.test:{}/", live.address.port()), &["*"]).await;

    for event in partner.publish_many("order.paid", 10).await {
        endpoint.delivery(&event, json!({"attempt_count": 1})).await.assert_has(json!({"status": "succeeded"}));
    }
}

async fn a_failed_lookup_is_retried_like_any_failure(mut world: World) {
    let partner = world.start().await.partner().await;
    let receiver = Receiver::answering(Reply::Status(200)).await;
    world.dns.point("flaky.test", &["127.0.0.1"]);
    let endpoint = partner.subscribe(&format!("http://flaky.test:{}/", receiver.address.port()), &["*"]).await;

    world.dns.forget("flaky.test");
    let event = partner.publish("order.paid").await;
    let delivery = endpoint.delivery(&event, json!({"status": "pending", "error_code": "DNS_FAILED"})).await;
    world.dns.point("flaky.test", &["127.0.0.1"]);
    world.clock.advance_past(delivery.number("next_attempt_at"));
    endpoint.delivery(&event, json!({"status": "succeeded", "attempt_count": 2})).await;
}

async fn ten_thousand_events_for_a_hanging_endpoint_hold_up_no_other(mut world: World) {
    world.set(&settings::ATTEMPT_TIMEOUT, "1h");
    let partner = world.start().await.partner().await;
    let (hanging, healthy) = (Receiver::answering(Reply::Hang).await, Receiver::answering(Reply::Status(200)).await);
    partner.subscribe(&hanging.url(), &["*"]).await;
    let endpoint = partner.subscribe(&healthy.url(), &["booking.*"]).await;
    for _ in 0..10 {
        partner.publish_many("order.paid", 1000).await;
    }
    hanging.received(1).await;

    let events = partner.publish_many("booking.created", 200).await;
    endpoint.settled().await;
    assert_eq!(sorted(healthy.event_ids()), sorted(events));
    assert_eq!(world.database.count("queue WHERE attempts = 0").await, 10_200, "waiting costs no attempt");
    assert!(hanging.count() < 200, "the backlog stays in the database");
}
