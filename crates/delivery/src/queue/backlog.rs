//! How the queue is doing, for operators.

use accounts::{Operator, Result};
use model::QueueHealth;

use crate::{Core, history::BACKLOG};

impl Core {
    pub async fn queue_health(&self, _: &Operator) -> Result<QueueHealth> {
        let totals = [
            "SELECT CAST(COALESCE(sum(",
            BACKLOG,
            "), 0) AS BIGINT), count(*) FILTER (WHERE status = 'enabled' AND first_failure_at IS NOT NULL)
             FROM endpoints WHERE NOT deleted",
        ];
        let (backlog, failing_endpoints) = self.db.query(totals).one().await?;
        let worst = [
            "SELECT *, (SELECT name FROM apps WHERE id = app_id) AS app_name FROM (
                 SELECT id, app_id, environment, url, first_failure_at,",
            BACKLOG,
            "AS backlog FROM endpoints WHERE NOT deleted AND status = 'enabled') enabled
             WHERE backlog > 0 OR first_failure_at IS NOT NULL ORDER BY backlog DESC, id LIMIT 10",
        ];
        let now = self.clock.now();
        let oldest_due =
            self.heads().await?.into_iter().filter_map(|(_, _, due_at)| due_at).filter(|due_at| *due_at <= now).min();
        Ok(QueueHealth { backlog, oldest_due, failing_endpoints, worst: self.db.query(worst).all().await? })
    }
}
