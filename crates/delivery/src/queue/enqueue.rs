//! Queues new deliveries. One whose lane has a free turn, and no rate limit, is born claimed.

use std::{collections::HashSet, sync::Arc};

use accounts::Result;
use db::{Input, Tx};
use model::{AppId, EndpointId};

use super::{Entry, Job, Lease, lanes::Turn};
use crate::{Core, Webhooks, routing::Target};

type Claim = (Turn, Arc<Lease>);

/// Deliveries whose transaction has yet to commit. Dropping this gives their turns back.
pub struct Enqueued {
    pub webhooks: Webhooks,
    claimed: Vec<(Job, Claim)>,
    /// The lanes of the rest, which wait in the database.
    waiting: HashSet<(EndpointId, AppId)>,
}

impl Core {
    pub(super) fn turn_for_new(&self, target: &Target, weight: u32) -> Option<Turn> {
        if target.endpoint.rate_limit.is_some() {
            return None;
        }
        self.lanes.turn_for_new(target.endpoint.id, target.app.id, weight)
    }

    /// Records each as a pending delivery, due now.
    pub(crate) async fn insert_queued(&self, tx: &mut Tx, entries: &[Entry<'_>]) -> Result<()> {
        let now = self.clock.now();
        self.insert_deliveries(tx, entries, Some(now), None).await?;
        let rows = Input::new(entries)
            .column("event_id", |entry| entry.key.event_id)
            .column("endpoint_id", |entry| entry.key.endpoint_id)
            .column("delivery_id", |entry| entry.key.id)
            .column("epoch", |entry| entry.epoch)
            .column("location_id", |entry| entry.needed_grant)
            .column("recovery_id", |entry| entry.recovery_id)
            .column("due_at", |_| now)
            .column("lease", |entry| entry.lease)
            .column("weight", |entry| i64::from(entry.weight));
        rows.insert(tx.conn(), "queue", "").run().await?;
        Ok(())
    }
}

impl Enqueued {
    /// The most to `add` at once, so that a large batch to many endpoints takes little memory.
    pub const CHUNK: usize = 2048;

    pub fn new(webhooks: Webhooks) -> Self {
        Enqueued { webhooks, claimed: Vec::new(), waiting: HashSet::new() }
    }

    pub async fn add(&mut self, tx: &mut Tx, jobs: Vec<Job>) -> Result<()> {
        let lease = self.webhooks.leases.current();
        let claim = |job: Job| {
            let turn = || self.webhooks.turn_for_new(&job.target, job.weight());
            let claim = lease.as_ref().and_then(|lease| Some((turn()?, lease.clone())));
            (job, claim)
        };
        let jobs: Vec<_> = jobs.into_iter().map(claim).collect();
        let lease_of = |claim: &Option<Claim>| claim.as_ref().map_or(0, |(_, lease)| lease.id);
        let entries: Vec<Entry> =
            jobs.iter().map(|(job, claim)| Entry { lease: lease_of(claim), ..job.entry() }).collect();
        self.webhooks.insert_queued(tx, &entries).await?;
        for (job, claim) in jobs {
            match claim {
                Some(claim) => self.claimed.push((job, claim)),
                None => _ = self.waiting.insert((job.target.endpoint.id, job.target.app.id)),
            }
        }
        Ok(())
    }

    /// To be called once the transaction has committed.
    pub fn dispatch(self) {
        let now = self.webhooks.clock.now();
        for (job, (turn, lease)) in self.claimed {
            self.webhooks.send_claimed(job, turn, lease, None);
        }
        for (endpoint, app) in self.waiting {
            self.webhooks.lanes.expect(endpoint, app, now, now);
        }
    }
}
