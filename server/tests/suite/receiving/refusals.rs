//! What the gates stop never reaches the handler.

use std::fs;

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    process::Command,
};

use super::{proxy::*, signer::*};
use crate::harness::*;

on_both_databases!(
    of_an_event_its_duplicate_and_its_faulty_copies_only_the_first_reaches_the_handler,
    a_request_signed_by_the_standard_webhooks_library_passes,
    a_body_must_fit_the_limit_and_its_schema,
);
only_on!(Sqlite: an_empty_secret_or_a_bad_option_stops_start_up);

async fn of_an_event_its_duplicate_and_its_faulty_copies_only_the_first_reaches_the_handler(world: World) {
    for profile in PROFILES {
        let handler = Receiver::answering(Reply::Status(204)).await;
        let flags = [&["--profile", profile, "--name", profile][..], &REGISTRATION].concat();
        let secrets = format!("whsec_b2xkLXNlY3JldA==, {SECRET}");
        let gate = Proxy::spawn(&world, gate_command(&world, &handler, &secrets, &flags)).await;
        let first = Draft::new(profile, "evt_1");
        let spaced = first.signed_over(format!(" {:#}\n", first.body));
        assert_eq!(spaced.send(&gate.api).await.ok()["status"], "processed");
        gate.takes(&first, 200, "duplicate").await;
        gate.takes(&first.with(json!({"data": {"the id": "decides"}})), 200, "duplicate").await;
        gate.takes(&Draft::new(profile, "evt_test").with(json!({"type": "webhook.test"})), 200, "processed").await;

        let next = Draft::new(profile, "evt_2");
        let signed = next.signed();
        let bare = |signature: &str| signature[..signature.find("v1").unwrap() + 3].to_owned();
        for (request, code) in [
            (Signed { headers: Vec::new(), ..signed.clone() }, "MISSING_HEADER"),
            (signed.with_signature(|_| "nonsense".into()), "MALFORMED_HEADER"),
            (signed.with_signature(bare), "SIGNATURE_MISMATCH"),
            (signed.with_signature(|whole| whole[..whole.len() - 4].into()), "SIGNATURE_MISMATCH"),
            (Signed { body: signed.body.replace("paid", "void"), ..signed.clone() }, "SIGNATURE_MISMATCH"),
            (Draft { secret: OTHER_SECRET, ..next.clone() }.signed(), "SIGNATURE_MISMATCH"),
            (Draft { secret: OTHER_SECRET, ahead: -400, ..next.without("type") }.signed(), "SIGNATURE_MISMATCH"),
            (Draft { ahead: -301, ..next.clone() }.signed(), "TIMESTAMP_OUT_OF_TOLERANCE"),
            (Draft { ahead: -301, ..first.clone() }.signed(), "TIMESTAMP_OUT_OF_TOLERANCE"),
            (Draft { ahead: 400, ..next.without("type") }.signed(), "TIMESTAMP_OUT_OF_TOLERANCE"),
        ] {
            request.send(&gate.api).await.refused(401, code);
        }
        // A request that crosses into the next second is only 300 s ahead, which proves nothing.
        eventually(async || {
            let (began, answer) = (now(), gate.send(&Draft { ahead: 301, ..first.clone() }).await);
            (now() == began).then_some(answer).ok_or("the second changed".into())
        })
        .await
        .refused(401, "TIMESTAMP_OUT_OF_TOLERANCE");
        for field in next.body.as_object().unwrap().keys() {
            gate.send(&next.without(field)).await.refused(400, "MISSING_FIELD").blames(field, "MISSING_FIELD");
        }
        gate.send(&next.with(json!({"type": "a\0b"}))).await.refused(400, "INVALID_FIELD");
        next.signed_over(format!("{{{PAYLOAD}")).send(&gate.api).await.refused(400, "MALFORMED_JSON");
        gate.api.get("/hook").await.refused(405, "METHOD_NOT_ALLOWED");

        let [request] = &handler.received(1).await[..] else { panic!("{profile}: more than one came through") };
        assert_eq!((&request.body, &*request.headers["spile-gate-event-id"]), (&spaced.body, "evt_1"));
        // No refusal has used up the id.
        gate.takes(&next, 200, "processed").await;
        assert_eq!(handler.count(), 2);
        gate.stop_having_logged("a duplicate was answered").await;
    }
}

async fn a_request_signed_by_the_standard_webhooks_library_passes(world: World) {
    let handler = Receiver::answering(Reply::Status(200)).await;
    let gate = Proxy::spawn(&world, gate_command(&world, &handler, SECRET, &["--profile", "standard"])).await;
    let request = Draft::new("standard", "msg_1").with(json!({"data": {"name": "주문"}})).signed();
    let signed_with = async |secret| {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/receivers/sign.mjs");
        let arguments = [script, secret, "msg_1", &request.headers[1].1, &request.body];
        Ended::of(Command::new("node").args(arguments)).await.printed().trim().to_owned()
    };
    let (real, other) = (signed_with(SECRET).await, signed_with(OTHER_SECRET).await);
    let send = async |signature: &str| request.with_signature(|_| signature.into()).send(&gate.api).await;
    send(&other).await.refused(401, "SIGNATURE_MISMATCH");
    assert_eq!(send(&real).await.ok()["status"], "processed");
    assert_eq!(send(&format!("{other} {real}")).await.ok()["status"], "duplicate");
    assert_eq!(handler.count(), 1);
}

async fn a_body_must_fit_the_limit_and_its_schema(world: World) {
    let item = json!({"required": ["price"], "properties": {"price": {"type": "integer"}}});
    let schemas = json!({"order.paid": {"properties": {"items": {"items": item}}}});
    fs::write(world.folder.join("schemas.json"), schemas.to_string()).unwrap();
    let handler = Receiver::answering(Reply::Status(200)).await;
    let gate = Proxy::start(&world, &handler, &["--schemas", "schemas.json", "--max-bytes", "500"]).await;
    let event = Draft::new("sayren", "evt_1");
    for (item, code) in [(json!({}), "MISSING_FIELD"), (json!({"price": PAYLOAD}), "SCHEMA_MISMATCH")] {
        let answer = gate.send(&event.with(json!({"data": {"items": [{"price": 1}, item]}}))).await;
        answer.refused(400, code).blames("data.items[1].price", code);
        assert!(!answer.text.contains(PAYLOAD), "{answer:?}");
    }
    let of_length = |length: usize| event.signed_over(format!("{:length$}", event.body.to_string()));
    of_length(501).send(&gate.api).await.refused(413, "TOO_LARGE");

    // A body that states no length, and never ends, is refused as soon as it is too long.
    let mut stream = tokio::net::TcpStream::connect(gate.address).await.unwrap();
    let head = "POST / HTTP/1.1\r\nHost: gate\r\nSayren-Signature: t=1,v1=00\r\nTransfer-Encoding: chunked";
    stream.write_all(format!("{head}\r\n\r\n200\r\n{:512}\r\n", "").as_bytes()).await.unwrap();
    let mut status = [0; 12];
    stream.read_exact(&mut status).await.unwrap();
    assert_eq!(&status, b"HTTP/1.1 413");
    drop(stream);

    assert_eq!(handler.count(), 0);
    assert_eq!(of_length(500).send(&gate.api).await.ok()["status"], "processed");
    gate.stop_having_logged("SCHEMA_MISMATCH").await;
}

async fn an_empty_secret_or_a_bad_option_stops_start_up(world: World) {
    let handler = Receiver::answering(Reply::Status(200)).await;
    let start = async |secrets, flags: &[&str]| Ended::of(&mut gate_command(&world, &handler, secrets, flags)).await;
    for (profile, secrets) in
        [("sayren", ""), ("sayren", " "), ("sayren", "one,"), ("standard", "whsec_"), ("standard", "not base64")]
    {
        start(secrets, &["--profile", profile]).await.failed_saying("SPILE_GATE_SECRETS");
    }
    start(SECRET, &["--profile", "maple"]).await.failed_saying("--subscription-id");
    start(SECRET, &["--profile", "sayren", "--dedupe-key", "id"]).await.failed_saying("not a JSON pointer");
    start(SECRET, &["--profile", "sayren", "--schemas", "absent.json"]).await.failed_saying("absent.json");
}
