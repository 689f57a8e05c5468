//! What an attempt needs of an endpoint and nobody may read back. Stored encrypted.

use accounts::{Result, Vault};
use db::Tx;
use model::{EndpointId, Id, Names, Profile, Time};
use serde::{Deserialize, Serialize};
use signature::Key;

use crate::{Core, profile};

/// Has no `Debug`, so that it cannot be logged.
#[derive(Default, Serialize, Deserialize)]
pub struct Secrets {
    pub current: String,
    /// The secret before the last rotation, and the millisecond at which it stops signing.
    pub previous: Option<(String, i64)>,
    /// Custom headers: names and values.
    pub headers: Vec<(String, String)>,
}

impl Secrets {
    pub fn open(vault: &Vault, endpoint: EndpointId, sealed: &[u8]) -> Result<Self> {
        vault.open(&endpoint.bits().to_be_bytes(), sealed)
    }

    pub fn previous_expires_at(&self) -> Option<Time> {
        self.previous.as_ref().map(|(_, expires_at)| Time::from_millis(*expires_at))
    }

    /// The new one first.
    pub fn keys(&self, profile: Profile) -> Vec<Key> {
        let secrets = [&self.current].into_iter().chain(self.previous.as_ref().map(|(secret, _)| secret));
        secrets.filter_map(|secret| profile::key(profile, secret)).collect()
    }
}

impl Core {
    pub(crate) async fn load_secrets(&self, tx: &mut Tx, id: EndpointId) -> Result<Secrets> {
        let (sealed,): (Vec<u8>,) = tx.query("SELECT secrets FROM endpoints WHERE id = $1").bind(id).one().await?;
        Secrets::open(&self.accounts.vault, id, &sealed)
    }

    /// Also keeps, in the clear, the little that may be shown of them.
    pub(crate) async fn save_secrets(&self, tx: &mut Tx, id: EndpointId, secrets: &Secrets) -> Result<()> {
        let sealed = self.accounts.vault.seal(&id.bits().to_be_bytes(), secrets)?;
        let names: Names = secrets.headers.iter().map(|(name, _)| name).collect();
        let sql = "UPDATE endpoints SET secrets = $2, header_names = $3, previous_expires_at = $4, updated_at = $5 WHERE id = $1";
        tx.query(sql)
            .bind(id)
            .bind(sealed)
            .bind(names)
            .bind(secrets.previous_expires_at())
            .bind(self.clock.now())
            .run()
            .await?;
        Ok(())
    }
}
