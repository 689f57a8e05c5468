//! Ends deliveries that will get no further attempt: their endpoint or app was stopped, or their send was cut off.

use std::{sync::Arc, time::Instant};

use accounts::Result;
use db::{Input, Tx};
use model::{AppId, EndpointId, ErrorCode, LocationId};

use super::POLL_INTERVAL;
use crate::{
    Core,
    history::{DeliveryKey, Ending},
    routing::{self, Target},
};

const BATCH: usize = 500;
const ENDPOINTS_A_BATCH: usize = 50;

impl Core {
    /// Ends what was queued for these before they were stopped, until the next poll is due. It rests as long as
    /// it works, so that it never has the writer to itself.
    pub(super) async fn sweep(&self, stopped: &[EndpointId]) -> Result<()> {
        let (until, mut left) = (Instant::now() + POLL_INTERVAL, stopped);
        while !left.is_empty() && Instant::now() < until {
            let (began, (some, others)) = (Instant::now(), left.split_at(left.len().min(ENDPOINTS_A_BATCH)));
            let mut tx = self.db.begin().await?;
            let targets = routing::targets(tx.conn(), some.to_vec()).await?;
            if self.end_stale(&mut tx, &targets).await? < BATCH {
                left = others;
            }
            tx.commit().await?;
            tokio::time::sleep(began.elapsed()).await;
        }
        Ok(())
    }

    /// Ends one batch of what was queued for `targets` before they were last stopped. Answers how many.
    pub(crate) async fn end_stale(&self, tx: &mut Tx, targets: &[Arc<Target>]) -> Result<usize> {
        let mut ended = 0;
        for target in targets {
            let sql = "SELECT event_id, endpoint_id, delivery_id, epoch FROM queue
                       WHERE lease = 0 AND endpoint_id = $1 AND epoch < $2 ORDER BY epoch LIMIT $3 /*pg FOR UPDATE SKIP LOCKED*/";
            let query = tx.query(sql).bind(target.endpoint.id).bind(target.epoch()).bind((BATCH - ended) as i64);
            let stale: Vec<(_, _, _, i64)> = query.all().await?;
            for same in stale.chunk_by(|a, b| a.3 == b.3) {
                let keys: Vec<_> = same
                    .iter()
                    .map(|&(event_id, endpoint_id, id, _)| DeliveryKey { event_id, endpoint_id, id })
                    .collect();
                self.end_queued(tx, &keys, 0, target.stopped_since(same[0].3)).await?;
            }
            ended += stale.len();
            if ended == BATCH {
                break;
            }
        }
        Ok(ended)
    }

    /// Ends what is waiting for an app of a location that it has no grant on. None of that could be sent
    /// anyway, since each claim checks; this is so that it does not go on showing as pending.
    pub async fn end_revoked(&self, location: LocationId, app: AppId) -> Result<()> {
        let sql = "SELECT event_id, endpoint_id, delivery_id AS id FROM queue
                   WHERE lease = 0 AND location_id = $1 AND (SELECT app_id FROM endpoints WHERE id = queue.endpoint_id) = $2
                       AND NOT EXISTS (SELECT 1 FROM grants WHERE location_id = $1 AND app_id = $2)
                   LIMIT $3 /*pg FOR UPDATE SKIP LOCKED*/";
        loop {
            let mut tx = self.db.begin().await?;
            let keys: Vec<DeliveryKey> = tx.query(sql).bind(location).bind(app).bind(BATCH as i64).all().await?;
            self.end_queued(&mut tx, &keys, 0, ErrorCode::AccessRevoked).await?;
            tx.commit().await?;
            if keys.len() < BATCH {
                return Ok(());
            }
        }
    }

    /// Fails those of `keys` that are in the queue under `lease`.
    pub(crate) async fn end_queued(
        &self,
        tx: &mut Tx,
        keys: &[DeliveryKey],
        lease: i64,
        code: ErrorCode,
    ) -> Result<()> {
        let rows = Input::new(keys).key("event_id", |key| key.event_id).key("endpoint_id", |key| key.endpoint_id);
        let removed =
            rows.column("lease", |_| lease).delete(tx.conn(), "queue", DeliveryKey::RETURNED_FROM_QUEUE).all().await?;
        let endings: Vec<_> = removed.into_iter().map(|key| (key, Ending::Failed(code))).collect();
        self.end_without_attempt(tx, &endings).await
    }

    /// A test or replay whose node died may or may not have arrived.
    pub(super) async fn end_cut_off_sends(&self) -> Result<()> {
        let sql = "SELECT event_id, endpoint_id, id FROM deliveries WHERE lease IS NOT NULL AND lease NOT IN (SELECT id FROM leases)";
        let keys: Vec<DeliveryKey> = self.db.query(sql).all().await?;
        if keys.is_empty() {
            return Ok(());
        }
        let mut tx = self.db.begin().await?;
        let endings: Vec<_> = keys.into_iter().map(|key| (key, Ending::Failed(ErrorCode::OutcomeUnknown))).collect();
        self.end_without_attempt(&mut tx, &endings).await?;
        Ok(tx.commit().await?)
    }
}
