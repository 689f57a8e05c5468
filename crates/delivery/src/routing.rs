//! What decides where an event may go: apps, endpoints and event types.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
};

use db::Conn;
use model::{AppId, AppStatus, EndpointId, EndpointStatus, ErrorCode, Names, Profile, Time, Workspace};

use crate::sender::Prepared;

const ENDPOINT_EPOCH_BITS: u32 = 32;
/// Bounds the memory that [`Known`] takes, at about 2 KiB a row.
const KNOWN_ROWS: usize = 5000;

#[derive(sqlx::FromRow)]
pub struct RoutedApp {
    pub id: AppId,
    pub scopes: Names,
    pub status: AppStatus,
    epoch: i64,
}

#[derive(sqlx::FromRow)]
pub struct RoutedEndpoint {
    pub id: EndpointId,
    #[sqlx(flatten)]
    pub workspace: Workspace,
    pub url: String,
    pub event_types: Names,
    pub profile: Profile,
    pub secrets: Vec<u8>,
    pub status: EndpointStatus,
    pub rate_limit: Option<i64>,
    pub listening_until: Option<Time>,
    epoch: i64,
    stopped_with: Option<ErrorCode>,
}

/// An endpoint with its app, as they were when a batch was routed or claimed.
pub struct Target {
    pub endpoint: RoutedEndpoint,
    pub app: Arc<RoutedApp>,
    /// Filled by the first attempt, so that the writer spends nothing on it.
    pub prepared: OnceLock<Option<Prepared>>,
}

impl Target {
    /// Rises whenever the endpoint or its app is stopped. A queued delivery carries the epoch that it
    /// was routed under and is sent only under that one, so no publish can race a stop.
    pub fn epoch(&self) -> i64 {
        (self.app.epoch << ENDPOINT_EPOCH_BITS) + self.endpoint.epoch
    }

    /// Whether it is subscribed to the type. The endpoint of `spile listen` is so only while that runs.
    pub fn wants(&self, event_type: &str, now: Time) -> bool {
        model::subscribes(&self.endpoint.event_types, event_type)
            && self.endpoint.listening_until.is_none_or(|until| until > now)
    }

    pub fn takes(&self, event_type: &str, now: Time) -> bool {
        self.endpoint.status == EndpointStatus::Enabled && self.wants(event_type, now)
    }

    /// Why a delivery from an earlier epoch ends.
    pub fn stopped_since(&self, epoch: i64) -> ErrorCode {
        if epoch >> ENDPOINT_EPOCH_BITS < self.app.epoch {
            ErrorCode::AppSuspended
        } else {
            self.endpoint.stopped_with.unwrap_or(ErrorCode::WebhookDisabled)
        }
    }
}

/// [`Target::epoch`] in SQL, for a row of `endpoints`.
pub const EPOCH: &str = "(endpoints.epoch + (SELECT epoch FROM apps WHERE id = endpoints.app_id) * 4294967296)";

pub type Apps = HashMap<AppId, Arc<RoutedApp>>;

/// A column that joins these must join the trigger `endpoint_changed` too.
const ENDPOINTS: &str = "
    SELECT id, app_id, environment, url, event_types, profile, secrets, status, rate_limit, listening_until, epoch, stopped_with
    FROM endpoints WHERE NOT deleted AND";

pub async fn apps(conn: Conn<'_>, ids: Vec<AppId>) -> db::Result<Apps> {
    let apps: Vec<RoutedApp> =
        conn.among("SELECT id, scopes, status, epoch FROM apps WHERE id IN (?)", ids).all().await?;
    Ok(apps.into_iter().map(|app| (app.id, Arc::new(app))).collect())
}

/// Every endpoint of these apps, in both environments and whatever its status.
pub async fn targets_of(conn: Conn<'_>, apps: &Apps) -> db::Result<Vec<Arc<Target>>> {
    let endpoints = conn.among([ENDPOINTS, "app_id IN (?)"], apps.keys().copied()).all().await?;
    Ok(join(endpoints, apps))
}

pub async fn targets(mut conn: Conn<'_>, ids: Vec<EndpointId>) -> db::Result<Vec<Arc<Target>>> {
    let endpoints: Vec<RoutedEndpoint> = conn.again().among([ENDPOINTS, "id IN (?)"], ids).all().await?;
    let apps = apps(conn, endpoints.iter().map(|endpoint| endpoint.workspace.app_id).collect()).await?;
    Ok(join(endpoints, &apps))
}

pub async fn target(conn: Conn<'_>, id: EndpointId) -> db::Result<Option<Arc<Target>>> {
    Ok(targets(conn, vec![id]).await?.pop())
}

fn join(endpoints: Vec<RoutedEndpoint>, apps: &Apps) -> Vec<Arc<Target>> {
    let target = |endpoint: RoutedEndpoint| {
        let app = apps.get(&endpoint.workspace.app_id)?.clone();
        Some(Arc::new(Target { endpoint, app, prepared: OnceLock::new() }))
    };
    endpoints.into_iter().filter_map(target).collect()
}

#[derive(Clone, sqlx::FromRow)]
pub struct RoutedType {
    pub name: String,
    pub scope: Option<String>,
    pub revision: i64,
    pub archived: bool,
}

pub async fn event_types(conn: Conn<'_>, names: Vec<&str>) -> db::Result<HashMap<String, RoutedType>> {
    let sql = "SELECT name, scope, revision, archived FROM event_types WHERE name IN (?)";
    let types: Vec<RoutedType> = conn.among(sql, names).all().await?;
    Ok(types.into_iter().map(|found| (found.name.clone(), found)).collect())
}

/// An app, with its endpoints in both environments.
pub struct Route {
    pub app: Arc<RoutedApp>,
    pub targets: Vec<Arc<Target>>,
}

/// What a writer has read of the routing. It may keep this from one transaction to the next, if it
/// changes none of it and begins each with [`Known::check`].
#[derive(Default)]
pub struct Known {
    revision: i64,
    types: HashMap<String, RoutedType>,
    routes: HashMap<AppId, Arc<Route>>,
    /// Of apps and endpoints.
    rows: usize,
}

impl Known {
    /// Forgets everything if anything has changed, on any node.
    pub async fn check(&mut self, conn: Conn<'_>) -> db::Result<()> {
        let (revision,) = conn.query("SELECT revision FROM routing").one().await?;
        if revision != self.revision || self.rows > KNOWN_ROWS {
            *self = Known { revision, ..Known::default() };
        }
        Ok(())
    }

    pub async fn types(&mut self, conn: Conn<'_>, mut names: Vec<&str>) -> db::Result<HashMap<String, RoutedType>> {
        names.sort_unstable();
        names.dedup();
        let unknown = names.iter().copied().filter(|name| !self.types.contains_key(*name)).collect();
        self.types.extend(event_types(conn, unknown).await?);
        Ok(names
            .iter()
            .filter_map(|name| self.types.get(*name))
            .map(|found| (found.name.clone(), found.clone()))
            .collect())
    }

    pub async fn routes(&mut self, mut conn: Conn<'_>, ids: Vec<AppId>) -> db::Result<HashMap<AppId, Arc<Route>>> {
        let apps = apps(conn.again(), ids.iter().copied().filter(|id| !self.routes.contains_key(id)).collect()).await?;
        let mut targets: HashMap<AppId, Vec<_>> = HashMap::new();
        for target in targets_of(conn, &apps).await? {
            targets.entry(target.app.id).or_default().push(target);
        }
        for (id, app) in apps {
            let targets = targets.remove(&id).unwrap_or_default();
            self.rows += 1 + targets.len();
            self.routes.insert(id, Arc::new(Route { app, targets }));
        }
        Ok(ids.into_iter().filter_map(|id| Some((id, self.routes.get(&id)?.clone()))).collect())
    }
}
