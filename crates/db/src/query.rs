//! Builds one statement, runs it on either database and decodes its rows.

use std::borrow::Cow;

use sqlx::{
    Arguments, AssertSqlSafe, Decode, Encode, Executor, FromRow, PgConnection, PgPool, Postgres, Sqlite,
    SqliteConnection, SqlitePool, Type,
    error::BoxDynError,
    postgres::{PgArguments, PgRow},
    sqlite::{SqliteArguments, SqliteRow},
};

use crate::{Result, answered};

/// What can be bound to a placeholder.
pub trait Value<'v>: Encode<'v, Sqlite> + Type<Sqlite> + Encode<'v, Postgres> + Type<Postgres> {}

impl<'v, T: Encode<'v, Sqlite> + Type<Sqlite> + Encode<'v, Postgres> + Type<Postgres>> Value<'v> for T {}

/// What a row can be decoded into: a tuple, or a struct that derives `FromRow`.
pub trait Row: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> {}

impl<T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow>> Row for T {}

/// The text of a statement. It is made of literals only, so no input can become SQL.
pub struct Sql(pub(crate) Cow<'static, str>);

impl From<&'static str> for Sql {
    fn from(text: &'static str) -> Self {
        Sql(text.into())
    }
}

/// Pieces, joined by spaces.
impl<const N: usize> From<[&'static str; N]> for Sql {
    fn from(pieces: [&'static str; N]) -> Self {
        Sql(pieces.join(" ").into())
    }
}

impl Sql {
    /// Puts `piece` wherever `marker` stands.
    pub fn with(self, marker: &'static str, piece: impl Into<Sql>) -> Sql {
        Sql(self.0.replace(marker, &piece.into().0).into())
    }

    /// For a number that SQLite will not take from a placeholder or a column.
    pub fn number(number: u32) -> Sql {
        Sql(number.to_string().into())
    }
}

/// Somewhere to run statements: a pool, or the inside of a transaction.
pub enum Conn<'c> {
    SqlitePool(&'c SqlitePool),
    Sqlite(&'c mut SqliteConnection),
    PostgresPool(&'c PgPool),
    Postgres(&'c mut PgConnection),
}

impl<'c> Conn<'c> {
    pub fn is_sqlite(&self) -> bool {
        matches!(self, Conn::SqlitePool(_) | Conn::Sqlite(_))
    }

    /// Lends this out for one statement.
    pub fn again(&mut self) -> Conn<'_> {
        match self {
            Conn::SqlitePool(pool) => Conn::SqlitePool(pool),
            Conn::Sqlite(connection) => Conn::Sqlite(connection),
            Conn::PostgresPool(pool) => Conn::PostgresPool(pool),
            Conn::Postgres(connection) => Conn::Postgres(connection),
        }
    }

    /// For the few statements that cannot be written once.
    pub fn pick(&self, sqlite: &'static str, postgres: &'static str) -> &'static str {
        if self.is_sqlite() { sqlite } else { postgres }
    }

    pub fn query(self, sql: impl Into<Sql>) -> Query<'c> {
        let statement = Statement { sql: sql.into().0, ..Statement::default() };
        Query { conn: self, statements: vec![statement] }
    }
}

/// Only the arguments of the database in use are filled.
#[derive(Default)]
pub(crate) struct Statement {
    pub sql: Cow<'static, str>,
    pub sqlite: SqliteArguments,
    pub postgres: PgArguments,
    pub unbound: Option<BoxDynError>,
}

impl Statement {
    pub fn note(&mut self, bound: std::result::Result<(), BoxDynError>) {
        if let Err(error) = bound {
            self.unbound = Some(error);
        }
    }

    fn for_sqlite(self) -> sqlx::query::Query<'static, Sqlite, SqliteArguments> {
        tracing::trace!("{}", self.sql);
        sqlx::query_with(AssertSqlSafe(self.sql), self.sqlite)
    }

    fn for_postgres(self) -> sqlx::query::Query<'static, Postgres, PgArguments> {
        let sql =
            if self.sql.contains("/*pg") { self.sql.replace("/*pg", "").replace("*/", "").into() } else { self.sql };
        sqlx::query_with(AssertSqlSafe(sql), self.postgres)
    }

    fn checked(mut self) -> sqlx::Result<Self> {
        self.unbound.take().map_or(Ok(self), |error| Err(sqlx::Error::Encode(error)))
    }
}

/// One statement; or a bulk one, which may be several, or none when it has no rows.
#[must_use]
pub struct Query<'c> {
    pub(crate) conn: Conn<'c>,
    pub(crate) statements: Vec<Statement>,
}

enum Rows {
    Sqlite(Vec<SqliteRow>),
    Postgres(Vec<PgRow>),
}

impl Query<'_> {
    /// Binds the next of `$1`, `$2`, ….
    pub fn bind<'v>(mut self, value: impl Value<'v>) -> Self {
        let statement = &mut self.statements[0];
        let bound = if self.conn.is_sqlite() {
            Arguments::add(&mut statement.sqlite, value)
        } else {
            Arguments::add(&mut statement.postgres, value)
        };
        statement.note(bound);
        self
    }

    /// Answers how many rows changed.
    pub async fn run(mut self) -> Result<u64> {
        let mut changed = 0;
        for statement in self.statements {
            let statement = statement.checked()?;
            changed += match self.conn.again() {
                Conn::SqlitePool(on) => on.execute(statement.for_sqlite()).await?.rows_affected(),
                Conn::Sqlite(on) => on.execute(statement.for_sqlite()).await?.rows_affected(),
                Conn::PostgresPool(on) => answered(on.execute(statement.for_postgres())).await?.rows_affected(),
                Conn::Postgres(on) => answered(on.execute(statement.for_postgres())).await?.rows_affected(),
            };
        }
        Ok(changed)
    }

    /// Always reads to the end: SQLite commits a `RETURNING` statement only then.
    async fn rows(mut self) -> Result<Rows> {
        let (mut sqlite, mut postgres) = (Vec::new(), Vec::new());
        for statement in self.statements {
            let statement = statement.checked()?;
            match self.conn.again() {
                Conn::SqlitePool(on) => sqlite.extend(on.fetch_all(statement.for_sqlite()).await?),
                Conn::Sqlite(on) => sqlite.extend(on.fetch_all(statement.for_sqlite()).await?),
                Conn::PostgresPool(on) => postgres.extend(answered(on.fetch_all(statement.for_postgres())).await?),
                Conn::Postgres(on) => postgres.extend(answered(on.fetch_all(statement.for_postgres())).await?),
            }
        }
        Ok(if self.conn.is_sqlite() { Rows::Sqlite(sqlite) } else { Rows::Postgres(postgres) })
    }

    pub async fn all<T: Row>(self) -> Result<Vec<T>> {
        let decoded: sqlx::Result<_> = match self.rows().await? {
            Rows::Sqlite(rows) => rows.iter().map(T::from_row).collect(),
            Rows::Postgres(rows) => rows.iter().map(T::from_row).collect(),
        };
        Ok(decoded?)
    }

    pub async fn optional<T: Row>(self) -> Result<Option<T>> {
        Ok(self.all().await?.into_iter().next())
    }

    pub async fn one<T: Row>(self) -> Result<T> {
        Ok(self.optional().await?.ok_or(sqlx::Error::RowNotFound)?)
    }

    /// The first column of every row.
    pub async fn column<T>(self) -> Result<Vec<T>>
    where
        T: for<'r> Decode<'r, Sqlite> + Type<Sqlite> + for<'r> Decode<'r, Postgres> + Type<Postgres>,
    {
        Ok(self.all::<(T,)>().await?.into_iter().map(|(value,)| value).collect())
    }

    pub async fn exists(self) -> Result<bool> {
        Ok(self.optional::<()>().await?.is_some())
    }
}
