//! The handler check, through the API and `spile check`, names each receiver's fault.

use std::{collections::HashSet, sync::Arc};

use axum::{
    Router,
    http::{HeaderMap, StatusCode},
};
use parking_lot::Mutex;
use tokio::net::{TcpListener, TcpSocket};

use super::{proxy::*, signer::*};
use crate::harness::*;

on_both_databases!(a_receiver_behind_the_gate_passes, each_faulty_receiver_is_told_its_fault);

/// Answers the probes that did not pass, on which the API and the command must agree, and all the advice.
async fn check(world: &World, endpoint: &Endpoint) -> (Vec<String>, String) {
    let (by_api, read) = (endpoint.post("check", "").await.ok(), endpoint.read().await);
    let mut command = world.command(&["check", &read.text("notification_url"), "--profile", &read.text("profile")]);
    command.args(["--json", "--subscription-id", &endpoint.id]).env("SPILE_SIGNING_SECRET", &endpoint.secret);
    let ended = Ended::of(&mut command).await;
    let by_command: Value = serde_json::from_str(&ended.stdout).unwrap_or_else(|_| panic!("{ended:?}"));
    let faults = |result: &Value| -> Vec<String> {
        assert_eq!((&*result.text("object"), result.items("probes").len()), ("webhook_check_result", 10));
        // A busy machine can make any receiver slow.
        let faulty = |probe: &&Value| probe["verdict"] != "passed" && !probe.text("advice").contains("slowly");
        let named = |probe: &Value| format!("{} {}", probe.text("name"), probe.text("verdict"));
        result.items("probes").iter().filter(faulty).map(named).collect()
    };
    let found = faults(&by_api);
    assert_eq!(faults(&by_command), found);
    let passed = found.iter().all(|fault| fault.ends_with("warning"));
    assert_eq!((&by_api["passed"], ended.status.code()), (&json!(passed), Some(i32::from(!passed))));
    (found, by_api.to_string())
}

async fn endpoint_at(partner: &Partner, url: &str, profile: &str) -> Endpoint {
    partner.endpoint_with(json!({"notification_url": url, "profile": profile}), Reply::HangUp).await.0
}

async fn a_receiver_behind_the_gate_passes(mut world: World) {
    let partner = world.start().await.partner().await;
    let handler = Receiver::answering(Reply::Status(200)).await;
    for profile in PROFILES {
        let door = Door::new().await;
        let url = format!("{}/hook", door.url);
        let endpoint = endpoint_at(&partner, &url, profile).await;
        let flags =
            ["--profile", profile, "--name", profile, "--subscription-id", &endpoint.id, "--notification-url", &url];
        let gate = Proxy::spawn(&world, gate_command(&world, &handler, &endpoint.secret, &flags)).await;
        door.lead_to(gate.address);
        let (faults, advice) = check(&world, &endpoint).await;
        assert!(faults.is_empty(), "{profile}: {advice}");
        assert!(endpoint.deliveries("").await.is_empty());

        endpoint.delivery(&partner.publish("order.paid").await, json!({"status": "succeeded"})).await;
        endpoint.switch("disabled").await;
    }
    assert_eq!(handler.count(), PROFILES.len());
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    AcceptsAnything,
    RewritesJson,
    IgnoresTime,
    FailsOnDuplicate,
    ReadsLastSignature,
}

/// A `sayren` receiver with just the one fault.
fn faulty_receiver(fault: Fault, secret: &str) -> Router {
    let (profile, seen) = (signature::Profile::Sayren, Arc::new(Mutex::new(HashSet::new())));
    let keys = [profile.key(secret).unwrap()];
    Router::new().fallback(async move |headers: HeaderMap, mut body: String| {
        let event: Value = serde_json::from_str(&body).unwrap();
        let mut header = headers.get("sayren-signature").map_or("", |value| value.to_str().unwrap()).to_owned();
        match (fault, header.find(','), header.rfind(',')) {
            (Fault::AcceptsAnything, ..) => return StatusCode::OK,
            // As parsing and writing again does, while keeping the keys' order.
            (Fault::RewritesJson, ..) => body = body.replace("\\/", "/").replace(['\t', '\n'], ""),
            (Fault::ReadsLastSignature, Some(first), Some(last)) => header.replace_range(first..last, ""),
            _ => {}
        }
        let genuine = profile.read(|_| Some(header.as_bytes())).is_ok_and(|claim| {
            profile.is_genuine(&claim, &keys, body.as_bytes())
                && (fault == Fault::IgnoresTime || claim.is_timely(now() as u64))
        });
        if !genuine || event["type"].is_null() {
            StatusCode::BAD_REQUEST
        } else if fault == Fault::FailsOnDuplicate && !seen.lock().insert(event.text("id")) {
            StatusCode::INTERNAL_SERVER_ERROR
        } else {
            StatusCode::OK
        }
    })
}

async fn each_faulty_receiver_is_told_its_fault(mut world: World) {
    let platform = world.start().await;
    let unverified = ["bad_signature", "no_signature", "altered_body", "stale", "future", "missing_field"];
    let failed = |probes: &[&str]| probes.iter().map(|probe| format!("{probe} failed")).collect::<Vec<_>>();
    for (fault, expected, words) in [
        (Fault::AcceptsAnything, failed(&unverified), "anyone can forge one"),
        (Fault::RewritesJson, failed(&["raw_body"]), "Verify the raw bytes"),
        (Fault::IgnoresTime, failed(&["stale", "future"]), "can be replayed"),
        (Fault::FailsOnDuplicate, failed(&["duplicate"]), "Answer a duplicate 200"),
        (Fault::ReadsLastSignature, vec!["two_signatures warning".into()], "fail during a rotation"),
    ] {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/hook", listener.local_addr().unwrap());
        let endpoint = endpoint_at(&platform.partner().await, &url, "sayren").await;
        tokio::spawn(axum::serve(listener, faulty_receiver(fault, &endpoint.secret)).into_future());
        let (faults, advice) = check(&world, &endpoint).await;
        assert_eq!(faults, expected, "{fault:?}");
        assert!(advice.contains(words), "{fault:?}: {advice}");
    }

    // It holds its port, and does not listen.
    let down = TcpSocket::new_v4().unwrap();
    down.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let url = format!("http://{}/hook", down.local_addr().unwrap());
    let (faults, advice) = check(&world, &endpoint_at(&platform.partner().await, &url, "sayren").await).await;
    assert_eq!((&*faults[0], faults.len()), ("valid failed", 10));
    assert!(faults[1..].iter().all(|fault| fault.ends_with("inconclusive")), "{faults:?}");
    assert!(advice.contains(model::ErrorCode::ConnectionFailed.sentence()), "{advice}");
}
