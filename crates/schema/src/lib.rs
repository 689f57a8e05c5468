//! Checks JSON against a JSON Schema, and names the path of the fault. It fetches no `$ref`.

mod depth;
mod nearest;

pub use depth::depth;
use jsonschema::{Validator, error::ValidationErrorKind, paths::LocationSegment};
pub use nearest::nearest_value;
use serde_json::Value;

pub struct Schema(Validator);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Missing,
    NotAllowed,
    Wrong,
}

/// It never repeats the value at fault.
#[derive(Debug)]
pub struct Mismatch {
    /// Such as `data.items[2].price`.
    pub path: String,
    pub fault: Fault,
    pub message: String,
}

impl Schema {
    /// The error says why `text` is not a schema.
    pub fn compile(text: &str) -> Result<Schema, String> {
        let schema = serde_json::from_str(text).map_err(|error| error.to_string())?;
        jsonschema::validator_for(&schema).map(Schema).map_err(|error| error.to_string())
    }

    /// `name` is what the path of a fault starts with.
    pub fn check(&self, name: &str, value: &Value) -> Result<(), Mismatch> {
        let Err(error) = self.0.validate(value) else { return Ok(()) };
        let path = error.instance_path().into_iter().fold(name.to_owned(), |path, segment| match segment {
            LocationSegment::Property(name) => format!("{path}.{name}"),
            LocationSegment::Index(index) => format!("{path}[{index}]"),
        });
        let (path, fault, message) = match error.kind() {
            ValidationErrorKind::Required { property } => (
                format!("{path}.{}", property.as_str().unwrap_or_default()),
                Fault::Missing,
                "This is required.".into(),
            ),
            ValidationErrorKind::AdditionalProperties { unexpected } => {
                let name = unexpected.first().map_or("", String::as_str);
                (format!("{path}.{name}"), Fault::NotAllowed, "The type's schema does not allow this field.".into())
            }
            _ => (path, Fault::Wrong, format!("{}.", error.masked_with("This"))),
        };
        Err(Mismatch { path, fault, message })
    }
}
