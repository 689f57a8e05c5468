//! A node is killed, told to stop or cut off from its database in the middle of its work.

use std::{collections::HashSet, os::unix::process::ExitStatusExt};

use tokio::task::JoinSet;

use crate::harness::*;

on_both_databases!(
    kill_9_under_load_loses_no_accepted_event,
    a_test_that_a_crash_cuts_off_ends_as_outcome_unknown,
    sigterm_finishes_what_is_in_flight_and_sends_nothing_twice,
);
only_on!(Postgres: an_outage_is_answered_with_503_and_the_node_carries_on_afterwards);

pub async fn kill_and_serve_again(world: &World, server: Process, meanwhile: impl AsyncFnOnce()) -> Process {
    server.signal("KILL").await;
    assert_eq!(server.ended().await.signal(), Some(9));
    meanwhile().await;
    if world.database.engine == Engine::Postgres {
        // In place of waiting for the dead node's leases to run out.
        world.database.sql("UPDATE leases SET expires_at = 0").await;
    }
    world.serve().await
}

async fn kill_9_under_load_loses_no_accepted_event(world: World) {
    const ANSWERED: usize = 200;
    let platform = world.platform_key_from_command().await;
    let server = world.serve().await;
    let partner = platform.partner().await;
    // At the kill, some deliveries are done, some in flight and some queued, and publishing goes on.
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Hang).await;
    receiver.next(vec![Reply::Status(200); ANSWERED]);
    let mut publishers = JoinSet::new();
    for _ in 0..8 {
        let (platform, event) = (platform.clone(), partner.event("order.paid").to_string());
        publishers.spawn(async move {
            let mut accepted = Vec::new();
            for _ in 0..5000 {
                let Ok(answer) = platform.try_send("POST", "/events", event.clone()).await else { return accepted };
                accepted.extend(answer.accepted());
            }
            panic!("the load ended before the kill");
        });
    }
    receiver.received(ANSWERED + 1).await;
    eventually(async || {
        let waiting = world.database.count("queue WHERE lease = 0").await;
        (waiting >= 50).then_some(()).ok_or(format!("{waiting} deliveries wait"))
    })
    .await;

    let (mut accepted, mut before_restart) = (Vec::new(), 0);
    let _server = kill_and_serve_again(&world, server, async || {
        accepted = publishers.join_all().await.concat();
        before_restart = receiver.count();
        receiver.keep_answering(Reply::Status(200));
    })
    .await;

    assert!(endpoint.settled().await.iter().all(|delivery| delivery["status"] == "succeeded"));
    let mut answered = receiver.event_ids();
    answered.drain(ANSWERED..before_restart);
    let answered: HashSet<String> = answered.into_iter().collect();
    assert!(accepted.len() > ANSWERED);
    assert_eq!(accepted.iter().filter(|event| !answered.contains(*event)).collect::<Vec<_>>(), [""; 0]);
}

async fn a_test_that_a_crash_cuts_off_ends_as_outcome_unknown(world: World) {
    let platform = world.platform_key_from_command().await;
    let server = world.serve().await;
    let partner = platform.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Hang).await;
    let path = format!("{}/test", endpoint.path);
    let test = tokio::spawn(async move { partner.try_send("POST", &path, String::new()).await });
    receiver.received(1).await;

    let _server = kill_and_serve_again(&world, server, async || assert!(test.await.unwrap().is_err())).await;
    endpoint.settled().await[0]
        .assert_has(json!({"kind": "test", "status": "failed", "error_code": "OUTCOME_UNKNOWN"}));
    assert_eq!(receiver.count(), 1);
}

async fn sigterm_finishes_what_is_in_flight_and_sends_nothing_twice(world: World) {
    let server = world.serve().await;
    let partner = world.platform_key_from_command().await.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Hang).await;
    let events = partner.publish_many("order.paid", 300).await;
    receiver.received(1).await;

    server.signal("TERM").await;
    eventually(async || {
        let answer = world.visitor().try_send("GET", "/healthz", String::new()).await;
        answer.err().ok_or("it still accepts requests".into())
    })
    .await;
    receiver.release(200);
    assert_eq!(server.ended().await.code(), Some(0));
    assert!(receiver.count() < events.len());
    assert_eq!(world.database.count("deliveries WHERE status = 'succeeded'").await, receiver.count() as i64);

    let _server = world.serve().await;
    endpoint.settled().await;
    assert_eq!(sorted(receiver.event_ids()), sorted(events));
}

async fn an_outage_is_answered_with_503_and_the_node_carries_on_afterwards(mut world: World) {
    world.set(&settings::ATTEMPT_TIMEOUT, "5m");
    let platform = world.start().await;
    let partner = platform.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Hang).await;
    let in_flight = partner.publish("order.paid").await;
    receiver.received(1).await;

    world.database.set_reachable(false).await;
    receiver.release(200);
    let refusal = platform.post("/events", partner.event("order.paid")).await;
    assert!(refusal.refused(503, "UNAVAILABLE").headers.contains_key("retry-after"));
    world.visitor().get("/readyz").await.refused(503, "UNAVAILABLE");
    assert_eq!(world.visitor().get("/healthz").await.status, 200);

    // Only a connection that has been idle this long is checked before it is used.
    a_quiet_moment().await;
    world.database.set_reachable(true).await;
    endpoint.delivery(&in_flight, json!({"status": "succeeded"})).await;
    let afterwards = partner.publish("order.paid").await;
    endpoint.settled().await;
    assert_eq!(receiver.event_ids(), [in_flight, afterwards]);
}
