//! Test orders, and the locations that a partner makes for them.

use std::time::Duration;

use crate::harness::*;

on_both_databases!(
    a_test_order_takes_the_same_path_and_a_double_click_makes_one,
    each_unmet_need_has_its_own_message,
    a_location_takes_three_test_orders_a_minute_and_none_without_its_quota,
    an_app_makes_at_most_five_sandbox_locations,
    the_tracker_holds_the_last_ten_orders_and_no_customer,
    nothing_in_the_sandbox_touches_a_live_location,
);

async fn create(member: &Browser) -> Answer {
    member.call("create_test_order", json!({"once": rand::random::<u64>().to_string()})).await
}

async fn a_test_order_takes_the_same_path_and_a_double_click_makes_one(mut world: World) {
    let shop = world.start().await.shop().await;
    let member = shop.owner(&world).await;
    let once = json!({"once": member.call("load_test_orders", json!({})).await.ok()["once"]});
    let clicks = tokio::join!(member.call("create_test_order", once.clone()), member.call("create_test_order", once));
    assert_eq!((clicks.0.status, clicks.1.status), (200, 200));
    let [order] = &shop.partner.list("/orders").await[..] else { panic!("expected one order") };
    let payment = json!({"provider": "pay_at_store", "status": "UNPAID"});
    order.assert_has(json!({"status": "PENDING", "fulfillment_type": "pickup", "livemode": false, "payment": payment}));

    let id = order.text("id");
    member.call("mark_paid", json!({"id": id})).await.ok();
    member.call("cancel_as_customer", json!({"id": id})).await.ok();
    shop.partner.order(&id).await.assert_has(json!({"status": "CUSTOMER_CANCELLED", "payment_status": "PAID"}));
    assert_eq!(shop.partner.heard_of(&id).await, ["cancelled", "created", "notification", "paid"]);
}

async fn each_unmet_need_has_its_own_message(mut world: World) {
    let shop = world.start().await.shop().await;
    let (partner, member) = (&shop.partner, shop.owner(&world).await);
    let barred = async |status, code, words| {
        let answer = create(&member).await;
        answer.refused(status, code).saying(words);
        let page = member.call("load_test_orders", json!({})).await.ok();
        assert_eq!(page["bench"]["barred"], answer.with_status(status)["message"]);
    };
    let stock = async |item, in_stock| member.call("set_stock", json!({"item": item, "in_stock": in_stock})).await.ok();
    // The item that is left in stock has a required modifier.
    stock("margherita", "false").await;
    stock("focaccia", "false").await;
    shop.set_status("paused").await;
    partner.delete(&shop.connection()).await.ok();
    partner.change_app(json!({"scopes": ["orders:read"], "status": "suspended"})).await;

    barred(403, "INSUFFICIENT_SCOPE", "orders:write").await;
    partner.change_app(json!({"scopes": EVERY_SCOPE})).await;
    barred(403, "APP_SUSPENDED", "suspended").await;
    partner.change_app(json!({"status": "active"})).await;
    barred(409, "NO_ORDER_RECEIVER", "not the location's order receiver").await;
    partner.post(&shop.connection(), "").await.ok();
    barred(409, "LOCATION_NOT_ACTIVE", "is paused").await;
    shop.set_status("active").await;
    barred(409, "CONFLICT", "no required modifiers").await;
    stock("focaccia", "true").await;
    create(&member).await.ok();
    let [order] = &partner.list("/orders").await[..] else { panic!("expected one order") };
    assert_eq!(order["line_items"][0]["menu_entity_id"], "focaccia");
}

async fn a_location_takes_three_test_orders_a_minute_and_none_without_its_quota(mut world: World) {
    let shop = world.start().await.shop().await;
    let member = shop.owner(&world).await;
    let colleague =
        world.member(&shop.partner, "colleague@example.com", "developer").await.naming("location", &shop.id);
    world.clock.stop();
    let answers = tokio::join!(create(&member), create(&colleague), create(&member), create(&colleague));
    let mut statuses = <[Answer; 4]>::from(answers).map(|answer| answer.status);
    statuses.sort();
    assert_eq!(statuses, [200, 200, 200, 429]);
    create(&shop.partner.shop().await.owner(&world).await).await.ok();
    world.clock.advance(Duration::from_secs(59));
    create(&member).await.refused(429, "RATE_LIMITED");
    world.clock.advance(Duration::from_secs(1));

    world.database.sql("ALTER TABLE quotas RENAME TO out_of_reach").await;
    assert!(create(&member).await.status >= 500);
    assert_eq!(shop.platform.ids("/orders").await.len(), 4);
    world.database.sql("ALTER TABLE out_of_reach RENAME TO quotas").await;
    create(&member).await.ok();
}

async fn an_app_makes_at_most_five_sandbox_locations(mut world: World) {
    let partner = world.start().await.partner_with(EVERY_SCOPE).await;
    let member = world.member(&partner, "developer@example.com", "developer").await;
    let make = async || member.call("create_sandbox_location", json!({})).await.status;
    for _ in 0..4 {
        assert_eq!(make().await, 200);
    }
    let mut last = <[u16; 3]>::from(tokio::join!(make(), make(), make()));
    last.sort();
    assert_eq!(last, [200, 409, 409]);
    let locations = partner.ids("/locations").await;
    assert_eq!((locations.len(), partner.events("store.provisioned").await.len()), (5, 5));
    create(&member.naming("location", &locations[0])).await.ok();
}

async fn the_tracker_holds_the_last_ten_orders_and_no_customer(mut world: World) {
    let shop = world.start().await.shop().await;
    let (endpoint, _receiver) = shop.partner.endpoint_answering(Reply::Status(200)).await;
    let mut orders = Vec::new();
    for _ in 0..11 {
        orders.insert(0, shop.place().await);
    }
    shop.partner.post(&format!("/orders/{}/deny", orders[0]), json!({"reason": CUSTOMER})).await.ok();
    shop.partner.shop().await.place().await;
    endpoint.settled().await;
    let page = shop.owner(&world).await.call("load_test_orders", json!({})).await.ok();
    let tracked = page["bench"]["orders"].items("Ok");
    assert_eq!(tracked.iter().map(|order| order.text("id")).collect::<Vec<_>>(), orders[..10]);
    assert_eq!(tracked[0]["notifications"][0][1], "succeeded");
    assert!(!page.to_string().contains(CUSTOMER));
}

async fn nothing_in_the_sandbox_touches_a_live_location(mut world: World) {
    let sandbox = world.start().await.shop().await;
    let live = sandbox.platform.key_for(&sandbox.partner.app_id, "live").await.shop().await;
    live.partner.put(&live.menu(), json!({"items": [{"id": "soup", "name": "Soup", "price": 450}]})).await.ok();
    let (placed, in_live) = (live.try_place().await.created(), live.owner(&world).await);
    for member in [in_live.at(&sandbox.partner).naming("location", &live.id), in_live.clone()] {
        create(&member).await.refused(404, "NOT_FOUND");
        for function in ["load_test_orders", "mark_paid", "cancel_as_customer"] {
            member.call(function, json!({"id": placed["id"]})).await.refused(404, "NOT_FOUND");
        }
    }
    in_live.call("create_sandbox_location", json!({})).await.refused(404, "NOT_FOUND");
    assert_eq!(sandbox.platform.list("/orders").await, [placed]);
    assert!(sandbox.partner.events("order.").await.is_empty());
}
