//! The inbox runs each event once: through copies, failures and crashes.

use std::sync::Arc;

use gate::{BoxError, Event, Gate};
use parking_lot::Mutex;
use tokio::task::{JoinHandle, JoinSet};

use super::{proxy::*, signer::*};
use crate::harness::*;

on_both_databases!(
    twenty_copies_at_once_at_two_gates_run_the_handler_once,
    killed_in_mid_handler_the_event_is_tried_again_without_its_finished_steps,
    a_stale_holder_cannot_overwrite_its_successor,
    a_step_gives_its_recorded_result_to_the_try_after_a_panic,
    a_queued_event_outlives_a_crash,
    an_id_is_forgotten_after_the_retention_and_a_dead_letter_is_not,
);

const EXPIRE_CLAIMS: &str = "UPDATE spile_gate_inbox SET due_at = 0 WHERE state IN ('processing', 'running')";

fn in_background(gate: &Proxy, event: &Draft) -> JoinHandle<reqwest::Result<Answer>> {
    let (request, api) = (event.signed(), gate.api.clone());
    tokio::spawn(async move { request.try_send(&api).await })
}

async fn twenty_copies_at_once_at_two_gates_run_the_handler_once(world: World) {
    let handler = Receiver::answering(Reply::Hang).await;
    let gates = [Proxy::start(&world, &handler, &[]).await, Proxy::start(&world, &handler, &[]).await];
    let event = Draft::new("sayren", "evt_1");
    let mut copies: JoinSet<_> = (0..20).map(|copy| in_background(&gates[copy % 2], &event)).collect();
    let mut next_answer = async || copies.join_next().await.unwrap().unwrap().unwrap().unwrap();
    for _ in 0..19 {
        assert_eq!(next_answer().await.refused(409, "IN_PROGRESS").header("retry-after"), "5");
    }
    handler.release(200);
    assert_eq!(next_answer().await.ok()["status"], "processed");
    for gate in &gates {
        gate.takes(&event, 200, "duplicate").await;
    }
    assert_eq!(handler.count(), 1);
}

async fn killed_in_mid_handler_the_event_is_tried_again_without_its_finished_steps(world: World) {
    let handler = Receiver::answering(Reply::Status(200)).await;
    handler.next([Reply::with_body(500, "Spile-Gate-Steps: charge, email\r\n", PAYLOAD.as_bytes()), Reply::Hang]);
    let (gate, event) = (Proxy::start(&world, &handler, &[]).await, Draft::new("sayren", "evt_1"));
    let claiming_steps = gate.api.with_header("spile-gate-steps", "ship");
    event.signed().send(&claiming_steps).await.refused(500, "HANDLER_FAILED");

    let cut_off = in_background(&gate, &event);
    handler.received(2).await;
    gate.process.signal("KILL").await;
    gate.process.ended().await;
    assert!(cut_off.await.unwrap().is_err(), "it was answered before the handler ended");

    let gate = Proxy::start(&world, &handler, &[]).await;
    let answer = eventually(async || {
        let answer = gate.send(&event).await;
        if answer.status == 409 { Err(answer.text) } else { Ok(answer) }
    });
    assert_eq!(answer.await.ok()["status"], "processed");
    gate.takes(&event, 200, "duplicate").await;
    let requests = handler.received(3).await;
    let steps: Vec<_> = requests.iter().map(|request| &request.headers["spile-gate-steps"]).collect();
    assert_eq!(steps, ["", "charge,email", "charge,email"]);
}

async fn a_stale_holder_cannot_overwrite_its_successor(world: World) {
    for (id, stale_status) in [("evt_1", 500), ("evt_2", 200)] {
        let (slow, other) = (Receiver::answering(Reply::Hang).await, Receiver::answering(Reply::Hang).await);
        let (stale, successor) = (Proxy::start(&world, &slow, &[]).await, Proxy::start(&world, &other, &[]).await);
        let event = Draft::new("sayren", id);
        let first = in_background(&stale, &event);
        slow.received(1).await;
        let second = in_background(&successor, &event);
        // The first holder renews its claim, so it may have to expire more than once.
        let second = eventually_taken_over(&world, second, || in_background(&successor, &event), &other).await;

        slow.release(stale_status);
        first.await.unwrap().unwrap().refused(500, "HANDLER_FAILED");
        inbox_has(&world, 1, &format!("key = '{id}' AND state = 'processing'")).await;
        other.release(200);
        assert_eq!(second.await.unwrap().unwrap().ok()["status"], "processed");
        stale.takes(&event, 200, "duplicate").await;
    }
}

/// Answers the copy that has reached `handler`.
async fn eventually_taken_over<T>(
    world: &World,
    mut copy: JoinHandle<T>,
    send_again: impl Fn() -> JoinHandle<T>,
    handler: &Receiver,
) -> JoinHandle<T> {
    eventually(async || {
        world.database.sql(&format!("{EXPIRE_CLAIMS} AND attempts = 1")).await;
        if copy.is_finished() {
            copy = send_again();
        }
        (handler.count() == 1).then_some(()).ok_or("no copy has taken over".into())
    })
    .await;
    copy
}

async fn a_step_gives_its_recorded_result_to_the_try_after_a_panic(world: World) {
    let done = Arc::new(Mutex::new(Vec::new()));
    let record = done.clone();
    let handler = move |event: Event| {
        let done = record.clone();
        async move {
            let charge = async {
                done.lock().push("charged".to_owned());
                Ok::<_, BoxError>(format!("receipt {}", event.attempt()))
            };
            let receipt = event.step("charge", charge).await?;
            assert!(event.attempt() > 1, "the first try is meant to panic");
            done.lock().push(receipt);
            Ok(())
        }
    };
    let gate = Gate::builder(signature::Profile::Sayren, [SECRET]).open(inbox_url(&world), handler).await.unwrap();
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let api = world.visitor().at(listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, axum::Router::new().route_service("/hook", gate)).into_future());

    let request = Draft::new("sayren", "evt_1").signed();
    request.send(&api).await.refused(500, "HANDLER_FAILED");
    assert_eq!(request.send(&api).await.ok()["status"], "processed");
    assert_eq!(*done.lock(), ["charged", "receipt 1"]);
}

async fn a_queued_event_outlives_a_crash(world: World) {
    let handler = Receiver::answering(Reply::Status(200)).await;
    handler.next([Reply::Hang]);
    let (gate, event) = (Proxy::start(&world, &handler, &["--queued"]).await, Draft::new("sayren", "evt_1"));
    gate.takes(&event, 202, "queued").await;
    handler.received(1).await;
    gate.takes(&event, 200, "duplicate").await;
    gate.process.signal("KILL").await;
    gate.process.ended().await;

    world.database.sql(EXPIRE_CLAIMS).await;
    let _gate = Proxy::start(&world, &handler, &["--queued"]).await;
    inbox_has(&world, 1, "state = 'processed' AND body IS NULL").await;
    assert_eq!(handler.event_ids(), ["evt_1", "evt_1"]);
}

async fn an_id_is_forgotten_after_the_retention_and_a_dead_letter_is_not(world: World) {
    let handler = Receiver::answering(Reply::Status(200)).await;
    let [kept, brief, failed, dead] = ["kept", "brief", "failed", "dead"].map(|id| Draft::new("sayren", id));
    Proxy::start(&world, &handler, &[]).await.takes(&kept, 200, "processed").await;
    let flags = ["--retention", "1ms", "--types", "order.*"];
    let gate = Proxy::start(&world, &handler, &flags).await;
    gate.takes(&brief, 200, "processed").await;
    handler.next([Reply::Status(500)]);
    gate.send(&failed).await.refused(500, "HANDLER_FAILED");
    gate.takes(&dead.with(json!({"type": "menu.changed"})), 202, "dead_letter").await;
    gate.stop_having_logged("the handler failed").await;

    // A gate tidies as it starts.
    let gate = Proxy::start(&world, &handler, &flags).await;
    inbox_has(&world, 0, "key IN ('brief', 'failed')").await;
    inbox_has(&world, 2, "key IN ('kept', 'dead')").await;
    gate.takes(&kept, 200, "duplicate").await;
    gate.takes(&brief, 200, "processed").await;
}
