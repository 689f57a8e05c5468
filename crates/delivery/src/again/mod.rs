//! Sending by hand. Tests and replays get one attempt each, at once, and never enter the queue.

mod quotas;
mod replay;
mod test;

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use accounts::Result;
use db::Tx;
use model::{AppId, Problem};
use parking_lot::Mutex;
use tokio::sync::{Semaphore, oneshot};

use crate::{
    Webhooks,
    queue::{Job, Outcome},
    sender::Report,
};

/// How much one app may have in flight by hand; the rest of a wide replay waits its turn.
const APP_TURNS: usize = 512;

#[derive(Default)]
pub struct Turns(Mutex<HashMap<AppId, Weak<Semaphore>>>);

impl Turns {
    fn of(&self, app: AppId) -> Arc<Semaphore> {
        let mut apps = self.0.lock();
        apps.retain(|_, turns| turns.strong_count() > 0);
        let turns = apps.get(&app).and_then(Weak::upgrade).unwrap_or_else(|| Arc::new(Semaphore::new(APP_TURNS)));
        apps.insert(app, Arc::downgrade(&turns));
        turns
    }
}

fn outcome_unknown() -> Problem {
    Problem::unavailable(model::ErrorCode::OutcomeUnknown.sentence())
}

impl Webhooks {
    /// Records `jobs` as pending and commits `tx`; only then sends each, once. Answers their
    /// reports, in order, when those are recorded too. A caller that hangs up stops none of it.
    async fn send_now(&self, mut tx: Tx, jobs: Vec<Job>) -> Result<Vec<Report>> {
        let lease = self
            .leases
            .current()
            .ok_or_else(|| Problem::unavailable("This node cannot send just now. Nothing was sent."))?;
        self.insert_deliveries(&mut tx, &jobs, None, Some(lease.id)).await?;
        let webhooks = self.clone();
        let sending = self.attempts.spawn(async move {
            tx.commit().await?;
            let sends: Vec<_> = jobs
                .into_iter()
                .map(|job| {
                    let (webhooks, lease, turns) =
                        (webhooks.clone(), lease.clone(), webhooks.unqueued_turns.of(job.target.app.id));
                    webhooks.attempts.clone().spawn(async move {
                        let _turn = turns.acquire_many(job.weight()).await;
                        let report = webhooks.attempt(&job.target, &job.event).await;
                        let (tell, recorded) = oneshot::channel();
                        webhooks.record(Outcome::new(job, report.clone(), lease, None, Some(tell))).await;
                        let patience = webhooks.longest_attempt().max(std::time::Duration::from_secs(10));
                        tokio::time::timeout(patience, recorded).await.ok()?.ok().map(|()| report)
                    })
                })
                .collect();
            let mut reports = Vec::new();
            for send in sends {
                reports.push(send.await?.ok_or_else(outcome_unknown)?);
            }
            Ok(reports)
        });
        sending.await?
    }
}
