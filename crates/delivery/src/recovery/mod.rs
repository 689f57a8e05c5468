//! Recovery: sends an endpoint every event since some time that it lacks. And redelivery, of one.

mod feed;
mod missing;
mod redeliver;
mod requeue;
mod step;

use accounts::{Access, Result};
use db::{Conn, Tx};
use model::{
    Action, Code, Endpoint, EndpointId, EndpointStatus, EventId, Id, Page, Paging, Problem, Recovery, RecoveryId,
    RecoveryStatus, Right, Time, limits::HOUR,
};

use crate::{Core, again::Sends, endpoints::LOCKED, history::Span, listen::RENEW_PRESENCE, routing};

const LAST_MISSED: std::time::Duration = std::time::Duration::from_millis(100);
const AT_ONCE: usize = 5;

/// While events are still being looked for, the preview's total stands in for those not yet reached.
const RECOVERIES: &str = "
    SELECT *, CASE WHEN cursor < until AND failed + missed + pending > taken THEN failed + missed + pending ELSE taken END
        - succeeded AS outstanding
    FROM recoveries";

/// What has events routed to the endpoint again, in the commit that begins its recovery.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reopening {
    No,
    Enable,
    Listener { until: Time },
}

fn require_enabled(endpoint: &Endpoint) -> std::result::Result<(), Problem> {
    match endpoint.status {
        EndpointStatus::Enabled => Ok(()),
        EndpointStatus::Disabled => {
            Err(Problem::new(Code::WebhookDisabled, "The endpoint is disabled. Enable it first."))
        }
        EndpointStatus::Suspended => {
            Err(Problem::new(Code::WebhookSuspended, "The endpoint is suspended. Resume it first."))
        }
    }
}

async fn find(conn: Conn<'_>, endpoint: EndpointId, id: RecoveryId) -> Result<Recovery> {
    let recovery =
        conn.query([RECOVERIES, "WHERE id = $1 AND endpoint_id = $2"]).bind(id).bind(endpoint).optional().await?;
    Ok(recovery.ok_or_else(|| Problem::not_found("recovery"))?)
}

impl Core {
    /// Counts what a recovery would send, and changes nothing. Without `since`, it is one of every failure.
    pub async fn preview_recovery(&self, access: &Access, id: EndpointId, since: Option<Time>) -> Result<Recovery> {
        access.require(Right::READ)?;
        Ok(self.preview(access, &self.endpoint(access, id).await?, since).await?.0)
    }

    /// With the id that its events are before.
    async fn preview(&self, access: &Access, endpoint: &Endpoint, since: Option<Time>) -> Result<(Recovery, EventId)> {
        if since.is_some_and(|since| since > self.clock.now()) {
            return Err(Problem::invalid("since", "This is in the future.").into());
        }
        let until = self.clock.id();
        let [failed, missed, pending] =
            self.count_missing(access, endpoint, Span::since(since.unwrap_or_default(), until)).await?;
        let (missed, pending) = if since.is_some() { (missed, pending) } else { (0, 0) };
        let (object, status, outstanding) = (Default::default(), RecoveryStatus::Preview, failed + missed + pending);
        Ok((
            Recovery {
                object,
                id: None,
                endpoint_id: endpoint.id,
                since,
                status,
                failed,
                missed,
                pending,
                succeeded: 0,
                outstanding,
            },
            until,
        ))
    }

    /// Without `since`, it is limited to failures, of any age. Asked again while it is still
    /// sending, it answers the same recovery.
    pub async fn recover(&self, access: &Access, id: EndpointId, since: Option<Time>) -> Result<Recovery> {
        self.begin_recovery(access, id, since, Reopening::No).await
    }

    /// Both or neither: a recovery that is refused leaves the endpoint as it was.
    pub async fn enable_and_recover(&self, access: &Access, id: EndpointId, since: Time) -> Result<Recovery> {
        self.begin_recovery(access, id, Some(since), Reopening::Enable).await
    }

    pub(crate) async fn begin_recovery(
        &self,
        access: &Access,
        id: EndpointId,
        since: Option<Time>,
        reopening: Reopening,
    ) -> Result<Recovery> {
        access.require(Right::CHANGE)?;
        let endpoint = self.own_endpoint(self.db.conn(), access, id, "").await?;
        if reopening != Reopening::Enable {
            require_enabled(&endpoint)?;
        }
        let (preview, mut until) = self.preview(access, &endpoint, since).await?;

        let mut tx = self.db.begin().await?;
        let refusal = require_enabled(&self.own_endpoint(tx.conn(), access, id, LOCKED).await?);
        let is_reopened = match (reopening, refusal) {
            (Reopening::Enable, Err(_)) => {
                self.enable_endpoint(&mut tx, id).await?;
                self.accounts.audit(&mut tx, access.into(), Action::EndpointEnabled, id.to_string()).await?;
                true
            }
            (_, Err(refusal)) => return Err(refusal.into()),
            (Reopening::Listener { until }, _) => tx.query(RENEW_PRESENCE).bind(id).bind(until).run().await? > 0,
            _ => false,
        };
        if is_reopened {
            // Events that came during the preview, or come before this commits, passed the endpoint by too.
            until = EventId::first_at(self.clock.now() + LAST_MISSED);
        }
        let sql = "SELECT id, since IS NOT DISTINCT FROM $2 AND (cursor < until OR EXISTS (SELECT 1 FROM queue WHERE recovery_id = recoveries.id AND due_at <= $3))
                   FROM recoveries WHERE endpoint_id = $1 AND status = 'running' AND epoch = $4";
        let epoch = routing::target(tx.conn(), id).await?.map(|target| target.epoch());
        let running: Vec<(RecoveryId, bool)> =
            tx.query(sql).bind(id).bind(since).bind(self.clock.now()).bind(epoch).all().await?;
        if let Some((same, _)) = running.iter().find(|(_, is_the_same)| *is_the_same) {
            return find(tx.conn(), id, *same).await;
        }
        if running.len() >= AT_ONCE {
            return Err(Problem::new(
                Code::Conflict,
                format!("This endpoint has {AT_ONCE} recoveries running. Cancel one, or wait."),
            )
            .into());
        }
        self.spend_console_quota(&mut tx, access).await?;
        let (recovery, from) = (self.clock.id::<RecoveryId>(), EventId::first_at(since.unwrap_or_default()));
        let (status, cursor) = if preview.outstanding == 0 && !is_reopened {
            (RecoveryStatus::Completed, until)
        } else {
            (RecoveryStatus::Running, from)
        };
        let sql =
            "INSERT INTO recoveries (id, endpoint_id, epoch, since, cursor, until, status, failed, missed, pending)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)";
        let query = tx.query(sql).bind(recovery).bind(id).bind(epoch).bind(since).bind(cursor).bind(until).bind(status);
        query.bind(preview.failed).bind(preview.missed).bind(preview.pending).run().await?;
        self.accounts.audit(&mut tx, access.into(), Action::RecoveryStarted, id.to_string()).await?;
        tx.commit().await?;
        Ok(Recovery { id: Some(recovery), status, ..preview })
    }

    /// In the console, a recovery or a redelivery counts as a replay. Through the API, nothing is counted.
    async fn spend_console_quota(&self, tx: &mut Tx, access: &Access) -> Result<()> {
        if access.actor().user_id.is_some() { self.spend_quota(tx, access, Sends::Replays).await } else { Ok(()) }
    }

    pub async fn recovery(&self, access: &Access, endpoint: EndpointId, id: RecoveryId) -> Result<Recovery> {
        self.endpoint(access, endpoint).await?;
        find(self.db.conn(), endpoint, id).await
    }

    pub async fn recoveries(
        &self,
        access: &Access,
        endpoint: EndpointId,
        paging: Paging<RecoveryId>,
    ) -> Result<Page<Recovery>> {
        self.endpoint(access, endpoint).await?;
        let query =
            self.db.query([RECOVERIES, "WHERE endpoint_id = $1 AND id < $2 ORDER BY id DESC LIMIT $3"]).bind(endpoint);
        Ok(Page::cut(query.bind(paging.before).bind(paging.rows_to_read()).all().await?, paging.limit))
    }

    /// The app's running recoveries, and each endpoint's latest if it began in the last hour. Newest first.
    pub async fn recent_recoveries(&self, access: &Access) -> Result<Vec<Recovery>> {
        let endpoints = self.all_endpoints(access).await?.into_iter().map(|endpoint| endpoint.id).collect::<Vec<_>>();
        let latest = "WHERE id IN (SELECT (SELECT id FROM recoveries WHERE endpoint_id = endpoints.id ORDER BY endpoint_id DESC, id DESC LIMIT 1)
                                   FROM endpoints WHERE id IN (?))";
        let mut recent: Vec<Recovery> = self.db.conn().among([RECOVERIES, latest], endpoints.clone()).all().await?;
        let since = RecoveryId::first_at(self.clock.now() - HOUR);
        recent.retain(|recovery| recovery.status != RecoveryStatus::Running && recovery.id >= Some(since));
        let running = self.db.conn().among([RECOVERIES, "WHERE status = 'running' AND endpoint_id IN (?)"], endpoints);
        recent.extend(running.all::<Recovery>().await?);
        recent.sort_by_key(|recovery| std::cmp::Reverse(recovery.id));
        Ok(recent)
    }

    /// What it has queued and not yet tried is taken back. What it has tried keeps its retries.
    pub async fn cancel_recovery(&self, access: &Access, endpoint: EndpointId, id: RecoveryId) -> Result<Recovery> {
        access.require(Right::CHANGE)?;
        let mut tx = self.db.begin().await?;
        self.own_endpoint(tx.conn(), access, endpoint, LOCKED).await?;
        if find(tx.conn(), endpoint, id).await?.status == RecoveryStatus::Running {
            self.take_back_untried(&mut tx, id).await?;
            tx.query("UPDATE recoveries SET status = $2 WHERE id = $1")
                .bind(id)
                .bind(RecoveryStatus::Cancelled)
                .run()
                .await?;
            self.accounts.audit(&mut tx, access.into(), Action::RecoveryCancelled, endpoint.to_string()).await?;
        }
        let recovery = find(tx.conn(), endpoint, id).await?;
        tx.commit().await?;
        Ok(recovery)
    }
}
