//! The time and the DNS that a test gives its nodes.

use std::{collections::HashMap, io, net::IpAddr, time::Duration};

use accounts::{SystemTime, TimeSource};
use async_trait::async_trait;
use delivery::Resolve;
use model::Time;
use parking_lot::Mutex;
use tokio::sync::watch;

/// The real time, plus however far the test has moved it on.
#[derive(Default)]
pub struct Clock {
    offset: watch::Sender<Duration>,
    stopped_at: Mutex<Option<Time>>,
}

impl Clock {
    /// From now on only the test moves it, so an edge is met exactly however slow the machine is.
    pub fn stop(&self) {
        self.stopped_at.lock().get_or_insert_with(|| SystemTime.now());
    }

    pub fn stop_at(&self, unix_seconds: i64) {
        *self.stopped_at.lock() = Some(Time::from_millis(unix_seconds * 1000));
    }

    pub fn unix_seconds(&self) -> i64 {
        self.now().seconds()
    }

    pub fn advance(&self, by: Duration) {
        self.offset.send_modify(|offset| *offset += by);
    }

    pub fn advance_to(&self, unix_seconds: i64) {
        self.advance(Time::from_millis(unix_seconds * 1000).since(self.now()));
    }

    /// The API gives times in whole seconds, so this goes to the end of the one that it is given.
    pub fn advance_past(&self, unix_seconds: i64) {
        self.advance_to(unix_seconds + 1);
    }
}

#[async_trait]
impl TimeSource for Clock {
    fn now(&self) -> Time {
        self.stopped_at.lock().unwrap_or_else(|| SystemTime.now()) + *self.offset.borrow()
    }

    async fn sleep_until(&self, time: Time) {
        let mut advances = self.offset.subscribe();
        while self.now() < time {
            let _ = tokio::time::timeout(time.since(self.now()), advances.changed()).await;
        }
    }
}

/// Knows only the names that the test has given it.
#[derive(Default)]
pub struct Dns(Mutex<HashMap<String, Vec<IpAddr>>>);

impl Dns {
    pub fn point(&self, host: &str, addresses: &[&str]) {
        self.0.lock().insert(host.into(), addresses.iter().map(|address| address.parse().unwrap()).collect());
    }

    pub fn forget(&self, host: &str) {
        self.0.lock().remove(host);
    }
}

#[async_trait]
impl Resolve for Dns {
    async fn resolve(&self, host: &str) -> io::Result<Vec<IpAddr>> {
        self.0.lock().get(host).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}
