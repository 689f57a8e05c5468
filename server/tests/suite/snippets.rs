//! Runs the guide's verifiers, in every language and for every profile, on real deliveries.

use std::{fs, path::Path, time::Duration};

use http::HeaderMap;
use model::Profile;
use tokio::process::Command;

use crate::harness::*;

#[path = "../../../app/snippets/maple.rs"]
mod maple;

on_both_databases!(each_verifier_accepts_a_real_delivery_and_refuses_an_altered_one);

/// Takes the headers, the body, the secret, the endpoint's id and its URL, as the other languages' do.
type Verifier = fn(&HeaderMap, &[u8], &str, &str, &str) -> bool;

/// The other languages' files are found by the profile's name.
fn in_rust(profile: Profile) -> Verifier {
    match profile {
        Profile::Maple => maple::verify,
    }
}

/// A snippet's extension, and the command that runs its driver from `tests/verifiers`.
const LANGUAGES: [(&str, &[&str]); 3] =
    [("mjs", &["node", "driver.mjs"]), ("py", &["python3", "driver.py"]), ("go", &["go", "run", "driver.go"])];

async fn verdicts(folder: &Path, profile: Profile, (extension, command): (&str, &[&str]), cases: &[Value]) -> Value {
    let server = Path::new(env!("CARGO_MANIFEST_DIR"));
    fs::create_dir_all(folder.join("webhooks")).unwrap();
    for (from, to) in [
        (format!("../app/snippets/{profile}.{extension}"), format!("webhooks/verifier.{extension}")),
        (format!("tests/verifiers/driver.{extension}"), format!("driver.{extension}")),
    ] {
        fs::copy(server.join(from), folder.join(to)).unwrap();
    }
    fs::write(folder.join("go.mod"), "module receiver\n\ngo 1.19\n").unwrap();
    let mut driver = Command::new(command[0]);
    let output = driver.args(&command[1..]).arg(json!(cases).to_string()).current_dir(folder).output().await;
    let output = output.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}. Run scripts/test."));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

async fn subscribe(partner: &Partner, url: &str, profile: Profile) -> Value {
    let new = json!({"notification_url": url, "event_types": ["*"], "profile": profile});
    partner.post("/webhook_subscriptions", new).await.created()
}

async fn each_verifier_accepts_a_real_delivery_and_refuses_an_altered_one(mut world: World) {
    let platform = world.start().await;
    let mut endpoints = Vec::new();
    for &profile in Profile::ALL {
        let (partner, receiver) = (platform.partner().await, Receiver::answering(Reply::Status(200)).await);
        let created = subscribe(&partner, &receiver.url(), profile).await;
        let data = r#"{"id": "1", "order_id": "1", "location_id": "1", "note": "crème brûlée 🍮"}"#;
        partner.publish_data("order.created", data).await.accepted();
        receiver.received(1).await;
        endpoints.push((profile, partner, receiver, created));
    }
    world.clock.advance(Duration::from_hours(1));
    for (profile, partner, receiver, created) in endpoints {
        partner.publish("order.created").await;
        let requests = receiver.received(2).await;
        let (real, mistimed) = (&requests[0], &requests[1]);
        let genuine = json!({
            "headers": real.headers,
            "body": real.body,
            "secret": created["signing_secret"],
            "id": created["subscription"]["id"],
            "url": receiver.url(),
        });
        let another = subscribe(&partner, &format!("{}/other", receiver.url()), profile).await;
        let changes = [
            json!({}),
            json!({"body": real.body.replace("crème", "creme")}),
            json!({"secret": another["signing_secret"]}),
            json!({"headers": {}}),
            json!({"headers": mistimed.headers, "body": mistimed.body}),
        ];
        let cases = changes.map(|change| with(genuine.clone(), change));
        let expected = json!([true, false, false, false, false]);

        let verify = |case: &Value| {
            let headers = case["headers"].as_object().unwrap().iter();
            let headers =
                headers.map(|(name, value)| (name.parse().unwrap(), value.as_str().unwrap().parse().unwrap()));
            let [body, secret, id, url] = ["body", "secret", "id", "url"].map(|field| case.text(field));
            in_rust(profile)(&headers.collect(), body.as_bytes(), &secret, &id, &url)
        };
        assert_eq!(json!(cases.each_ref().map(verify)), expected, "{profile} in Rust");
        for language in LANGUAGES {
            let folder = world.folder.join(profile.to_string());
            assert_eq!(verdicts(&folder, profile, language, &cases).await, expected, "{profile}.{}", language.0);
        }
    }
}
