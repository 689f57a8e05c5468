//! Each step of an order, the events that it emits, and who gets them.

use crate::harness::*;

on_both_databases!(
    an_order_runs_to_fulfilled_and_only_its_receiver_learns_the_customer,
    validation_comes_first_where_an_enabled_endpoint_names_it,
    an_ending_is_told_to_every_granted_app_but_the_one_that_did_it,
    resend_is_a_new_event_that_changes_nothing,
    of_a_decision_and_a_cancellation_at_once_only_one_ends_the_order,
);

async fn an_order_runs_to_fulfilled_and_only_its_receiver_learns_the_customer(mut world: World) {
    let shop = world.start().await.shop().await;
    let (partner, onlooker) = (&shop.partner, shop.onlooker().await);
    let (_, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    let placed = shop.try_place().await.created();
    let order = placed.text("id");
    placed.assert_has(shop.new_order());
    placed.assert_has(json!({"object": "order", "status": "PENDING", "payment_status": "UNPAID", "livemode": false}));
    assert_eq!(partner.order(&order).await, placed);

    let sent: Vec<_> = receiver.received(2).await.iter().map(|request| request.json()).collect();
    let content = &sent.iter().find(|event| event["type"] == "order.notification").unwrap()["data"];
    content.assert_has(with(shop.new_order(), json!({"order_id": order})));
    assert!(["status", "payment", "payment_status"].iter().all(|live| content.get(live).is_none()), "{content}");

    partner.step(&order, "ready").await.refused(409, "INVALID_TRANSITION");
    for _ in 0..2 {
        shop.platform.step(&order, "pay").await.ok().assert_has(json!({"payment_status": "PAID"}));
    }
    for (step, status) in [("accept", "ACCEPTED"), ("ready", "READY"), ("complete", "FULFILLED")] {
        for _ in 0..2 {
            partner.step(&order, step).await.ok().assert_has(json!({"status": status}));
        }
        partner.step(&order, "deny").await.refused(409, "INVALID_TRANSITION");
    }
    shop.platform.step(&order, "cancel").await.refused(409, "INVALID_TRANSITION");
    assert_eq!(partner.heard_of(&order).await, ["created", "notification", "paid"]);
    assert_eq!(onlooker.heard_of(&order).await, ["created", "paid"]);
    assert!(!json!(onlooker.events("").await).to_string().contains(CUSTOMER));
    onlooker.get(&format!("/orders/{order}")).await.refused(404, "NOT_FOUND");
}

async fn validation_comes_first_where_an_enabled_endpoint_names_it(mut world: World) {
    let shop = world.start().await.shop().await;
    let (partner, onlooker, receiver) =
        (&shop.partner, shop.onlooker().await, Receiver::answering(Reply::Status(200)).await);
    let endpoint = partner.subscribe(&receiver.url(), &["order.validation_requested"]).await;
    let answer = async |order: &str, valid: bool| {
        partner.post(&format!("/orders/{order}/validation"), json!({"valid": valid, "reason": "No soup"})).await
    };
    let (good, bad) = (shop.place().await, shop.place().await);
    assert_eq!(receiver.received(2).await[0].json()["data"]["customer"]["name"], CUSTOMER);
    for step in ["accept", "deny", "cancel"] {
        partner.step(&good, step).await.refused(409, "INVALID_TRANSITION");
    }
    partner.step(&good, "resend").await.refused(409, "ORDER_NOT_RESENDABLE");
    assert_eq!(partner.heard_of(&good).await, ["created", "validation_requested"]);

    for _ in 0..2 {
        answer(&good, true).await.ok().assert_has(json!({"status": "PENDING", "reason_detail": null}));
        answer(&bad, false).await.ok().assert_has(json!({"status": "REJECTED", "reason_detail": "No soup"}));
    }
    answer(&bad, true).await.refused(409, "INVALID_TRANSITION");
    assert_eq!(partner.heard_of(&good).await, ["created", "notification", "validation_requested"]);
    assert_eq!(partner.heard_of(&bad).await, ["created", "validation_requested"]);
    assert_eq!(onlooker.heard_of(&bad).await, ["cancelled", "created"]);

    endpoint.change(json!({"status": "disabled"})).await.ok();
    assert_eq!(partner.heard_of(&shop.place().await).await, ["created", "notification"]);
}

async fn an_ending_is_told_to_every_granted_app_but_the_one_that_did_it(mut world: World) {
    let shop = world.start().await.shop().await;
    let (partner, onlooker) = (&shop.partner, shop.onlooker().await);
    for (caller, step, status, receiver_hears) in [
        (&**partner, "deny", "REJECTED", &["created", "notification"][..]),
        (&**partner, "cancel", "STORE_CANCELLED", &["created", "notification"]),
        (&*shop.platform, "cancel", "CUSTOMER_CANCELLED", &["cancelled", "created", "notification"]),
    ] {
        let order = shop.place().await;
        for _ in 0..2 {
            let ended = caller.post(&format!("/orders/{order}/{step}"), json!({"reason": CUSTOMER})).await.ok();
            ended.assert_has(json!({"status": status, "answer_by": null}));
        }
        partner.step(&order, "accept").await.refused(409, "INVALID_TRANSITION");
        partner.step(&order, "resend").await.refused(409, "ORDER_NOT_RESENDABLE");
        assert_eq!(partner.heard_of(&order).await, receiver_hears);
        assert_eq!(onlooker.heard_of(&order).await, ["cancelled", "created"]);
    }
    assert!(!json!(onlooker.events("").await).to_string().contains(CUSTOMER));
}

async fn resend_is_a_new_event_that_changes_nothing(mut world: World) {
    let shop = world.start().await.shop().await;
    let receiver = Receiver::answering(Reply::Status(200)).await;
    shop.partner.subscribe(&receiver.url(), &["order.notification"]).await;
    let placed = shop.try_place().await.created();
    world.clock.advance(std::time::Duration::from_secs(60));
    assert_eq!(shop.partner.step(&placed.text("id"), "resend").await.ok(), placed);
    let sent = receiver.received(2).await;
    assert_ne!(sent[0].json()["id"], sent[1].json()["id"]);
    assert_eq!(sent[0].json()["data"], sent[1].json()["data"]);
}

async fn of_a_decision_and_a_cancellation_at_once_only_one_ends_the_order(mut world: World) {
    let shop = world.start().await.shop().await;
    let onlooker = shop.onlooker().await;
    for _ in 0..15 {
        let order = shop.place().await;
        let (accept, deny) = tokio::join!(shop.partner.step(&order, "accept"), shop.partner.step(&order, "deny"));
        let (won, lost) = if accept.status == 200 { (accept, deny) } else { (deny, accept) };
        lost.refused(409, "INVALID_TRANSITION");
        assert_eq!(shop.platform.order(&order).await, won.ok());

        // An accepted order can still be cancelled, so the cancellation stands whichever comes first.
        let order = shop.place().await;
        let (accept, cancel) = tokio::join!(shop.partner.step(&order, "accept"), shop.platform.step(&order, "cancel"));
        assert!([200, 409].contains(&accept.status), "{accept:?}");
        assert_eq!(shop.platform.order(&order).await, cancel.ok());

        let order = shop.place().await;
        let (deny, cancel) = tokio::join!(shop.partner.step(&order, "deny"), shop.platform.step(&order, "cancel"));
        let (won, lost) = if deny.status == 200 { (deny, cancel) } else { (cancel, deny) };
        lost.refused(409, "INVALID_TRANSITION");
        assert_eq!(shop.platform.order(&order).await, won.ok());
    }
    let ended = shop.platform.list("/orders").await.into_iter().filter(|order| order["status"] != "ACCEPTED");
    let told = onlooker.events("order.cancelled").await.into_iter().map(|event| event["data"].text("order_id"));
    assert_eq!(sorted(told.collect()), sorted(ended.map(|order| order.text("id")).collect()));
}
