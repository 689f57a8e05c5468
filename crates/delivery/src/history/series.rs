//! Lists the newest rows under any filter, from one index, in time that does not grow with the table.
//!
//! The index groups rows into series, such as one endpoint's failed deliveries of one type, each in
//! order of time. A filter chooses series. A page of n rows lies within the n series whose newest
//! rows are newest, and within the first n rows of each.

use db::{Conn, Query, Sql};
use model::{Id, Time};

/// A range of ids, and so of time: `from` is in it and `before` is not.
#[derive(Clone, Copy, Debug)]
pub struct Span<I> {
    pub from: I,
    pub before: I,
}

impl<I: Id> Span<I> {
    pub fn since(time: Time, before: I) -> Self {
        Span { from: I::first_at(time), before }
    }

    pub fn only(id: I) -> Self {
        Span { from: id, before: id.next() }
    }
}

pub struct Series {
    pub table: &'static str,
    /// The column that the index ends with.
    pub order: &'static str,
    /// Common table expressions that end with `series`: one row for each that the filter chooses.
    pub list: &'static str,
    /// Holds for the rows of `table` that are in the series `s`. It uses no placeholder: Postgres could walk the
    /// index by that alone, for every series.
    pub within: &'static str,
}

/// Both ends of a stretch come from one table, or Postgres may walk the index by one and only filter by the other.
const NEWEST: &str = "
    WITH RECURSIVE {list},
    all_heads AS MATERIALIZED (
        SELECT s.*, (SELECT {order} FROM {table} WHERE {within} AND {order} >= $1 AND {order} < $2
                     ORDER BY {order} DESC LIMIT 1) AS head
        FROM series s),
    heads AS MATERIALIZED (SELECT * FROM all_heads WHERE head IS NOT NULL ORDER BY head DESC LIMIT $3),
    oldest AS MATERIALIZED (SELECT COALESCE((SELECT head FROM heads ORDER BY head DESC LIMIT 1 OFFSET $3 - 1), $1) AS id),
    cuts AS MATERIALIZED (
        SELECT COALESCE((SELECT {order} FROM {table} WHERE {within} AND {order} >= oldest.id AND {order} <= s.head
                         ORDER BY {order} DESC LIMIT 1 OFFSET $3 - 1), oldest.id) AS cut
        FROM oldest CROSS JOIN heads s ORDER BY 1 DESC LIMIT 1),
    stretches AS MATERIALIZED (SELECT * FROM cuts CROSS JOIN heads WHERE head >= cut),
    page AS MATERIALIZED (
        SELECT s.*, {table}.{order} AS ordinal
        FROM stretches s LEFT JOIN {table} ON {within} AND {table}.{order} >= s.cut AND {table}.{order} <= s.head
        ORDER BY ordinal DESC LIMIT $3)
    {rows}";

impl Series {
    /// `rows` selects from `page`, which has the columns of `series` and each row's `ordinal`. The
    /// caller's own placeholders start at `$4`.
    pub fn sql(&self, rows: &'static str) -> Sql {
        let sql = Sql::from(NEWEST).with("{list}", self.list).with("{within}", self.within).with("{rows}", rows);
        sql.with("{table}", self.table).with("{order}", self.order)
    }

    /// Yields up to `limit` rows, and one more.
    pub fn newest<I: for<'v> db::Value<'v>>(conn: Conn<'_>, sql: Sql, span: Span<I>, limit: u32) -> Query<'_> {
        conn.query(sql).bind(span.from).bind(span.before).bind(i64::from(limit) + 1)
    }
}
