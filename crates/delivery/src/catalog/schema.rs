//! Checks an event's data against its type's JSON Schema.

use std::{collections::HashMap, sync::Arc};

use accounts::Result;
use db::Conn;
use jsonschema::{ValidationError, Validator, error::ValidationErrorKind, paths::LocationSegment};
use model::{FieldCode, Problem};
use parking_lot::RwLock;

use super::nearest::nearest_value;
use crate::{Catalog, routing::RoutedType};

/// A type's schema at one revision. A type without one passes everything.
pub(crate) struct Schema {
    pub revision: i64,
    validator: Option<Validator>,
}

/// The schemas that this node has compiled. Each batch checks that they are current.
#[derive(Default)]
pub(super) struct Compiled(RwLock<HashMap<String, Arc<Schema>>>);

impl Schema {
    pub fn compile(text: Option<&str>, revision: i64) -> std::result::Result<Self, Problem> {
        let refused = |cause: &dyn std::fmt::Display| {
            Problem::invalid("schema", format!("This is not a usable JSON Schema: {cause}."))
        };
        let compile = |text: &str| {
            let schema = serde_json::from_str(text).map_err(|error| refused(&error))?;
            jsonschema::validator_for(&schema).map_err(|error| refused(&error))
        };
        Ok(Schema { revision, validator: text.map(compile).transpose()? })
    }

    /// `field` is what the request calls `data`.
    pub fn check(&self, field: &str, data: &[u8]) -> std::result::Result<(), Problem> {
        let Some(validator) = &self.validator else { return Ok(()) };
        let data = nearest_value(data)
            .map_err(|error| Problem::invalid(field, format!("This is not valid JSON: {error}.")))?;
        validator.validate(&data).map_err(|error| mismatch(field, &error))
    }
}

fn mismatch(field: &str, error: &ValidationError<'_>) -> Problem {
    let mut path = field.to_owned();
    for segment in error.instance_path() {
        path += &match segment {
            LocationSegment::Property(name) => format!(".{name}"),
            LocationSegment::Index(index) => format!("[{index}]"),
        };
    }
    match error.kind() {
        ValidationErrorKind::Required { property } => {
            Problem::required(format!("{path}.{}", property.as_str().unwrap_or_default()))
        }
        ValidationErrorKind::AdditionalProperties { unexpected } => {
            let name = unexpected.first().map_or("", String::as_str);
            Problem::field(
                format!("{path}.{name}"),
                FieldCode::UnknownField,
                "The type's schema does not allow this field.",
            )
        }
        _ => Problem::field(path, FieldCode::SchemaMismatch, format!("{}.", error.masked_with("This"))),
    }
}

impl Catalog {
    /// Possibly out of date.
    pub(crate) fn last_known_schema(&self, name: &str) -> Option<Arc<Schema>> {
        self.schemas.0.read().get(name).cloned()
    }

    pub(crate) async fn current_schema(&self, conn: Conn<'_>, of: &RoutedType) -> Result<Arc<Schema>> {
        if let Some(schema) = self.last_known_schema(&of.name).filter(|schema| schema.revision == of.revision) {
            return Ok(schema);
        }
        let query = conn.query("SELECT schema, revision FROM event_types WHERE name = $1").bind(&of.name);
        let (text, revision): (Option<String>, i64) = query.one().await?;
        let schema = Arc::new(Schema::compile(text.as_deref(), revision)?);
        self.schemas.0.write().insert(of.name.clone(), schema.clone());
        Ok(schema)
    }
}
