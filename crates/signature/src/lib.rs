//! Webhook signatures in the formats that Spile speaks. No I/O.

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

/// A signature format, with what it signs beside the time and the body.
#[derive(Clone, Copy, Debug)]
pub enum Scheme<'a> {
    /// `url` is the string as registered, not a normalised form.
    Maple { endpoint_id: &'a str, url: &'a str },
}

/// The HMAC key that a secret stands for.
#[derive(Clone)]
pub struct Key(Hmac<Sha256>);

impl Key {
    pub fn new(bytes: &[u8]) -> Self {
        Key(Hmac::new_from_slice(bytes).expect("HMAC takes a key of any length"))
    }
}

impl Scheme<'_> {
    /// The signature header's value for a request sent at `time`, in Unix seconds.
    pub fn sign(self, keys: &[Key], time: i64, body: &[u8]) -> String {
        let Scheme::Maple { endpoint_id, url } = self;
        let prefix = format!("{time}.{endpoint_id}.{url}.");
        let mut header = format!("t={time}");
        for key in keys {
            let mac = key.0.clone().chain_update(&prefix).chain_update(body).finalize();
            header.push_str(",v1=");
            header.push_str(&hex::encode(mac.into_bytes()));
        }
        header
    }
}
