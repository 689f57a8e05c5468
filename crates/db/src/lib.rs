//! One way to query SQLite and Postgres, and a group commit.
//!
//! Queries are written once, in SQL that both accept, with `$n` placeholders. What only Postgres
//! needs, such as a row lock, goes in a comment that only it uncovers: `/*pg FOR UPDATE*/`.
//! SQLite needs no row locks, because it has one writer at a time.

mod bulk;
mod copy;
mod error;
mod giving_way;
mod group_commit;
mod open;
mod query;

use std::sync::Arc;

use sqlx::{PgPool, Postgres, Sqlite, SqlitePool, Transaction};
use tokio::sync::{Mutex, OwnedMutexGuard, watch};

pub use bulk::Input;
pub use copy::{Progress, snapshot};
pub use error::{Error, Result};
pub use giving_way::Urgency;
pub use group_commit::{Committer, Failure, Full, GroupCommit, Priority, Writer};
pub use open::{Location, Migrations};
pub use query::{Conn, Query, Row, Sql, Value};

const POSTGRES_SILENCE: std::time::Duration = std::time::Duration::from_secs(20);

#[derive(Clone, Debug)]
pub struct Db {
    pools: Pools,
    /// How many urgent transactions are waiting or running.
    urgent: watch::Sender<u32>,
}

#[derive(Clone, Debug)]
enum Pools {
    /// One connection writes, so that a write never fails for want of a lock that this process holds.
    Sqlite {
        writer: SqlitePool,
        readers: SqlitePool,
        checkpointer: SqlitePool,
        /// Ordinary transactions queue for this first, so at most one of them is ahead of an urgent one.
        turn: Arc<Mutex<()>>,
    },
    Postgres(PgPool),
}

impl Db {
    pub fn is_sqlite(&self) -> bool {
        matches!(self.pools, Pools::Sqlite { .. })
    }

    /// For reading outside a transaction.
    pub fn conn(&self) -> Conn<'_> {
        match &self.pools {
            Pools::Sqlite { readers, .. } => Conn::SqlitePool(readers),
            Pools::Postgres(pool) => Conn::PostgresPool(pool),
        }
    }

    /// A statement that only reads.
    pub fn query(&self, sql: impl Into<Sql>) -> Query<'_> {
        self.conn().query(sql)
    }

    /// A statement that writes, as a transaction of its own.
    pub fn write(&self, sql: impl Into<Sql>) -> Query<'_> {
        match &self.pools {
            Pools::Sqlite { writer, .. } => Conn::SqlitePool(writer).query(sql),
            Pools::Postgres(pool) => Conn::PostgresPool(pool).query(sql),
        }
    }

    /// On SQLite this holds the only writer: nothing slow, and no other write, may be awaited
    /// until it ends.
    pub async fn begin(&self) -> Result<Tx> {
        let Pools::Sqlite { turn, .. } = &self.pools else { return self.begin_holding(None).await };
        let turn = tokio::time::timeout(open::ACQUIRE_TIMEOUT, turn.clone().lock_owned()).await;
        self.begin_holding(Some(turn.map_err(|_| Error::TimedOut)?)).await
    }

    async fn begin_holding(&self, turn: Option<OwnedMutexGuard<()>>) -> Result<Tx> {
        Ok(match &self.pools {
            // A deferred transaction can fail when it first writes, despite the busy timeout.
            Pools::Sqlite { writer, .. } => Tx::Sqlite(writer.begin_with("BEGIN IMMEDIATE").await?, turn),
            Pools::Postgres(pool) => Tx::Postgres(answered(pool.begin()).await?),
        })
    }

    /// Copies SQLite's log into the file while writes go on. Left to itself, the writer stops to do so.
    pub async fn checkpoint(&self) -> Result<()> {
        if let Pools::Sqlite { checkpointer, .. } = &self.pools {
            sqlx::query("PRAGMA wal_checkpoint(PASSIVE)").execute(checkpointer).await?;
        }
        Ok(())
    }

    /// As [`Db::checkpoint`], while only urgent transactions write. So it usually catches up, and the log starts afresh.
    pub async fn checkpoint_in_turn(&self) -> Result<()> {
        let Pools::Sqlite { turn, .. } = &self.pools else { return Ok(()) };
        let _turn = turn.lock().await;
        self.checkpoint().await
    }

    pub async fn close(&self) {
        match &self.pools {
            Pools::Sqlite { writer, readers, checkpointer, .. } => {
                readers.close().await;
                checkpointer.close().await;
                // The last connection to close folds the log into the file, if it can write.
                writer.close().await;
            }
            Pools::Postgres(pool) => pool.close().await,
        }
    }
}

/// A connection to a server that has vanished stays silent rather than fail.
async fn answered<T>(exchange: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
    Ok(tokio::time::timeout(POSTGRES_SILENCE, exchange).await.map_err(|_| Error::TimedOut)??)
}

/// A transaction, rolled back if it is dropped.
pub enum Tx {
    Sqlite(Transaction<'static, Sqlite>, Option<OwnedMutexGuard<()>>),
    Postgres(Transaction<'static, Postgres>),
}

impl Tx {
    pub fn conn(&mut self) -> Conn<'_> {
        match self {
            Tx::Sqlite(tx, _) => Conn::Sqlite(tx),
            Tx::Postgres(tx) => Conn::Postgres(tx),
        }
    }

    pub fn query(&mut self, sql: impl Into<Sql>) -> Query<'_> {
        self.conn().query(sql)
    }

    /// Whether no other transaction, on any node, has claimed `job`. If none has, this one holds it until it ends.
    pub async fn claim(&mut self, job: &'static str) -> Result<bool> {
        let sql = self.conn().pick("SELECT $1 IS NOT NULL", "SELECT pg_try_advisory_xact_lock(hashtext($1))");
        Ok(self.query(sql).bind(job).one::<(bool,)>().await?.0)
    }

    pub async fn commit(self) -> Result<()> {
        match self {
            Tx::Sqlite(tx, _turn) => tx.commit().await?,
            Tx::Postgres(tx) => answered(tx.commit()).await?,
        }
        Ok(())
    }
}
