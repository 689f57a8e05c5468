//! Opens a database with the settings that Spile relies on, and migrates it.

use std::{fmt, path::PathBuf, str::FromStr, time::Duration};

use sqlx::{
    ConnectOptions, Connection, Executor,
    migrate::Migrator,
    postgres::{PgConnectOptions, PgPoolOptions},
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use crate::{Db, Pools, Result};

pub const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(5);
const SQLITE_READERS: u32 = 6;
const POSTGRES_CONNECTIONS: u32 = 12;
/// Bulk statements come in several sizes each.
const CACHED_STATEMENTS: usize = 300;

/// Every query here is written to walk an index. Left to its statistics, which say that the queue
/// is empty just before it fills, the planner would scan instead. The timeout frees the locks of a
/// node that froze inside a transaction.
const POSTGRES_SESSION: &str = "
    SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_hashjoin = off;
    SET enable_mergejoin = off; SET enable_material = off; SET enable_memoize = off; SET jit = off;
    SET plan_cache_mode = force_generic_plan; SET max_parallel_workers_per_gather = 0;
    SET client_min_messages = warning;
    SET default_transaction_isolation = 'read committed';
    SET idle_in_transaction_session_timeout = '15s';
    SELECT set_config(name, 'lz4', false) FROM pg_settings
        WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals);
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

const QUIET: &str = "SET client_min_messages = warning";

/// One schema, as each database spells it.
pub struct Migrations {
    pub sqlite: Migrator,
    pub postgres: Migrator,
}

/// Where a database is.
#[derive(Clone)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(Box<PgConnectOptions>),
}

impl FromStr for Location {
    type Err = &'static str;

    fn from_str(url: &str) -> std::result::Result<Self, Self::Err> {
        let url = url.trim();
        let location = match url.split_once(':') {
            Some(("postgres" | "postgresql", _)) => url.parse().ok().map(Box::new).map(Location::Postgres),
            Some(("sqlite", _)) if !url.contains(":memory:") && !url.contains("mode=memory") => {
                url.parse::<SqliteConnectOptions>().ok().map(|options| Location::Sqlite(options.get_filename().into()))
            }
            _ => None,
        };
        location.ok_or("expected postgres://USER:PASSWORD@HOST/DATABASE or sqlite://PATH")
    }
}

/// Never shows the password.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Location::Sqlite(path) => write!(f, "SQLite at {}", path.display()),
            Location::Postgres(to) => {
                write!(f, "Postgres at {}:{}/{}", to.get_host(), to.get_port(), to.get_database().unwrap_or_default())
            }
        }
    }
}

impl Db {
    /// Several Postgres nodes may do this at once: they take turns to migrate.
    pub async fn open(location: &Location, migrations: Migrations) -> Result<Db> {
        let pools = match location {
            Location::Sqlite(path) => open_sqlite(SqliteConnectOptions::new().filename(path), migrations.sqlite).await,
            Location::Postgres(options) => open_postgres((**options).clone(), migrations.postgres).await,
        }?;
        Ok(Db { pools, urgent: Default::default() })
    }
}

async fn open_sqlite(options: SqliteConnectOptions, migrator: Migrator) -> Result<Pools> {
    let options = options
        .busy_timeout(ACQUIRE_TIMEOUT)
        .statement_cache_capacity(CACHED_STATEMENTS)
        .row_buffer_size(1024)
        .pragma("temp_store", "MEMORY")
        // Given a few hundred rows to join, the planner would index those and scan the table.
        .pragma("automatic_index", "OFF")
        .disable_statement_logging();
    let pool = || SqlitePoolOptions::new().acquire_timeout(ACQUIRE_TIMEOUT).test_before_acquire(false);
    let writing = options
        .clone()
        .create_if_missing(true)
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Full)
        // Twice the default: fewer system calls for each commit, and shallower indexes.
        .page_size(8192)
        .pragma("cache_size", "-8000")
        // A checkpoint copies each page once, however often it changed, so rarer ones do less in all.
        .pragma("wal_autocheckpoint", "7000")
        .pragma("journal_size_limit", "67108864");
    let writer = pool().max_connections(1).idle_timeout(None).max_lifetime(None).connect_with(writing).await?;
    migrator.run(&writer).await?;
    let checkpointer =
        pool().max_connections(1).connect_lazy_with(options.clone().synchronous(SqliteSynchronous::Full));
    let readers = pool().max_connections(SQLITE_READERS).connect_lazy_with(options.read_only(true));
    Ok(Pools::Sqlite { writer, readers, checkpointer, turn: Default::default() })
}

async fn open_postgres(options: PgConnectOptions, migrator: Migrator) -> Result<Pools> {
    let options =
        options.application_name("spile").statement_cache_capacity(CACHED_STATEMENTS).disable_statement_logging();
    // A pool would hide why it cannot connect behind its own timeout.
    options.connect().await?.close().await?;
    // Through a pool, because the future of a migration on a bare connection is not `Send`.
    let quiet = PgPoolOptions::new()
        .after_connect(|connection, _| Box::pin(async { connection.execute(QUIET).await.map(drop) }));
    let migrating = quiet.connect_lazy_with(options.clone());
    migrator.run(&migrating).await?;
    migrating.close().await;
    let pool = PgPoolOptions::new()
        .max_connections(POSTGRES_CONNECTIONS)
        .acquire_timeout(ACQUIRE_TIMEOUT)
        .after_connect(|connection, _| Box::pin(async { connection.execute(POSTGRES_SESSION).await.map(drop) }))
        // A connection in constant use is spared the round trip of a check.
        .test_before_acquire(false)
        .before_acquire(|connection, about| {
            Box::pin(async move {
                if about.idle_for > Duration::from_millis(250) {
                    connection.ping().await?;
                }
                Ok(true)
            })
        })
        .connect_lazy_with(options);
    Ok(Pools::Postgres(pool))
}
