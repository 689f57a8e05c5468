//! Copies a SQLite database: into a file while it is in use, or row by row into Postgres.

use std::path::Path;

use futures_util::TryStreamExt;
use sqlx::{
    AssertSqlSafe, ConnectOptions, Connection, PgConnection, Row, SqlitePool,
    sqlite::{SqliteConnectOptions, SqliteRow},
};

use crate::{Db, Error, Pools, Result};

const CHUNK_BYTES: usize = 256 * 1024;
/// Postgres's binary format for `COPY`: its signature, no flags and no extension.
const BINARY_HEAD: &[u8] = b"PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0";

/// Told the table in hand, the rows copied so far, and the rows in all.
pub type Progress<'p> = &'p (dyn Fn(&str, u64, u64) + Sync);

#[derive(sqlx::FromRow)]
struct Column {
    name: String,
    kind: String,
    is_identity: bool,
}

/// Writes a SQLite database as it was at one moment to `to`, which is absent or empty. It neither
/// migrates the database nor holds up its writer.
pub async fn snapshot(from: &Path, to: &str) -> Result<()> {
    let mut connection = SqliteConnectOptions::new().filename(from).read_only(true).connect().await?;
    sqlx::query("VACUUM INTO $1").bind(to).execute(&mut connection).await?;
    Ok(connection.close().await?)
}

impl Db {
    /// Makes each table of `to`, which has the same migrations, hold just the rows that it holds here.
    /// All or nothing: it commits only once the counts agree. Answers how many rows that is.
    pub async fn copy_to(&self, to: &Db, progress: Progress<'_>) -> Result<u64> {
        let (Pools::Sqlite { readers: from, .. }, Pools::Postgres(to)) = (&self.pools, &to.pools) else {
            return Err(Error::Copy("a database can be copied only from SQLite to Postgres".into()));
        };
        // In order of creation, which puts a table after those that it refers to.
        let names = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '_sqlx_*' ORDER BY rowid";
        let mut tables = Vec::new();
        for table in sqlx::query_scalar::<_, String>(names).fetch_all(from).await? {
            let rows: i64 = sqlx::query_scalar(count(&table)).fetch_one(from).await?;
            tables.push((table, rows as u64));
        }
        let (mut done, total) = (0, tables.iter().map(|(_, rows)| rows).sum());
        let mut tx = to.begin().await?;
        run(&mut tx, format!("TRUNCATE {}", tables.iter().map(|(table, _)| &**table).collect::<Vec<_>>().join(", ")))
            .await?;
        for (table, rows) in &tables {
            progress(table, done, total);
            // Its triggers have done their work already.
            run(&mut tx, format!("ALTER TABLE {table} DISABLE TRIGGER USER")).await?;
            copy_table(from, &mut tx, table, &|_, copied, _| progress(table, done + copied, total)).await?;
            run(&mut tx, format!("ALTER TABLE {table} ENABLE TRIGGER USER; ANALYZE {table}")).await?;
            let arrived: i64 = sqlx::query_scalar(count(table)).fetch_one(&mut *tx).await?;
            if arrived as u64 != *rows {
                return Err(Error::Copy(format!("{table} has {rows} rows, and its copy {arrived}")));
            }
            done += rows;
        }
        tx.commit().await?;
        Ok(total)
    }
}

fn count(table: &str) -> AssertSqlSafe<String> {
    AssertSqlSafe(format!("SELECT count(*) FROM {table}"))
}

async fn run(on: &mut PgConnection, sql: String) -> sqlx::Result<()> {
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(on).await.map(drop)
}

async fn copy_table(from: &SqlitePool, to: &mut PgConnection, table: &str, progress: Progress<'_>) -> Result<()> {
    let columns = "SELECT attname::text AS name, atttypid::regtype::text AS kind, attidentity <> '' AS is_identity FROM pg_attribute
                   WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = ''";
    let columns: Vec<Column> = sqlx::query_as(columns).bind(table).fetch_all(&mut *to).await?;
    let names = columns.iter().map(|column| &*column.name).collect::<Vec<_>>().join(", ");
    let mut copy = to.copy_in_raw(&format!("COPY {table} ({names}) FROM STDIN (FORMAT binary)")).await?;
    let mut rows = sqlx::query(AssertSqlSafe(format!("SELECT {names} FROM {table}"))).fetch(from);
    let (mut chunk, mut copied) = (BINARY_HEAD.to_vec(), 0);
    while let Some(row) = rows.try_next().await? {
        encode(&row, &columns, &mut chunk)?;
        copied += 1;
        if chunk.len() >= CHUNK_BYTES {
            copy.send(std::mem::take(&mut chunk)).await?;
            progress(table, copied, 0);
        }
    }
    chunk.extend((-1i16).to_be_bytes());
    copy.send(chunk).await?;
    copy.finish().await?;
    for Column { name, .. } in columns.iter().filter(|column| column.is_identity) {
        run(to, format!("SELECT setval(pg_get_serial_sequence('{table}', '{name}'), max({name})) FROM {table}"))
            .await?;
    }
    Ok(())
}

fn encode(row: &SqliteRow, columns: &[Column], to: &mut Vec<u8>) -> sqlx::Result<()> {
    to.extend((columns.len() as i16).to_be_bytes());
    let mut field = |value: Option<&[u8]>| {
        to.extend(value.map_or(-1, |bytes| bytes.len() as i32).to_be_bytes());
        to.extend_from_slice(value.unwrap_or_default());
    };
    for (at, column) in columns.iter().enumerate() {
        let number = || row.try_get::<Option<i64>, _>(at).map(|number| number.map(i64::to_be_bytes));
        match &*column.kind {
            "bigint" => field(number()?.as_ref().map(|bytes| &bytes[..])),
            "boolean" => field(number()?.as_ref().map(|bytes| &bytes[7..])),
            // Text, bytes and ids are the same bytes in both.
            _ => field(row.try_get(at)?),
        }
    }
    Ok(())
}
