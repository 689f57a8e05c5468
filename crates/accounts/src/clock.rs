//! The time, and the ids that are made from it. Both are passed in, so that tests need not wait.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::UNIX_EPOCH,
};

use async_trait::async_trait;
use model::{Id, Time};

const COUNTER_BITS: u32 = 16;

#[async_trait]
pub trait TimeSource: Send + Sync + 'static {
    fn now(&self) -> Time;

    async fn sleep_until(&self, time: Time) {
        tokio::time::sleep(time.since(self.now())).await;
    }
}

pub struct SystemTime;

impl TimeSource for SystemTime {
    fn now(&self) -> Time {
        Time::default() + UNIX_EPOCH.elapsed().unwrap_or_default()
    }
}

#[derive(Clone)]
pub struct Clock {
    source: Arc<dyn TimeSource>,
    last_stamp: Arc<AtomicU64>,
}

impl Clock {
    pub fn new(source: Arc<dyn TimeSource>) -> Self {
        Clock { source, last_stamp: Arc::default() }
    }

    pub fn now(&self) -> Time {
        self.source.now()
    }

    pub async fn sleep_until(&self, time: Time) {
        self.source.sleep_until(time).await;
    }

    /// A new id that is also higher than `last`, which a node with a faster clock may have made.
    pub fn id_after<I: Id>(&self, last: I) -> I {
        let id: I = self.id();
        if id.bits() > last.bits() { id } else { I::compose((last.bits() >> 64) as u64 + 1, rand::random()) }
    }

    /// A new id, higher than any that this node has made, even if the time has been set back.
    pub fn id<I: Id>(&self) -> I {
        let now = (self.now().millis() as u64) << COUNTER_BITS;
        self.last_stamp.fetch_max(now, Ordering::Relaxed);
        I::compose(self.last_stamp.fetch_add(1, Ordering::Relaxed), rand::random())
    }
}
