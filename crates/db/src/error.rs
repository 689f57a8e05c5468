//! Database errors, sorted by what a caller can do about them.

use sqlx::{
    postgres::{PgDatabaseError, PgSeverity},
    sqlite::SqliteError,
};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Query(#[from] sqlx::Error),
    #[error("cannot migrate the database: {0}")]
    Migration(#[from] sqlx::migrate::MigrateError),
    #[error("the database did not answer in time")]
    TimedOut,
    #[error("the transaction gave way to an urgent one")]
    GaveWay,
    #[error("{0}")]
    Copy(String),
}

impl Error {
    /// Another transaction got in the way, and this one may well pass if it runs again.
    pub fn is_contention(&self) -> bool {
        matches!(self, Error::GaveWay)
            || self.is_duplicate()
            || self.postgres_code().is_some_and(|code| code.starts_with("40"))
    }

    pub fn is_duplicate(&self) -> bool {
        matches!(self, Error::Query(sqlx::Error::Database(error)) if error.is_unique_violation())
    }

    /// The database is down, full or overloaded: nothing is wrong with the statement.
    pub fn is_unavailable(&self) -> bool {
        use sqlx::Error::*;
        // Connection, read-only, resources, operator intervention, system.
        const POSTGRES: [&str; 6] = ["08", "25", "40", "53", "57", "58"];
        // BUSY, LOCKED, NOMEM, READONLY, IOERR, FULL, CANTOPEN.
        const SQLITE: [u32; 7] = [5, 6, 7, 8, 10, 13, 14];
        matches!(self, Error::TimedOut | Error::Query(Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed))
            || self.postgres_code().is_some_and(|code| POSTGRES.iter().any(|class| code.starts_with(class)))
            // Whatever its code, a fatal error refuses or ends the connection.
            || self.postgres().is_some_and(|error| matches!(error.severity(), PgSeverity::Fatal | PgSeverity::Panic))
            || self.sqlite_code().is_some_and(|code| SQLITE.contains(&(code & 0xff)))
    }

    fn refusal(&self) -> Option<&dyn sqlx::error::DatabaseError> {
        match self {
            Error::Query(error) => error.as_database_error(),
            _ => None,
        }
    }

    fn postgres(&self) -> Option<&PgDatabaseError> {
        self.refusal()?.try_downcast_ref()
    }

    fn postgres_code(&self) -> Option<&str> {
        Some(self.postgres()?.code())
    }

    fn sqlite_code(&self) -> Option<u32> {
        let refusal = self.refusal()?;
        refusal.try_downcast_ref::<SqliteError>()?;
        refusal.code()?.parse().ok()
    }
}

impl crate::Failure for Error {
    fn of_database(&self) -> Option<&Error> {
        Some(self)
    }
}
