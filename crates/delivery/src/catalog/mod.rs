//! The catalogue of event types, which are data.

mod import;
mod save;
mod schema;

use std::sync::Arc;

use accounts::{Access, Accounts, Operator, Result};
use model::{FieldCode, Names, Page, Problem, Right, limits, object_tag, scope};
use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

pub use import::CatalogSource;
pub use save::EventTypeChange;
pub(crate) use schema::Schema;

object_tag!(EventTypeObject = "event_type");

#[derive(Serialize, ToSchema)]
pub struct EventType {
    object: EventTypeObject,
    /// The same as `type`.
    id: String,
    #[serde(rename = "type")]
    pub name: String,
    pub description: String,
    /// What an app must hold to get these events.
    pub scope: Option<String>,
    /// A JSON Schema that `data` must pass.
    #[schema(value_type = Option<Object>)]
    pub schema: Option<Box<RawValue>>,
    #[schema(value_type = Option<Object>)]
    pub sample: Option<Box<RawValue>>,
}

#[derive(sqlx::FromRow)]
struct StoredType {
    name: String,
    description: String,
    scope: Option<String>,
    schema: Option<String>,
    sample: Option<String>,
}

impl StoredType {
    fn read(self) -> Result<EventType> {
        let StoredType { name, description, scope, schema, sample } = self;
        let (schema, sample) =
            (schema.map(RawValue::from_string).transpose()?, sample.map(RawValue::from_string).transpose()?);
        Ok(EventType { object: EventTypeObject::Tag, id: name.clone(), name, description, scope, schema, sample })
    }
}

/// Names go into bodies and headers unescaped, and into lists that spaces separate.
pub(crate) fn is_name(name: &str) -> bool {
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|c| c.is_ascii_alphanumeric() || b"_-:".contains(&c));
    name.len() <= limits::NAME_CHARS && name.split('.').all(is_word)
}

pub(crate) fn unknown_type(field: impl Into<String>, name: &str) -> Problem {
    let name: String = name.chars().take(limits::NAME_CHARS).collect();
    Problem::field(field, FieldCode::UnknownEventType, format!("The catalogue has no event type {name:?}."))
}

pub(crate) fn lacks_scope(field: impl Into<String>, name: &str, scope: Option<&str>) -> Problem {
    let message = format!("{name} needs the {} scope, which the app does not hold.", scope.unwrap_or_default());
    Problem::field(field, FieldCode::InsufficientScope, message).with_code(model::Code::InsufficientScope)
}

#[derive(Clone)]
pub struct Catalog {
    accounts: Accounts,
    schemas: Arc<schema::Compiled>,
}

impl Catalog {
    pub fn new(accounts: Accounts) -> Self {
        Catalog { accounts, schemas: Arc::default() }
    }

    pub async fn event_type(&self, _: &Operator, name: &str) -> Result<EventType> {
        Ok(self.find(name).await?.ok_or_else(|| Problem::not_found("event type"))?)
    }

    pub(crate) async fn find(&self, name: &str) -> Result<Option<EventType>> {
        if !is_name(name) {
            return Ok(None);
        }
        let query = self.accounts.db.query("SELECT * FROM event_types WHERE name = $1").bind(name);
        query.optional().await?.map(StoredType::read).transpose()
    }

    /// In order of name.
    pub async fn event_types(&self, _: &Operator, limit: u32, after: &str) -> Result<Page<EventType>> {
        self.page(limit, after).await
    }

    /// The whole catalogue, with the types that the app lacks the scope for.
    pub async fn event_types_for(&self, access: &Access, limit: u32, after: &str) -> Result<Page<EventType>> {
        access.require(Right::READ)?;
        self.page(limit, after).await
    }

    async fn page(&self, limit: u32, after: &str) -> Result<Page<EventType>> {
        let query = self.accounts.db.query("SELECT * FROM event_types WHERE name > $1 ORDER BY name LIMIT $2");
        let stored: Vec<StoredType> =
            query.bind(accounts::text::search(after)).bind(i64::from(limit) + 1).all().await?;
        Ok(Page::cut(stored.into_iter().map(StoredType::read).collect::<Result<_>>()?, limit))
    }

    pub async fn summaries(&self, access: &Access) -> Result<Vec<model::TypeSummary>> {
        access.require(Right::READ)?;
        Ok(self.accounts.db.query("SELECT name, description, scope FROM event_types ORDER BY name").all().await?)
    }

    /// Every type's name and scope.
    pub(crate) async fn scopes_by_type(&self) -> Result<Vec<(String, Option<String>)>> {
        Ok(self.accounts.db.query("SELECT name, scope FROM event_types ORDER BY name").all().await?)
    }

    /// The scopes that an app can hold.
    pub async fn known_scopes(&self) -> Result<Names> {
        let named = self.scopes_by_type().await?.into_iter().filter_map(|(_, scope)| scope);
        Ok(scope::BUILT_IN.map(String::from).into_iter().chain(named).collect())
    }
}
