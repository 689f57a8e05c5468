//! Erasing one person's data.

use model::limits::HOUR;

use crate::harness::*;

on_both_databases!(
    erased_data_is_in_no_table_and_is_sent_by_no_route,
    an_answer_that_comes_after_the_erasure_is_not_kept,
    an_erased_customer_leaves_the_order_and_nothing_of_themselves,
);

const MARKER: &str = "marker-of-a-person";

async fn erased_data_is_in_no_table_and_is_sent_by_no_route(mut world: World) {
    let shop = world.start().await.shop().await;
    let (partner, onlooker, platform) = (&shop.partner, shop.onlooker().await, &shop.platform);
    let echo = || Reply::with_body(500, "", MARKER.as_bytes());
    let ((endpoint, receiver), (other, others_receiver)) =
        (partner.endpoint_answering(echo()).await, onlooker.endpoint_answering(echo()).await);
    let event = |note| json!({"type": "order.paid", "location_id": shop.id, "data": {"order_id": "1", "note": note}});
    let ids = platform.with_header("idempotency-key", "k").post("/events", event(MARKER)).await.accepted();
    let failure = endpoint.give_up_on(&ids[0]).await;
    other.delivery(&ids[1], json!({"attempt_count": 1})).await;
    let member = world.member(partner, "owner@example.com", "owner").await;
    let confirmation = member.confirmation(&ids[0]).await;
    assert_eq!(world.database.tables_holding(MARKER).await, ["attempts", "events"]);
    [&receiver, &others_receiver].iter().for_each(|receiver| receiver.keep_answering(Reply::Status(200)));
    let kept = platform.post("/events", event("kept")).await.accepted();

    for _ in 0..2 {
        let erased = platform.delete(&format!("/events/{}/data", ids[1])).await.ok();
        assert_eq!(sorted(serde_json::from_value(erased["event_ids"].clone()).unwrap()), ids);
    }
    assert_eq!(world.database.tables_holding(MARKER).await, [""; 0]);
    other.delivery(&ids[1], json!({"status": "failed", "error_code": "DATA_ERASED"})).await;
    partner.get(&format!("/webhook_events/{}", ids[0])).await.ok().assert_has(json!({"data": {}, "erased": true}));
    partner.replay(&ids[0]).await.refused(409, "DATA_ERASED");
    member.confirm(&ids[0], &confirmation).await.refused(409, "DATA_ERASED");
    endpoint.post(&format!("deliveries/{failure}/redeliver"), "").await.refused(409, "DATA_ERASED");
    endpoint.post("deliveries/redeliver-failed", "").await.with_status(202).assert_has(json!({"failed": 0}));
    assert_eq!(platform.with_header("idempotency-key", "k").post("/events", event(MARKER)).await.accepted(), ids);
    endpoint.recover().await;
    world.clock.advance(HOUR);
    for ((partner, endpoint, receiver), kept) in
        [(partner, &endpoint, &receiver), (&onlooker, &other, &others_receiver)].into_iter().zip(kept)
    {
        endpoint.settled().await;
        assert!(partner.list(&format!("{}/missing", endpoint.path)).await.is_empty());
        assert_eq!(receiver.event_ids().iter().filter(|id| ids.contains(id)).count(), 1);
        partner.get(&format!("/webhook_events/{kept}")).await.saying(r#""note":"kept""#);
    }
    assert_eq!(world.database.tables_holding(MARKER).await, [""; 0]);
}

async fn an_answer_that_comes_after_the_erasure_is_not_kept(mut world: World) {
    world.set(&settings::ATTEMPT_TIMEOUT, "5m");
    let platform = world.start().await;
    let partner = platform.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Hang).await;
    let event = partner.publish("order.paid").await;
    receiver.received(1).await;
    platform.delete(&format!("/events/{event}/data")).await.ok();
    receiver.release(500);
    world.database.comes_to("attempts WHERE response_excerpt IS NULL", 1).await;
    endpoint.delivery(&event, json!({"status": "failed", "error_code": "DATA_ERASED", "next_attempt_at": null})).await;
}

async fn an_erased_customer_leaves_the_order_and_nothing_of_themselves(mut world: World) {
    let shop = world.start().await.shop().await;
    let (partner, platform) = (&shop.partner, &shop.platform);
    let printer =
        shop.owner(&world).await.call("add_printer", json!({"name": "Kitchen"})).await.ok()["detail"].text("secret");
    let (endpoint, receiver) = partner.endpoint_answering(Reply::with_body(500, "", CUSTOMER.as_bytes())).await;
    let mut new = shop.new_order();
    new["line_items"][0]["modifiers"] = json!([{"name": "Hot", "note": CUSTOMER}]);
    let order = platform.with_header("idempotency-key", "k").post("/orders", new).await.created().text("id");
    partner.step(&order, "accept").await.ok();
    partner.step(&order, "resend").await.ok();
    world.database.comes_to("attempts", 3).await;
    receiver.keep_answering(Reply::Status(200));
    assert_eq!(world.database.tables_holding(CUSTOMER).await, ["attempts", "events", "orders"]);

    let erased = platform.delete(&format!("/orders/{order}/customer")).await.ok();
    erased
        .assert_has(json!({"status": "ACCEPTED", "customer": {"name": null, "phone_last_four": null}, "notes": null}));
    assert_eq!((&erased["totals"]["total"], &erased), (&json!(905), &partner.order(&order).await));
    assert_eq!(world.database.tables_holding(CUSTOMER).await, [""; 0]);
    let ticket = world.visitor().get(&printer[printer.find("/printers/").unwrap()..]).await.text;
    assert!(ticket.contains("2 x Soup") && !ticket.contains(CUSTOMER) && !ticket.contains("0199"), "{ticket}");
    partner.step(&order, "resend").await.ok();
    world.clock.advance(HOUR);
    endpoint.settled().await;
    assert!(receiver.count() == 4 && !receiver.received(4).await[3].body.contains(CUSTOMER));
}
