//! Paging and filters, compared with a plain sort of what the test did.

use std::time::Duration;

use crate::harness::*;

on_both_databases!(
    deliveries_page_newest_first_under_every_filter,
    events_page_newest_first_under_every_filter,
    accounts_and_endpoints_page_newest_first,
    bad_list_parameters_are_refused_by_name,
);

const TYPES: [&str; 3] = ["order.paid", "booking.created", "store.status.changed"];

async fn deliveries_page_newest_first_under_every_filter(mut world: World) {
    world.set(&settings::RETRY_SCHEDULE, "100d");
    let partner = world.start().await.partner().await;
    let mut endpoints = Vec::new();
    for _ in 0..2 {
        let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
        endpoints.push((endpoint, receiver, Vec::new()));
    }
    for round in 0..12 {
        let succeeds = |index: usize| (round + index) % 4 < 2;
        for (index, (_, receiver, _)) in endpoints.iter().enumerate() {
            receiver.keep_answering(Reply::Status(if succeeds(index) { 200 } else { 500 }));
        }
        let event = partner.publish(TYPES[round % 3]).await;
        for (index, (endpoint, _, made)) in endpoints.iter_mut().enumerate() {
            let (queued, sent) = if succeeds(index) { ("succeeded", "succeeded") } else { ("pending", "failed") };
            made.push((endpoint.delivery(&event, json!({"attempt_count": 1})).await.text("id"), "event", queued));
            made.push((endpoint.test("").await.ok().text("delivery_id"), "test", sent));
        }
    }

    for (endpoint, _, made) in &endpoints {
        for kind in ["", "event", "test", "replay"] {
            for status in ["", "pending", "succeeded", "failed"] {
                let matching = made.iter().rev().filter(|made| made.1.starts_with(kind) && made.2.starts_with(status));
                let expected: Vec<_> = matching.map(|made| made.0.clone()).collect();
                let filter = format!("kind={kind}&status={}&limit=3", status.to_uppercase());
                assert_eq!(partner.ids(&format!("{}/deliveries?{filter}", endpoint.path)).await, expected, "{filter}");
            }
        }
    }
    world.clock.advance(Duration::from_hours(29 * 24));
    assert_eq!(endpoints[0].0.deliveries("").await.len(), 24);
    world.clock.advance(Duration::from_hours(25));
    assert_eq!(endpoints[0].0.deliveries("").await.len(), 0);
}

async fn events_page_newest_first_under_every_filter(mut world: World) {
    let platform = world.start().await;
    let partners = [platform.partner().await, platform.partner().await];
    let plan: Vec<_> = (0..130).map(|index| (&partners[index % 2], TYPES[index * index % 7 % 3])).collect();
    let events: Vec<_> = plan.iter().map(|(partner, name)| partner.event(name)).collect();
    let ids = platform.post("/events/batch", json!({"events": events})).await.accepted();

    for partner in &partners {
        for name in TYPES.into_iter().chain(["", "order.created"]) {
            let made = ids.iter().zip(&plan).rev();
            let matching = made.filter(|(_, (to, of))| to.app_id == partner.app_id && of.starts_with(name));
            let expected: Vec<_> = matching.map(|(id, _)| id.clone()).collect();
            assert_eq!(partner.ids(&format!("/webhook_events?type={name}&limit=7")).await, expected, "{name}");
        }
        assert_eq!(partner.get("/webhook_events").await.ok().items("data").len(), 50);
    }
    assert_eq!(platform.ids("/events?limit=100").await, ids.into_iter().rev().collect::<Vec<_>>());
}

async fn accounts_and_endpoints_page_newest_first(mut world: World) {
    let platform = world.start().await;
    let owner = platform.partner().await;
    let (mut apps, mut keys, mut endpoints) = (vec![owner.app_id.clone()], vec![owner.key_id.clone()], vec![]);
    for _ in 0..4 {
        apps.insert(0, platform.partner().await.app_id);
        keys.insert(0, platform.key_for(&owner.app_id, "live").await.key_id);
        endpoints.insert(0, owner.subscribe("https://new.test/", &["*"]).await.id);
    }
    assert_eq!(platform.ids("/apps?limit=2").await, apps);
    assert_eq!(platform.ids(&format!("/apps/{}/keys?limit=2", owner.app_id)).await, keys);
    assert_eq!(owner.ids("/webhook_subscriptions?limit=2").await, endpoints);
    let organizations = platform.ids("/organizations?limit=2").await;
    assert_eq!(platform.ids(&format!("/apps?organization_id={}", organizations[4])).await, [owner.app_id]);
}

async fn bad_list_parameters_are_refused_by_name(mut world: World) {
    let partner = world.start().await.partner().await;
    let deliveries = partner.subscribe("https://new.test/", &["*"]).await.path + "/deliveries";
    for (path, most) in [("/webhook_subscriptions", 100), ("/webhook_events", 50), (&deliveries, 100)] {
        partner.get(&format!("{path}?limit={most}")).await.ok();
        for limit in ["0", "-1", "many", &(most + 1).to_string()] {
            partner.get(&format!("{path}?limit={limit}")).await.invalid("limit", "INVALID");
        }
        partner.get(&format!("{path}?starting_after=last")).await.invalid("starting_after", "INVALID");
        partner.get(&format!("{path}?limt=1")).await.invalid("limt", "UNKNOWN_FIELD");
    }
    partner.get(&format!("{deliveries}?status=lost")).await.invalid("status", "INVALID");
    partner.get("/webhook_events?type=order.eaten").await.invalid("type", "UNKNOWN_EVENT_TYPE");
}
