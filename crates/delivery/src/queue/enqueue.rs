//! Queues new deliveries. One whose lane has a free turn is born claimed.

use std::sync::Arc;

use accounts::Result;
use db::{Input, Tx};

use super::{Job, Lease, lanes::Turn};
use crate::{Webhooks, visibility::needed_grant};

type Claim = (Turn, Arc<Lease>);

/// Deliveries whose transaction has yet to commit. Dropping this gives their turns back.
pub struct Enqueued {
    webhooks: Webhooks,
    jobs: Vec<(Job, Option<Claim>)>,
}

impl Webhooks {
    pub(crate) async fn enqueue(&self, tx: &mut Tx, jobs: Vec<Job>) -> Result<Enqueued> {
        let now = self.clock.now();
        self.insert_deliveries(tx, &jobs, Some(now), None).await?;
        let lease = self.leases.current();
        let claim = |job: Job| {
            let turn = || self.lanes.turn_for_new(job.target.endpoint.id, job.target.app.id, job.weight());
            let claim = lease.as_ref().and_then(|lease| Some((turn()?, lease.clone())));
            (job, claim)
        };
        let jobs: Vec<_> = jobs.into_iter().map(claim).collect();
        let rows = Input::new(&jobs)
            .column("event_id", |(job, _)| job.event.id)
            .column("endpoint_id", |(job, _)| job.target.endpoint.id)
            .column("delivery_id", |(job, _)| job.delivery_id)
            .column("epoch", |(job, _)| job.target.epoch())
            .column("location_id", |(job, _)| needed_grant(&job.event.event_type, job.event.location_id))
            .column("due_at", |_| now)
            .column("lease", |(_, claim)| claim.as_ref().map_or(0, |(_, lease)| lease.id))
            .column("weight", |(job, _)| i64::from(job.weight()));
        rows.insert(tx.conn(), "queue", "").run().await?;
        drop(rows);
        Ok(Enqueued { webhooks: self.clone(), jobs })
    }
}

impl Enqueued {
    /// To be called once the transaction has committed.
    pub fn dispatch(self) {
        let now = self.webhooks.clock.now();
        for (job, claim) in self.jobs {
            match claim {
                Some((turn, lease)) => self.webhooks.send_claimed(job, turn, lease),
                None => self.webhooks.lanes.expect(job.target.endpoint.id, job.target.app.id, now, now),
            }
        }
    }
}
