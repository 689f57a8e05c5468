//! Runs the programs of `examples/`, and a client that is generated from the OpenAPI document.

use std::fs;

use base64::{Engine, prelude::BASE64_STANDARD};
use tokio::process::Command;

use crate::harness::*;

on_both_databases!(
    moved_customers_verify_with_the_secrets_that_they_had,
    an_outbox_publishes_each_change_once,
    a_generated_client_publishes_subscribes_and_reads_history,
);

fn example(world: &World, platform: &Platform, name: &str, arguments: &[&str]) -> Command {
    let mut command = world
        .program(&[if name.ends_with(".py") { "python3" } else { "node" }, &repository(&format!("examples/{name}"))]);
    command.args(arguments).env("SPILE", world.origin()).env("KEY", &platform.key);
    command
}

async fn moved_customers_verify_with_the_secrets_that_they_had(mut world: World) {
    world.set(&settings::CATALOG, "none");
    let platform = world.start().await;
    platform.put("/event_types/invoice.paid", json!({"description": "Paid"})).await.ok();
    let (mut customers, mut receivers) = (Vec::new(), Vec::new());
    for (id, name) in ["receiver.py", "receiver.mjs"].into_iter().enumerate() {
        let secret = format!("whsec_{}", BASE64_STANDARD.encode(rand::random::<[u8; 24]>()));
        let mut receiver =
            Process::spawn(example(&world, &platform, name, &[]).env("WEBHOOK_SECRET", &secret).env("PORT", "0"));
        let endpoint =
            json!({"url": receiver.line().await.replace("Listening on ", ""), "secret": secret, "event_types": ["*"]});
        customers.push(json!({"id": id, "name": name, "endpoints": [endpoint]}));
        receivers.push(receiver);
    }
    fs::write(world.folder.join("customers.json"), json!(customers).to_string()).unwrap();
    let move_them = async || {
        let said = Ended::of(&mut example(&world, &platform, "move_customers.py", &["customers.json"])).await.printed();
        assert!(said.starts_with("2 of 2"));
        let mut dump = world.database.dump().await;
        dump.retain(|table, _| !["leases", "api_keys"].contains(&&**table));
        dump
    };
    assert_eq!(move_them().await, move_them().await);

    for (id, receiver) in receivers.iter_mut().enumerate() {
        let customer = platform.acting_for(&id.to_string(), "live");
        let event = customer.publish("invoice.paid").await;
        assert_eq!(receiver.line().await, format!("{event} invoice.paid"));
        let endpoint = customer.ids("/webhook_subscriptions").await.remove(0);
        customer
            .post(&format!("/webhook_subscriptions/{endpoint}/check"), "")
            .await
            .ok()
            .assert_has(json!({"passed": true}));
        let next = customer.publish("invoice.paid").await;
        let mut acted_on = Vec::new();
        while !acted_on.last().is_some_and(|line: &String| line.starts_with(&next)) {
            acted_on.push(receiver.line().await);
        }
        assert!(acted_on.windows(2).all(|pair| pair[0] != pair[1]), "the check's duplicate ran again: {acted_on:?}");
    }
}

async fn an_outbox_publishes_each_change_once(mut world: World) {
    let platform = world.start().await;
    platform.put("/event_types/invoice.paid", json!({"description": "Paid"})).await.ok();
    let partner = platform.key_for(&platform.partner().await.app_id, "live").await;
    let outbox = async |arguments: &[&str]| Ended::of(&mut example(&world, &platform, "outbox.py", arguments)).await;
    outbox(&["pay", "inv_0", "nobody"]).await.printed();
    outbox(&["pay", "inv_1", &partner.app_id]).await.printed();
    outbox(&["pay", "inv_1", &partner.app_id]).await.failed_saying("UNIQUE");

    // As if the relay had crashed after each 202, and before it deleted the row.
    let before = fs::read(world.folder.join("shop.db")).unwrap();
    assert!(outbox(&["relay"]).await.stderr.contains("was refused"));
    fs::write(world.folder.join("shop.db"), before).unwrap();
    outbox(&["relay"]).await.printed();
    assert_eq!(
        Vec::from_iter(partner.events("").await.iter().map(|event| event["data"].text("invoice_id"))),
        ["inv_1"]
    );
}

async fn a_generated_client_publishes_subscribes_and_reads_history(mut world: World) {
    let platform = world.start().await;
    let (partner, receiver) = (platform.partner().await, Receiver::answering(Reply::Status(200)).await);
    fs::write(world.folder.join("openapi.json"), world.visitor().get("/openapi.json").await.text).unwrap();
    let generate =
        ["openapi-python-client", "generate", "--path", "openapi.json", "--meta", "none", "--fail-on-warning"];
    Ended::of(&mut world.program(&generate)).await.printed();

    let script = repository("server/tests/generated_client.py");
    let mut run = world.program(&[
        "python3",
        &script,
        &world.origin(),
        &platform.key,
        &partner.key,
        &partner.app_id,
        &receiver.url(),
    ]);
    let said = Ended::of(run.env("PYTHONPATH", &world.folder)).await.printed();
    assert_eq!(said.trim(), format!("{} succeeded 200 1", receiver.event_ids()[0]));
}
