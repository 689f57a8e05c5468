//! Redelivering one failure, or all of an endpoint's.

use super::{Outage, completed, missing, reaches};
use crate::harness::*;

on_both_databases!(
    a_failure_is_redelivered_once_even_when_asked_twice_at_once,
    only_a_visible_failure_of_an_enabled_endpoint_is_redelivered,
    redelivering_all_failures_leaves_out_what_is_missed_pending_or_has_arrived,
);

async fn redeliver(endpoint: &Endpoint, delivery: &Value) -> Answer {
    endpoint.post(&format!("deliveries/{}/redeliver", delivery.text("id")), "").await
}

async fn a_failure_is_redelivered_once_even_when_asked_twice_at_once(mut world: World) {
    let outage = Outage::of(world.start().await.partner().await).await;
    let (endpoint, event) = (&outage.endpoint, &outage.failed[0]);
    let old = endpoint.delivery(event, json!({"status": "failed"})).await;
    let mut answers: [Answer; 2] = tokio::join!(redeliver(endpoint, &old), redeliver(endpoint, &old)).into();
    answers.sort_by_key(|answer| answer.status);
    let new = answers[0].with_status(202);
    answers[1].refused(409, "DELIVERY_ALREADY_REDELIVERED");
    new.assert_has(json!({"kind": "redelivery", "event_id": event, "redelivery_of": old["id"]}));
    endpoint.delivery(event, json!({"status": "failed", "redelivered_as": new["id"]})).await;

    let requests = outage.receiver.received(outage.requests_before + 1).await;
    assert_eq!(requests[outage.requests_before].body, requests[1].body);
    redeliver(endpoint, &old).await.refused(409, "DELIVERY_ALREADY_REDELIVERED");
    a_quiet_moment().await;
    assert_eq!(outage.sent_since(), [event.as_str()]);
}

async fn only_a_visible_failure_of_an_enabled_endpoint_is_redelivered(mut world: World) {
    let outage = Outage::of(world.start().await.partner().await).await;
    let Outage { partner, endpoint, .. } = &outage;
    for status in ["status=succeeded", "status=pending"] {
        redeliver(endpoint, &endpoint.deliveries(status).await[0]).await.refused(409, "DELIVERY_NOT_FAILED");
    }
    let failure = endpoint.delivery(&outage.failed[1], json!({"status": "failed"})).await;
    let (sibling, _) = partner.endpoint_answering(Reply::Status(200)).await;
    redeliver(&sibling, &failure).await.refused(404, "WEBHOOK_DELIVERY_NOT_FOUND");
    endpoint.switch("disabled").await;
    redeliver(endpoint, &failure).await.refused(409, "WEBHOOK_DISABLED");
    endpoint.switch("enabled").await;
    partner.change_app(json!({"scopes": ["webhooks:read", "webhooks:write", "orders:read"]})).await;
    assert_eq!(redeliver(endpoint, &failure).await.status, 404);
    assert!(endpoint.deliveries("kind=redelivery").await.is_empty());
}

async fn redelivering_all_failures_leaves_out_what_is_missed_pending_or_has_arrived(mut world: World) {
    let outage = Outage::of(world.start().await.partner().await).await;
    let Outage { partner, endpoint, .. } = &outage;
    partner.replay(&outage.failed[0]).await.ok();
    let recovery = endpoint.post("deliveries/redeliver-failed", "").await.with_status(202);
    recovery.assert_has(json!({"failed": 1, "missed": 0, "pending": 0}));
    reaches(partner, endpoint, &recovery, completed(1)).await;
    assert_eq!(outage.sent_since(), sorted(outage.failed.clone()));
    assert_eq!(missing(partner, endpoint).await, sorted([&outage.missed[..], &outage.pending].concat()));
}
