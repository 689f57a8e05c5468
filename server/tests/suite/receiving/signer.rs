//! Signs requests as a sender does, sharing no code with Spile's own signing.

use std::time::UNIX_EPOCH;

use base64::{Engine, prelude::BASE64_STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::harness::*;

pub const PROFILES: [&str; 3] = ["maple", "sayren", "standard"];
pub const SECRET: &str = "whsec_bWFya2VyLWluLWEtc2VjcmV0";
pub const OTHER_SECRET: &str = "whsec_YW5vdGhlci1zZWNyZXQtdG9v";
pub const PAYLOAD: &str = "marker-in-a-payload";
pub const ENDPOINT_ID: &str = "dws_1";
pub const URL: &str = "https://host.test/hook";
/// What `maple` signs, as flags.
pub const REGISTRATION: [&str; 4] = ["--subscription-id", ENDPOINT_ID, "--notification-url", URL];

pub fn now() -> i64 {
    UNIX_EPOCH.elapsed().unwrap().as_secs() as i64
}

/// A request before it is signed.
#[derive(Clone)]
pub struct Draft {
    pub profile: &'static str,
    pub secret: &'static str,
    pub id: String,
    /// Seconds from when it is signed.
    pub ahead: i64,
    pub body: Value,
}

#[derive(Clone)]
pub struct Signed {
    /// The signature is last.
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
}

impl Draft {
    pub fn new(profile: &'static str, id: &str) -> Draft {
        let envelope = match profile {
            "maple" => json!({"object": "event", "id": id, "created": 1_800_000_000}),
            "sayren" => json!({"id": id, "createdAt": "2027-01-01T00:00:00Z"}),
            _ => json!({"timestamp": "2027-01-01T00:00:00Z"}),
        };
        let body = with(envelope, json!({"type": "order.paid", "data": {"note": PAYLOAD}}));
        Draft { profile, secret: SECRET, id: id.into(), ahead: 0, body }
    }

    pub fn with(&self, fields: Value) -> Draft {
        Draft { body: with(self.body.clone(), fields), ..self.clone() }
    }

    pub fn without(&self, field: &str) -> Draft {
        let mut draft = self.clone();
        draft.body.as_object_mut().unwrap().remove(field).unwrap();
        draft
    }

    pub fn signed(&self) -> Signed {
        self.signed_over(self.body.to_string())
    }

    pub fn signed_over(&self, body: String) -> Signed {
        let (time, id, secret) = (now() + self.ahead, &self.id, self.secret);
        let tag = |key: &[u8], before: String| {
            Hmac::<Sha256>::new_from_slice(key).unwrap().chain_update(before + &body).finalize().into_bytes()
        };
        let in_hex = |before| format!("t={time},v1={}", hex::encode(tag(secret.as_bytes(), before)));
        let headers = match self.profile {
            "maple" => vec![("maple-webhook-signature", in_hex(format!("{time}.{ENDPOINT_ID}.{URL}.")))],
            "sayren" => vec![("sayren-signature", in_hex(format!("{time}.")))],
            _ => {
                let tag = tag(&BASE64_STANDARD.decode(&secret["whsec_".len()..]).unwrap(), format!("{id}.{time}."));
                let signature = format!("v1,{}", BASE64_STANDARD.encode(tag));
                vec![
                    ("webhook-id", id.clone()),
                    ("webhook-timestamp", time.to_string()),
                    ("webhook-signature", signature),
                ]
            }
        };
        Signed { headers, body }
    }
}

impl Signed {
    pub fn with_signature(&self, change: impl FnOnce(&str) -> String) -> Signed {
        let mut changed = self.clone();
        let (_, signature) = changed.headers.last_mut().unwrap();
        *signature = change(signature);
        changed
    }

    pub async fn try_send(&self, to: &Api) -> reqwest::Result<Answer> {
        let to = self.headers.iter().fold(to.clone(), |to, (name, value)| to.with_header(name, value));
        to.try_send("POST", "/hook", self.body.clone()).await
    }

    pub async fn send(&self, to: &Api) -> Answer {
        self.try_send(to).await.unwrap()
    }
}
