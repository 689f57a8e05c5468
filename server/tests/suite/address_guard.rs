//! Which URLs can be registered. Nothing is sent here but to the test's own listeners.

use tokio::net::TcpListener;

use crate::harness::*;

on_both_databases!(
    every_spelling_of_a_private_address_is_refused,
    a_name_that_does_not_resolve_yet_is_kept_exactly_as_given,
    a_name_is_checked_again_when_it_is_dialled,
);

async fn every_spelling_of_a_private_address_is_refused(mut world: World) {
    world.set(&settings::ALLOW_TARGETS, "");
    let partner = world.start().await.partner().await;
    world.dns.point("inside.test", &["10.0.0.1"]);
    let hosts = "127.0.0.1 [::1] [::ffff:127.0.0.1] 0x7f.1 2130706433 0177.0.0.1 127.1 localhost localhost. LOCALHOST
                 app.localhost 0.0.0.0 192.168.0.1 [64:ff9b::7f00:1] [2002:7f00:1::] inside.test";
    for host in hosts.split_whitespace() {
        partner.try_subscribe(&format!("https://{host}/"), &["*"]).await.invalid("notification_url", "BLOCKED_ADDRESS");
    }
    partner.try_subscribe("http://new.test/", &["*"]).await.invalid("notification_url", "BLOCKED_ADDRESS");
    for url in ["https://user:word@new.test/", "ftp://new.test/", "new.test/hook", "https://new.test/a b"] {
        partner.try_subscribe(url, &["*"]).await.invalid("notification_url", "INVALID");
    }
    assert_eq!(world.database.count("endpoints").await, 0);

    let endpoint = partner.subscribe("https://new.test/", &["*"]).await;
    let moved = endpoint.change(json!({"notification_url": "https://inside.test/"})).await;
    moved.invalid("notification_url", "BLOCKED_ADDRESS");
    endpoint.read().await.assert_has(json!({"notification_url": "https://new.test/"}));
}

async fn a_name_that_does_not_resolve_yet_is_kept_exactly_as_given(mut world: World) {
    let partner = world.start().await.partner().await;
    let endpoint = partner.subscribe(" https://Host.test:443?n=O'B\n", &["*"]).await;
    endpoint.read().await.assert_has(json!({"notification_url": "https://Host.test:443?n=O'B"}));
}

async fn a_name_is_checked_again_when_it_is_dialled(mut world: World) {
    let partner = world.start().await.partner().await;
    let exempt = Receiver::answering(Reply::Status(200)).await;
    let port = exempt.address.port();
    let guarded = Receiver::on(TcpListener::bind(("127.0.0.2", port)).await.unwrap(), Reply::Status(200));
    world.dns.point("moving.test", &["127.0.0.1"]);
    let endpoint = partner.subscribe(&format!("http://moving.test:{port}/"), &["*"]).await;

    world.dns.point("moving.test", &["127.0.0.1", "127.0.0.2"]);
    endpoint.test("").await.ok().assert_has(json!({"error_code": "BLOCKED_ADDRESS"}));
    assert_eq!((exempt.count(), guarded.count()), (0, 0));
}
