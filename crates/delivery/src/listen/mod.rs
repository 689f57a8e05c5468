//! The server's half of `spile listen`: one sandbox endpoint for each key, whose requests are fetched rather than sent.

mod relay;

use std::time::Duration;

use accounts::{Access, Error, Result};
use model::{Channel, Code, EndpointId, Environment, KeyId, Names, Problem, Profile, Right, Time};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use relay::{RelayedOutcome, RelayedRequest};

use crate::{
    Core, CreatedEndpoint, EndpointChange, NewEndpoint, Switch,
    endpoints::{LOCKED, Origin},
    profile,
    recovery::Reopening,
};

/// How long after a listener last asked its endpoint is still routed to.
const PRESENCE: Duration = Duration::from_secs(15);
/// Not at every poll, since each change has every node read its routing again.
const RENEW_AFTER: Duration = Duration::from_secs(2);
/// The presence of a listener that has said goodbye.
const GONE: Time = Time::from_millis(0);
pub(crate) const RENEW_PRESENCE: &str =
    "UPDATE endpoints SET listening_until = $2 WHERE id = $1 AND listening_until > 0";

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Listen {
    /// By default, the one that it had last time. Another gives the endpoint a new secret.
    pub profile: Option<Profile>,
    /// By default, those that it had last time; at first, `*`.
    pub event_types: Option<Names>,
}

/// It is given the secret again, and payloads, so it needs both scopes.
fn listening_key(access: &Access) -> std::result::Result<KeyId, Problem> {
    let key = access
        .actor()
        .key_id
        .filter(|_| access.environment == Environment::Test && access.actor().channel == Channel::AppKey);
    let key = key.ok_or_else(|| {
        Problem::new(
            Code::Forbidden,
            "Listening needs a sandbox key (mpk_test_…). Live events go only to a public URL.",
        )
    })?;
    access.require(Right::READ).and(access.require(Right::CHANGE)).map(|()| key)
}

impl Core {
    async fn find_listener(&self, access: &Access) -> Result<Option<EndpointId>> {
        let query = self.db.query("SELECT id FROM endpoints WHERE listener_key_id = $1 AND NOT deleted");
        Ok(query.bind(listening_key(access)?).column().await?.pop())
    }

    async fn listener(&self, access: &Access) -> Result<EndpointId> {
        Ok(self.find_listener(access).await?.ok_or_else(|| Problem::not_found("listener"))?)
    }

    async fn set_presence(&self, id: EndpointId, until: Time) -> Result<()> {
        self.db.write("UPDATE endpoints SET listening_until = $2 WHERE id = $1").bind(id).bind(until).run().await?;
        Ok(())
    }

    /// A listener that polls after its presence has lapsed was cut off, not stopped, so it gets what passed it by.
    async fn renew_presence(&self, access: &Access, id: EndpointId) -> Result<()> {
        let (was,): (Time,) =
            self.db.query("SELECT listening_until FROM endpoints WHERE id = $1").bind(id).one().await?;
        let now = self.clock.now();
        if was == GONE {
            return Err(Problem::new(
                Code::Conflict,
                "Another listener with this key has stopped, which ends this one too. Start it again.",
            )
            .into());
        }
        if was <= now {
            match self.begin_recovery(access, id, Some(was), Reopening::Listener { until: now + PRESENCE }).await {
                // Its endpoint has been disabled, say.
                Err(Error::Refused(_)) => {}
                recovery => return recovery.map(drop),
            }
        }
        if was <= now + PRESENCE - RENEW_AFTER {
            self.db.write(RENEW_PRESENCE).bind(id).bind(now + PRESENCE).run().await?;
        }
        Ok(())
    }

    /// Makes the key's endpoint, or enables the one that it has. Its id, URL and secret stay the same from run to run.
    pub async fn listen(&self, access: &Access, Listen { profile, event_types }: Listen) -> Result<CreatedEndpoint> {
        let Some(id) = self.find_listener(access).await? else {
            let event_types = event_types.unwrap_or_else(|| ["*"].into_iter().collect());
            let new = NewEndpoint {
                event_types,
                profile,
                description: Some("spile listen".into()),
                ..NewEndpoint::default()
            };
            let created = self.insert_endpoint(access, new, Origin::Listener(listening_key(access)?)).await?;
            self.set_presence(created.endpoint.id, self.clock.now() + PRESENCE).await?;
            return Ok(created);
        };
        self.update_endpoint(
            access,
            id,
            EndpointChange { event_types, status: Some(Switch::Enabled), ..EndpointChange::default() },
        )
        .await?;
        self.set_presence(id, self.clock.now() + PRESENCE).await?;
        let mut tx = self.db.begin().await?;
        let (mut endpoint, mut secrets) =
            (self.own_endpoint(tx.conn(), access, id, LOCKED).await?, self.load_secrets(&mut tx, id).await?);
        if let Some(profile) = profile.filter(|profile| *profile != endpoint.profile) {
            (endpoint.profile, secrets.current, secrets.previous) = (profile, profile::new_secret(profile), None);
            tx.query("UPDATE endpoints SET profile = $2 WHERE id = $1").bind(id).bind(profile).run().await?;
            self.save_secrets(&mut tx, id, &secrets).await?;
        }
        tx.commit().await?;
        Ok(CreatedEndpoint::new(endpoint, secrets.current))
    }

    /// The endpoint stays, and is no longer routed to.
    pub async fn stop_listening(&self, access: &Access) -> Result<EndpointId> {
        let id = self.listener(access).await?;
        self.set_presence(id, GONE).await.map(|()| id)
    }
}
