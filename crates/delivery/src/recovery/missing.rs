//! Finds the events that match an endpoint now and have no success there.

use accounts::{Access, Result};
use db::{Conn, Db, Query, Sql};
use futures_util::{StreamExt, TryStreamExt, stream};
use model::{
    Endpoint, EndpointId, EventId, EventMetadata, Id, Names, Page, Paging, Right, Time, Workspace, subscribes,
};

use crate::{
    Core,
    catalog::Archived,
    history::{Span, deliveries_of},
    visibility::{holds_scope, is_granted},
};

/// The events in a span that the endpoint's types match and its app may see; `s` is each one's type.
/// The outer join, which `COALESCE` keeps from being undone, makes the planner start from the types.
/// Starting from the events, it would walk all of the app's for a span of a few. The app
/// comes by way of `s` too, or Postgres could walk all of its events for each type.
pub(super) const MATCHING: &str = "
    FROM (SELECT $3 AS app_id, $4 AS environment, name, scope FROM event_types
          WHERE replace($5, ' ' || name || ' ', '') <> $5 /*pg OFFSET 0*/) s
    LEFT JOIN events ON events.app_id = s.app_id AND events.environment = s.environment
        AND events.event_type = s.name AND events.ordinal >= $1 AND events.ordinal < $2
    WHERE NOT COALESCE(events.erased, TRUE) AND {granted}";

/// Matching events with their best status at the endpoint `$6`. The offset makes both planners look each
/// one up once, however often `best` is used.
const STANDING: &str = concat!(
    "(SELECT ordinal, event_type, (SELECT max(status) FROM ",
    deliveries_of!("ordinal", "$6"),
    ") AS best {matching} LIMIT 1000000000 OFFSET 0) standing"
);

/// The most events that one statement visits, so that no read lasts long, however large the ledger.
const STRETCH: u32 = 32_000;
/// Counting the one that is being measured out.
const STRETCHES_AT_ONCE: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum First {
    Oldest,
    Newest,
}

/// What an endpoint's recovery is about.
pub(super) struct Wanted {
    pub workspace: Workspace,
    /// Separated and surrounded by spaces.
    types: String,
}

impl Wanted {
    pub fn new(catalog: &[(String, Option<String>)], workspace: Workspace, scopes: &Names, patterns: &Names) -> Self {
        let wanted =
            catalog.iter().filter(|(name, scope)| subscribes(patterns, name) && holds_scope(scopes, scope.as_deref()));
        Wanted { workspace, types: wanted.fold(" ".to_owned(), |list, (name, _)| list + name + " ") }
    }

    /// Binds the first five placeholders of `sql`, in which `{matching}` stands for [`MATCHING`].
    pub fn query<'c>(&self, conn: Conn<'c>, sql: Sql, span: Span<EventId>) -> Query<'c> {
        let query = conn.query(sql.with("{matching}", MATCHING).with("{granted}", is_granted("s.scope")));
        query
            .bind(span.from)
            .bind(span.before)
            .bind(self.workspace.app_id)
            .bind(self.workspace.environment)
            .bind(&self.types)
    }

    /// Halves the last of the spans that are `left` until it is no more than a stretch.
    async fn next_stretch(
        &self,
        db: &Db,
        mut left: Vec<Span<EventId>>,
        first: First,
    ) -> db::Result<Option<(Span<EventId>, Vec<Span<EventId>>)>> {
        while let Some(span) = left.pop() {
            // Events that the app may not see are visited too.
            let beyond = Sql::from(["SELECT 1", MATCHING, "LIMIT 1 OFFSET {most}"]).with("{granted}", "TRUE");
            let beyond = beyond.with("{most}", Sql::number(STRETCH));
            if !self.query(db.conn(), beyond, span).exists().await? {
                return Ok(Some((span, left)));
            }
            let middle = EventId::from_bits(span.from.bits().midpoint(span.before.bits()));
            let (older, newer) = (Span { before: middle, ..span }, Span { from: middle, ..span });
            left.extend(if first == First::Oldest { [newer, older] } else { [older, newer] });
        }
        Ok(None)
    }
}

impl Core {
    /// Runs `sql`, which reads `{standing}`, over one stretch of `span` after another, until it has `most` rows.
    async fn survey<T: db::Row + Send>(
        &self,
        access: &Access,
        endpoint: &Endpoint,
        (span, first): (Span<EventId>, First),
        sql: impl Fn() -> Sql + Sync,
        most: usize,
    ) -> Result<Vec<T>> {
        let catalog = self.catalog.scopes_by_type(access.app.id, Archived::Included).await?;
        let wanted = Wanted::new(&catalog, access.workspace(), &access.app.scopes, &endpoint.event_types);
        let read = |stretch| {
            wanted.query(self.db.conn(), sql().with("{standing}", STANDING), stretch).bind(endpoint.id).all::<T>()
        };
        let stretches = stream::try_unfold(vec![span], |left| wanted.next_stretch(&self.db, left, first));
        let mut reads = stretches.map_ok(read).try_buffered(STRETCHES_AT_ONCE).boxed();
        let mut rows = Vec::new();
        while rows.len() < most
            && let Some(more) = reads.try_next().await?
        {
            rows.extend(more);
        }
        rows.truncate(most);
        Ok(rows)
    }

    /// How many have failed, were never queued, and are pending.
    pub(super) async fn count_missing(
        &self,
        access: &Access,
        endpoint: &Endpoint,
        span: Span<EventId>,
    ) -> Result<[i64; 3]> {
        let sql = "SELECT count(*) FILTER (WHERE best = 'failed'), count(*) - count(best), count(*) FILTER (WHERE best = 'pending')
                   FROM {standing}";
        let counts: Vec<(i64, i64, i64)> =
            self.survey(access, endpoint, (span, First::Oldest), || sql.into(), usize::MAX).await?;
        Ok(counts.iter().fold([0; 3], |sum, more| [sum[0] + more.0, sum[1] + more.1, sum[2] + more.2]))
    }

    async fn list_missing(
        &self,
        access: &Access,
        endpoint: &Endpoint,
        span: Span<EventId>,
        first: First,
        limit: u32,
    ) -> Result<Vec<EventMetadata>> {
        let sql = "SELECT ordinal AS id, event_type, $3 AS app_id, $4 AS environment FROM {standing}
                   WHERE COALESCE(best, '') <> 'succeeded' ORDER BY ordinal {order} LIMIT {limit}";
        let order = if first == First::Oldest { "ASC" } else { "DESC" };
        let sql = || Sql::from(sql).with("{order}", order).with("{limit}", Sql::number(limit));
        self.survey(access, endpoint, (span, first), sql, limit as usize).await
    }

    /// The events that a recovery would send; by default, since the endpoint was made. None at all
    /// proves that the endpoint has caught up.
    pub async fn missing(
        &self,
        access: &Access,
        id: EndpointId,
        since: Option<Time>,
        paging: Paging<EventId>,
    ) -> Result<Page<EventMetadata>> {
        access.require(Right::READ)?;
        let endpoint = self.endpoint(access, id).await?;
        let span = Span::since(since.unwrap_or(id.created_at()), paging.before);
        Ok(Page::cut(self.list_missing(access, &endpoint, span, First::Newest, paging.limit + 1).await?, paging.limit))
    }

    /// When the first event that the endpoint lacks was created, of those since it was made.
    pub async fn first_missing(&self, access: &Access, id: EndpointId) -> Result<Option<Time>> {
        let (endpoint, span) = (self.endpoint(access, id).await?, Span::since(id.created_at(), EventId::highest()));
        Ok(self.list_missing(access, &endpoint, span, First::Oldest, 1).await?.pop().map(|event| event.created))
    }
}
