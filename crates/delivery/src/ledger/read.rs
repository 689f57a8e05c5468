//! Reads the ledger. An app finds only what it may see now.

use accounts::{Access, Operator, Result};
use db::Conn;
use model::{EventId, EventMetadata, Id, LocationId, Page, Paging, Problem, Right, Workspace};

use crate::{
    Core, Event,
    catalog::{Archived, unknown_type},
    history::{Series, Span},
    routing,
    visibility::{Visibility, holds_scope, is_granted},
};

const METADATA: &str = "SELECT id, app_id, environment, event_type FROM events";

impl Core {
    pub async fn event(&self, access: &Access, id: EventId) -> Result<Event> {
        access.require(Right::READ)?;
        self.visible_event(self.db.conn(), access, id).await
    }

    pub(crate) async fn visible_event(&self, mut conn: Conn<'_>, access: &Access, id: EventId) -> Result<Event> {
        let event = find(conn.again(), id).await?;
        let visibility = Visibility::of(conn, std::slice::from_ref(&event)).await?;
        if event.workspace == access.workspace() && visibility.shows(&access.app.scopes, &event) {
            Ok(event)
        } else {
            Err(Problem::not_found("event").into())
        }
    }

    /// Those of the app's events that it may no longer see.
    pub(crate) async fn hidden_events(&self, access: &Access, ids: Vec<EventId>) -> Result<Vec<EventId>> {
        let sql = "SELECT id, event_type, location_id FROM events WHERE id IN (?)";
        let events: Vec<(EventId, String, Option<LocationId>)> = self.db.conn().among(sql, ids).all().await?;
        let types = events.iter().map(|(_, name, _)| &**name).collect();
        let locations = events.iter().filter_map(|(.., location)| *location).collect();
        let visibility = Visibility::read(self.db.conn(), types, locations).await?;
        let hidden = events
            .into_iter()
            .filter(|(_, name, location)| !visibility.allows(access.app.id, &access.app.scopes, name, *location));
        Ok(hidden.map(|(id, ..)| id).collect())
    }

    /// The types whose events the app may see: all of them, or just `only`.
    pub(crate) async fn visible_types(
        &self,
        access: &Access,
        only: Option<&str>,
        archived: Archived,
    ) -> Result<Vec<String>> {
        let mut types = self.catalog.scopes_by_type(access.app.id, archived).await?;
        if let Some(only) = only.map(str::trim) {
            types.retain(|(name, _)| name == only);
            if types.is_empty() {
                return Err(unknown_type("type", only).into());
            }
        }
        types.retain(|(_, scope)| holds_scope(&access.app.scopes, scope.as_deref()));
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
        let types = self.visible_types(access, event_type, Archived::Included).await?;
        let series = Series {
            table: "events",
            order: "ordinal",
            list: "series AS (SELECT $4 AS app_id, $5 AS environment, name AS series, scope FROM event_types
                              WHERE replace($6, ' ' || name || ' ', '') <> $6)",
            within: "events.app_id = s.app_id AND events.environment = s.environment AND events.event_type = s.series AND {granted}",
        };
        let rows = "SELECT page.ordinal AS id, $4 AS app_id, $5 AS environment, page.series AS event_type FROM page ORDER BY 1 DESC";
        let query =
            Series::newest(self.db.conn(), series.sql(rows).with("{granted}", is_granted("s.scope")), span, limit)
                .bind(access.app.id)
                .bind(access.environment);
        Ok(Page::cut(query.bind(format!(" {} ", types.join(" "))).all().await?, limit))
    }

    /// Whether a location's event of this type would now be queued for an endpoint of `workspace`.
    pub async fn would_send(&self, workspace: Workspace, event_type: &str, location: LocationId) -> Result<bool> {
        let visibility = Visibility::read(self.db.conn(), vec![event_type], vec![location]).await?;
        let targets =
            routing::targets_of(self.db.conn(), &routing::apps(self.db.conn(), vec![workspace.app_id]).await?).await?;
        Ok(targets.iter().any(|target| {
            target.endpoint.workspace == workspace
                && target.takes(event_type, self.clock.now())
                && visibility.allows(workspace.app_id, &target.app.scopes, event_type, Some(location))
        }))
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

pub(super) async fn find(conn: Conn<'_>, id: EventId) -> Result<Event> {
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
