//! Starts the tasks of a node, and stops them without losing or repeating work.

use std::{sync::Arc, time::Duration};

use accounts::{Accounts, Result};
use db::GroupCommit;
use tokio::{sync::Mutex, task::JoinSet};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    Catalog, Core, PRUNE_INTERVAL, Settings, StartError, Webhooks,
    ledger::PublishWriter,
    queue::{self, OutcomeWriter, RecoveryOutcomeWriter},
    sender::Sender,
};

const SECOND: Duration = Duration::from_secs(1);
/// How long a shutdown waits for a database that is not taking the last outcomes.
const LAST_COMMITS_TIMEOUT: Duration = Duration::from_secs(10);

/// A node's background tasks. Dropping this ends them at once.
pub struct Running {
    webhooks: Webhooks,
    stop: CancellationToken,
    /// They end at a quiet moment once `stop` is cancelled.
    loops: JoinSet<()>,
    /// They must outlast the last attempt.
    writers: JoinSet<()>,
}

impl Webhooks {
    pub async fn start(accounts: Accounts, settings: Settings) -> std::result::Result<(Webhooks, Running), StartError> {
        let (publishes, publish_committer) = GroupCommit::new(accounts.db.clone());
        let (outcomes, outcome_committer) = GroupCommit::new(accounts.db.clone());
        let (recovery_outcomes, recovery_committer) = GroupCommit::new(accounts.db.clone());
        let webhooks = Webhooks(Arc::new(Core {
            catalog: Catalog::new(accounts.clone()),
            db: accounts.db.clone(),
            clock: accounts.clock.clone(),
            accounts,
            sender: Sender::new(&settings)?,
            settings,
            lanes: Arc::default(),
            leases: queue::Leases::default(),
            publishes,
            outcomes,
            recovery_outcomes,
            fan_out: Default::default(),
            meters: Default::default(),
            last_event: Default::default(),
            unqueued_turns: Default::default(),
            attempts: TaskTracker::new(),
        }));
        webhooks.take_first_lease().await?;
        // Again, now that a change of the key would see this node's lease.
        webhooks.accounts.check_secret_key().await?;

        let mut running = Running {
            webhooks: webhooks.clone(),
            stop: CancellationToken::new(),
            loops: JoinSet::new(),
            writers: JoinSet::new(),
        };
        running.writers.spawn(publish_committer.run(PublishWriter::new(webhooks.clone())));
        running.writers.spawn(outcome_committer.run(OutcomeWriter(webhooks.clone())));
        running.writers.spawn(recovery_committer.run(RecoveryOutcomeWriter(OutcomeWriter(webhooks.clone()))));
        running.writers.spawn(webhooks.clone().keep_leases());
        running.loops.spawn(webhooks.clone().dispatch(running.stop.clone()));
        running.repeat("look at the queue", queue::POLL_INTERVAL, |core| async move { core.poll_queue().await });
        running.repeat(
            "feed recoveries",
            SECOND / 4,
            |core| async move { core.feed_recoveries().await.map(|()| false) },
        );
        if webhooks.db.is_sqlite() {
            running.repeat(
                "checkpoint",
                SECOND / 10,
                |core| async move { Ok(core.db.checkpoint().await.map(|()| false)?) },
            );
        }
        running.repeat("raise alerts", 2 * SECOND, |core| async move { core.alert_failing_endpoints().await });
        running.repeat("send mail", SECOND, |core| async move { core.accounts.send_outbox().await });
        running.repeat("fold the tallies", SECOND, |core| async move { core.fold_tallies().await });
        running.repeat("remove deleted endpoints", 2 * SECOND, |core| async move { core.purge_endpoints().await });
        running.repeat("forget what has expired", 60 * SECOND, |core| async move {
            core.accounts.forget_expired().await?;
            core.forget_idempotency_keys().await
        });
        if webhooks.settings.retention.is_some() {
            let progress = Arc::new(Mutex::default());
            running.repeat("prune the history", PRUNE_INTERVAL, move |core| {
                let progress = progress.clone();
                async move { core.prune_history(&mut *progress.lock().await).await }
            });
        }
        Ok((webhooks, running))
    }
}

impl Running {
    /// Runs `step` every `interval`. A step does a small batch, and answers whether more is left;
    /// it then runs again after resting as long as it worked, so that it never has the writer to itself.
    pub fn repeat<F>(&mut self, job: &'static str, interval: Duration, step: impl Fn(Webhooks) -> F + Send + 'static)
    where
        F: Future<Output = Result<bool>> + Send,
    {
        let (webhooks, stop) = (self.webhooks.clone(), self.stop.clone());
        self.loops.spawn(async move {
            while !stop.is_cancelled() {
                let (began, next) = (std::time::Instant::now(), webhooks.clock.now() + interval);
                match step(webhooks.clone()).await {
                    Ok(true) => {
                        tokio::time::sleep(began.elapsed().min(interval)).await;
                        continue;
                    }
                    Ok(false) => {}
                    Err(error) => tracing::warn!(%error, "cannot {job}"),
                }
                stop.run_until_cancelled(webhooks.clock.sleep_until(next.min(webhooks.clock.now() + interval))).await;
            }
        });
    }

    /// Runs a group commit's task until the very end.
    pub fn keep_writing(&mut self, committer: impl Future<Output = ()> + Send + 'static) {
        self.writers.spawn(committer);
    }

    /// From now on, no queued delivery begins an attempt on this node.
    pub fn begin_shutdown(&self) {
        self.webhooks.lanes.close();
        self.stop.cancel();
    }

    /// Finishes and records the attempts in flight. Call it once no more requests can come.
    pub async fn shutdown(mut self) {
        self.begin_shutdown();
        let core = &self.webhooks;
        let settled = async {
            while self.loops.join_next().await.is_some() {}
            core.publishes.drained().await;
        };
        let _ = tokio::time::timeout(LAST_COMMITS_TIMEOUT, settled).await;
        core.attempts.close();
        let _ = tokio::time::timeout(core.longest_attempt() + LAST_COMMITS_TIMEOUT, core.attempts.wait()).await;
        let drained = async { tokio::join!(core.outcomes.drained(), core.recovery_outcomes.drained()) };
        let recorded = tokio::time::timeout(LAST_COMMITS_TIMEOUT, drained).await;
        self.writers.shutdown().await;
        if recorded.is_err() || core.give_up_leases().await.is_err() {
            tracing::warn!("stopped without the database; attempts that it did not record will be made again");
        }
    }
}
