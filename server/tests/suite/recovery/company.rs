//! A recovery beside other work: new events, another node and other recoveries.

use super::{completed, missing, reaches};
use crate::harness::*;

on_both_databases!(
    a_recovery_that_new_events_keep_interrupting_sends_each_event_once,
    hundreds_of_pending_events_are_each_sent_at_once,
    a_few_missing_events_are_found_among_many_that_arrived,
    a_recovery_whose_endpoint_hangs_holds_up_no_other,
);
only_on!(Postgres: two_nodes_send_each_event_of_a_recovery_once, an_event_that_fails_during_a_step_is_not_passed_over);

async fn a_recovery_that_new_events_keep_interrupting_sends_each_event_once(mut world: World) {
    let platform = world.start().await;
    let (partner, busy) = (platform.partner().await, platform.partner().await);
    let events = sorted(partner.publish_many("order.paid", 1000).await);
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    let (_, busy_receiver) = busy.endpoint_answering(Reply::Status(200)).await;

    let recovery = endpoint.recover().await;
    let publish = async || {
        let mut published = Vec::new();
        while receiver.count() < events.len() && published.len() < 5000 {
            published.push(busy.publish("order.paid").await);
        }
        published
    };
    let (some, others) = tokio::join!(publish(), publish());
    assert_eq!(sorted(receiver.event_ids()), events, "it must end while new events still come");
    reaches(&partner, &endpoint, &recovery, completed(1000)).await;
    let published = sorted([some, others].concat());
    busy_receiver.received(published.len()).await;
    assert_eq!(sorted(busy_receiver.event_ids()), published);
    assert_eq!(world.database.count("deliveries").await as usize, events.len() + published.len());
}

async fn hundreds_of_pending_events_are_each_sent_at_once(mut world: World) {
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::with_body(503, "Retry-After: 3600\r\n", b"")).await;
    let events = sorted(partner.publish_many("order.paid", 400).await);
    world.database.comes_to("attempts", 400).await;

    receiver.keep_answering(Reply::Status(200));
    reaches(&partner, &endpoint, &endpoint.recover().await, completed(400)).await;
    assert_eq!(sorted(receiver.event_ids().split_off(400)), events);
}

async fn a_few_missing_events_are_found_among_many_that_arrived(mut world: World) {
    let partner = world.start().await.partner().await;
    let fields = json!({"event_types": ["order.paid"]});
    let (endpoint, receiver) = partner.endpoint_with(fields, Reply::Status(200)).await;
    let mut missed = Vec::new();
    for arrived in [1, 700, 279] {
        partner.publish_many("order.paid", arrived).await;
        missed.push(partner.publish("booking.created").await);
    }
    world.database.comes_to("attempts", 980).await;

    endpoint.change(json!({"event_types": ["*"]})).await.ok();
    reaches(&partner, &endpoint, &endpoint.recover().await, completed(3)).await;
    assert_eq!(sorted(receiver.event_ids().split_off(980)), missed);
}

async fn a_recovery_whose_endpoint_hangs_holds_up_no_other(mut world: World) {
    let partner = world.start().await.partner().await;
    let events = sorted(partner.publish_many("order.paid", 300).await);
    let (hanging, hanging_receiver) = partner.endpoint_answering(Reply::Hang).await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    hanging.recover().await;
    hanging_receiver.received(1).await;

    reaches(&partner, &endpoint, &endpoint.recover().await, completed(300)).await;
    assert_eq!(sorted(receiver.event_ids()), events);
    let queued = world.database.count("queue").await;
    assert!(queued < 150, "{queued} wait for the endpoint that hangs");
}

async fn two_nodes_send_each_event_of_a_recovery_once(mut world: World) {
    let partner = world.start().await.partner().await;
    let _other = world.another_node().await;
    let mut events = Vec::new();
    for _ in 0..3 {
        events.extend(partner.publish_many("order.paid", 1000).await);
    }
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    reaches(&partner, &endpoint, &endpoint.recover().await, completed(3000)).await;
    assert_eq!(sorted(receiver.event_ids()), sorted(events));
}

async fn an_event_that_fails_during_a_step_is_not_passed_over(mut world: World) {
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::with_body(503, "Retry-After: 3600\r\n", b"")).await;
    partner.publish("order.paid").await;
    let database = &world.database;
    database.comes_to("attempts", 1).await;
    receiver.keep_answering(Reply::Status(200));

    // As the sweep would end it, in a transaction that commits only once the step is waiting for it.
    let sweep = database.sql(
        "DO $$ BEGIN
             DELETE FROM queue;
             UPDATE deliveries SET status = 'failed', next_attempt_at = NULL;
             WHILE NOT EXISTS (SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))) LOOP
                 PERFORM pg_sleep(0.01);
             END LOOP;
         END $$",
    );
    let recover = async {
        database.comes_to("pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'", 1).await;
        endpoint.recover().await
    };
    let (_, recovery) = tokio::join!(sweep, recover);
    reaches(&partner, &endpoint, &recovery, completed(1)).await;
    assert_eq!((receiver.count(), missing(&partner, &endpoint).await), (2, vec![]));
}
