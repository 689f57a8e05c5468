//! Checks an event's data against its type's JSON Schema.

use std::{collections::HashMap, sync::Arc};

use ::schema::{Fault, nearest_value};
use accounts::Result;
use db::Conn;
use model::{FieldCode, Problem};
use parking_lot::RwLock;

use crate::{Catalog, routing::RoutedType};

/// A type's schema at one revision. A type without one passes everything.
pub(crate) struct Schema {
    pub revision: i64,
    validator: Option<::schema::Schema>,
}

/// The schemas that this node has compiled. Each batch checks that they are current.
#[derive(Default)]
pub(super) struct Compiled(RwLock<HashMap<String, Arc<Schema>>>);

impl Schema {
    pub fn compile(text: Option<&str>, revision: i64) -> std::result::Result<Self, Problem> {
        if text.is_some_and(|text| !text.starts_with('{')) {
            return Err(Problem::invalid("schema", "Give a JSON Schema as an object."));
        }
        let validator = text.map(::schema::Schema::compile).transpose();
        let validator = validator
            .map_err(|cause| Problem::invalid("schema", format!("This is not a usable JSON Schema: {cause}.")))?;
        Ok(Schema { revision, validator })
    }

    /// `field` is what the request calls `data`.
    pub fn check(&self, field: &str, data: &[u8]) -> std::result::Result<(), Problem> {
        let Some(validator) = &self.validator else { return Ok(()) };
        let data = nearest_value(data)
            .map_err(|error| Problem::invalid(field, format!("This is not valid JSON: {error}.")))?;
        validator.check(field, &data).map_err(|mismatch| {
            let code = match mismatch.fault {
                Fault::Missing => FieldCode::Required,
                Fault::NotAllowed => FieldCode::UnknownField,
                Fault::Wrong => FieldCode::SchemaMismatch,
            };
            Problem::field(mismatch.path, code, mismatch.message)
        })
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
