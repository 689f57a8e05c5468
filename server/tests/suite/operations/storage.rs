//! `spile backup`, `spile copy` and `spile secret-key change`.

use std::{fs, os::unix::fs::PermissionsExt, time::Duration};

use accounts::SecretKey;
use signature::{Key, Scheme};

use crate::harness::*;

on_both_databases!(a_changed_key_opens_every_secret_and_the_old_one_nothing);
only_on!(
    Sqlite: a_backup_taken_under_load_restores,
    a_copy_in_postgres_carries_on_with_its_retries_sessions_and_secrets,
    an_interrupted_change_of_key_is_finished_by_running_it_again,
);
only_on!(Postgres: backup_and_copy_are_for_sqlite);

/// An endpoint whose requests show whether its secret and its header can still be read.
async fn sealed_endpoint(partner: &Partner, reply: Reply) -> (Endpoint, Receiver) {
    partner.endpoint_with(json!({"profile": "sayren", "headers": {"X-Token": "kept"}}), reply).await
}

async fn assert_next_is_signed(endpoint: &Endpoint, receiver: &Receiver, before: usize) {
    let request = receiver.received(before + 1).await.remove(before);
    let header = &request.headers["sayren-signature"];
    let time = header[2..].split(',').next().unwrap().parse().unwrap();
    assert_eq!(*header, Scheme::Sayren.sign(&[Key::whole(&endpoint.secret).unwrap()], time, request.body.as_bytes()));
    assert_eq!(request.headers["x-token"], "kept");
}

async fn a_backup_taken_under_load_restores(mut world: World) {
    world.spile(&["backup", "copy.db"]).await.failed_saying("there is no database at");
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = sealed_endpoint(&partner, Reply::Status(200)).await;
    let before = partner.publish_many("order.paid", 1000).await;
    let load = async {
        loop {
            partner.publish_many("order.paid", 10).await;
        }
    };
    let said = tokio::select! { ended = world.spile(&["backup", "copy.db"]) => ended.printed(), never = load => never };
    assert!(said.contains("secret.key"), "{said}");
    world.spile(&["backup", "copy.db"]).await.failed_saying("exists already");
    world.spile(&["backup", "absent/copy.db"]).await.failed_saying("cannot write absent/copy.db");
    assert_eq!(fs::metadata(world.folder.join("copy.db")).unwrap().permissions().mode() & 0o077, 0);
    let later = partner.publish("order.paid").await;
    world.stop().await;

    let restored = world.folder.join("restored");
    fs::create_dir(&restored).unwrap();
    fs::rename(world.folder.join("copy.db"), restored.join("spile.db")).unwrap();
    fs::copy(world.folder.join("data/secret.key"), restored.join("secret.key")).unwrap();
    world.set(&settings::DATA_DIR, restored.to_str().unwrap());
    world.restart().await;
    let (events, deliveries) = (partner.ids("/webhook_events").await, endpoint.settled().await);
    assert!(before.iter().all(|event| events.contains(event)) && !events.contains(&later));
    assert_eq!((events.len() % 10, deliveries.len()), (0, events.len()), "whole batches, each with its deliveries");
    assert!(deliveries.iter().all(|delivery| delivery["status"] == "succeeded"));
    let sent = receiver.count();
    partner.publish("order.paid").await;
    assert_next_is_signed(&endpoint, &receiver, sent).await;
}

async fn a_copy_in_postgres_carries_on_with_its_retries_sessions_and_secrets(mut world: World) {
    let scratch = Scratch::new(Engine::Postgres);
    let postgres = scratch.database();
    let shop = world.start().await.shop().await;
    let (partner, order) = (&shop.partner, shop.place().await);
    let (endpoint, receiver) = sealed_endpoint(partner, Reply::with_body(500, "", b"\0\xff")).await;
    let data = r#"{"order_id":"\u0000","n":1.10}"#;
    let event = partner.publish_data("order.paid", data).await.accepted().remove(0);
    let failed = endpoint.delivery(&event, json!({"attempt_count": 1})).await;
    let (member, order_before) = (shop.owner(&world).await, partner.order(&order).await);
    let copy = ["copy", "--to", &postgres.url];
    world.spile(&copy).await.failed_saying("stop the server first");
    world.stop().await;
    world.spile(&["copy", "--to", "mysql://user:word@host"]).await.failed_saying("--to: expected postgres://");

    let ended = world.spile(&copy).await;
    assert!(ended.stderr.contains("copying events"), "{ended:?}");
    assert!(ended.printed().contains("every table's count agrees"));
    let counts = async |database: &Database| {
        Vec::from_iter(database.dump().await.into_iter().map(|(table, rows)| (table, rows.len())))
    };
    assert_eq!(counts(&postgres).await, counts(&world.database).await);
    world.spile(&copy).await.failed_saying("holds an installation already");

    world.set(&settings::DATABASE_URL, &postgres.url);
    world.set(&settings::SECRET_KEY, &fs::read_to_string(world.folder.join("data/secret.key")).unwrap());
    world.restart().await;
    assert_eq!((endpoint.delivery(&event, json!({})).await, partner.order(&order).await), (failed, order_before));
    assert!(member.opens(partner).await);
    receiver.keep_answering(Reply::Status(200));
    world.clock.advance(Duration::from_secs(70));
    assert_next_is_signed(&endpoint, &receiver, 1).await;
    assert!(receiver.received(2).await[1].body.contains(data));
    endpoint.delivery(&event, json!({"status": "succeeded", "attempt_count": 2})).await;
    partner.publish("order.paid").await;
    let (_, added) = partner.endpoint_answering(Reply::Status(200)).await;
    shop.place().await;
    added.received(1).await;
    world.stop().await;
}

async fn backup_and_copy_are_for_sqlite(world: World) {
    world.spile(&["backup", "copy.db"]).await.failed_saying("use pg_dump");
    world.spile(&["copy", "--to", &world.database.url]).await.failed_saying("this copies from SQLite");
}

async fn a_changed_key_opens_every_secret_and_the_old_one_nothing(mut world: World) {
    let [old, new, wrong] = [(); 3].map(|()| SecretKey::generate().to_base64());
    world.set(&settings::SECRET_KEY, &old);
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = sealed_endpoint(&partner, Reply::Status(200)).await;
    let change = async |world: &World, from: &str, to: &str| {
        Ended::of(
            world.command(&["secret-key", "change"]).envs([("SPILE_SECRET_KEY", from), ("SPILE_NEW_SECRET_KEY", to)]),
        )
        .await
    };
    change(&world, &old, &new).await.failed_saying(" first");
    world.stop().await;
    change(&world, &old, "").await.failed_saying("SPILE_NEW_SECRET_KEY is required");
    change(&world, &wrong, &new).await.failed_saying("not the one that this database was made with");

    assert!(change(&world, &old, &new).await.printed().contains("now: 1."));
    assert!(change(&world, &old, &new).await.printed().contains("now: 0."));
    world.spile(&["serve"]).await.failed_saying("SPILE_SECRET_KEY");
    world.set(&settings::SECRET_KEY, &new);
    world.restart().await;
    partner.publish("order.paid").await;
    assert_next_is_signed(&endpoint, &receiver, 0).await;
}

async fn an_interrupted_change_of_key_is_finished_by_running_it_again(mut world: World) {
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = sealed_endpoint(&partner, Reply::Status(200)).await;
    world.stop().await;
    let (file, next) = (world.folder.join("data/secret.key"), world.folder.join("data/secret.key.next"));
    let old = fs::read(&file).unwrap();

    // Cut off before its commit, it has changed nothing.
    fs::write(&next, SecretKey::generate().to_base64()).unwrap();
    world.restart().await;
    world.stop().await;
    world.spile(&["secret-key", "change"]).await.printed();
    // Cut off after it, both keys are still on disk.
    fs::rename(&file, &next).unwrap();
    fs::write(&file, &old).unwrap();
    world.spile(&["serve"]).await.failed_saying("Run `spile secret-key change` again");
    world.spile(&["secret-key", "change"]).await.printed();

    assert!(fs::read(&file).unwrap() != old && !next.exists());
    let mut kept = fs::read_dir(world.folder.join("data")).unwrap().map(|file| file.unwrap().path());
    assert!(kept.any(|file| file.to_string_lossy().contains("until-") && fs::read(file).unwrap() == old));
    world.restart().await;
    partner.publish("order.paid").await;
    assert_next_is_signed(&endpoint, &receiver, 0).await;
}
