//! Finding an event, learning why an endpoint lacks it, and retrying it after a preview.

use std::time::Duration;

use crate::harness::*;

on_both_databases!(
    a_retry_goes_to_10_endpoints_and_is_refused_whole_for_11,
    a_failure_names_the_retry_that_delivered_its_event,
    a_preview_holds_100_targets_and_not_101,
    a_confirmation_is_good_once_for_15_minutes_for_its_member_and_event,
    changed_targets_send_nothing,
    search_finds_an_id_for_members_only,
    the_review_says_why_each_endpoint_lacks_the_event,
);

/// An event that came before any endpoint, so that only a retry sends it.
async fn missed_event(world: &mut World, reply: u16) -> (Partner, Browser, String, Receiver) {
    let partner = world.start().await.partner().await;
    let member = world.member(&partner, "developer@example.com", "developer").await;
    let event = partner.publish("order.created").await;
    (partner, member, event, Receiver::answering(Reply::Status(reply)).await)
}

async fn subscribe(partner: &Partner, receiver: &Receiver, number: usize) -> Endpoint {
    partner.subscribe(&format!("{}/{number}", receiver.url()), &["order.created"]).await
}

async fn review(member: &Browser, event: &str) -> Value {
    member.call("load_review", json!({"event": event})).await.ok()["review"].take()
}

async fn a_retry_goes_to_10_endpoints_and_is_refused_whole_for_11(mut world: World) {
    let (partner, member, event, receiver) = missed_event(&mut world, 200).await;
    for number in 1..=10 {
        subscribe(&partner, &receiver, number).await;
    }
    let for_ten = member.confirmation(&event).await;
    let eleventh = subscribe(&partner, &receiver, 11).await;
    let refusal = review(&member, &event).await["confirmation"].text("Err");
    assert!(["at most 10.", "API", "Recover"].iter().all(|words| refusal.contains(words)), "{refusal}");
    member.confirm(&event, &for_ten).await.refused(409, "CONFLICT");
    assert_eq!(receiver.count(), 0);

    eleventh.change(json!({"status": "disabled"})).await.ok();
    let done = member.confirm(&event, &member.confirmation(&event).await).await.ok();
    let outcomes: Vec<_> = done["detail"].items("retried").iter().map(|target| target[1].text("outcome")).collect();
    assert_eq!(outcomes, [&["delivered"; 10][..], &["skipped"]].concat());
    assert_eq!(receiver.count(), 10);
    assert!(review(&member, &event).await["confirmation"].text("Err").contains("nothing to retry"));
}

async fn a_failure_names_the_retry_that_delivered_its_event(mut world: World) {
    let (partner, member, _, receiver) = missed_event(&mut world, 500).await;
    let (endpoint, event) = (subscribe(&partner, &receiver, 1).await, partner.publish("order.created").await);
    let failure = json!({"id": endpoint.give_up_on(&event).await});
    assert!(member.call("load_delivery", failure.clone()).await.ok()["delivered_by"].is_null());
    receiver.keep_answering(Reply::Status(200));
    member.confirm(&event, &member.confirmation(&event).await).await.ok();
    let retry = &endpoint.deliveries("kind=replay").await[0];
    assert_eq!(member.call("load_delivery", failure).await.ok()["delivered_by"], retry["id"]);
}

async fn a_preview_holds_100_targets_and_not_101(mut world: World) {
    let (partner, member, event, receiver) = missed_event(&mut world, 500).await;
    subscribe(&partner, &receiver, 1).await;
    let add_disabled =
        async |n| subscribe(&partner, &receiver, n).await.change(json!({"status": "disabled"})).await.ok();
    for number in 2..=100 {
        add_disabled(number).await;
    }
    assert_eq!(review(&member, &event).await.items("targets").len(), 100);
    member.confirm(&event, &member.confirmation(&event).await).await.ok();

    let for_a_hundred = member.confirmation(&event).await;
    add_disabled(101).await;
    let refused = review(&member, &event).await;
    assert!(refused["confirmation"].text("Err").contains("at most 100"));
    assert!(refused.items("targets").is_empty());
    member.confirm(&event, &for_a_hundred).await.refused(409, "CONFLICT");
    assert_eq!(receiver.count(), 1);
}

async fn a_confirmation_is_good_once_for_15_minutes_for_its_member_and_event(mut world: World) {
    let (partner, member, event, receiver) = missed_event(&mut world, 500).await;
    let other_event = partner.publish("order.created").await;
    let colleague = world.member(&partner, "colleague@example.com", "developer").await;
    subscribe(&partner, &receiver, 1).await;
    world.clock.stop();
    let (token, late) = (member.confirmation(&event).await, member.confirmation(&event).await);
    colleague.confirm(&event, &token).await.refused(410, "EXPIRED");
    member.confirm(&other_event, &token).await.refused(410, "EXPIRED");
    member.confirm(&event, &format!("A{token}")).await.refused(410, "EXPIRED");
    assert_eq!(receiver.count(), 0);

    world.clock.advance(Duration::from_secs(15 * 60 - 1));
    let (first, second) = tokio::join!(member.confirm(&event, &token), member.confirm(&event, &token));
    assert_eq!((first.status.min(second.status), first.status.max(second.status)), (200, 409));
    member.confirm(&event, &token).await.refused(409, "CONFLICT").saying("confirmed already");
    world.clock.advance(Duration::from_secs(2));
    member.confirm(&event, &late).await.refused(410, "EXPIRED");
    assert_eq!(receiver.count(), 1);
}

async fn changed_targets_send_nothing(mut world: World) {
    let (partner, member, event, receiver) = missed_event(&mut world, 200).await;
    subscribe(&partner, &receiver, 1).await;
    let changing = subscribe(&partner, &receiver, 2).await;
    for change in [
        json!({"notification_url": format!("{}/moved", receiver.url())}),
        json!({"status": "disabled"}),
        json!({"status": "enabled"}),
        json!({"event_types": ["order.paid"]}),
    ] {
        let token = member.confirmation(&event).await;
        changing.change(change).await.ok();
        member.confirm(&event, &token).await.refused(409, "CONFLICT").saying("have changed");
    }
    assert_eq!(receiver.count(), 0);
    member.confirm(&event, &member.confirmation(&event).await).await.ok();
    assert_eq!(receiver.count(), 1);
}

async fn search_finds_an_id_for_members_only(mut world: World) {
    let platform = world.start().await;
    let sandbox = platform.partner().await;
    let live = platform.key_for(&sandbox.app_id, "live").await;
    let member = world.member(&sandbox, "viewer@example.com", "viewer").await;
    let stranger = world.member(&platform.partner().await, "stranger@example.com", "owner").await;
    let (endpoint, _) = live.endpoint_answering(Reply::Status(200)).await;
    let event = live.publish("order.created").await;
    let (delivery, test) = (endpoint.settled().await[0].text("id"), endpoint.test("").await.ok());
    for (pasted, page) in [
        (format!(" \"{event}\","), format!("/webhooks/events/{event}")),
        (endpoint.id.clone(), format!("/webhooks/deliveries?endpoint={}", endpoint.id)),
        (delivery.clone(), format!("/webhooks/deliveries?dialog=delivery&id={delivery}")),
        (test.text("event_id"), format!("/webhooks/deliveries?dialog=delivery&id={}", test.text("delivery_id"))),
    ] {
        assert_eq!(member.call("load_search", json!({"q": pasted})).await.ok(), live.page(&page));
        assert_eq!(stranger.call("load_search", json!({"q": pasted})).await.ok(), Value::Null);
    }
    assert_eq!(member.call("load_search", json!({"q": "evt_nothing"})).await.ok(), Value::Null);
}

async fn the_review_says_why_each_endpoint_lacks_the_event(mut world: World) {
    use model::{DeliveryStatus, EndpointStatus, Fate, Review};
    world.set(&settings::RETRY_SCHEDULE, "1h");
    let partner = world.start().await.partner().await;
    let member = world.member(&partner, "viewer@example.com", "viewer").await;
    let (failing, receiver) = partner.endpoint_answering(Reply::Status(500)).await;
    let (disabled, uninterested) = (subscribe(&partner, &receiver, 1).await, subscribe(&partner, &receiver, 2).await);
    disabled.change(json!({"status": "disabled"})).await.ok();
    uninterested.change(json!({"event_types": ["order.paid"]})).await.ok();
    let event = partner.publish("order.created").await;
    // What counts is how each endpoint stood at the time.
    disabled.change(json!({"status": "enabled"})).await.ok();
    uninterested.change(json!({"event_types": ["*"]})).await.ok();
    let later = subscribe(&partner, &receiver, 3).await;

    let fate = async |of: &Endpoint| {
        let Review { targets, others, .. } = serde_json::from_value(review(&member, &event).await).unwrap();
        targets.into_iter().chain(others).find(|endpoint| endpoint.id.to_string() == of.id).unwrap().fate
    };
    assert_eq!(fate(&disabled).await, Fate::Stopped(EndpointStatus::Disabled));
    assert_eq!(fate(&uninterested).await, Fate::NotSubscribed);
    assert_eq!(fate(&later).await, Fate::CreatedLater);
    failing.delivery(&event, json!({"response_status": 500})).await;
    assert!(matches!(fate(&failing).await, Fate::Sent { status: DeliveryStatus::Pending, .. }));
    world.clock.advance(Duration::from_hours(2));
    failing.settled().await;
    assert!(matches!(fate(&failing).await, Fate::Sent { status: DeliveryStatus::Failed, .. }));
}
