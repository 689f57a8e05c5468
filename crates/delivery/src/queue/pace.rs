//! Rate limits. An endpoint's row holds the time of its next free slot, so the limit holds across
//! nodes. A claim takes the slots of the next moment, and each of its attempts waits for its own.

use std::{collections::HashMap, sync::Arc};

use accounts::Result;
use db::{Input, Tx};
use model::{EndpointId, Time};

use crate::routing::Target;

/// How far ahead a claim takes slots. Times here are in microseconds, for limits past 1,000 a second.
const AHEAD: i64 = 100_000;

pub struct Pace {
    now: i64,
    interval: i64,
    next_slot: i64,
}

impl Pace {
    pub fn is_spent(&self) -> bool {
        self.next_slot > self.now + AHEAD
    }

    pub fn take_slot(&mut self) -> Time {
        self.next_slot += self.interval;
        Time::from_millis((self.next_slot - self.interval) / 1000)
    }

    /// When it is worth claiming again.
    pub fn resumes_at(&self) -> Time {
        Time::from_millis((self.next_slot - AHEAD / 2) / 1000)
    }
}

/// Locks the rows of those `targets` that have a rate limit.
pub async fn lock(tx: &mut Tx, targets: &[Arc<Target>], now: Time) -> Result<HashMap<EndpointId, Pace>> {
    let limited: Vec<_> =
        targets.iter().filter(|target| target.endpoint.rate_limit.is_some()).map(|target| target.endpoint.id).collect();
    let sql = "SELECT id, rate_limit, next_slot FROM endpoints WHERE id IN (?) AND rate_limit IS NOT NULL ORDER BY id /*pg FOR NO KEY UPDATE*/";
    let now = now.millis() * 1000;
    let pace = |(id, rate, next_slot): (EndpointId, i64, i64)| {
        let interval = (1_000_000 + rate - 1) / rate;
        (id, Pace { now, interval, next_slot: next_slot.max(now) })
    };
    Ok(tx.conn().among(sql, limited).all().await?.into_iter().map(pace).collect())
}

pub async fn save(tx: &mut Tx, paces: &HashMap<EndpointId, Pace>) -> Result<()> {
    let paces: Vec<_> = paces.iter().collect();
    let rows = Input::new(&paces).key("id", |(id, _)| **id).column("next_slot", |(_, pace)| pace.next_slot);
    rows.update(tx.conn(), "endpoints", "next_slot = input.next_slot", "").run().await?;
    Ok(())
}
