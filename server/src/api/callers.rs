//! Turns a request's key into proof of who is asking.

use accounts::{Access, Bearer, Operator};
use axum::{
    extract::FromRequestParts,
    http::{header::AUTHORIZATION, request::Parts},
};
use delivery::Webhooks;
use model::{Code, Problem};

use crate::http::{Refusal, Result};

pub struct Platform(pub Operator);

pub struct Partner(pub Access);

fn unauthorized(message: &str) -> Refusal {
    Problem::new(Code::Unauthorized, message).into()
}

async fn bearer(parts: &Parts, webhooks: &Webhooks) -> Result<Bearer> {
    let header = parts.headers.get(AUTHORIZATION).and_then(|header| header.to_str().ok()?.split_once(' '));
    let (_, key) = header
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .ok_or_else(|| unauthorized("Send a key in the header `Authorization: Bearer KEY`."))?;
    Ok(webhooks.accounts.authenticate(key.trim()).await?)
}

impl FromRequestParts<Webhooks> for Platform {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, webhooks: &Webhooks) -> Result<Self> {
        match bearer(parts, webhooks).await? {
            Bearer::Platform(operator) => Ok(Platform(operator)),
            Bearer::App(_) => {
                Err(unauthorized("An app's key opens only /v1. This route needs a platform key (spk_…)."))
            }
        }
    }
}

impl FromRequestParts<Webhooks> for Partner {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, webhooks: &Webhooks) -> Result<Self> {
        match bearer(parts, webhooks).await? {
            Bearer::App(access) => Ok(Partner(*access)),
            Bearer::Platform(_) => Err(unauthorized("This route needs an app's key (mpk_…).")),
        }
    }
}
