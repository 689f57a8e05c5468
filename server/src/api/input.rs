//! Reads a request's path, query and body as people send them, and refuses in the API's own shape.

use accounts::Named;
use accounts::json;
use axum::{
    extract::{FromRequest, FromRequestParts, MatchedPath, RawPathParams, Request},
    http::request::Parts,
};
use model::{Code, FieldCode, Id, Paging, Problem, Reference, limits::REQUEST_BYTES};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use utoipa::IntoParams;

use crate::{
    Core,
    http::{Refusal, Result, Room, read_body},
};

/// Only reads take a query. Ignored, `?dry_run=true` would start the very thing that it asks not to.
pub fn refuse_stray_query(parts: &Parts) -> Result<()> {
    let query = parts.uri.query().filter(|_| !parts.method.is_safe()).unwrap_or_default();
    let Some((name, _)) = form_urlencoded::parse(query.as_bytes()).next() else { return Ok(()) };
    let message = "This route takes no fields in the query. Any that it does take go in a JSON body.";
    Err(Problem::field(accounts::text::search(&name), FieldCode::UnknownField, message).into())
}

/// A JSON body, whatever its content type says.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Body<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        Ok(Body(LargeBody::<T, REQUEST_BYTES>::from_request(request, state).await?.0))
    }
}

pub struct LargeBody<T, const LIMIT: usize>(pub T, pub Room);

impl<T: DeserializeOwned, S: Sync, const LIMIT: usize> FromRequest<S> for LargeBody<T, LIMIT> {
    type Rejection = Refusal;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let (bytes, room) = read_body(request.into_body(), LIMIT).await?;
        Ok(LargeBody(json::parse_object(&bytes)?, room))
    }
}

/// A menu as it was sent. The operation reads it, because a partner is also told of a bad one by an event.
pub struct MenuUpload(pub Vec<u8>, pub Room);

impl<S: Sync> FromRequest<S> for MenuUpload {
    type Rejection = Refusal;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let (bytes, room) = read_body(request.into_body(), model::limits::MENU_BYTES).await?;
        Ok(MenuUpload(bytes, room))
    }
}

#[derive(Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Reason {
    /// In your own words. Only the platform and the app that received the order can read it.
    pub reason: Option<String>,
}

/// For a route that takes no fields: any that is sent is refused, not ignored.
pub type NoBody = Body<Nothing>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

/// An id that is not even well formed is as missing as any other. An external id stands for its id.
pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send> FromRequestParts<Core> for Path<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, core: &Core) -> Result<Self> {
        let missing = || Problem::new(Code::NotFound, "Nothing has the id that is in this path.");
        let given = RawPathParams::from_request_parts(parts, core).await.map_err(|_| missing())?;
        let route: Vec<&str> = parts.extensions.get::<MatchedPath>().ok_or_else(missing)?.as_str().split('/').collect();
        let collections: Vec<&str> =
            route.windows(2).filter(|pair| pair[1].starts_with('{')).map(|pair| pair[0]).collect();
        let mut values = Vec::new();
        for (collection, (_, segment)) in collections.into_iter().zip(&given) {
            values.push(Value::from(core.accounts.resolve_segment(collection, segment).await?));
        }
        let values = if values.len() == 1 { values.remove(0) } else { values.into() };
        Ok(Path(serde_json::from_value(values).map_err(|_| missing())?))
    }
}

/// The query string. A parameter that is empty counts as left out.
pub struct Params<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Params<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let pairs = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        let given =
            pairs.filter(|(_, value)| !value.trim().is_empty()).map(|(name, value)| (name, value.trim().to_owned()));
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish();
        let params = serde_path_to_error::deserialize(serde_urlencoded::Deserializer::new(form_urlencoded::parse(
            query.as_bytes(),
        )));
        Ok(Params(params.map_err(|error| json::field_problem(&error.path().to_string(), error.inner()))?))
    }
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Page {
    #[param(minimum = 1, maximum = 100, default = 50)]
    pub limit: Option<i64>,
    /// The id of the last entry of the page before.
    pub starting_after: Option<String>,
}

impl Page {
    pub fn paging<I: Id + std::str::FromStr<Err: ToString>>(&self) -> std::result::Result<Paging<I>, Problem> {
        let after = self.starting_after.as_deref().map(str::parse::<I>).transpose();
        Paging::new(self.limit, after.map_err(|error| Problem::invalid("starting_after", error.to_string()))?)
    }

    /// For a list of what can have an external id, which stands for the id here too.
    pub async fn resolved_paging<I: Named<Err: ToString>>(mut self, core: &Core) -> Result<Paging<I>> {
        let mut after = self.starting_after.map(Reference::new);
        core.accounts.resolve_all::<I>(after.iter_mut().collect()).await?;
        self.starting_after = after.map(|reference| reference.as_str().to_owned());
        Ok(self.paging()?)
    }

    /// For a list in order of name.
    pub fn by_name(&self) -> std::result::Result<(u32, &str), Problem> {
        Ok((
            model::page_limit(model::limits::PAGE_ROWS, self.limit)?,
            self.starting_after.as_deref().unwrap_or_default(),
        ))
    }
}
