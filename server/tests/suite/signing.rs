//! A receiver that shares no code with Spile verifies what it sends.

use std::fs;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tokio::process::Command;

use crate::harness::*;

on_both_databases!(
    a_node_receiver_verifies_a_delivery_over_http,
    a_node_receiver_verifies_a_delivery_over_https_once_its_ca_is_trusted,
    a_request_has_the_maple_envelope_and_headers,
);

/// Answers the process and its port.
async fn node_receiver(world: &World, tls_files: &[&str]) -> (Process, String) {
    world.dns.point("host.test", &["127.0.0.1"]);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/receivers/maple.mjs");
    let mut node =
        Process::spawn(Command::new("node").args([script, "endpoint.json"]).args(tls_files).current_dir(&world.folder));
    let port = node.line().await;
    (node, port)
}

fn tell_receiver(world: &World, endpoint: &Endpoint, url: &str, secret: &str) {
    let known = json!({"id": endpoint.id, "url": url, "secret": secret});
    fs::write(world.folder.join("endpoint.json"), known.to_string()).unwrap();
}

async fn a_node_receiver_verifies_a_delivery_over_http(mut world: World) {
    let partner = world.start().await.partner().await;
    let (mut node, port) = node_receiver(&world, &[]).await;
    // Normalising this URL would change its case, its path and its query.
    let url = format!("http://Host.test:{port}?n=O'B");
    let endpoint = partner.subscribe(&url, &["*"]).await;
    tell_receiver(&world, &endpoint, &url, &endpoint.secret);

    let event = partner.publish_data("order.paid", r#"{"order_id":"주문 1"}"#).await.accepted().remove(0);
    assert_eq!(node.line().await, format!("verified {event}"));
    endpoint.delivery(&event, json!({"status": "succeeded", "response_status": 204})).await;

    endpoint.change(json!({"description": "Editing keeps the secret"})).await.ok();
    endpoint.test("").await.ok().assert_has(json!({"delivered": true}));

    let normalised = url::Url::parse(&url).unwrap();
    for (url, secret) in [(normalised.as_str(), endpoint.secret.as_str()), (&url, "mwhsec_another")] {
        tell_receiver(&world, &endpoint, url, secret);
        endpoint.test("").await.ok().assert_has(json!({"delivered": false, "response_status": 401}));
    }
}

async fn a_node_receiver_verifies_a_delivery_over_https_once_its_ca_is_trusted(mut world: World) {
    let mut ca = CertificateParams::default();
    ca.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    ca.distinguished_name.push(DnType::CommonName, "Test CA");
    let ca = CertifiedIssuer::self_signed(ca, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let certificate = CertificateParams::new(["host.test".to_owned()]).unwrap().signed_by(&key, &ca).unwrap();
    for (file, pem) in [("ca.pem", ca.pem()), ("host.pem", certificate.pem()), ("key.pem", key.serialize_pem())] {
        fs::write(world.folder.join(file), pem).unwrap();
    }
    let partner = world.start().await.partner().await;
    let (mut node, port) = node_receiver(&world, &["host.pem", "key.pem"]).await;
    let url = format!("https://Host.test:{port}/hook");
    let endpoint = partner.subscribe(&url, &["*"]).await;
    tell_receiver(&world, &endpoint, &url, &endpoint.secret);
    endpoint.test("").await.ok().assert_has(json!({"error_code": "TLS_FAILED"}));

    let ca_file = world.folder.join("ca.pem");
    world.set(&settings::EXTRA_CA_FILE, ca_file.to_str().unwrap());
    world.restart().await;
    let event = partner.publish("order.paid").await;
    assert_eq!(node.line().await, format!("verified {event}"));
    endpoint.delivery(&event, json!({"status": "succeeded"})).await;

    world.dns.point("other.test", &["127.0.0.1"]);
    endpoint.change(json!({"notification_url": format!("https://other.test:{port}/hook")})).await.ok();
    endpoint.test("").await.ok().assert_has(json!({"error_code": "TLS_FAILED"}));
}

async fn a_request_has_the_maple_envelope_and_headers(mut world: World) {
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    let event = partner.publish_data("order.paid", r#"{"order_id":"1"}"#).await.accepted().remove(0);

    let request = receiver.received(1).await.remove(0);
    let created = request.json().number("created");
    let head = format!(r#"{{"object":"event","id":"{event}","type":"order.paid","created":{created}"#);
    assert_eq!(request.body, format!(r#"{head},"data":{{"order_id":"1"}}}}"#));
    assert!((endpoint.read().await.number("created_at")..=world.clock.unix_seconds()).contains(&created));
    assert_eq!(request.line, "POST /hook HTTP/1.1");
    assert_eq!(request.headers["content-type"], "application/json");
    assert_eq!(request.headers["maple-webhook-id"], event);
    assert!(endpoint.secret.starts_with("mwhsec_"));
}
