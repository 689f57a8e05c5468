//! Runs the guide's verifiers, in every language and for every profile, on real deliveries.

use std::{fs, path::Path, time::Duration};

use http::HeaderMap;
use model::Profile;
use tokio::process::Command;

use crate::harness::*;

#[path = "../../../app/snippets/maple.rs"]
mod maple;
#[path = "../../../app/snippets/sayren.rs"]
mod sayren;
#[path = "../../../app/snippets/standard.rs"]
mod standard;

on_both_databases!(each_verifier_accepts_a_real_delivery_and_refuses_an_altered_one);

/// `texts` are the verifier's arguments after the body. The other languages' files are found by the profile's name.
fn in_rust(profile: Profile, headers: &HeaderMap, body: &[u8], texts: &[&str]) -> bool {
    match profile {
        Profile::Maple => maple::verify(headers, body, texts[0], texts[1], texts[2]),
        Profile::Sayren => sayren::verify(headers, body, texts[0]),
        Profile::Standard => standard::verify(headers, body, texts[0]),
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

async fn each_verifier_accepts_a_real_delivery_and_refuses_an_altered_one(mut world: World) {
    let platform = world.start().await;
    let mut endpoints = Vec::new();
    for &profile in Profile::ALL {
        let partner = platform.partner().await;
        let (endpoint, receiver) = partner.endpoint_with(json!({"profile": profile}), Reply::Status(200)).await;
        let data = r#"{"id": "1", "order_id": "1", "location_id": "1", "note": "crème brûlée 🍮"}"#;
        partner.publish_data("order.created", data).await.accepted();
        receiver.received(1).await;
        endpoints.push((profile, partner, receiver, endpoint));
    }
    world.clock.advance(Duration::from_hours(1));
    for (profile, partner, receiver, endpoint) in endpoints {
        partner.publish("order.created").await;
        let requests = receiver.received(2).await;
        let (real, mistimed) = (&requests[0], &requests[1]);
        let texts = |secret: &str| match profile {
            Profile::Maple => json!([secret, endpoint.id, receiver.url()]),
            _ => json!([secret]),
        };
        let genuine = json!({"headers": real.headers, "body": real.body, "texts": texts(&endpoint.secret)});
        let (another, _) = partner.endpoint_with(json!({"profile": profile}), Reply::Status(200)).await;
        let changes = [
            json!({}),
            json!({"body": real.body.replace("crème", "creme")}),
            json!({"texts": texts(&another.secret)}),
            json!({"headers": {}}),
            json!({"headers": mistimed.headers, "body": mistimed.body}),
        ];
        let cases = changes.map(|change| with(genuine.clone(), change));
        let expected = json!([true, false, false, false, false]);

        let verify = |case: &Value| {
            let headers = case["headers"].as_object().unwrap().iter();
            let headers =
                headers.map(|(name, value)| (name.parse().unwrap(), value.as_str().unwrap().parse().unwrap()));
            let texts: Vec<_> = case.items("texts").iter().map(|text| text.as_str().unwrap()).collect();
            in_rust(profile, &headers.collect(), case.text("body").as_bytes(), &texts)
        };
        assert_eq!(json!(cases.each_ref().map(verify)), expected, "{profile} in Rust");
        for language in LANGUAGES {
            let folder = world.folder.join(profile.to_string());
            assert_eq!(verdicts(&folder, profile, language, &cases).await, expected, "{profile}.{}", language.0);
        }
    }
}
