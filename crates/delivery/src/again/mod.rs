//! Sending by hand. Tests and replays get one attempt each, at once, and never enter the queue.

mod quotas;
mod replay;
mod review;
mod test;

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use accounts::Result;
use db::Tx;
use model::{AppId, Code, Problem};
use parking_lot::Mutex;
use tokio::sync::{Semaphore, oneshot};

pub use quotas::Sends;
pub use test::TEST_DATA;

use crate::{
    Webhooks,
    queue::{Job, Lease, Outcome},
    routing,
    sender::Report,
};

/// How much one app may have in flight by hand; the rest of a wide replay waits its turn.
const APP_TURNS: usize = 512;

const RECORDING_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(15);

/// Each send that is outstanding holds its app's semaphore, so the holders also count them.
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
    async fn send_now(&self, mut tx: Tx, app: AppId, jobs: Vec<Job>) -> Result<Vec<Report>> {
        let lease = self
            .leases
            .current()
            .ok_or_else(|| Problem::unavailable("This node cannot send just now. Nothing was sent."))?;
        let turns = self.unqueued_turns.of(app);
        if Arc::strong_count(&turns) > APP_TURNS {
            let message = "Too many of this app's tests and replays are still waiting for an answer. Nothing was sent.";
            return Err(Problem::new(Code::RateLimited, message)
                .retry_after(self.longest_attempt().as_secs() as u32 + 1)
                .into());
        }
        self.insert_deliveries(&mut tx, &jobs.iter().map(Job::entry).collect::<Vec<_>>(), None, Some(lease.id)).await?;
        let webhooks = self.clone();
        let sending = self.attempts.spawn(async move {
            tx.commit().await?;
            let send = |job| webhooks.attempts.spawn(webhooks.clone().send_one(job, lease.clone(), turns.clone()));
            let mut reports = Vec::new();
            for send in jobs.into_iter().map(send).collect::<Vec<_>>() {
                reports.push(send.await?.ok_or_else(outcome_unknown)?);
            }
            Ok(reports)
        });
        sending.await?
    }

    /// `None` if its outcome could not be recorded in time.
    async fn send_one(self, mut job: Job, lease: Arc<Lease>, turns: Arc<Semaphore>) -> Option<Report> {
        let (mut turn, mut stopped) = (turns.try_acquire_many(job.weight()).ok(), None);
        if turn.is_none() {
            turn = turns.acquire_many(job.weight()).await.ok();
            // The endpoint may have been changed or stopped during the wait.
            let current = routing::target(self.db.conn(), job.target.endpoint.id).await.ok()??;
            stopped = (current.epoch() != job.target.epoch()).then(|| current.stopped_since(job.target.epoch()));
            job.target = current;
            // Erasing its event ends it too.
            let key = job.key();
            let pending = self.db.query(
                "SELECT 1 FROM deliveries WHERE event_id = $1 AND endpoint_id = $2 AND id = $3 AND status = 'pending'",
            );
            if !pending.bind(key.event_id).bind(key.endpoint_id).bind(key.id).exists().await.ok()? {
                return Some(Report { error_code: Some(model::ErrorCode::DataErased), ..Report::default() });
            }
        }
        let report = match stopped {
            None => self.attempt(&job).await,
            error_code => Report { attempted_at: self.clock.now(), error_code, ..Report::default() },
        };
        let (tell, recorded) = oneshot::channel();
        self.record(Outcome::new(job, report.clone(), lease, None, Some(tell))).await;
        drop(turn);
        tokio::time::timeout(RECORDING_TIMEOUT, recorded).await.ok()?.ok().map(|()| report)
    }
}
