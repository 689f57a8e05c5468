//! Placing orders, and reading them back without a gap.

use std::time::Duration;

use tokio::task::JoinSet;

use crate::harness::*;

on_both_databases!(
    a_wrong_order_is_refused_with_the_path_and_changes_nothing,
    an_idempotency_key_places_one_order_and_repeats_its_answer,
    since_is_inclusive_and_runs_oldest_first_within_a_second,
);
only_on!(Postgres: a_reader_following_since_sees_each_of_20000_orders_once);

async fn a_wrong_order_is_refused_with_the_path_and_changes_nothing(mut world: World) {
    let shop = world.start().await.shop().await;
    let too_deep = (0..61).fold(json!(1), |inner, _| json!({"name": "Large", "with": inner}));
    for (field, pointer, wrong) in [
        ("fulfillment_type", "/fulfillment_type", json!("drone")),
        ("customer.phone_last_four", "/customer/phone_last_four", json!("12345")),
        ("line_items", "/line_items", json!([])),
        ("line_items[0].name", "/line_items/0/name", json!("")),
        ("line_items[0].quantity", "/line_items/0/quantity", json!(0)),
        ("line_items[0].base_price", "/line_items/0/base_price", json!(-1)),
        ("line_items[0].modifiers[0]", "/line_items/0/modifiers/0", json!(7)),
        ("line_items[0].modifiers[0]", "/line_items/0/modifiers/0", too_deep),
        ("totals.currency", "/totals/currency", json!("dollars")),
        ("totals.total", "/totals/total", json!(9.05)),
        ("notes", "/notes", json!("x".repeat(5000))),
    ] {
        let mut order = shop.new_order();
        *order.pointer_mut(pointer).unwrap() = wrong;
        assert_eq!(shop.platform.post("/orders", order).await.with_status(400)["field_errors"][0]["field"], field);
    }
    assert!(shop.platform.ids("/orders").await.is_empty() && shop.partner.events("order.").await.is_empty());
}

async fn an_idempotency_key_places_one_order_and_repeats_its_answer(mut world: World) {
    let shop = world.start().await.shop().await;
    let keyed = shop.platform.with_header("idempotency-key", "basket-1");
    let place = async || keyed.post("/orders", shop.new_order()).await;
    shop.set_status("paused").await;
    place().await.refused(409, "LOCATION_NOT_ACTIVE");
    shop.set_status("active").await;

    let (first, second) = tokio::join!(place(), place());
    assert_eq!(first.created(), second.created());
    let order = first.created().text("id");
    shop.partner.step(&order, "accept").await.ok();
    shop.set_status("paused").await;
    world.restart().await;
    assert_eq!(place().await.created(), first.created());
    keyed.post("/orders", with(shop.new_order(), json!({"notes": "Other"}))).await.refused(409, "IDEMPOTENCY_CONFLICT");
    assert_eq!(shop.platform.ids("/orders").await, [&*order]);
    assert_eq!(shop.partner.heard_of(&order).await, ["created", "notification"]);
}

async fn since_is_inclusive_and_runs_oldest_first_within_a_second(mut world: World) {
    let shop = world.start().await.shop().await;
    world.clock.stop();
    let earlier = shop.place().await;
    world.clock.advance_past(world.clock.unix_seconds());
    let (since, mut orders) = (world.clock.unix_seconds(), Vec::new());
    for _ in 0..7 {
        orders.push(shop.place().await);
    }
    assert_eq!(shop.partner.ids(&format!("/orders?since={since}&limit=2")).await, orders);
    assert!(shop.partner.ids(&format!("/orders?since={}", since + 1)).await.is_empty());
    orders.reverse();
    orders.push(earlier);
    assert_eq!(shop.partner.ids("/orders?limit=3").await, orders);
    shop.partner.get("/orders?limit=101").await.invalid("limit", "INVALID");
}

async fn a_reader_following_since_sees_each_of_20000_orders_once(mut world: World) {
    world.set(&settings::ORDER_DECISION_WINDOW, "1h");
    let shop = world.start().await.shop().await;
    let (second_shop, other_node) = (shop.partner.shop().await, world.another_node().await);
    let mut writers = JoinSet::new();
    for writer in 0..16 {
        let mut shop = if writer < 8 { shop.clone() } else { second_shop.clone() };
        if writer % 2 == 1 {
            shop.platform = Platform(shop.platform.through(&other_node));
        }
        writers.spawn(async move {
            let mut placed = Vec::new();
            for _ in 0..1250 {
                placed.push(shop.place().await);
            }
            placed
        });
    }
    let (writing, mut seen) = (tokio::spawn(writers.join_all()), Vec::<String>::new());
    loop {
        let all_written = writing.is_finished();
        let after = seen.last().map(|last| format!("&starting_after={last}")).unwrap_or_default();
        let page = shop.partner.get(&format!("/orders?since=0&limit=100{after}")).await.ok();
        seen.extend(page.items("data").iter().map(|order| order.text("id")));
        match (page["has_more"] == true, all_written) {
            (true, _) => {}
            (false, true) => break,
            (false, false) => tokio::time::sleep(Duration::from_millis(2)).await,
        }
    }
    assert_eq!(seen.len(), 20_000);
    assert!(sorted(seen) == sorted(writing.await.unwrap().concat()), "the reader saw other orders than were placed");
}
