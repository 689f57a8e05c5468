//! The recovery job. It walks the ledger from a stored cursor, and takes a small step whenever little
//! of its last one is waiting. So its memory is flat, it goes as fast as the endpoint answers, and it
//! never puts more than two steps ahead of a new event.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use accounts::Result;
use db::Sql;
use model::{DeliveryStatus, EndpointId, EventId, Id, RecoveryId, RecoveryStatus, Time};

use super::{
    missing::Wanted,
    step::{POSTGRES_STEP, SQLITE_STEP},
};
use crate::{
    Core, Webhooks,
    catalog::Archived,
    history::{Span, deliveries_of},
    routing::{self, EPOCH, Target},
};

/// The events that it looks through at once, outside any transaction: a whole number of steps.
const STRETCH: u32 = 280;
/// The timer rounds this up to its next millisecond.
const SHORTEST_REST: Duration = Duration::from_micros(1);
/// How long it waits when no endpoint has room for more.
const IDLE_REST: Duration = Duration::from_millis(10);
/// A walk that could not move is put off for this many times as long as it took, within [`LONGEST_WAIT`].
const WAIT_FOR_WORK: u32 = 10;
const LONGEST_WAIT: Duration = Duration::from_millis(250);

/// Under a rate limit, a step is no more than a second's worth.
const RUNNING: &str = "
    SELECT *, EXISTS (SELECT 1 FROM queue WHERE recovery_id = recoveries.id) AS has_queued,
        (SELECT count(*) FROM (SELECT 1 FROM queue WHERE recovery_id = recoveries.id AND due_at <= $1 AND lease + 0 = 0
                               LIMIT $2) due) AS waiting,
        COALESCE((SELECT rate_limit FROM endpoints WHERE id = endpoint_id AND rate_limit < $2), $2) AS step,
        epoch IS DISTINCT FROM (SELECT {epoch} FROM endpoints WHERE id = endpoint_id) AS is_stopped
    FROM recoveries WHERE status = 'running' ORDER BY id";

#[derive(sqlx::FromRow)]
pub(super) struct Running {
    pub id: RecoveryId,
    pub endpoint_id: EndpointId,
    pub epoch: i64,
    /// `None` if it is limited to failures.
    pub since: Option<Time>,
    pub cursor: EventId,
    until: EventId,
    has_queued: bool,
    /// How many of those are due and have yet to get a turn.
    waiting: i64,
    pub step: i64,
    is_stopped: bool,
}

impl Running {
    fn is_looking(&self) -> bool {
        self.cursor < self.until && !self.is_stopped
    }
}

impl Webhooks {
    /// Takes the running recoveries on, each in turn, until none has more events to look through.
    pub(crate) async fn feed_recoveries(&self) -> Result<()> {
        let mut put_off = HashMap::<RecoveryId, Instant>::new();
        let step = if self.db.is_sqlite() { SQLITE_STEP } else { POSTGRES_STEP };
        while !self.lanes.is_closed() {
            let running = self.db.query(Sql::from(RUNNING).with("{epoch}", EPOCH));
            let mut running: Vec<Running> = running.bind(self.clock.now()).bind(i64::from(step)).all().await?;
            let (looking, mut moved) = (running.iter().any(Running::is_looking), false);
            put_off.retain(|_, until| *until > Instant::now());
            running.retain(|recovery| !put_off.contains_key(&recovery.id));
            for mut recovery in running {
                let (began, began_at) = (Instant::now(), recovery.cursor);
                if let Err(error) = self.take_on(&mut recovery).await {
                    tracing::warn!(recovery = %recovery.id, %error, "cannot go on with a recovery");
                    put_off.insert(recovery.id, Instant::now() + LONGEST_WAIT);
                } else if recovery.cursor == began_at {
                    put_off.insert(recovery.id, Instant::now() + LONGEST_WAIT.min(began.elapsed() * WAIT_FOR_WORK));
                }
                moved |= recovery.cursor > began_at;
            }
            if !looking {
                break;
            }
            if !moved {
                tokio::time::sleep(IDLE_REST).await;
            }
        }
        Ok(())
    }

    async fn take_on(&self, recovery: &mut Running) -> Result<()> {
        let status = match recovery {
            Running { is_stopped: true, .. } => RecoveryStatus::Stopped,
            _ if recovery.is_looking() && 2 * recovery.waiting < recovery.step => return self.walk(recovery).await,
            _ if recovery.is_looking() || recovery.has_queued => return Ok(()),
            _ => RecoveryStatus::Completed,
        };
        let sql = "UPDATE recoveries SET status = $2 WHERE id = $1 AND status = 'running'";
        self.db.write(sql).bind(recovery.id).bind(status).run().await?;
        Ok(())
    }

    /// Steps through the next stretch, for as long as the endpoint keeps up.
    async fn walk(&self, recovery: &mut Running) -> Result<()> {
        let Some(target) = routing::target(self.db.conn(), recovery.endpoint_id).await? else { return Ok(()) };
        let (events, end) = self.next_stretch(recovery, &target).await?;
        let mut left = &events[..];
        loop {
            let (began, some) = (Instant::now(), &left[..left.len().min(recovery.step as usize)]);
            left = &left[some.len()..];
            let keeps_up = self.step(recovery, some, left.first().copied().unwrap_or(end)).await?;
            // The rest leaves a core to new events. On SQLite, waiting for the writer does most of that.
            tokio::time::sleep(if self.db.is_sqlite() { SHORTEST_REST } else { IDLE_REST.min(began.elapsed() / 2) })
                .await;
            if left.is_empty() || !keeps_up {
                break;
            }
        }
        if events.len() - left.len() > STRETCH as usize / 2 {
            // It is writing fast, and a checkpoint with much to copy would hold up a new event's commit.
            self.db.checkpoint_in_turn().await?;
        }
        Ok(())
    }
}

impl Core {
    /// The events of the next stretch that have yet to arrive, oldest first; and where it ends.
    async fn next_stretch(&self, recovery: &Running, target: &Target) -> Result<(Vec<EventId>, EventId)> {
        let catalog = self.catalog.scopes_by_type(target.app.id, Archived::Included).await?;
        let wanted = Wanted::new(&catalog, target.endpoint.workspace, &target.app.scopes, &target.endpoint.event_types);
        let query = |sql: &'static str, span| {
            wanted.query(self.db.conn(), Sql::from(sql).with("{stretch}", Sql::number(STRETCH)), span)
        };
        // No type has more than a stretch before the earliest of these, which bounds what is sorted below.
        let bound = "SELECT bound FROM (
                         SELECT (SELECT ordinal FROM events WHERE app_id = $3 AND environment = $4 AND event_type = s.name
                                 AND ordinal >= $1 AND ordinal < $2 ORDER BY ordinal LIMIT 1 OFFSET {stretch}) AS bound
                         FROM event_types s WHERE replace($5, ' ' || s.name || ' ', '') <> $5 LIMIT 100000) bounds
                     WHERE bound IS NOT NULL ORDER BY bound LIMIT 1";
        let mut span = Span { from: recovery.cursor, before: recovery.until };
        span.before = query(bound, span).column().await?.pop().unwrap_or(span.before);
        let oldest = concat!(
            "SELECT ordinal, (SELECT max(status) FROM ",
            deliveries_of!("ordinal", "$6"),
            ") FROM (SELECT ordinal {matching} ORDER BY ordinal LIMIT {stretch}) oldest ORDER BY ordinal"
        );
        let events: Vec<(EventId, Option<DeliveryStatus>)> =
            query(oldest, span).bind(recovery.endpoint_id).all().await?;
        let end = events.get(STRETCH as usize - 1).map_or(span.before, |(last, _)| last.next());
        let is_lacking =
            |best: Option<_>| best.map_or(recovery.since.is_some(), |best| best != DeliveryStatus::Succeeded);
        Ok((events.into_iter().filter(|(_, best)| is_lacking(*best)).map(|(id, _)| id).collect(), end))
    }
}
