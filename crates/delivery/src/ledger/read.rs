//! Reads the ledger. An app finds only what it may see now.

use accounts::{Access, Operator, Result};
use db::Conn;
use model::{EventId, EventMetadata, Id, Page, Paging, Problem, Right};

use crate::{
    Core, Event,
    catalog::unknown_type,
    history::{Series, Span},
    routing::{self, may_see},
};

const METADATA: &str = "SELECT id, app_id, environment, event_type FROM events";

impl Core {
    pub async fn event(&self, access: &Access, id: EventId) -> Result<Event> {
        access.require(Right::READ)?;
        self.visible_event(self.db.conn(), access, id).await
    }

    pub(crate) async fn visible_event(&self, mut conn: Conn<'_>, access: &Access, id: EventId) -> Result<Event> {
        let event = find(conn.again(), id).await?;
        let types = routing::event_types(conn, vec![&event.event_type]).await?;
        let scope = types.get(&event.event_type).and_then(|found| found.scope.as_deref());
        if event.workspace == access.workspace() && may_see(&access.app.scopes, scope) {
            Ok(event)
        } else {
            Err(Problem::not_found("event").into())
        }
    }

    /// The types whose events the app may see: all of them, or just `only`.
    pub(crate) async fn visible_types(&self, access: &Access, only: Option<&str>) -> Result<Vec<String>> {
        let mut types = self.catalog.scopes_by_type().await?;
        if let Some(only) = only.map(str::trim) {
            types.retain(|(name, _)| name == only);
            if types.is_empty() {
                return Err(unknown_type("type", only).into());
            }
        }
        types.retain(|(_, scope)| may_see(&access.app.scopes, scope.as_deref()));
        Ok(types.into_iter().map(|(name, _)| name).collect())
    }

    pub async fn events(
        &self,
        access: &Access,
        event_type: Option<&str>,
        span: Span<EventId>,
        limit: u32,
    ) -> Result<Page<EventMetadata>> {
        access.require(Right::READ)?;
        let types = self.visible_types(access, event_type).await?;
        let series = Series {
            table: "events",
            order: "ordinal",
            list: "series AS (SELECT name AS series FROM event_types WHERE replace($6, ' ' || name || ' ', '') <> $6)",
            within: "events.app_id = $4 AND events.environment = $5 AND events.event_type = s.series",
        };
        let rows = "SELECT page.ordinal AS id, $4 AS app_id, $5 AS environment, page.series AS event_type FROM page ORDER BY 1 DESC";
        let query = series.newest(self.db.conn(), rows, span, limit).bind(access.app.id).bind(access.environment);
        Ok(Page::cut(query.bind(format!(" {} ", types.join(" "))).all().await?, limit))
    }

    pub async fn any_event(&self, _: &Operator, id: EventId) -> Result<Event> {
        find(self.db.conn(), id).await
    }

    /// Every app's events.
    pub async fn all_events(&self, _: &Operator, paging: Paging<EventId>) -> Result<Page<EventMetadata>> {
        let query = self.db.query([METADATA, "WHERE id < $1 ORDER BY id DESC LIMIT $2"]);
        Ok(Page::cut(query.bind(paging.before).bind(paging.rows_to_read()).all().await?, paging.limit))
    }
}

async fn find(conn: Conn<'_>, id: EventId) -> Result<Event> {
    let event = conn.query(["SELECT", Event::COLUMNS, "FROM events WHERE id = $1"]).bind(id).optional().await?;
    Ok(event.ok_or_else(|| Problem::not_found("event"))?)
}

impl Event {
    pub fn metadata(&self) -> EventMetadata {
        EventMetadata {
            object: Default::default(),
            id: self.id,
            event_type: self.event_type.clone(),
            created: self.id.created_at(),
            app_id: self.workspace.app_id,
            environment: self.workspace.environment,
        }
    }
}
