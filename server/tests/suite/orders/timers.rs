//! The six minutes to validate an order, and the six to decide on it.

use std::time::Duration;

use tokio::task::JoinSet;

use crate::harness::*;

on_both_databases!(
    validation_and_decision_each_have_six_minutes_across_a_restart,
    of_an_accept_and_the_timeout_exactly_one_wins,
);
only_on!(Postgres: a_timer_fires_once_among_several_nodes);

const MINUTE: Duration = Duration::from_secs(60);

async fn timed_out(shop: &Shop, order: &str) {
    eventually(async || {
        let order = shop.platform.order(order).await;
        order.has(&json!({"status": "REJECTED", "reason": "timeout"})).then_some(()).ok_or(order.to_string())
    })
    .await;
}

async fn told_of_cancelling(shop: &Shop) -> Vec<String> {
    sorted(shop.partner.events("order.cancelled").await.iter().map(|event| event["data"].text("order_id")).collect())
}

async fn validation_and_decision_each_have_six_minutes_across_a_restart(mut world: World) {
    let shop = world.start().await.shop().await;
    let (partner, receiver) = (&shop.partner, Receiver::answering(Reply::Status(200)).await);
    partner.subscribe(&receiver.url(), &["order.validation_requested"]).await;
    let (unanswered, undecided, accepted) = (shop.place().await, shop.place().await, shop.place().await);
    let placed = partner.order(&unanswered).await;
    assert_eq!(placed.number("answer_by") - placed.number("created"), 360);

    world.clock.advance(5 * MINUTE);
    for order in [&undecided, &accepted] {
        partner.post(&format!("/orders/{order}/validation"), json!({"valid": true})).await.ok();
    }
    world.clock.advance(MINUTE);
    timed_out(&shop, &unanswered).await;
    assert_eq!(partner.heard_of(&unanswered).await, ["cancelled", "created", "validation_requested"]);

    world.clock.advance(4 * MINUTE);
    partner.step(&accepted, "accept").await.ok();
    assert_eq!(partner.order(&undecided).await["status"], "PENDING");
    world.stop().await;
    world.clock.advance(MINUTE);
    world.restart().await;
    timed_out(&shop, &undecided).await;
    partner.step(&undecided, "accept").await.refused(409, "INVALID_TRANSITION");
    assert_eq!(partner.order(&accepted).await["status"], "ACCEPTED");
    assert_eq!(told_of_cancelling(&shop).await, sorted(vec![unanswered, undecided]));
}

async fn of_an_accept_and_the_timeout_exactly_one_wins(mut world: World) {
    let shop = world.start().await.shop().await;
    let (mut orders, mut accepts, mut lost) = (Vec::new(), JoinSet::new(), Vec::new());
    for _ in 0..30 {
        orders.push(shop.place().await);
    }
    for order in orders {
        let partner = shop.partner.clone();
        accepts.spawn(async move { (partner.step(&order, "accept").await, order) });
    }
    let first = accepts.join_next().await.unwrap().unwrap();
    world.clock.advance(6 * MINUTE);
    for (answer, order) in accepts.join_all().await.into_iter().chain([first]) {
        if answer.status == 200 {
            assert_eq!(shop.platform.order(&order).await["status"], "ACCEPTED");
        } else {
            answer.refused(409, "INVALID_TRANSITION");
            timed_out(&shop, &order).await;
            lost.push(order);
        }
    }
    assert_eq!(told_of_cancelling(&shop).await, sorted(lost));
}

async fn a_timer_fires_once_among_several_nodes(mut world: World) {
    let shop = world.start().await.shop().await;
    let (_other, mut orders) = (world.another_node().await, Vec::new());
    for _ in 0..40 {
        orders.push(shop.place().await);
    }
    world.clock.advance(6 * MINUTE);
    for order in &orders {
        timed_out(&shop, order).await;
    }
    a_quiet_moment().await;
    assert_eq!(told_of_cancelling(&shop).await, sorted(orders));
}
