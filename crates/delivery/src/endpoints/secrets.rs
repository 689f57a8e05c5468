//! What an attempt needs of an endpoint and nobody may read back. Stored encrypted.

use accounts::{Result, Vault};
use model::{EndpointId, Id};
use serde::{Deserialize, Serialize};
use signature::Key;

/// Has no `Debug`, so that it cannot be logged.
#[derive(Serialize, Deserialize)]
pub struct Secrets {
    pub current: String,
}

impl Secrets {
    pub fn open(vault: &Vault, endpoint: EndpointId, sealed: &[u8]) -> Result<Self> {
        vault.open(&endpoint.bits().to_be_bytes(), sealed)
    }

    pub fn seal(&self, vault: &Vault, endpoint: EndpointId) -> Result<Vec<u8>> {
        vault.seal(&endpoint.bits().to_be_bytes(), self)
    }

    pub fn keys(&self) -> Vec<Key> {
        vec![Key::new(self.current.as_bytes())]
    }
}
