//! One page of a list.

use serde::{Deserialize, Serialize};

use crate::{Id, Problem, limits};

/// Which page of a list is wanted, newest first.
#[derive(Clone, Copy, Debug)]
pub struct Paging<I> {
    pub limit: u32,
    /// Rows have lower ids than this.
    pub before: I,
}

impl<I: Id> Paging<I> {
    pub fn new(limit: Option<i64>, starting_after: Option<I>) -> Result<Self, Problem> {
        Paging::at_most(limits::PAGE_ROWS, limit, starting_after)
    }

    pub fn at_most(most: u32, limit: Option<i64>, starting_after: Option<I>) -> Result<Self, Problem> {
        Ok(Paging { limit: page_limit(most, limit)?, before: starting_after.unwrap_or_else(I::highest) })
    }

    /// One more than the page holds, to learn whether there are more.
    pub fn rows_to_read(&self) -> i64 {
        i64::from(self.limit) + 1
    }
}

pub fn page_limit(most: u32, limit: Option<i64>) -> Result<u32, Problem> {
    let limit = limit.map_or(Some(limits::DEFAULT_PAGE_ROWS), |limit| u32::try_from(limit).ok());
    limit
        .filter(|limit| (1..=most).contains(limit))
        .ok_or_else(|| Problem::invalid("limit", format!("Use a number from 1 to {most}.")))
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page<T> {
    pub rows: Vec<T>,
    pub has_more: bool,
}

impl<T> Page<T> {
    /// Makes a page of `limit` rows from a query that asked for one more.
    pub fn cut(mut rows: Vec<T>, limit: u32) -> Self {
        let has_more = rows.len() > limit as usize;
        rows.truncate(limit as usize);
        Page { rows, has_more }
    }

    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Page<U> {
        Page { rows: self.rows.into_iter().map(convert).collect(), has_more: self.has_more }
    }
}
