//! Finds the events that match an endpoint now and have no success there.

use accounts::{Access, Result};
use db::{Conn, Query, Sql};
use model::{
    DeliveryStatus, Endpoint, EndpointId, EventId, EventMetadata, Id, Names, Page, Paging, Right, Time, Workspace,
    subscribes,
};

use crate::{
    Core,
    catalog::Archived,
    history::Span,
    visibility::{holds_scope, is_granted},
};

/// The events in a span that the endpoint's types match and its app may see; `s` is each one's type.
/// The outer join, which `COALESCE` keeps from being undone, makes the planner start from the types.
/// Starting from the events, it would walk all of the app's for a span of a few.
pub(super) const MATCHING: &str = "
    FROM event_types s LEFT JOIN events ON events.app_id = $3 AND events.environment = $4
        AND events.event_type = s.name AND events.ordinal >= $1 AND events.ordinal < $2
    WHERE replace($5, ' ' || s.name || ' ', '') <> $5 AND NOT COALESCE(events.erased, TRUE) AND {granted}";

/// Matching events with their best status at the endpoint `$6`; those that succeeded may be left out.
/// For a million, SQLite does best to look each one up, and Postgres to join them whole.
const STANDING_SQLITE: &str = "
    SELECT ordinal, event_type, (SELECT max(status) FROM deliveries WHERE event_id = ordinal AND endpoint_id = $6) AS best {matching} LIMIT -1 OFFSET 0";
/// Stale statistics would have it scan the endpoint's deliveries once for each event. `IS TRUE` hides
/// the index for that, and a full join cannot be a nested loop.
const STANDING_POSTGRES: &str = "
    SELECT ordinal, event_type, best FROM (
        SELECT ordinal, event_type {matching} AND NOT EXISTS (
            SELECT 1 FROM deliveries WHERE event_id = ordinal AND event_id >= $1 AND event_id < $2
                AND (endpoint_id = $6) IS TRUE AND status = 'succeeded')
    ) lacking FULL JOIN (
        SELECT event_id, max(status) AS best FROM deliveries
        WHERE endpoint_id = $6 AND event_id >= $1 AND event_id < $2 AND status <> 'succeeded' GROUP BY event_id
    ) tried ON event_id = ordinal WHERE COALESCE(event_type, '') <> ''";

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
}

impl Core {
    /// Runs `sql`, which reads the table `standing`.
    async fn survey<T: db::Row>(
        &self,
        access: &Access,
        endpoint: &Endpoint,
        span: Span<EventId>,
        sql: Sql,
    ) -> Result<Vec<T>> {
        let wanted = Wanted::new(
            &self.catalog.scopes_by_type(access.app.id, Archived::Included).await?,
            access.workspace(),
            &access.app.scopes,
            &endpoint.event_types,
        );
        let mut survey = self.db.begin_survey().await?;
        let sql = sql.with("{standing}", survey.conn().pick(STANDING_SQLITE, STANDING_POSTGRES));
        Ok(wanted.query(survey.conn(), sql, span).bind(endpoint.id).all().await?)
    }

    /// How many have failed, were never queued, and are pending.
    pub(super) async fn count_missing(
        &self,
        access: &Access,
        endpoint: &Endpoint,
        span: Span<EventId>,
    ) -> Result<[i64; 3]> {
        let sql = "SELECT count(*) FILTER (WHERE best = 'failed'), count(*) - count(best), count(*) FILTER (WHERE best = 'pending')
                   FROM ({standing}) standing";
        let counts: Vec<(i64, i64, i64)> = self.survey(access, endpoint, span, sql.into()).await?;
        Ok(counts.first().copied().unwrap_or_default().into())
    }

    async fn list_missing(
        &self,
        access: &Access,
        endpoint: &Endpoint,
        span: Span<EventId>,
        order: &'static str,
        limit: u32,
    ) -> Result<Vec<EventMetadata>> {
        let sql = "SELECT ordinal AS id, event_type, $3 AS app_id, $4 AS environment FROM ({standing}) standing
                   WHERE COALESCE(best, '') <> '{succeeded}' ORDER BY ordinal {order} LIMIT {limit}";
        let sql = Sql::from(sql)
            .with("{succeeded}", DeliveryStatus::Succeeded.as_str())
            .with("{order}", order)
            .with("{limit}", Sql::number(limit));
        self.survey(access, endpoint, span, sql).await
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
        Ok(Page::cut(self.list_missing(access, &endpoint, span, "DESC", paging.limit + 1).await?, paging.limit))
    }

    /// When the first event that the endpoint lacks was created, of those since it was made.
    pub async fn first_missing(&self, access: &Access, id: EndpointId) -> Result<Option<Time>> {
        let (endpoint, span) = (self.endpoint(access, id).await?, Span::since(id.created_at(), EventId::highest()));
        Ok(self.list_missing(access, &endpoint, span, "ASC", 1).await?.pop().map(|event| event.created))
    }
}
