//! The one rule for what an app may be recorded, read, find and be sent, first or again: it holds
//! the type's scope now and, for a location's event, a grant that covers that scope.

use std::collections::HashMap;

use accounts::GRANT_COVERS;
use db::{Conn, Sql};
use model::{AppId, LocationId, Names, event_type};

use crate::{
    Event,
    routing::{self, RoutedType},
};

pub fn holds_scope(scopes: &Names, type_scope: Option<&str>) -> bool {
    type_scope.is_none_or(|scope| scopes.has(scope))
}

/// The location whose grant an event needs. An app is told that it lost a grant, though it has none.
pub fn needed_grant(event_type: &str, location: Option<LocationId>) -> Option<LocationId> {
    location.filter(|_| event_type != event_type::STORE_DEPROVISIONED)
}

/// The rule's second half in SQL, for lists. It holds for a row of `events` whose type needs `scope`.
pub fn is_granted(scope: &'static str) -> Sql {
    let sql = Sql::from([
        "(events.location_id IS NULL OR events.event_type = '{lost}' OR (SELECT {scope} IS NULL OR",
        GRANT_COVERS,
        "FROM grants WHERE grants.location_id = events.location_id AND grants.app_id = events.app_id))",
    ]);
    sql.with("{lost}", event_type::STORE_DEPROVISIONED).with("{scope}", scope)
}

/// The types and grants that some events depend on, as they are now.
pub struct Visibility {
    pub types: HashMap<String, RoutedType>,
    pub grants: HashMap<LocationId, Vec<(AppId, Names)>>,
}

impl Visibility {
    /// With a `lock`, a revocation waits until the caller's transaction has ended.
    pub async fn load(
        conn: Conn<'_>,
        types: HashMap<String, RoutedType>,
        locations: Vec<LocationId>,
        lock: &'static str,
    ) -> db::Result<Self> {
        let sql = [
            "SELECT location_id, app_id, scopes FROM grants WHERE location_id IN (?) ORDER BY location_id, app_id",
            lock,
        ];
        let mut grants: HashMap<_, Vec<_>> = HashMap::new();
        for (location, app, scopes) in conn.among(sql, locations).all().await? {
            grants.entry(location).or_default().push((app, scopes));
        }
        Ok(Visibility { types, grants })
    }

    pub async fn read(mut conn: Conn<'_>, types: Vec<&str>, locations: Vec<LocationId>) -> db::Result<Self> {
        let types = routing::event_types(conn.again(), types).await?;
        Visibility::load(conn, types, locations, "").await
    }

    pub async fn of(conn: Conn<'_>, events: &[Event]) -> db::Result<Self> {
        let types = events.iter().map(|event| &*event.event_type).collect();
        Visibility::read(conn, types, events.iter().filter_map(|event| event.location_id).collect()).await
    }

    pub fn allows(&self, app: AppId, app_scopes: &Names, event_type: &str, location: Option<LocationId>) -> bool {
        let scope = self.types.get(event_type).and_then(|found| found.scope.as_deref());
        let granted = |location| {
            self.grants
                .get(&location)
                .into_iter()
                .flatten()
                .any(|(to, consented)| *to == app && holds_scope(consented, scope))
        };
        holds_scope(app_scopes, scope) && needed_grant(event_type, location).is_none_or(granted)
    }

    pub fn shows(&self, app_scopes: &Names, event: &Event) -> bool {
        self.allows(event.workspace.app_id, app_scopes, &event.event_type, event.location_id)
    }
}
