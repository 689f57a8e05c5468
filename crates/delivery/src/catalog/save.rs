//! Adds an event type to the catalogue, or changes one.

use accounts::{Operator, Result, json::present, text};
use db::Tx;
use model::{
    Action, Problem, TEST_EVENT_TYPE,
    event_type::{ENDPOINT_FAILING, ENDPOINT_RECOVERED, ENDPOINT_STOPPED},
    limits, scope,
};
use serde::Deserialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::{Catalog, EventType, Schema, StoredType, import, is_name};
use crate::ledger::check_data;

/// What is left out is kept; `null` clears.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct EventTypeChange {
    /// The type's name. A file of types needs it; the API takes it from the path.
    #[serde(rename = "type")]
    pub name: Option<String>,
    /// A type as the API answers it can be given back, with these three.
    #[schema(ignore)]
    pub archived: Option<bool>,
    #[serde(default)]
    #[schema(ignore)]
    pub object: Option<super::EventTypeObject>,
    #[schema(ignore)]
    pub id: Option<String>,
    /// Required for a new type.
    pub description: Option<String>,
    #[serde(default, deserialize_with = "present")]
    pub scope: Option<Option<String>>,
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<Object>)]
    pub schema: Option<Option<Box<RawValue>>>,
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<Object>)]
    pub sample: Option<Option<Box<RawValue>>>,
}

const NAME_FORM: &str = "Use letters, digits, _, - and :, in words that dots separate.";

impl EventTypeChange {
    fn apply(self, name: &str, stored: Option<StoredType>) -> std::result::Result<StoredType, Problem> {
        let (description, scope, schema, sample) = match stored {
            Some(stored) => (Some(stored.description), stored.scope, stored.schema, stored.sample),
            None => Default::default(),
        };
        let description = self.description.or(description).unwrap_or_default();
        let description = text::paragraph("description", &description, limits::DESCRIPTION_CHARS)?;
        let description = description.ok_or_else(|| Problem::required("description"))?;

        let scope = self.scope.unwrap_or(scope).map(|scope| scope.trim().to_owned()).filter(|scope| !scope.is_empty());
        if scope.as_deref().is_some_and(|scope| !is_name(scope)) {
            return Err(Problem::invalid("scope", NAME_FORM));
        }
        if scope.as_deref() == Some(scope::OPERATOR_EVENTS) {
            return Err(Problem::invalid("scope", "This scope is kept for the built-in types."));
        }
        let scope = import::fixed_scope(name).unwrap_or(scope);

        let json = |given: Option<Box<RawValue>>| given.map(|json| json.get().to_owned());
        let (schema, sample) = (self.schema.map_or(schema, json), self.sample.map_or(sample, json));
        let compiled = Schema::compile(schema.as_deref(), 0)?;
        if let Some(sample) = &sample {
            check_data("sample", sample.as_bytes())?;
            compiled.check("sample", sample.as_bytes())?;
        }
        Ok(StoredType {
            name: name.to_owned(),
            description,
            scope,
            schema,
            sample,
            archived: self.archived.unwrap_or(false),
        })
    }
}

impl Catalog {
    pub async fn save(&self, operator: &Operator, name: &str, change: EventTypeChange) -> Result<EventType> {
        if change.name.as_ref().is_some_and(|named| named.trim() != name.trim()) {
            return Err(Problem::invalid("type", "This differs from the type in the path.").into());
        }
        let mut tx = self.accounts.db.begin().await?;
        let (saved, is_changed) = save_type(&mut tx, name, change).await?;
        if is_changed {
            let action = if saved.archived { Action::EventTypeArchived } else { Action::EventTypeSaved };
            self.accounts.audit(&mut tx, operator.into(), action, saved.name.clone()).await?;
            tx.commit().await?;
        }
        saved.read()
    }

    /// Saving the type again brings it back.
    pub async fn archive(&self, operator: &Operator, name: &str) -> Result<EventType> {
        self.event_type(operator, name.trim()).await?;
        self.save(operator, name, EventTypeChange { archived: Some(true), ..EventTypeChange::default() }).await
    }
}

/// A new type that says nothing of a scope is as private as the shipped family that it joins.
async fn family_scope(tx: &mut Tx, name: &str) -> Result<Option<String>> {
    let families =
        [("order.", scope::ORDERS_READ), ("booking.", scope::BOOKINGS_READ), ("waitlist_entry.", scope::BOOKINGS_READ)];
    let Some((family, scope)) = families.into_iter().find(|(family, _)| name.starts_with(family)) else {
        return Ok(None);
    };
    let sql = "SELECT scope FROM event_types WHERE substr(name, 1, length($1)) = $1 AND scope = $2 LIMIT 1";
    Ok(tx.query(sql).bind(family).bind(scope).column().await?.pop())
}

/// With whether that changed anything.
pub(super) async fn save_type(tx: &mut Tx, name: &str, mut change: EventTypeChange) -> Result<(StoredType, bool)> {
    let name = name.trim();
    if !is_name(name) {
        return Err(Problem::invalid("type", NAME_FORM).into());
    }
    if [TEST_EVENT_TYPE, ENDPOINT_FAILING, ENDPOINT_STOPPED, ENDPOINT_RECOVERED].contains(&name) {
        return Err(Problem::invalid("type", format!("{name} is built in, and cannot be changed.")).into());
    }
    let stored: Option<StoredType> =
        tx.query("SELECT * FROM event_types WHERE name = $1 /*pg FOR UPDATE*/").bind(name).optional().await?;
    if let (None, None) = (&stored, &change.scope) {
        change.scope = Some(family_scope(tx, name).await?);
    }
    let saved = change.apply(name, stored.clone())?;
    if stored.as_ref() == Some(&saved) {
        return Ok((saved, false));
    }
    let sql = "INSERT INTO event_types (name, description, scope, schema, sample, archived) VALUES ($1, $2, $3, $4, $5, $6)
               ON CONFLICT (name) DO UPDATE
               SET description = $2, scope = $3, schema = $4, sample = $5, archived = $6, revision = event_types.revision + 1";
    tx.query(sql)
        .bind(name)
        .bind(&saved.description)
        .bind(&saved.scope)
        .bind(&saved.schema)
        .bind(&saved.sample)
        .bind(saved.archived)
        .run()
        .await?;
    Ok((saved, true))
}
