//! The quotas on tests and retries: 3 a minute for a member, and 10 for an app and environment.

use std::time::Duration;

use tokio::task::JoinSet;

use crate::harness::*;

on_both_databases!(
    a_member_has_3_tests_and_3_retries_in_a_sliding_minute,
    an_app_has_10_of_each_in_each_environment,
    nothing_is_sent_if_the_quota_cannot_be_checked,
);
only_on!(Postgres: simultaneous_requests_to_two_nodes_share_the_quotas);

#[derive(Clone, Copy)]
enum Sending {
    Test,
    Retry,
}

const BOTH: [Sending; 2] = [Sending::Test, Sending::Retry];

/// An endpoint that always fails, and an event that it never had.
#[derive(Clone)]
struct Target {
    endpoint: String,
    event: String,
    receiver: Receiver,
}

impl Target {
    async fn of(partner: &Partner) -> Target {
        let event = partner.publish("order.created").await;
        let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(500)).await;
        Target { endpoint: endpoint.id, event, receiver }
    }

    async fn send(&self, sending: Sending, member: &Browser) -> Answer {
        match sending {
            Sending::Test => member.call("send_test", json!({"id": self.endpoint})).await,
            Sending::Retry => member.confirm(&self.event, &member.confirmation(&self.event).await).await,
        }
    }
}

#[track_caller]
fn seconds_to_wait(answer: Answer) -> i64 {
    answer.refused(429, "RATE_LIMITED").with_status(429).number("retry_after")
}

async fn developer(world: &World, partner: &Partner, number: usize) -> Browser {
    world.member(partner, &format!("developer{number}@example.com"), "developer").await
}

async fn a_member_has_3_tests_and_3_retries_in_a_sliding_minute(mut world: World) {
    let partner = world.start().await.partner().await;
    let (target, member) = (Target::of(&partner).await, developer(&world, &partner, 0).await);
    world.clock.stop();
    // After so many more seconds, a send goes, or is told to wait so long.
    let steps = [(0, None), (20, None), (0, None), (0, Some(40)), (39, Some(1)), (1, None), (1, Some(19))];
    for (seconds, wait) in steps {
        world.clock.advance(Duration::from_secs(seconds));
        for sending in BOTH {
            let answer = target.send(sending, &member).await;
            assert_eq!((answer.status != 200).then(|| seconds_to_wait(answer)), wait);
        }
    }
    world.restart().await;
    assert_eq!(seconds_to_wait(target.send(Sending::Test, &member).await), 19);
    assert_eq!(target.receiver.count(), 8);
}

async fn an_app_has_10_of_each_in_each_environment(mut world: World) {
    let platform = world.start().await;
    let partner = platform.partner().await;
    let live = platform.key_for(&partner.app_id, "live").await;
    let (target, live_target) = (Target::of(&partner).await, Target::of(&live).await);
    world.clock.stop();
    for sending in BOTH {
        for number in 0..3 {
            let member = developer(&world, &partner, number).await;
            for _ in 0..3 {
                target.send(sending, &member).await.ok();
            }
            // This takes none of the app's ten.
            target.send(sending, &member).await.refused(429, "RATE_LIMITED").saying("You can send 3");
            live_target.send(sending, &member.at(&live)).await.ok();
        }
        let fourth = developer(&world, &partner, 3).await;
        target.send(sending, &fourth).await.ok();
        target.send(sending, &fourth).await.refused(429, "RATE_LIMITED").saying("An app can send 10");
    }
    assert_eq!(target.receiver.count(), 20);
}

async fn nothing_is_sent_if_the_quota_cannot_be_checked(mut world: World) {
    let partner = world.start().await.partner().await;
    let (target, member) = (Target::of(&partner).await, developer(&world, &partner, 0).await);
    world.database.sql("ALTER TABLE quotas RENAME TO out_of_reach").await;
    for sending in BOTH {
        let answer = target.send(sending, &member).await;
        assert!(answer.status >= 500 && !answer.text.contains("quotas"), "{answer:?}");
    }
    world.database.sql("ALTER TABLE out_of_reach RENAME TO quotas").await;
    a_quiet_moment().await;
    assert_eq!(target.receiver.count(), 0);
    target.send(Sending::Test, &member).await.ok();
}

async fn simultaneous_requests_to_two_nodes_share_the_quotas(mut world: World) {
    let partner = world.start().await.partner().await;
    let (second, events) = (world.another_node().await, partner.publish_many("order.created", 24).await);
    let target = Target::of(&partner).await;
    world.clock.stop();
    for (members, each, allowed) in [(1, 8, 3), (6, 4, 10)] {
        for sending in BOTH {
            let (before, mut requests) = (target.receiver.count(), Vec::new());
            for (number, events) in events.chunks(each).take(members).enumerate() {
                let member = developer(&world, &partner, number).await;
                for (event, node) in events.iter().zip([world.node(), &second].into_iter().cycle()) {
                    let (target, member) = (Target { event: event.clone(), ..target.clone() }, member.through(node));
                    requests.push(async move { target.send(sending, &member).await.status });
                }
            }
            let mut statuses = JoinSet::from_iter(requests).join_all().await;
            statuses.sort();
            assert_eq!(statuses, [vec![200; allowed], vec![429; members * each - allowed]].concat());
            assert_eq!(target.receiver.count() - before, allowed);
        }
        world.clock.advance(Duration::from_mins(1));
    }
}
