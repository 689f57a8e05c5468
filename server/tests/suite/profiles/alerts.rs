//! The mail that tells of an endpoint's health.

use std::time::Duration;

use crate::harness::*;

on_both_databases!(owners_and_developers_get_one_letter_each_for_failing_stopped_and_recovered);

async fn owners_and_developers_get_one_letter_each_for_failing_stopped_and_recovered(mut world: World) {
    world.set(&settings::RETRY_SCHEDULE, "10h");
    let mailbox = world.mailbox().await;
    let platform = world.start().await;
    let partner = platform.partner().await;
    for role in ["owner", "developer", "viewer"] {
        world.member(&partner, &format!("{role}@example.com"), role).await;
    }
    world.member(&platform.partner().await, "stranger@example.com", "owner").await;
    let (endpoint, receiver) = partner.endpoint_with(json!({"profile": "standard"}), Reply::Status(500)).await;
    let attempt = async |status| {
        receiver.keep_answering(Reply::Status(status));
        endpoint.delivery(&partner.publish("order.paid").await, json!({"attempt_count": 1})).await;
    };
    let nothing_comes_in = async |minutes| {
        for step in [Duration::from_mins(minutes), Duration::from_secs(2)] {
            world.clock.advance(step);
            a_quiet_moment().await;
        }
        assert!(mailbox.is_empty());
    };
    let both_are_told = async |state| {
        let mut recipients = Vec::new();
        for _ in 0..2 {
            let (to, text) = mailbox.next().await;
            let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
            assert!(words.contains(state) && words.contains(&endpoint.id), "{text}");
            recipients.push(to);
        }
        assert_eq!(sorted(recipients), ["developer@example.com", "owner@example.com"]);
    };

    attempt(500).await;
    nothing_comes_in(3).await;
    world.clock.advance(Duration::from_mins(2));
    both_are_told("is failing").await;
    attempt(500).await;
    nothing_comes_in(10).await;
    attempt(410).await;
    both_are_told("was stopped").await;
    endpoint.switch("enabled").await;
    nothing_comes_in(10).await;
    attempt(200).await;
    both_are_told("has recovered").await;
    attempt(200).await;
    endpoint.switch("disabled").await;
    nothing_comes_in(10).await;
}
