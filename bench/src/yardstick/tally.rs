//! What was published, what arrived, and when.

use std::{
    cell::{Cell, RefCell},
    time::{Duration, Instant},
};

use serde::Serialize;

pub struct Tally {
    fanout: usize,
    published: RefCell<Vec<Option<Instant>>>,
    seen: RefCell<Vec<bool>>,
    latencies: RefCell<Vec<Duration>>,
    last_arrival: Cell<Option<Instant>>,
    duplicates: Cell<usize>,
    connections: Cell<usize>,
}

#[derive(Serialize)]
pub struct Report {
    delivered: usize,
    missing: usize,
    duplicates: usize,
    connections: usize,
    /// Deliveries over the time from the first publish to the last arrival.
    per_second: f64,
    p50_ms: Option<f64>,
    p99_ms: Option<f64>,
}

impl Tally {
    pub fn new(events: usize, fanout: usize) -> Self {
        Self {
            fanout,
            published: RefCell::new(vec![None; events]),
            seen: RefCell::new(vec![false; events * fanout]),
            latencies: RefCell::default(),
            last_arrival: Cell::new(None),
            duplicates: Cell::new(0),
            connections: Cell::new(0),
        }
    }

    pub fn published(&self, sequence: usize, at: Instant) {
        self.published.borrow_mut()[sequence] = Some(at);
    }

    pub fn connected(&self) {
        self.connections.update(|count| count + 1);
    }

    pub fn arrived(&self, sequence: usize, slot: usize) {
        let Some(Some(published)) = self.published.borrow().get(sequence).copied() else {
            return;
        };
        if std::mem::replace(&mut self.seen.borrow_mut()[sequence * self.fanout + slot], true) {
            self.duplicates.update(|count| count + 1);
        } else {
            let now = Instant::now();
            self.latencies.borrow_mut().push(now - published);
            self.last_arrival.set(Some(now));
        }
    }

    pub fn missing(&self) -> usize {
        self.seen.borrow().len() - self.latencies.borrow().len()
    }

    pub fn report(&self) -> Report {
        let mut latencies = self.latencies.borrow().clone();
        latencies.sort();
        let percentile =
            |percent: usize| latencies.get(latencies.len() * percent / 100).map(|time| time.as_secs_f64() * 1e3);
        let first_publish = self.published.borrow().first().copied().flatten();
        let span = self.last_arrival.get().zip(first_publish).map(|(last, first)| last - first);
        Report {
            delivered: latencies.len(),
            missing: self.missing(),
            duplicates: self.duplicates.get(),
            connections: self.connections.get(),
            per_second: span.map_or(0.0, |span| latencies.len() as f64 / span.as_secs_f64()),
            p50_ms: percentile(50),
            p99_ms: percentile(99),
        }
    }
}
