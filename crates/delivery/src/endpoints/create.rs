//! Creates an endpoint.

use accounts::{Access, Result};
use model::{Action, Code, Endpoint, EndpointId, Id, KeyId, Names, Problem, Profile, Right, limits, object_tag};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Headers, Secrets, headers::checked_headers, input};
use crate::{Core, catalog::Archived, profile};

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = NewWebhookSubscription)]
pub struct NewEndpoint {
    pub notification_url: String,
    /// Names of types, `prefix.*` or `*`.
    pub event_types: Names,
    /// Cannot be changed later.
    pub profile: Option<Profile>,
    pub description: Option<String>,
    /// Custom headers, as names with values. The values are never shown again.
    #[schema(value_type = Option<std::collections::BTreeMap<String, Option<String>>>)]
    pub headers: Option<Headers>,
    /// Deliveries a second.
    pub rate_limit: Option<i64>,
    /// A secret that the receiver has already. By default, a new one.
    pub signing_secret: Option<String>,
}

object_tag!(CreatedEndpointObject = "webhook_subscription.created");

#[derive(Serialize, ToSchema)]
#[schema(as = CreatedWebhookSubscription)]
pub struct CreatedEndpoint {
    object: CreatedEndpointObject,
    #[serde(rename = "subscription")]
    pub endpoint: Endpoint,
    /// Shown this once.
    pub signing_secret: String,
}

impl CreatedEndpoint {
    pub(crate) fn new(endpoint: Endpoint, signing_secret: String) -> Self {
        CreatedEndpoint { object: CreatedEndpointObject::Tag, endpoint, signing_secret }
    }
}

/// Where an endpoint's requests go.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Url,
    /// To whoever listens with this key. Its URL is only something to sign.
    Listener(KeyId),
}

impl Core {
    pub async fn create_endpoint(&self, access: &Access, new: NewEndpoint) -> Result<CreatedEndpoint> {
        self.insert_endpoint(access, new, Origin::Url).await
    }

    pub(crate) async fn insert_endpoint(
        &self,
        access: &Access,
        new: NewEndpoint,
        origin: Origin,
    ) -> Result<CreatedEndpoint> {
        access.require(Right::CHANGE)?;
        let (url, listener) = match origin {
            Origin::Url => (self.checked_url(&new.notification_url).await, None),
            Origin::Listener(key) => (Ok(format!("https://listen.invalid/{key}")), Some(key)),
        };
        let catalog = self.catalog.scopes_by_type(access.app.id, Archived::LeftOut).await?;
        let event_types = input::checked_types(&new.event_types, &Names::default(), &catalog, &access.app.scopes);
        let profile = new.profile.unwrap_or(self.settings.default_profile);
        let options = Problem::both(
            checked_headers(&new.headers.unwrap_or_default(), &[], false, profile),
            input::checked_rate(new.rate_limit),
        );
        let rest =
            Problem::both(Problem::both(event_types, input::checked_description(new.description.as_deref())), options);
        let first = Problem::both(url, profile::given_or_new_secret(profile, new.signing_secret.as_deref()));
        let ((url, current), ((event_types, description), (headers, rate_limit))) = Problem::both(first, rest)?;
        let secrets = Secrets { current, previous: None, headers };

        let mut tx = self.db.begin().await?;
        // Creations take turns, so that the limit holds.
        if !tx.query("SELECT 1 FROM apps WHERE id = $1 /*pg FOR NO KEY UPDATE*/").bind(access.app.id).exists().await? {
            return Err(Problem::not_found("app").into());
        }
        let count = tx.query("SELECT count(*) FROM endpoints WHERE app_id = $1 AND environment = $2 AND NOT deleted");
        let (count,): (i64,) = count.bind(access.app.id).bind(access.environment).one().await?;
        if count >= limits::ENDPOINTS as i64 {
            let message =
                format!("An app can have at most {} endpoints in an environment. Delete one first.", limits::ENDPOINTS);
            return Err(Problem::new(Code::ValidationFailed, message).into());
        }
        let id: EndpointId = self.clock.id();
        let sql = "INSERT INTO endpoints (id, app_id, environment, url, event_types, profile, description, rate_limit, status, updated_at,
                       listener_key_id, listening_until)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 'enabled', $9, $10, $11)";
        let query = tx.query(sql).bind(id).bind(access.app.id).bind(access.environment).bind(url).bind(event_types);
        let query = query.bind(profile).bind(description).bind(rate_limit);
        query.bind(id.created_at()).bind(listener).bind(listener.map(|_| id.created_at())).run().await?;
        self.save_secrets(&mut tx, id, &secrets).await?;
        let endpoint = self.own_endpoint(tx.conn(), access, id, "").await?;
        self.note_change(&mut tx, id).await?;
        self.accounts.audit(&mut tx, access.into(), Action::EndpointCreated, id.to_string()).await?;
        tx.commit().await?;
        Ok(CreatedEndpoint::new(endpoint, secrets.current))
    }
}
