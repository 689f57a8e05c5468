//! Leases, which say that a node is sending a delivery, and fence off a node that has lost one.
//!
//! A node takes a new lease every few seconds and marks all that it claims with its newest. It
//! renews a lease for as long as any work holds it, so renewal costs one row however much is in
//! flight. What is left under a lease that has ended, by a crash or otherwise, is freed.

use std::{
    sync::{Arc, Weak},
    time::{Duration, Instant},
};

use accounts::Result;
use db::{Conn, Sql};
use parking_lot::Mutex;

use crate::{Core, Webhooks};

const LEASE_MILLIS: u32 = 30_000;
const RENEWAL_INTERVAL: Duration = Duration::from_secs(4);
/// No new work is marked with a lease this old: its node is cut off, or was frozen.
const USABLE_FOR: Duration = Duration::from_secs(15);

pub struct Lease {
    pub id: i64,
    taken: Instant,
}

#[derive(Default)]
pub struct Leases(Mutex<Held>);

#[derive(Default)]
struct Held {
    newest: Option<Arc<Lease>>,
    all: Vec<(i64, Weak<Lease>)>,
}

impl Leases {
    pub fn current(&self) -> Option<Arc<Lease>> {
        self.0.lock().newest.clone().filter(|lease| lease.taken.elapsed() < USABLE_FOR)
    }
}

/// Leases go by the database's clock, which every node shares.
fn timed(conn: &Conn<'_>, sql: &'static str) -> Sql {
    let now = conn.pick(
        "CAST(unixepoch('subsec') * 1000 AS BIGINT)",
        "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)",
    );
    Sql::from(sql).with("{now}", now).with("{lease}", Sql::number(LEASE_MILLIS))
}

pub async fn any_node_lives(conn: Conn<'_>) -> db::Result<bool> {
    let sql = timed(&conn, "SELECT 1 FROM leases WHERE expires_at >= {now} LIMIT 1");
    conn.query(sql).exists().await
}

impl Core {
    pub(crate) async fn take_first_lease(&self) -> Result<()> {
        if self.db.is_sqlite() {
            // Only one process serves a SQLite file, so any lease there is from before a crash.
            self.db.write("DELETE FROM leases").run().await?;
        }
        self.renew_and_free().await
    }

    /// In that order: after an outage, a node must not take its own leases for abandoned.
    async fn renew_and_free(&self) -> Result<()> {
        self.renew_leases().await?;
        self.free_abandoned().await
    }

    async fn renew_leases(&self) -> Result<()> {
        let (in_use, done): (Vec<_>, Vec<_>) =
            self.leases.0.lock().all.iter().cloned().partition(|(_, lease)| lease.strong_count() > 0);
        let ids = |leases: &[(i64, Weak<Lease>)]| leases.iter().map(|(id, _)| *id).collect::<Vec<_>>();
        let taken = Instant::now();
        let mut tx = self.db.begin().await?;
        let renew = timed(&tx.conn(), "UPDATE leases SET expires_at = {now} + {lease} WHERE id IN (?)");
        tx.conn().among(renew, ids(&in_use)).run().await?;
        tx.conn().among("DELETE FROM leases WHERE id IN (?)", ids(&done)).run().await?;
        let take = timed(&tx.conn(), "INSERT INTO leases (expires_at) VALUES ({now} + {lease}) RETURNING id");
        let (id,) = tx.query(take).one().await?;
        tx.commit().await?;

        let newest = Arc::new(Lease { id, taken });
        let all = in_use.into_iter().chain([(id, Arc::downgrade(&newest))]).collect();
        *self.leases.0.lock() = Held { newest: Some(newest), all };
        Ok(())
    }

    async fn free_abandoned(&self) -> Result<()> {
        self.db.write(timed(&self.db.conn(), "DELETE FROM leases WHERE expires_at < {now}")).run().await?;
        // Steps from each lease in the queue's index to the next, without reading the rows between.
        let abandoned = "
            WITH RECURSIVE marked(lease) AS (
                SELECT CAST(0 AS BIGINT)
                UNION ALL
                SELECT (SELECT lease FROM queue WHERE lease <> 0 AND lease > marked.lease ORDER BY lease LIMIT 1)
                FROM marked WHERE lease IS NOT NULL)
            SELECT lease FROM marked WHERE lease > 0 AND lease NOT IN (SELECT id FROM leases)";
        for lease in self.db.query(abandoned).column::<i64>().await? {
            let freed =
                self.db.write("UPDATE queue SET lease = 0 WHERE lease <> 0 AND lease = $1").bind(lease).run().await?;
            tracing::info!(deliveries = freed, "resuming deliveries that were in flight under a lease that has ended");
        }
        self.end_cut_off_sends().await
    }

    /// Lets other nodes take over at once whatever this one leaves.
    pub(crate) async fn give_up_leases(&self) -> Result<()> {
        let held = std::mem::take(&mut *self.leases.0.lock());
        let mut tx = self.db.begin().await?;
        tx.conn()
            .among("DELETE FROM leases WHERE id IN (?)", held.all.iter().map(|(id, _)| *id).collect::<Vec<_>>())
            .run()
            .await?;
        Ok(tx.commit().await?)
    }
}

impl Webhooks {
    pub(crate) async fn keep_leases(self) {
        let mut pause = RENEWAL_INTERVAL;
        loop {
            tokio::time::sleep(pause).await;
            pause = RENEWAL_INTERVAL;
            if let Err(error) = self.renew_and_free().await {
                tracing::warn!(%error, "cannot keep the leases");
                pause /= 4;
            }
        }
    }
}
