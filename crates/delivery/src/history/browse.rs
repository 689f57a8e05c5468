//! The console's lists of history: their ranges of time, and their signed cursors.

use std::time::Duration;

use accounts::{Access, Result};
use model::{
    CUSTOM_RANGE, Code, DeliveryMetadata, HistoryPage, Id, PAGE_SIZES, Page, Problem, RANGES, Time, Window,
    limits::{DAY, HISTORY, HISTORY_DAYS},
};
use serde::Serialize;

use super::{DeliveryFilter, Span};
use crate::Core;

const CURSOR_LIFETIME: Duration = Duration::from_mins(15);

/// The part of a page's URL that every list of history has, as it was typed.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Browse<'a> {
    pub range: Option<&'a str>,
    /// In UTC, for a custom range.
    pub from: Option<&'a str>,
    pub to: Option<&'a str>,
    pub limit: Option<&'a str>,
    #[serde(skip)]
    pub cursor: Option<&'a str>,
}

fn too_long(field: &str) -> Problem {
    let message = format!(
        "A range can cover at most {HISTORY_DAYS} days. Older records still exist: choose a custom range that starts earlier."
    );
    Problem::invalid(field, message)
}

impl Browse<'_> {
    fn limit(&self) -> std::result::Result<u32, Problem> {
        let limit =
            self.limit.map_or(Some(PAGE_SIZES[0]), |text| text.parse().ok()).filter(|limit| PAGE_SIZES.contains(limit));
        limit.ok_or_else(|| Problem::invalid("limit", "A page holds 25, 50 or 100 rows."))
    }

    /// With whether it runs up to the present.
    fn window(&self, now: Time) -> std::result::Result<(Window, bool), Problem> {
        let range = self.range.unwrap_or(if self.from.is_some() { CUSTOM_RANGE } else { RANGES[0].0 });
        if range != CUSTOM_RANGE {
            let (_, days) =
                RANGES.iter().find(|(name, _)| name.eq_ignore_ascii_case(range)).ok_or_else(|| too_long("range"))?;
            return Ok((Window { from: now - DAY * *days, until: now }, true));
        }
        let until = self.to.map_or(Ok(now), |text| Time::from_field("to", text))?;
        let from = self.from.map_or(Ok(until - DAY), |text| Time::from_field("from", text))?;
        if from >= until {
            return Err(Problem::invalid("from", "The start must come before the end."));
        }
        if until.since(from) > HISTORY {
            return Err(too_long("from"));
        }
        Ok((Window { from, until }, self.to.is_none()))
    }
}

/// When it was issued, the window's ends, and the id that the next page is before.
type Cursor = (i64, i64, i64, u128);

impl Core {
    /// Reads one page with `read`. Its cursor is bound to the app, the environment and every filter.
    pub(crate) async fn browse<I: Id, T, F: Future<Output = Result<Page<T>>>>(
        &self,
        access: &Access,
        filter: impl Serialize,
        browse: Browse<'_>,
        id_of: fn(&T) -> I,
        read: impl FnOnce(Span<I>, u32) -> F,
    ) -> Result<HistoryPage<T>> {
        let (now, vault, limit) = (self.clock.now(), &self.accounts.vault, browse.limit()?);
        let binding = (access.workspace(), filter, browse);
        let (window, before) = match browse.cursor {
            None => {
                let (window, to_the_present) = browse.window(now)?;
                (window, if to_the_present { I::highest() } else { I::first_at(window.until) })
            }
            Some(cursor) => {
                let refused = |why: &str| Problem::new(Code::Expired, format!("This page's link {why}."));
                let (issued, from, until, before): Cursor =
                    vault.verify(&binding, cursor).ok_or_else(|| refused("is not valid"))?;
                if now.since(Time::from_millis(issued)) > CURSOR_LIFETIME {
                    return Err(refused("has expired").into());
                }
                (Window { from: Time::from_millis(from), until: Time::from_millis(until) }, I::from_bits(before))
            }
        };
        let Page { rows, has_more } = read(Span::since(window.from, before), limit).await?;
        let next =
            |last: &T| -> Cursor { (now.millis(), window.from.millis(), window.until.millis(), id_of(last).bits()) };
        let cursor = rows.last().filter(|_| has_more).map(|last| vault.sign(&binding, &next(last))).transpose()?;
        Ok(HistoryPage { rows, window, cursor })
    }

    pub async fn delivery_history(
        &self,
        access: &Access,
        filter: &DeliveryFilter,
        browse: Browse<'_>,
    ) -> Result<HistoryPage<DeliveryMetadata>> {
        let read = |span, limit| async move {
            Ok(self.deliveries(access, filter, span, limit).await?.map(|delivery| delivery.metadata))
        };
        self.browse(access, ("deliveries", filter), browse, |delivery: &DeliveryMetadata| delivery.id, read).await
    }
}
