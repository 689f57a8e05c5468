//! Tests recovery and redelivery through the API.

mod company;
mod jobs;
mod redelivery;

use crate::harness::*;

async fn missing(partner: &Partner, endpoint: &Endpoint) -> Vec<String> {
    sorted(partner.ids(&format!("{}/missing?since=0", endpoint.path)).await)
}

/// Waits until the recovery has the `expected` fields.
async fn reaches(partner: &Partner, endpoint: &Endpoint, recovery: &Value, expected: Value) {
    eventually(async || {
        let now = partner.get(&format!("{}/recoveries/{}", endpoint.path, recovery.text("id"))).await.ok();
        now.has(&expected).then_some(()).ok_or(format!("expected {expected} in {now}"))
    })
    .await;
}

fn completed(succeeded: usize) -> Value {
    json!({"status": "completed", "succeeded": succeeded, "outstanding": 0})
}

/// A repaired endpoint, and the events that it lacks.
struct Outage {
    partner: Partner,
    endpoint: Endpoint,
    receiver: Receiver,
    failed: Vec<String>,
    missed: Vec<String>,
    pending: Vec<String>,
    requests_before: usize,
}

impl Outage {
    /// One event arrived, two failed, three were missed and one is pending.
    async fn of(partner: Partner) -> Outage {
        let (endpoint, receiver) = partner.endpoint_with(json!({"profile": "sayren"}), Reply::Status(200)).await;
        let attempt = async |event_type| {
            let event = partner.publish(event_type).await;
            endpoint.delivery(&event, json!({"attempt_count": 1})).await;
            event
        };
        attempt("order.paid").await;
        receiver.keep_answering(Reply::with_body(503, "Retry-After: 3600\r\n", b""));
        let failed = vec![attempt("order.paid").await, attempt("booking.created").await];
        endpoint.switch("disabled").await;
        let missed = partner.publish_many("order.created", 3).await;
        endpoint.switch("enabled").await;
        let pending = vec![attempt("order.paid").await];
        receiver.keep_answering(Reply::Status(200));
        Outage { requests_before: receiver.count(), partner, endpoint, receiver, failed, missed, pending }
    }

    fn lacking(&self) -> Vec<String> {
        sorted([&self.failed[..], &self.missed, &self.pending].concat())
    }

    fn sent_since(&self) -> Vec<String> {
        sorted(self.receiver.event_ids().split_off(self.requests_before))
    }
}
