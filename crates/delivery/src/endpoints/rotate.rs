//! Rotates an endpoint's secret. For a day both sign, so that a receiver can switch in its own time.

use accounts::{Access, Result};
use model::{Action, Endpoint, EndpointId, Right, Time, limits::ROTATION_OVERLAP, object_tag};
use serde::Serialize;
use utoipa::ToSchema;

use super::LOCKED;
use crate::{Core, profile};

object_tag!(RotationObject = "webhook_secret");

#[derive(Serialize, ToSchema)]
pub struct Rotation {
    object: RotationObject,
    /// The subscription's.
    id: EndpointId,
    /// Shown this once.
    pub signing_secret: String,
    pub previous_expires_at: Time,
}

impl Core {
    /// A second rotation drops the oldest secret. One to the secret that it has changes nothing, so a retry is safe.
    pub async fn rotate_secret(&self, access: &Access, id: EndpointId, given: Option<&str>) -> Result<Rotation> {
        access.require(Right::CHANGE)?;
        let mut tx = self.db.begin().await?;
        let profile = self.own_endpoint(tx.conn(), access, id, LOCKED).await?.profile;
        let (mut secrets, previous_expires_at) =
            (self.load_secrets(&mut tx, id).await?, self.clock.now() + ROTATION_OVERLAP);
        let old = std::mem::replace(&mut secrets.current, profile::given_or_new_secret(profile, given)?);
        if old == secrets.current {
            let previous_expires_at = secrets.previous_expires_at().unwrap_or(self.clock.now());
            return Ok(Rotation { object: RotationObject::Tag, id, signing_secret: old, previous_expires_at });
        }
        secrets.previous = Some((old, previous_expires_at.millis()));
        self.save_secrets(&mut tx, id, &secrets).await?;
        self.accounts.audit(&mut tx, access.into(), Action::SecretRotated, id.to_string()).await?;
        tx.commit().await?;
        Ok(Rotation { object: RotationObject::Tag, id, signing_secret: secrets.current, previous_expires_at })
    }

    pub async fn end_overlap(&self, access: &Access, id: EndpointId) -> Result<Endpoint> {
        access.require(Right::CHANGE)?;
        let mut tx = self.db.begin().await?;
        let endpoint = self.own_endpoint(tx.conn(), access, id, LOCKED).await?;
        let mut secrets = self.load_secrets(&mut tx, id).await?;
        if secrets.previous.take().is_some() {
            self.save_secrets(&mut tx, id, &secrets).await?;
            self.accounts.audit(&mut tx, access.into(), Action::OverlapEnded, id.to_string()).await?;
            tx.commit().await?;
        }
        Ok(Endpoint { previous_expires_at: None, ..endpoint })
    }
}
