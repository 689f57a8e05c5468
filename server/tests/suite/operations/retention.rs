//! Old history is deleted in the background, and never what is pending.

use std::time::Duration;

use model::limits::DAY;

use crate::harness::*;

on_both_databases!(
    what_has_ended_and_is_old_goes_and_the_rest_stays,
    by_default_everything_is_kept,
    nodes_prune_100_000_rows_while_events_are_published,
);

async fn what_has_ended_and_is_old_goes_and_the_rest_stays(mut world: World) {
    world.set(&settings::RETENTION, "30d");
    world.set(&settings::RETRY_SCHEDULE, "100d");
    let platform = world.start().await;
    let (partner, shop) = (platform.partner().await, platform.shop().await);
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(500)).await;
    let sent_again = partner.publish("order.paid").await;
    let failure = endpoint.give_up_on(&sent_again).await;
    let pending = partner.publish("order.paid").await;
    endpoint.delivery(&pending, json!({"attempt_count": 1})).await;
    receiver.keep_answering(Reply::Status(200));
    let delivered = partner.publish("order.paid").await;
    endpoint.delivery(&delivered, json!({"status": "succeeded"})).await;
    endpoint.test("").await.ok();
    let (open, denied) = (shop.place().await, shop.place().await);
    shop.partner.step(&open, "accept").await.ok();
    shop.partner.step(&denied, "deny").await.ok();

    world.clock.advance(30 * DAY - Duration::from_secs(600));
    a_quiet_moment().await;
    assert_eq!(partner.ids("/webhook_events").await.len(), 3);
    endpoint.post(&format!("deliveries/{failure}/redeliver"), "").await.with_status(202);
    let recent = partner.publish("order.paid").await;
    world.database.comes_to("attempts", 6).await;

    world.clock.advance(2 * DAY);
    world.database.comes_to("events", 3).await;
    world.clock.advance(Duration::from_secs(60));
    world.database.comes_to("orders", 1).await;
    assert_eq!(partner.ids("/webhook_events").await, [recent, pending.clone(), sent_again]);
    assert_eq!((world.database.count("deliveries").await, world.database.count("attempts").await), (4, 4));
    platform.order(&open).await;

    world.clock.advance(100 * DAY);
    assert_eq!(receiver.received(7).await[6].json()["id"], pending);
    eventually(async || {
        world.clock.advance(Duration::from_secs(60));
        let left = world.database.count("events").await
            + world.database.count("tallies WHERE span <> 'ever' AND attempts > 1").await;
        (left == 0).then_some(()).ok_or(format!("{left} rows"))
    })
    .await;
    assert_eq!(world.database.count("deliveries").await + world.database.count("attempts").await, 0);
}

async fn by_default_everything_is_kept(mut world: World) {
    let partner = world.start().await.partner().await;
    let event = partner.publish("order.paid").await;
    world.clock.advance(4000 * DAY);
    a_quiet_moment().await;
    assert_eq!(partner.ids("/webhook_events").await, [event]);
}

async fn nodes_prune_100_000_rows_while_events_are_published(mut world: World) {
    world.set(&settings::RETENTION, "30d");
    let platform = world.start().await;
    let _other = if world.database.engine == Engine::Postgres { Some(world.another_node().await) } else { None };
    let (old, partner) = (platform.partner().await, platform.partner().await);
    for _ in 0..100 {
        old.publish_many("order.paid", 1000).await;
    }
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;

    world.clock.advance(31 * DAY);
    let mut published = Vec::new();
    eventually(async || {
        published.push(partner.publish("order.paid").await);
        old.get("/webhook_events?limit=1")
            .await
            .ok()
            .items("data")
            .is_empty()
            .then_some(())
            .ok_or("old events are left".into())
    })
    .await;
    endpoint.settled().await;
    assert!(published.len() > 1, "publishing waited for the whole of the pruning");
    assert_eq!(world.database.count("events").await, published.len() as i64);
    assert_eq!(sorted(receiver.event_ids()), published);
}
