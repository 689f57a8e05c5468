//! What server functions have to work with: the core, and who is signed in.

use std::{net::IpAddr, ops::Deref, sync::Arc};

use accounts::{Access, Identity, Membership, Operator, Person, SessionStore};
use axum::http::{HeaderValue, StatusCode, header};
use leptos::{nonce::use_nonce, prelude::*};
use leptos_axum::ResponseOptions;
use model::{AppId, Code, Environment, LocationId, OrganizationId, Problem, Reference, Workspace};
use orders::Orders;
use percent_encoding::percent_decode_str;
use tower_sessions::Session;

use crate::{Brand, Posted, answer::Answer};

/// One request to the console.
#[derive(Clone)]
pub struct Visit {
    core: Orders,
    pub(crate) brand: Arc<Brand>,
    session: Session,
    pub(crate) client: IpAddr,
    /// The result of the form that led here, when the browser posted it by itself.
    pub(crate) posted: Option<Arc<Posted>>,
}

impl Deref for Visit {
    type Target = Orders;

    fn deref(&self) -> &Orders {
        &self.core
    }
}

pub fn visit() -> Visit {
    expect_context()
}

pub fn session_failed(error: tower_sessions::session::Error) -> Problem {
    tracing::warn!(%error, "cannot read or write a session");
    Problem::unavailable("The database is unavailable. Nothing was sent. Try again in a moment.")
}

impl Visit {
    pub fn new(core: Orders, brand: Arc<Brand>, session: Session, client: IpAddr, posted: Option<Posted>) -> Self {
        Visit { core, brand, session, client, posted: posted.map(Arc::new) }
    }

    pub(crate) async fn visitor(&self) -> Answer<Option<Person>> {
        match self.session.get::<Identity>(SessionStore::IDENTITY).await.map_err(session_failed)? {
            Some(identity) => Ok(self.accounts.person(identity).await?),
            None => Ok(None),
        }
    }

    pub(crate) async fn person(&self) -> Answer<Person> {
        Ok(self
            .visitor()
            .await?
            .ok_or_else(|| Problem::new(Code::Unauthorized, "You are signed out. Sign in again."))?)
    }

    pub(crate) async fn access(&self, workspace: Workspace) -> Answer<Access> {
        Ok(self.accounts.member_access(&self.person().await?, workspace).await?)
    }

    pub(crate) async fn membership(&self, organization: OrganizationId) -> Answer<Membership> {
        Ok(self.accounts.membership(&self.person().await?, organization).await?)
    }

    pub(crate) async fn steward(&self, location: LocationId) -> Answer<accounts::Steward> {
        Ok(self.accounts.member_steward(&self.person().await?, location).await?)
    }

    pub(crate) async fn operator(&self) -> Answer<Operator> {
        Ok(self.person().await?.operator()?)
    }

    /// Where a URL leads that names its app, organization or location by an external id. Only those who
    /// may open it learn that it exists.
    pub async fn by_external_id(&self, url: &str) -> Result<Option<String>, Problem> {
        let mut parts = url.split(['/', '?']).skip(1);
        let Some((kind, segment)) = parts.next().zip(parts.next()) else { return Ok(None) };
        let given = Reference::new(percent_decode_str(segment).decode_utf8_lossy());
        let is_an_id = match kind {
            "developers" => given.as_str().parse::<AppId>().is_ok(),
            "organizations" => given.as_str().parse::<OrganizationId>().is_ok(),
            "locations" => given.as_str().parse::<LocationId>().is_ok(),
            _ => true,
        };
        if is_an_id {
            return Ok(None);
        }
        if self.visitor().await.map_err(|failure| failure.0)?.is_none() {
            return Ok(Some(self.brand.way_in(url)));
        }
        let id = Reference::new(self.accounts.resolve_segment(kind, given.as_str()).await?);
        let may_open = match kind {
            "developers" => self.access(Workspace { app_id: id.id(), environment: Environment::Live }).await.is_ok(),
            "organizations" => self.membership(id.id()).await.is_ok(),
            _ => self.steward(id.id()).await.is_ok(),
        };
        Ok(may_open.then(|| url.replacen(&format!("/{kind}/{segment}"), &format!("/{kind}/{}", id.as_str()), 1)))
    }

    /// The session gets a new id, so that one known beforehand is worth nothing.
    pub(crate) async fn sign_in(&self, identity: Identity) -> Answer<()> {
        self.session.cycle_id().await.map_err(session_failed)?;
        self.session.insert(SessionStore::IDENTITY, identity).await.map_err(session_failed)?;
        Ok(self.session.save().await.map_err(session_failed)?)
    }

    pub(crate) async fn sign_out(&self) -> Answer<()> {
        self.session.clear().await;
        Ok(self.session.cycle_id().await.map_err(session_failed)?)
    }
}

/// Sets the page's Content-Security-Policy, and answers the nonce that its scripts need.
pub(crate) fn restrict_content(brand: &Brand) -> String {
    // A form that is posted once the session has ended is redirected there.
    let login = brand.login_origin.as_ref().map(|origin| format!(" {origin}")).unwrap_or_default();
    let nonce = use_nonce().map(|nonce| nonce.to_string()).unwrap_or_default();
    let policy = format!(
        "default-src 'none'; script-src 'self' 'nonce-{nonce}' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; form-action 'self'{login}; base-uri 'none'; frame-ancestors 'none'"
    );
    if let Ok(policy) = HeaderValue::try_from(policy) {
        expect_context::<ResponseOptions>().insert_header(header::CONTENT_SECURITY_POLICY, policy);
    }
    nonce
}

/// Gives the page a status, unless it is being redirected.
pub(crate) fn set_status(code: Code) {
    let response = expect_context::<ResponseOptions>();
    let mut parts = response.0.write().unwrap_or_else(std::sync::PoisonError::into_inner);
    parts.status = parts.status.or(StatusCode::from_u16(code.http_status()).ok());
}

pub(crate) fn redirect(to: &str) {
    if let Ok(to) = HeaderValue::try_from(to) {
        let response = expect_context::<ResponseOptions>();
        response.set_status(StatusCode::SEE_OTHER);
        response.insert_header(header::LOCATION, to);
    }
}
