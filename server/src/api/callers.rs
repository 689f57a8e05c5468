//! Turns a request's key into proof of who is asking.

use crate::Core;
use accounts::{Access, Bearer, Operator};
use axum::{
    extract::FromRequestParts,
    http::{header::AUTHORIZATION, request::Parts},
};
use model::{Code, Environment, Problem, Reference, Workspace};

use super::input::refuse_stray_query;
use crate::http::{Refusal, Result};

const APP_HEADER: &str = "Spile-App";
const ENVIRONMENT_HEADER: &str = "Spile-Environment";

pub struct Platform(pub Operator);

pub struct Partner(pub Access);

fn unauthorized(message: &str) -> Refusal {
    Problem::new(Code::Unauthorized, message).into()
}

async fn bearer(parts: &Parts, core: &Core) -> Result<Bearer> {
    let header = parts.headers.get(AUTHORIZATION).and_then(|header| header.to_str().ok()?.split_once(' '));
    let (_, key) = header
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .ok_or_else(|| unauthorized("Send a key in the header `Authorization: Bearer KEY`."))?;
    let bearer = core.accounts.authenticate(key.trim()).await?;
    // Here, because every route of both APIs passes this way.
    refuse_stray_query(parts).map(|()| bearer)
}

impl FromRequestParts<Core> for Platform {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, core: &Core) -> Result<Self> {
        match bearer(parts, core).await? {
            Bearer::Platform(operator) => Ok(Platform(operator)),
            Bearer::App(_) => {
                Err(unauthorized("An app's key opens only /v1. This route needs a platform key (spk_…)."))
            }
        }
    }
}

impl FromRequestParts<Core> for Partner {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, core: &Core) -> Result<Self> {
        match bearer(parts, core).await? {
            Bearer::App(access) => Ok(Partner(*access)),
            Bearer::Platform(operator) => {
                Ok(Partner(core.accounts.act_for(&operator, acted_for(parts, core).await?).await?))
            }
        }
    }
}

/// The app and environment that a platform key acts for.
async fn acted_for(parts: &Parts, core: &Core) -> Result<Workspace> {
    let header = |name| parts.headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()));
    let Some((app, environment)) = header(APP_HEADER).zip(header(ENVIRONMENT_HEADER)) else {
        let message = format!(
            "This route needs an app's key (mpk_…), or a platform key with both of the headers {APP_HEADER} and {ENVIRONMENT_HEADER}."
        );
        return Err(unauthorized(&message));
    };
    let environment =
        environment.parse::<Environment>().map_err(|error| Problem::invalid(ENVIRONMENT_HEADER, error.to_string()))?;
    Ok(Workspace { app_id: core.accounts.resolve(Reference::new(app)).await?, environment })
}
