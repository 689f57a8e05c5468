//! What pages say of states that are easy to mistake for others.

use crate::harness::*;

on_both_databases!(
    a_running_recovery_stays_in_view_behind_a_later_one,
    an_event_that_passed_a_listener_by_says_that_none_was_running,
    a_merchant_sees_a_stopped_app_as_failing_however_long_ago,
);

async fn a_running_recovery_stays_in_view_behind_a_later_one(mut world: World) {
    world.set(&settings::RETRY_SCHEDULE, "10h");
    let partner = world.start().await.partner().await;
    partner.publish("order.paid").await;
    let (endpoint, _receiver) = partner.endpoint_answering(Reply::Status(500)).await;
    let running = endpoint.recover().await.text("id");
    endpoint.post("deliveries/redeliver-failed", "").await.with_status(202).assert_has(json!({"status": "completed"}));
    world
        .member(&partner, "a@example.com", "owner")
        .await
        .page(&partner.page("/webhooks/endpoints"))
        .await
        .saying(&running);
}

async fn an_event_that_passed_a_listener_by_says_that_none_was_running(mut world: World) {
    let partner = world.start().await.partner().await;
    partner.put("/listener", "").await.ok();
    partner.delete("/listener").await.ok();
    let page = partner.page(&format!("/webhooks/events/{}", partner.publish("order.paid").await));
    world.member(&partner, "a@example.com", "owner").await.page(&page).await.saying("No listener was running");
}

async fn a_merchant_sees_a_stopped_app_as_failing_however_long_ago(mut world: World) {
    let shop = world.start().await.shop().await;
    let _gone = shop.partner.endpoint_with(json!({"profile": "standard"}), Reply::Status(410)).await;
    shop.place().await;
    world.database.comes_to("endpoints WHERE status = 'disabled'", 1).await;
    for _ in 0..20 {
        shop.place().await;
    }
    shop.owner(&world)
        .await
        .page(&format!("{}/settings/integrations", shop.path))
        .await
        .saying("Deliveries are failing");
}
