//! Creates an endpoint.

use accounts::{Access, Result};
use model::{Action, Code, Endpoint, EndpointId, Id, Names, Problem, Profile, Right, limits, object_tag};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Secrets, input};
use crate::{Core, profile};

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

impl Core {
    pub async fn create_endpoint(&self, access: &Access, new: NewEndpoint) -> Result<CreatedEndpoint> {
        access.require(Right::CHANGE)?;
        let catalog = self.catalog.scopes_by_type().await?;
        let event_types = input::checked_types(&new.event_types, &Names::default(), &catalog, &access.app.scopes);
        let rest = Problem::both(event_types, input::checked_description(new.description.as_deref()));
        let (url, (event_types, description)) = Problem::both(self.checked_url(&new.notification_url).await, rest)?;
        let profile = new.profile.unwrap_or(self.settings.default_profile);
        let secrets = Secrets { current: profile::new_secret(profile) };

        let mut tx = self.db.begin().await?;
        // Creations take turns, so that the limit holds.
        tx.query("SELECT 1 FROM apps WHERE id = $1 /*pg FOR NO KEY UPDATE*/").bind(access.app.id).exists().await?;
        let count = tx.query("SELECT count(*) FROM endpoints WHERE app_id = $1 AND environment = $2 AND NOT deleted");
        let (count,): (i64,) = count.bind(access.app.id).bind(access.environment).one().await?;
        if count >= limits::ENDPOINTS as i64 {
            let message =
                format!("An app can have at most {} endpoints in an environment. Delete one first.", limits::ENDPOINTS);
            return Err(Problem::new(Code::ValidationFailed, message).into());
        }
        let id: EndpointId = self.clock.id();
        let sql = "INSERT INTO endpoints (id, app_id, environment, url, event_types, profile, description, secrets, status, updated_at)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 'enabled', $9) RETURNING *";
        let query = tx.query(sql).bind(id).bind(access.app.id).bind(access.environment).bind(url).bind(event_types);
        let query = query.bind(profile).bind(description).bind(secrets.seal(&self.accounts.vault, id)?);
        let endpoint = query.bind(id.created_at()).one().await?;
        self.note_change(&mut tx, id).await?;
        self.accounts.audit(&mut tx, access.into(), Action::EndpointCreated, id.to_string()).await?;
        tx.commit().await?;
        Ok(CreatedEndpoint { object: CreatedEndpointObject::Tag, endpoint, signing_secret: secrets.current })
    }
}
