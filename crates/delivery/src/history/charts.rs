//! Reads the tallies: charts, sparklines and backlogs. They trail the deliveries by about a second.

use std::{collections::HashMap, time::Duration};

use accounts::{Access, Membership, Result};
use db::Sql;
use model::{
    Chart, Counts, EndpointGlance, EndpointId, Right, Time, Window, Workspace, WorkspaceHealth,
    limits::{DAY, HOUR},
    scope,
};

use super::{DeliveryFilter, tallies::ALL_TYPES};
use crate::Core;

/// A row of `endpoints`' pending deliveries.
pub(crate) const BACKLOG: &str = "COALESCE((SELECT pending FROM tallies WHERE endpoint_id = endpoints.id AND event_type = '*' AND span = 'ever'), 0)";

const TALLIES: &str = "
    FROM endpoints LEFT JOIN tallies t
        ON t.endpoint_id = endpoints.id AND t.event_type = $3 AND t.span = $4 AND t.start >= $5 AND t.start < $6
    WHERE app_id = $1 AND environment = $2 AND NOT deleted AND ($7 IS NULL OR endpoints.id = $7)";

const SUMS: &str = "
    SELECT t.start, CAST(sum(pending) AS BIGINT) AS pending, CAST(sum(succeeded) AS BIGINT) AS succeeded,
        CAST(sum(failed) AS BIGINT) AS failed, CAST(sum(attempts) AS BIGINT) AS attempts,
        CAST(sum(failed_attempts) AS BIGINT) AS failed_attempts";

#[derive(sqlx::FromRow)]
struct Sum {
    start: Time,
    #[sqlx(flatten)]
    counts: Counts,
}

fn steps(from: Time, to: Time, step: Duration) -> usize {
    (to.since(from).as_secs() / step.as_secs()) as usize
}

impl Core {
    fn tallies<'c>(
        &'c self,
        sql: Sql,
        access: &Access,
        filter: &DeliveryFilter,
        span: &str,
        window: Window,
    ) -> db::Query<'c> {
        let event_type = filter.event_type.as_deref().map_or(ALL_TYPES.to_owned(), accounts::text::search);
        let query = self.db.query(sql).bind(access.app.id).bind(access.environment).bind(event_type).bind(span);
        query.bind(window.from).bind(window.until).bind(filter.endpoint)
    }

    /// The outcomes of the deliveries that were created in `window`, whose ends count to the hour.
    pub async fn chart(&self, access: &Access, filter: &DeliveryFilter, window: Window) -> Result<Chart> {
        access.require(Right::READ)?;
        let Window { from, until } = window;
        let hours_a_bar = match until.since(from) {
            length if length <= 3 * DAY => 1,
            length if length <= 7 * DAY => 6,
            _ => 24,
        };
        let step = HOUR * hours_a_bar;
        // Whole days have tallies of their own; the part days at each end are summed from hours.
        let (first_day, last_day) =
            if step == DAY { (from.floor(DAY) + DAY, until.floor(DAY)) } else { (until, until) };
        let parts = [("hour", from.floor(HOUR), first_day), ("day", first_day, last_day), ("hour", last_day, until)];
        let start = from.floor(step);
        let mut bars = vec![Counts::default(); steps(start, until, step) + 1];
        for (span, from, until) in parts.into_iter().filter(|(_, from, until)| from < until) {
            let sql = Sql::from([SUMS, TALLIES, "GROUP BY t.start HAVING count(t.start) > 0"]);
            for sum in self.tallies(sql, access, filter, span, Window { from, until }).all::<Sum>().await? {
                if let Some(bar) = bars.get_mut(steps(start, sum.start, step)) {
                    *bar += sum.counts;
                }
            }
        }
        Ok(Chart { start, hours_a_bar, bars })
    }

    pub async fn endpoints_at_a_glance(&self, access: &Access) -> Result<Vec<EndpointGlance>> {
        let endpoints = self.all_endpoints(access).await?;
        let until = self.clock.now().floor(HOUR) + HOUR;
        let day = Window { from: until - DAY, until };
        let sql = Sql::from(["SELECT endpoints.id, t.start, t.attempts, t.failed_attempts", TALLIES]);
        let mut hours: HashMap<EndpointId, Vec<(i64, i64)>> = HashMap::new();
        for row in self.tallies(sql, access, &DeliveryFilter::default(), "hour", day).all().await? {
            let (id, start, attempts, failed): (_, Option<Time>, Option<i64>, Option<i64>) = row;
            let own = hours.entry(id).or_insert_with(|| vec![(0, 0); 24]);
            if let Some((start, counts)) = start.zip(attempts.zip(failed)) {
                own[steps(day.from, start, HOUR)] = counts;
            }
        }
        let sql = [
            "SELECT id,",
            BACKLOG,
            ", first_failure_at IS NOT NULL FROM endpoints WHERE app_id = $1 AND environment = $2",
        ];
        let states: Vec<(EndpointId, i64, bool)> =
            self.db.query(sql).bind(access.app.id).bind(access.environment).all().await?;
        let states: HashMap<_, _> = states.into_iter().map(|(id, backlog, failed)| (id, (backlog, failed))).collect();
        let glance = |endpoint: model::Endpoint| {
            let (backlog, last_attempt_failed) = states.get(&endpoint.id).copied().unwrap_or_default();
            EndpointGlance {
                hours: hours.remove(&endpoint.id).unwrap_or_default(),
                backlog,
                last_attempt_failed,
                endpoint,
            }
        };
        Ok(endpoints.into_iter().map(glance).collect())
    }

    /// For those of an organization's apps whose webhooks can be read.
    pub async fn health_of_apps(&self, of: &Membership) -> Result<HashMap<Workspace, WorkspaceHealth>> {
        #[derive(sqlx::FromRow)]
        struct Row {
            #[sqlx(flatten)]
            workspace: Workspace,
            #[sqlx(flatten)]
            health: WorkspaceHealth,
        }
        let apps = self.accounts.apps_of(of).await?.into_iter().filter(|app| app.scopes.has(scope::WEBHOOKS_READ));
        let sql = [
            "SELECT app_id, environment, count(*) AS endpoints,
                 count(*) FILTER (WHERE status = 'enabled' AND first_failure_at IS NOT NULL) AS failing,
                 count(*) FILTER (WHERE status_reason <> 'manual') AS stopped, CAST(sum(",
            BACKLOG,
            ") AS BIGINT) AS backlog FROM endpoints WHERE app_id IN (?) AND NOT deleted GROUP BY app_id, environment",
        ];
        let rows: Vec<Row> = self.db.conn().among(sql, apps.map(|app| app.id).collect::<Vec<_>>()).all().await?;
        Ok(rows.into_iter().map(|row| (row.workspace, row.health)).collect())
    }
}
