//! What each released schema stored opens, whole, in this version. `bench/specimen.py` makes the specimens.

use std::fs;

use model::limits::HOUR;
use signature::{Key, Scheme};

use crate::harness::*;

on_both_databases!(schema_1_opens_whole);

/// A later version may answer with more fields, and no fewer.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(field, then)| now.get(field).is_some_and(|now| holds(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        _ => now == then,
    }
}

async fn schema_1_opens_whole(world: World) {
    opens_whole(world, 1).await;
}

async fn opens_whole(mut world: World, schema: u32) {
    let engine = if world.database.engine == Engine::Sqlite { "sqlite" } else { "postgres" };
    let read = |extension| {
        fs::read_to_string(repository(&format!("server/tests/stored/{schema}/{engine}.{extension}"))).unwrap()
    };
    let facts: Value = serde_json::from_str(&read("json")).unwrap();
    fs::create_dir(world.folder.join("data")).unwrap();
    world.database.load(read("sql")).await;
    let stored = world.database.dump().await;
    world.set(&settings::SECRET_KEY, &facts.text("secret_key"));
    world.platform_key_from_command().await;
    let migrated = world.database.dump().await;
    for (table, rows) in stored {
        assert!(!rows.is_empty() && migrated[&table].len() >= rows.len(), "{table}");
    }

    // The specimen's URLs name ports that are no longer its own.
    world.set(&settings::ALLOW_TARGETS, "");
    world.clock.stop_at(facts.number("time"));
    world.restart().await;
    let platform = world.platform(&facts.text("platform_key"));
    let partner = platform.under("/v1").with_key(&facts.text("app_key"));
    for (path, then) in facts["answers"].as_object().unwrap() {
        let now = if path.starts_with("/v1") { &partner } else { &platform.0 }.under("").get(path).await.ok();
        assert!(holds(&now, then), "{path} was {then}, and is {now}");
    }
    let members = world.visitor().with_header("cookie", &facts.text("cookie")).get("/developers").await;
    assert_eq!(members.status, 200);
    world.browser().sign_in("owner@example.com", &facts.text("password")).await.ok();
    world.browser().redeem(&facts.text("invitation"), PASSWORD).await.ok();
    world.visitor().get(&facts.text("printer")).await.saying("1 x Soup");
    let again = platform.with_header("idempotency-key", "once").post("/events", facts.text("event")).await.accepted();
    assert_eq!(again, [facts.text("event_id")]);

    world.set(&settings::ALLOW_TARGETS, "127.0.0.1");
    world.restart().await;
    let receiver = Receiver::answering(Reply::Status(200)).await;
    partner.patch(&facts.text("endpoint"), json!({"notification_url": receiver.url()})).await.ok();
    world.clock.advance(2 * HOUR);
    let retry = receiver.received(1).await.remove(0);
    let keys: Vec<Key> =
        facts.items("signing_secrets").iter().map(|secret| Key::whole(secret.as_str().unwrap()).unwrap()).collect();
    assert_eq!(
        retry.headers["sayren-signature"],
        Scheme::Sayren.sign(&keys, world.clock.unix_seconds(), retry.body.as_bytes())
    );
    assert!(retry.body.contains(r#"{"order_id":"\u0000","n":1.10}"#), "{}", retry.body);
}
