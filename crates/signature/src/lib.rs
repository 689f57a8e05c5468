//! Webhook signatures in the formats that Spile speaks. No I/O.

mod verify;

use base64::{Engine, prelude::BASE64_STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
pub use verify::{Claim, HeaderError, Profile, TOLERANCE_SECONDS};

/// A signature format, with what it signs beside the time and the body.
#[derive(Clone, Copy, Debug)]
pub enum Scheme<'a> {
    /// `url` is the string as registered, not a normalised form.
    Maple {
        endpoint_id: &'a str,
        url: &'a str,
    },
    Sayren,
    /// Standard Webhooks.
    Standard {
        event_id: &'a str,
    },
}

/// The bytes that a Standard Webhooks secret stands for.
pub fn decode_secret(secret: &str) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(secret.strip_prefix("whsec_").unwrap_or(secret)).ok()
}

/// The HMAC key that a secret stands for.
#[derive(Clone)]
pub struct Key(Hmac<Sha256>);

impl Key {
    /// For Maple and Sayren: the whole string, prefix and all. `None` if it is empty.
    pub fn whole(secret: &str) -> Option<Self> {
        Key::new(secret.as_bytes())
    }

    /// For Standard Webhooks: the bytes in base64 after `whsec_`. `None` if there are none.
    pub fn decoded(secret: &str) -> Option<Self> {
        Key::new(&decode_secret(secret)?)
    }

    fn new(bytes: &[u8]) -> Option<Self> {
        Hmac::new_from_slice(bytes).ok().filter(|_| !bytes.is_empty()).map(Key)
    }
}

impl Scheme<'_> {
    fn mac(self, key: &Key, time: &str, body: &[u8]) -> Hmac<Sha256> {
        let before_body = match self {
            Scheme::Maple { endpoint_id, url } => &[time, endpoint_id, url][..],
            Scheme::Sayren => &[time],
            Scheme::Standard { event_id } => &[event_id, time],
        };
        before_body.iter().fold(key.0.clone(), |mac, part| mac.chain_update(part).chain_update(".")).chain_update(body)
    }

    /// The signature header's value for a request sent at `time`, in Unix seconds: one signature for each key.
    pub fn sign(self, keys: &[Key], time: i64, body: &[u8]) -> String {
        let time = time.to_string();
        let tags = keys.iter().map(|key| self.mac(key, &time, body).finalize().into_bytes());
        match self {
            Scheme::Standard { .. } => {
                tags.map(|tag| format!("v1,{}", BASE64_STANDARD.encode(tag))).collect::<Vec<_>>().join(" ")
            }
            _ => tags.fold(format!("t={time}"), |header, tag| header + ",v1=" + &hex::encode(tag)),
        }
    }
}
