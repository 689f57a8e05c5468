//! Finds the lanes that have something waiting in the database, whichever node queued it.

use std::time::Duration;

use accounts::Result;
use db::{Input, Sql};
use model::{AppId, EndpointId, Time};

use crate::{Core, routing::EPOCH};

pub const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// What falls due sooner than this gets an alarm; a later poll finds the rest.
const HORIZON: Duration = Duration::from_secs(2);
/// Alarms are rounded up to this, so that retries close in time share a claim.
const ALARM_STEP: Duration = Duration::from_millis(10);

/// Steps from each endpoint in the queue's index to the next, so a million rows for one cost one probe.
const WAITING: &str = "
    WITH RECURSIVE input(endpoint_id) AS (
        SELECT (SELECT endpoint_id FROM queue WHERE lease = 0 ORDER BY endpoint_id LIMIT 1)
        UNION ALL
        SELECT (SELECT endpoint_id FROM queue WHERE lease = 0 AND endpoint_id > input.endpoint_id ORDER BY endpoint_id LIMIT 1)
        FROM input WHERE endpoint_id IS NOT NULL)";

/// When each of the input's lanes is next due. The outer join keeps the planner to that order.
const NEXT_DUE: &str = "
    SELECT endpoints.id, endpoints.app_id,
        (SELECT due_at FROM queue WHERE lease = 0 AND endpoint_id = endpoints.id AND queue.epoch = {epoch} ORDER BY due_at LIMIT 1)
    FROM input LEFT JOIN endpoints ON endpoints.id = input.endpoint_id";

/// As [`NEXT_DUE`], but with no time for a lane whose first entry is from before its endpoint was last stopped.
const FIRST_DUE: &str = "
    SELECT endpoints.id, endpoints.app_id,
        (SELECT CASE WHEN queue.epoch >= {epoch} THEN due_at END FROM queue
         WHERE lease = 0 AND endpoint_id = endpoints.id ORDER BY queue.epoch, due_at LIMIT 1)
    FROM input LEFT JOIN endpoints ON endpoints.id = input.endpoint_id AND NOT endpoints.deleted";

type Head = (Option<EndpointId>, Option<AppId>, Option<Time>);

impl Core {
    /// The same walk finds what is to be swept.
    pub(crate) async fn poll_queue(&self) -> Result<bool> {
        self.lanes.tick();
        let firsts: Vec<Head> = self.db.query(Sql::from([WAITING, FIRST_DUE]).with("{epoch}", EPOCH)).all().await?;
        let stopped: Vec<EndpointId> =
            firsts.iter().filter_map(|(id, _, due_at)| id.filter(|_| due_at.is_none())).collect();
        self.expect_all(firsts);
        self.look_ahead(&stopped).await?;
        self.sweep(&stopped).await.map(|()| false)
    }

    pub(super) async fn heads(&self) -> Result<Vec<Head>> {
        Ok(self.db.query(Sql::from([WAITING, NEXT_DUE]).with("{epoch}", EPOCH)).all().await?)
    }

    /// Sets the alarms of lanes that have just run dry, so that a retry is not a poll late.
    pub(super) async fn look_ahead(&self, endpoints: &[EndpointId]) -> Result<()> {
        let lanes = Input::new(endpoints).column("endpoint_id", |id| *id);
        let mut heads: Vec<Head> =
            lanes.query(self.db.conn(), Sql::from(NEXT_DUE).with("{epoch}", EPOCH)).all().await?;
        // One that is due already may be locked by another node's claim: asking again at once would spin.
        let soon = self.clock.now() + ALARM_STEP;
        heads.iter_mut().for_each(|(_, _, due_at)| *due_at = due_at.map(|due_at| due_at.max(soon)));
        self.expect_all(heads);
        Ok(())
    }

    fn expect_all(&self, heads: Vec<Head>) {
        for head in heads {
            if let (Some(endpoint), Some(app), Some(due_at)) = head {
                self.expect(endpoint, app, due_at);
            }
        }
    }

    pub(crate) fn expect(&self, endpoint: EndpointId, app: AppId, due_at: Time) {
        let now = self.clock.now();
        if due_at <= now {
            self.lanes.expect(endpoint, app, due_at, now);
        } else if due_at <= now + HORIZON {
            self.lanes.expect(endpoint, app, due_at.floor(ALARM_STEP) + ALARM_STEP, now);
        }
    }
}
