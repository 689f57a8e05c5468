//! Edits, disables and enables an endpoint. Its secret stays as it is.

use accounts::{Access, Result, json::present};
use model::{Action, Endpoint, EndpointId, EndpointStatus, Names, Problem, Profile, Right, StatusReason, text_enum};
use serde::Deserialize;
use utoipa::ToSchema;

use super::{Headers, LOCKED, headers::checked_headers, input};
use crate::Core;

text_enum! {
    /// The statuses that can be asked for. Only a health rule suspends.
    pub enum Switch {
        Enabled = "enabled",
        Disabled = "disabled",
    }
}

/// What is left out is kept.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = WebhookSubscriptionChange)]
pub struct EndpointChange {
    pub notification_url: Option<String>,
    pub event_types: Option<Names>,
    #[serde(default, deserialize_with = "present")]
    pub description: Option<Option<String>>,
    /// Replaces them all. A name whose value is `null` keeps its value, unless the URL moves to another origin.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<std::collections::BTreeMap<String, Option<String>>>)]
    pub headers: Option<Option<Headers>>,
    #[serde(default, deserialize_with = "present")]
    pub rate_limit: Option<Option<i64>>,
    pub status: Option<Switch>,
}

impl EndpointChange {
    fn edits(&self) -> bool {
        self.notification_url.is_some()
            || self.event_types.is_some()
            || self.description.is_some()
            || self.headers.is_some()
            || self.rate_limit.is_some()
    }
}

impl Core {
    pub async fn update_endpoint(&self, access: &Access, id: EndpointId, change: EndpointChange) -> Result<Endpoint> {
        let only_disables = change.status == Some(Switch::Disabled) && !change.edits();
        access.require(if only_disables { Right::DISABLE } else { Right::CHANGE })?;
        let before = self.own_endpoint(self.db.conn(), access, id, "").await?;
        let listens = before.listening_until.is_some();
        // A listener would read their values through the API.
        if listens && change.headers.iter().flatten().any(|headers| !headers.is_empty()) {
            return Err(Problem::invalid("headers", "The endpoint of spile listen takes no custom headers.").into());
        }
        let url = match &change.notification_url {
            Some(url) if listens && url.trim() != before.notification_url => Err(Problem::invalid(
                "notification_url",
                "The endpoint of spile listen keeps its URL. Use --forward-to.",
            )),
            Some(url) if url.trim() != before.notification_url => self.checked_url(url).await.map(Some),
            _ => Ok(None),
        };
        let catalog = self.catalog.scopes_by_type(access.app.id, crate::catalog::Archived::LeftOut).await?;
        let checked_types = |given| input::checked_types(given, &before.event_types, &catalog, &access.app.scopes);
        let event_types = change.event_types.as_ref().map(checked_types).transpose();
        let description = input::checked_description(change.description.as_ref().and_then(Option::as_deref));
        let rest = Problem::both(description, input::checked_rate(change.rate_limit.flatten()));
        let ((url, event_types), (description, rate_limit)) = Problem::both(Problem::both(url, event_types), rest)?;

        let mut tx = self.db.begin().await?;
        let Endpoint { status, profile, notification_url, .. } =
            self.own_endpoint(tx.conn(), access, id, LOCKED).await?;
        if change.edits() {
            // Headers are often credentials, which must not follow the URL to someone else's server.
            let moved = url.as_ref().is_some_and(|url| !input::same_origin(url, &notification_url));
            if moved || change.headers.is_some() {
                let (mut secrets, given) =
                    (self.load_secrets(&mut tx, id).await?, change.headers.clone().flatten().unwrap_or_default());
                secrets.headers = checked_headers(&given, &secrets.headers, moved, profile)?;
                self.save_secrets(&mut tx, id, &secrets).await?;
            }
            let sql = "UPDATE endpoints SET url = COALESCE($2, url), event_types = COALESCE($3, event_types),
                           description = CASE WHEN $4 THEN $5 ELSE description END, updated_at = $6,
                           rate_limit = CASE WHEN $7 THEN $8 ELSE rate_limit END
                       WHERE id = $1";
            let query = tx.query(sql).bind(id).bind(url).bind(event_types);
            let query = query.bind(change.description.is_some()).bind(description).bind(self.clock.now());
            query.bind(change.rate_limit.is_some()).bind(rate_limit).run().await?;
            self.note_change(&mut tx, id).await?;
            self.accounts.audit(&mut tx, access.into(), Action::EndpointUpdated, id.to_string()).await?;
        }
        match change.status {
            Some(Switch::Disabled) if status != EndpointStatus::Disabled => {
                self.stop_endpoint(&mut tx, id, StatusReason::Manual).await?;
                self.accounts.audit(&mut tx, access.into(), Action::EndpointDisabled, id.to_string()).await?;
            }
            Some(Switch::Enabled) if status != EndpointStatus::Enabled => {
                self.enable_endpoint(&mut tx, id).await?;
                self.accounts.audit(&mut tx, access.into(), Action::EndpointEnabled, id.to_string()).await?;
            }
            // For Sayren's receivers, an edit starts afresh: it resets the count and resumes.
            _ if change.edits() && profile == Profile::Sayren && status != EndpointStatus::Disabled => {
                self.enable_endpoint(&mut tx, id).await?;
            }
            _ => {}
        }
        let endpoint = self.own_endpoint(tx.conn(), access, id, "").await?;
        tx.commit().await?;
        Ok(endpoint)
    }
}
