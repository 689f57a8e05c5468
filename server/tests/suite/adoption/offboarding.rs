//! Deleting an app or an organization.

use model::limits::HOUR;

use crate::harness::*;

on_both_databases!(
    a_deleted_app_is_out_at_once_and_then_erased,
    a_deleted_organization_takes_its_members_locations_and_orders,
    an_erasure_goes_on_after_a_restart,
);

const MARKER: &str = "marker-of-a-partner";

async fn completed(platform: &Platform, job: &Value) {
    eventually(async || {
        let job = platform.get(&format!("/erasures/{}", job.text("id"))).await.ok();
        (job["status"] == "completed").then_some(()).ok_or(job.to_string())
    })
    .await;
}

async fn a_deleted_app_is_out_at_once_and_then_erased(mut world: World) {
    world.set(&settings::ATTEMPT_TIMEOUT, "5m");
    let platform = world.start().await;
    let (shop, neighbour) = (platform.shop().await, platform.partner().await);
    let (partner, order, path) = (&shop.partner, shop.place().await, format!("/apps/{}", shop.partner.app_id));
    let (kept, _receiver) = neighbour.endpoint_answering(Reply::Status(200)).await;
    kept.delivery(&neighbour.publish("order.paid").await, json!({"status": "succeeded"})).await;
    partner.change_app(json!({"name": MARKER})).await;
    let (endpoint, receiver) = partner.endpoint_with(json!({"description": MARKER}), Reply::Hang).await;
    receiver.next([Reply::with_body(500, "", MARKER.as_bytes())]);
    endpoint.change(json!({"notification_url": format!("{}?{MARKER}", receiver.url())})).await.ok();
    let event = with(partner.event("order.paid"), json!({"data": {"order_id": MARKER}}));
    platform.post("/events/batch", json!({"events": vec![&event; 700]})).await.accepted();
    let member = shop.owner(&world).await;
    member.call("create_sandbox_location", json!({})).await.ok();
    world.database.comes_to("attempts", 2).await;
    a_quiet_moment().await;

    let job = platform.delete(&path).await.with_status(202);
    let in_flight = receiver.count();
    job.assert_has(json!({"object": "erasure", "subject": partner.app_id, "status": "running"}));
    partner.get("/me").await.refused(401, "UNAUTHORIZED");
    assert!(!member.opens(partner).await);
    platform.post("/events", &event).await.blames("app_id", "NOT_FOUND");
    platform.delete(&path).await.refused(404, "NOT_FOUND");
    shop.try_place().await.refused(409, "NO_ORDER_RECEIVER");
    receiver.release(500);

    completed(&platform, &job).await;
    assert_eq!(world.database.tables_holding(MARKER).await, [""; 0]);
    world.clock.advance(HOUR);
    for (table, left) in
        [("erasure_parts", 0), ("endpoints", 1), ("queue", 0), ("attempts", 1), ("events", 1), ("locations", 1)]
    {
        world.database.comes_to(table, left).await;
    }
    world.database.comes_to("orders WHERE status = 'REJECTED'", 1).await;
    platform.order(&order).await;
    assert_eq!((receiver.count(), kept.settled().await.len()), (in_flight, 1));
}

async fn a_deleted_organization_takes_its_members_locations_and_orders(mut world: World) {
    let platform = world.start().await;
    let (vendor, new) = (platform.partner_with(EVERY_SCOPE).await, json!({"name": MARKER, "external_id": MARKER}));
    let organization = platform.post("/organizations", &new).await.created().text("id");
    let app = json!({"organization_id": organization, "name": MARKER, "scopes": EVERY_SCOPE});
    let shop = platform.key_for(&platform.post("/apps", app).await.created().text("id"), "test").await.shop().await;
    shop.partner.delete(&shop.connection()).await.ok();
    shop.grant(&vendor, json!({})).await.ok();
    vendor.post(&shop.connection(), "").await.ok();
    let (endpoint, receiver) = vendor.endpoint_answering(Reply::with_body(500, "", CUSTOMER.as_bytes())).await;
    let only_here = world.member(&shop.partner, &format!("{MARKER}@example.com"), "owner").await;
    only_here.call("add_printer", json!({"name": MARKER, "location": shop.id})).await.ok();
    world.browser().sign_in(&format!("{MARKER}@example.com"), "wrong").await.refused(401, "UNAUTHORIZED");
    shop.owner(&world).await;
    let also_elsewhere = world.member(&vendor, "merchant@example.com", "owner").await;
    shop.place().await;
    world.database.comes_to("attempts", 2).await;
    receiver.keep_answering(Reply::Status(200));

    let job = platform.delete(&format!("/organizations/{MARKER}")).await.with_status(202);
    assert!(!only_here.is_signed_in().await && also_elsewhere.opens(&vendor).await);
    assert!(vendor.ids("/orders").await.is_empty() && vendor.ids("/locations").await.is_empty());
    assert_eq!(world.database.count(&format!("quotas WHERE name LIKE '%{}%'", MARKER.to_lowercase())).await, 0);
    world.clock.advance(HOUR);
    completed(&platform, &job).await;
    for marker in [MARKER, CUSTOMER] {
        assert_eq!(world.database.tables_holding(marker).await, [""; 0]);
    }
    assert_eq!(world.database.count("orders").await + world.database.count("tickets").await, 0);
    assert_eq!(
        Vec::from_iter(endpoint.settled().await.iter().map(|left| left.text("event_type"))),
        ["store.deprovisioned"]
    );
    assert_eq!((receiver.count(), platform.ids("/erasures").await), (3, vec![job.text("id")]));
    assert_ne!(platform.post("/organizations", new).await.created()["id"], organization);
}

async fn an_erasure_goes_on_after_a_restart(mut world: World) {
    let platform = world.start().await;
    let partner = platform.partner().await;
    partner.publish_many("order.paid", 1000).await;
    world.clock.stop();
    let job = platform.delete(&format!("/apps/{}", partner.app_id)).await.with_status(202);
    world.stop().await;
    assert!(world.database.count("events").await > 0);
    world.restart().await;
    completed(&platform, &job).await;
    assert_eq!(world.database.count("events").await, 0);
}
