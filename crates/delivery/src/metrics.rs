//! What a node counts and times, in Prometheus's terms.

use std::{sync::atomic::AtomicU64, time::Duration};

use accounts::{Operator, Result};
use model::{ErrorCode, Id};
use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

use crate::{Core, queue::Job, sender::Report};

const SUCCEEDED: &str = "SUCCEEDED";

pub struct Meters {
    pub events: Counter,
    pub refused_publishes: Counter,
    pub publish_time: Histogram,
    attempts: Family<[(&'static str, &'static str); 1], Counter>,
    attempt_time: Histogram,
    delivery_time: Histogram,
}

impl Default for Meters {
    fn default() -> Self {
        let meters = Meters {
            events: Counter::default(),
            refused_publishes: Counter::default(),
            publish_time: Histogram::new(exponential_buckets(0.001, 2.0, 14)),
            attempts: Family::default(),
            attempt_time: Histogram::new(exponential_buckets(0.001, 2.0, 15)),
            delivery_time: Histogram::new(exponential_buckets(0.001, 4.0, 15)),
        };
        // A family with no series is left out, and a rate needs a zero to start from.
        meters.attempts.get_or_create(&[("outcome", SUCCEEDED)]).inc_by(0);
        meters
    }
}

impl Meters {
    pub fn attempted(&self, job: &Job, report: &Report) {
        let took = Duration::from_millis(report.response_time_ms as u64);
        self.attempts.get_or_create(&[("outcome", report.error_code.map_or(SUCCEEDED, ErrorCode::as_str))]).inc();
        self.attempt_time.observe(took.as_secs_f64());
        if report.error_code.is_none() {
            self.delivery_time.observe((report.attempted_at + took).since(job.delivery_id.created_at()).as_secs_f64());
        }
    }
}

impl Core {
    /// In the OpenMetrics text format. Counters are this node's own; gauges are the whole installation's.
    pub async fn metrics(&self, operator: &Operator) -> Result<String> {
        let (queue, meters) = (self.queue_health(operator).await?, &self.meters);
        let gauge = |value: f64| {
            let gauge = Gauge::<f64, AtomicU64>::default();
            gauge.set(value);
            gauge
        };
        let waited = queue.oldest_due.map_or(0.0, |due| self.clock.now().since(due).as_secs_f64());
        let mut all = Registry::with_prefix("spile");
        all.register("events_published", "Events recorded", meters.events.clone());
        all.register("publishes_refused", "Publishes answered 503 by the writer", meters.refused_publishes.clone());
        all.register("publish_seconds", "The wait for a publish's commit", meters.publish_time.clone());
        all.register("attempts", "Attempts, by outcome", meters.attempts.clone());
        all.register("attempt_seconds", "The time that an attempt took", meters.attempt_time.clone());
        all.register("delivery_seconds", "From a delivery's creation to its success", meters.delivery_time.clone());
        all.register("backlog", "Pending deliveries", gauge(queue.backlog as f64));
        all.register(
            "oldest_due_seconds",
            "How long the oldest due delivery has waited for its attempt",
            gauge(waited),
        );
        all.register(
            "failing_endpoints",
            "Enabled endpoints whose last attempt failed",
            gauge(queue.failing_endpoints as f64),
        );
        let mut text = String::new();
        encode(&mut text, &all).expect("a String takes whatever is written to it");
        Ok(text)
    }
}
