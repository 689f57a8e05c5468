//! Statements over many rows at once. Here the two databases truly differ: Postgres takes an
//! array for each column, and SQLite a list of values.

use std::ops::Range;

use sqlx::{Arguments, postgres::PgHasArrayType};

use crate::{Conn, Query, Sql, Value, query::Statement};

/// SQLite gets at most this many rows in a statement. Fewer are padded to a power of two, so that
/// a few prepared statements serve every size; a placeholder left unbound there is NULL.
const SQLITE_ROWS: usize = 256;

trait Column: Send + Sync {
    fn bind_one(&self, row: usize, to: &mut Statement);
    fn bind_array(&self, to: &mut Statement);
}

impl<'v, V: Value<'v> + PgHasArrayType + Send + Sync> Column for Vec<V> {
    fn bind_one(&self, row: usize, to: &mut Statement) {
        let bound = Arguments::add(&mut to.sqlite, &self[row]);
        to.note(bound);
    }

    fn bind_array(&self, to: &mut Statement) {
        let bound = Arguments::add(&mut to.postgres, self.as_slice());
        to.note(bound);
    }
}

/// Rows that a statement sees as the table `input`. The first column must never be NULL.
pub struct Input<'r, R> {
    rows: &'r [R],
    columns: Columns<'r>,
}

#[derive(Default)]
struct Columns<'r> {
    keys: Vec<&'static str>,
    names: Vec<&'static str>,
    values: Vec<Box<dyn Column + 'r>>,
}

impl<'r, R> Input<'r, R> {
    pub fn new(rows: &'r [R]) -> Self {
        Input { rows, columns: Columns::default() }
    }

    pub fn column<V>(mut self, name: &'static str, value: impl FnMut(&'r R) -> V) -> Self
    where
        V: Value<'r> + PgHasArrayType + Send + Sync + 'r,
    {
        self.columns.names.push(name);
        self.columns.values.push(Box::new(self.rows.iter().map(value).collect::<Vec<V>>()));
        self
    }

    /// A column that is part of the primary key of the table to be found, updated or deleted from.
    pub fn key<V>(mut self, name: &'static str, value: impl FnMut(&'r R) -> V) -> Self
    where
        V: Value<'r> + PgHasArrayType + Send + Sync + 'r,
    {
        self.columns.keys.push(name);
        self.column(name, value)
    }

    /// Runs `sql`, which may read `input` and has no placeholders.
    pub fn query<'c>(&self, conn: Conn<'c>, sql: impl Into<Sql>) -> Query<'c> {
        self.columns.with_input(conn, self.rows.len(), &sql.into().0)
    }

    /// `tail` is what follows the rows, such as `ON CONFLICT …`.
    pub fn insert<'c>(&self, conn: Conn<'c>, table: &'static str, tail: &'static str) -> Query<'c> {
        let names = self.columns.names.join(", ");
        let sql =
            format!("INSERT {} INTO {table} ({names}) SELECT * FROM input WHERE TRUE {tail}", unjournalled(&conn));
        self.query(conn, Sql(sql.into()))
    }

    /// Selects `columns` from the rows of `table` that the keys name.
    pub fn select<'c>(&self, conn: Conn<'c>, table: &'static str, columns: &'static str) -> Query<'c> {
        let found = self.columns.found(&conn, table);
        self.query(conn, Sql(format!("SELECT {columns} FROM input CROSS JOIN {table} WHERE {found}").into()))
    }

    /// Updates the rows that the keys name. `tail` is `AND …`, `RETURNING …`, both or neither.
    pub fn update<'c>(&self, conn: Conn<'c>, table: &'static str, set: &'static str, tail: &'static str) -> Query<'c> {
        let found = self.columns.found(&conn, table);
        let sql = format!("UPDATE {} {table} SET {set} FROM input WHERE {found} {tail}", unjournalled(&conn));
        self.query(conn, Sql(sql.into()))
    }

    /// Deletes the rows that the keys name and that equal the input in its other columns too.
    pub fn delete<'c>(&self, conn: Conn<'c>, table: &'static str, tail: &'static str) -> Query<'c> {
        let Columns { keys, names, .. } = &self.columns;
        let sql = if conn.is_sqlite() {
            format!("DELETE FROM {table} WHERE ({}) IN (SELECT * FROM input) {tail}", names.join(", "))
        } else {
            let others = names.iter().filter(|name| !keys.contains(name));
            let equal: String = others.map(|name| format!(" AND {table}.{name} = input.{name}")).collect();
            format!("DELETE FROM {table} USING input WHERE {}{equal} {tail}", self.columns.found(&conn, table))
        };
        self.query(conn, Sql(sql.into()))
    }
}

impl Columns<'_> {
    /// The condition that joins `input` to `table` by the keys.
    ///
    /// Given a plain join, Postgres may walk all of a table that it believes to be empty. By way of
    /// `ctid` it can only look each row up. A row that another transaction changes meanwhile may
    /// then be missed, so this suits rows that the caller has locked or leased.
    fn found(&self, conn: &Conn<'_>, table: &str) -> String {
        let key = |alias: &str| self.keys.iter().map(|key| format!("{alias}.{key}")).collect::<Vec<_>>().join(", ");
        let (own, found, wanted) = (key(table), key("found"), key("input"));
        if conn.is_sqlite() {
            return format!("({own}) = ({wanted})");
        }
        // Only the primary key can serve a range of whole keys; other indexes could serve an equality.
        let range = format!("({found}) >= ({wanted}) AND ({found}) <= ({wanted})");
        format!("{table}.ctid = (SELECT found.ctid FROM {table} found WHERE {range} LIMIT 1)")
    }

    fn with_input<'c>(&self, conn: Conn<'c>, rows: usize, sql: &str) -> Query<'c> {
        let names = self.names.join(", ");
        let row = format!("({})", repeated("?", self.values.len()));
        let arrays: Vec<String> = (1..=self.values.len()).map(|n| format!("${n}")).collect();
        statements(
            conn,
            rows,
            &self.values,
            |padded| {
                let values = repeated(&row, padded);
                format!("WITH input({names}) AS (SELECT * FROM (VALUES {values}) WHERE column1 IS NOT NULL) {sql}")
            },
            || format!("WITH input({names}) AS (SELECT * FROM unnest({})) {sql}", arrays.join(", ")),
        )
    }
}

impl<'c> Conn<'c> {
    /// Runs `sql`, whose only placeholder is `IN (?)`, for the distinct `values` in sorted order.
    pub fn among<'v, V>(self, sql: impl Into<Sql>, values: impl IntoIterator<Item = V>) -> Query<'c>
    where
        V: Value<'v> + PgHasArrayType + Ord + Send + Sync + 'v,
    {
        let sql = sql.into().0;
        let mut values: Vec<V> = values.into_iter().collect();
        values.sort_unstable();
        values.dedup();
        statements(
            self,
            values.len(),
            &[Box::new(values)],
            |padded| sql.replace("IN (?)", &format!("IN ({})", repeated("?", padded))),
            || sql.replace("IN (?)", "= ANY($1)"),
        )
    }
}

fn statements<'c>(
    conn: Conn<'c>,
    rows: usize,
    columns: &[Box<dyn Column + '_>],
    sqlite: impl Fn(usize) -> String,
    postgres: impl Fn() -> String,
) -> Query<'c> {
    let step = if conn.is_sqlite() { SQLITE_ROWS } else { usize::MAX };
    let statement = |chunk: Range<usize>| {
        let mut statement = Statement::default();
        if conn.is_sqlite() {
            statement.sql = sqlite(chunk.len().next_power_of_two()).into();
            statement.sqlite.reserve(chunk.len() * columns.len(), 0);
            chunk.for_each(|row| columns.iter().for_each(|column| column.bind_one(row, &mut statement)));
        } else {
            statement.sql = postgres().into();
            columns.iter().for_each(|column| column.bind_array(&mut statement));
        }
        statement
    };
    let statements =
        (0..rows).step_by(step).map(|start| statement(start..rows.min(start.saturating_add(step)))).collect();
    Query { conn, statements }
}

/// SQLite copies each page that a statement changes, to undo that statement alone if it fails. In a
/// transaction there is no need: a failure rolls back the whole of it.
fn unjournalled(conn: &Conn<'_>) -> &'static str {
    if matches!(conn, Conn::Sqlite(_)) { "OR FAIL" } else { "" }
}

fn repeated(item: &str, times: usize) -> String {
    vec![item; times].join(",")
}
