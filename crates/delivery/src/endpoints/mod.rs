//! Endpoints: reading them. Each change to one has a file of its own.

mod create;
mod delete;
mod headers;
mod input;
mod rotate;
mod secrets;
mod status;
mod update;

use accounts::{Access, Result};
use db::Conn;
use model::{Endpoint, EndpointId, Id, Page, Paging, Problem, Right};

pub(crate) use create::Origin;
pub use create::{CreatedEndpoint, NewEndpoint};
pub use delete::LAST_WRITES;
pub use headers::Headers;
pub use rotate::Rotation;
pub(crate) use secrets::Secrets;
pub use secrets::change_secret_key;
pub use update::{EndpointChange, Switch};

use crate::{Core, health::FAILING_AFTER};

const OWN: &str = "SELECT * FROM endpoints WHERE app_id = $1 AND environment = $2 AND NOT deleted";

impl Core {
    pub async fn endpoint(&self, access: &Access, id: EndpointId) -> Result<Endpoint> {
        access.require(Right::READ)?;
        self.own_endpoint(self.db.conn(), access, id, "").await
    }

    pub async fn endpoints(&self, access: &Access, paging: Paging<EndpointId>) -> Result<Page<Endpoint>> {
        access.require(Right::READ)?;
        let query =
            self.db.query([OWN, "AND id < $3 ORDER BY id DESC LIMIT $4"]).bind(access.app.id).bind(access.environment);
        let endpoints = query.bind(paging.before).bind(paging.rows_to_read()).all().await?;
        Ok(Page::cut(endpoints, paging.limit).map(|endpoint| self.as_shown(endpoint)))
    }

    pub async fn all_endpoints(&self, access: &Access) -> Result<Vec<Endpoint>> {
        Ok(self.endpoints(access, Paging { limit: u32::MAX, before: EndpointId::highest() }).await?.rows)
    }

    /// Another app's or environment's endpoint is as missing as one that never was.
    pub(crate) async fn own_endpoint(
        &self,
        conn: Conn<'_>,
        access: &Access,
        id: EndpointId,
        lock: &'static str,
    ) -> Result<Endpoint> {
        let query = conn.query([OWN, "AND id = $3", lock]).bind(access.app.id).bind(access.environment).bind(id);
        Ok(self.as_shown(query.optional().await?.ok_or_else(|| Problem::not_found("endpoint"))?))
    }

    /// The row holds the time of the first failure; only after a while is that called failing.
    fn as_shown(&self, endpoint: Endpoint) -> Endpoint {
        let failing_since = endpoint.failing_since.filter(|first| self.clock.now().since(*first) >= FAILING_AFTER);
        let previous_expires_at = endpoint.previous_expires_at.filter(|expires_at| *expires_at > self.clock.now());
        Endpoint { failing_since, previous_expires_at, ..endpoint }
    }
}

/// For [`Core::own_endpoint`], in a transaction that goes on to change the endpoint.
pub(crate) const LOCKED: &str = "/*pg FOR NO KEY UPDATE*/";
