//! Everything that depends on the installation's secret key, and the making of random tokens.

use std::str::FromStr;

use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};
use chacha20poly1305::{
    XChaCha20Poly1305, XNonce,
    aead::{Aead, Generate, KeyInit, Payload},
};
use hmac::{Hmac, Mac};
use rand::distr::{Alphanumeric, SampleString};
use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

use crate::{Error, Result};

const NONCE_BYTES: usize = 24;
/// About 238 bits.
const TOKEN_CHARS: usize = 40;

/// Letters and digits only, so that a double click selects all of it.
pub fn random_token(prefix: &str) -> String {
    format!("{prefix}{}", Alphanumeric.sample_string(&mut rand::rng(), TOKEN_CHARS))
}

/// What is stored of a random token. It is too long to guess, so a fast hash is enough.
pub fn token_hash(token: &str) -> Vec<u8> {
    Sha256::digest(token).to_vec()
}

#[derive(Clone)]
pub struct SecretKey([u8; 32]);

impl SecretKey {
    pub fn generate() -> Self {
        SecretKey(rand::random())
    }

    pub fn to_base64(&self) -> String {
        BASE64_STANDARD.encode(self.0)
    }

    fn derive(&self, purpose: &str) -> [u8; 32] {
        hmac(&self.0).chain_update(purpose).finalize().into_bytes().into()
    }
}

impl FromStr for SecretKey {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let bytes = BASE64_STANDARD.decode(text.trim()).ok().and_then(|bytes| bytes.try_into().ok());
        bytes.map(SecretKey).ok_or("expected 32 bytes in base64, such as `openssl rand -base64 32` prints")
    }
}

fn hmac(key: &[u8; 32]) -> Hmac<Sha256> {
    Hmac::new_from_slice(key).expect("HMAC takes a key of any length")
}

pub struct Vault {
    cipher: XChaCha20Poly1305,
    signer: Hmac<Sha256>,
}

impl Vault {
    pub fn new(key: &SecretKey) -> Self {
        Vault { cipher: XChaCha20Poly1305::new(&key.derive("encrypt").into()), signer: hmac(&key.derive("sign")) }
    }

    /// Encrypts `value`. It opens only for the same `owner`, so it cannot be moved to another row.
    pub fn seal(&self, owner: &[u8], value: &impl Serialize) -> Result<Vec<u8>> {
        let nonce = XNonce::generate();
        let payload = Payload { msg: &serde_json::to_vec(value)?, aad: owner };
        let sealed = self.cipher.encrypt(&nonce, payload).expect("the cipher takes far more than fits in memory");
        Ok([nonce.as_slice(), &sealed].concat())
    }

    pub fn open<T: DeserializeOwned>(&self, owner: &[u8], sealed: &[u8]) -> Result<T> {
        let (nonce, msg) = sealed.split_first_chunk::<NONCE_BYTES>().ok_or(Error::WrongSecretKey)?;
        let plain =
            self.cipher.decrypt(nonce.into(), Payload { msg, aad: owner }).map_err(|_| Error::WrongSecretKey)?;
        Ok(serde_json::from_slice(&plain)?)
    }

    /// A token for a URL or a form. It carries `value`, and verifies only with the same `binding`.
    pub fn sign(&self, binding: &impl Serialize, value: &impl Serialize) -> Result<String> {
        let value = BASE64_URL_SAFE_NO_PAD.encode(serde_json::to_vec(value)?);
        let tag = self.mac(binding, &value)?.finalize().into_bytes();
        Ok(format!("{value}.{}", BASE64_URL_SAFE_NO_PAD.encode(tag)))
    }

    pub fn verify<T: DeserializeOwned>(&self, binding: &impl Serialize, token: &str) -> Option<T> {
        let (value, tag) = token.split_once('.')?;
        self.mac(binding, value).ok()?.verify_slice(&BASE64_URL_SAFE_NO_PAD.decode(tag).ok()?).ok()?;
        serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(value).ok()?).ok()
    }

    fn mac(&self, binding: &impl Serialize, value: &str) -> Result<Hmac<Sha256>> {
        Ok(self.signer.clone().chain_update(serde_json::to_vec(&(binding, value))?))
    }
}
