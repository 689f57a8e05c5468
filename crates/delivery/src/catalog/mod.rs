//! The catalogue of event types, which are data.

mod import;
mod save;
mod schema;

use std::sync::Arc;

use accounts::{Access, Accounts, Operator, Result};
use model::{AppId, FieldCode, Names, Page, Problem, Right, limits, object_tag, scope};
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
    /// It can be neither published nor subscribed to, and is left out of lists. Its history stays.
    pub archived: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Archived {
    Included,
    LeftOut,
}

/// With `$1` true, the built-in types that the operator's app has; with it false, the rest.
const FOR_APP: &str = "FROM event_types WHERE (COALESCE(scope, '') = 'operator:events') = $1";

#[derive(Clone, PartialEq, sqlx::FromRow)]
struct StoredType {
    name: String,
    description: String,
    scope: Option<String>,
    schema: Option<String>,
    sample: Option<String>,
    archived: bool,
}

impl StoredType {
    fn read(self) -> Result<EventType> {
        let StoredType { name, description, scope, schema, sample, archived } = self;
        let (schema, sample) =
            (schema.map(RawValue::from_string).transpose()?, sample.map(RawValue::from_string).transpose()?);
        Ok(EventType {
            object: EventTypeObject::Tag,
            id: name.clone(),
            name,
            description,
            scope,
            schema,
            sample,
            archived,
        })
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
        self.page(false, limit, after).await
    }

    /// The whole catalogue, with the types that the app lacks the scope for.
    pub async fn event_types_for(&self, access: &Access, limit: u32, after: &str) -> Result<Page<EventType>> {
        access.require(Right::READ)?;
        self.page(access.app.id == AppId::OPERATOR, limit, after).await
    }

    async fn page(&self, built_in: bool, limit: u32, after: &str) -> Result<Page<EventType>> {
        let query = self
            .accounts
            .db
            .query(["SELECT *", FOR_APP, "AND NOT archived AND name > $2 ORDER BY name LIMIT $3"])
            .bind(built_in);
        let stored: Vec<StoredType> =
            query.bind(accounts::text::search(after)).bind(i64::from(limit) + 1).all().await?;
        Ok(Page::cut(stored.into_iter().map(StoredType::read).collect::<Result<_>>()?, limit))
    }

    pub async fn summaries(&self, access: &Access) -> Result<Vec<model::TypeSummary>> {
        access.require(Right::READ)?;
        let query =
            self.accounts.db.query(["SELECT name, description, scope", FOR_APP, "AND NOT archived ORDER BY name"]);
        Ok(query.bind(access.app.id == AppId::OPERATOR).all().await?)
    }

    /// The name and scope of every type that is for this app.
    pub(crate) async fn scopes_by_type(&self, app: AppId, archived: Archived) -> Result<Vec<(String, Option<String>)>> {
        let query = self.accounts.db.query(["SELECT name, scope", FOR_APP, "AND ($2 OR NOT archived) ORDER BY name"]);
        Ok(query.bind(app == AppId::OPERATOR).bind(archived == Archived::Included).all().await?)
    }

    /// The scopes that an app can hold.
    pub async fn known_scopes(&self) -> Result<Names> {
        self.scopes_after(&scope::BUILT_IN, Archived::Included).await
    }

    /// Those worth offering in a form. A platform that takes no orders is not shown the scopes for them.
    pub async fn offered_scopes(&self) -> Result<Names> {
        let own = if self.has_orders().await? {
            &scope::BUILT_IN[..]
        } else {
            &[scope::WEBHOOKS_READ, scope::WEBHOOKS_WRITE]
        };
        self.scopes_after(own, Archived::LeftOut).await
    }

    async fn scopes_after(&self, first: &[&str], archived: Archived) -> Result<Names> {
        let named =
            self.scopes_by_type(model::Id::highest(), archived).await?.into_iter().filter_map(|(_, scope)| scope);
        Ok(first.iter().map(ToString::to_string).chain(named).collect())
    }

    /// Whether the platform uses locations and orders, or has the catalogue for them.
    pub async fn has_orders(&self) -> Result<bool> {
        let sql =
            "SELECT 1 FROM event_types WHERE name = $1 AND NOT archived UNION ALL SELECT 1 FROM locations LIMIT 1";
        Ok(self.accounts.db.query(sql).bind(model::event_type::ORDER_NOTIFICATION).exists().await?)
    }
}
