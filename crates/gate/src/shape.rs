//! Gate 3: a whole envelope, an allowed type, data that passes its schema, and a supported version.

use std::collections::HashMap;

use http::StatusCode;
use schema::{Fault, Schema, nearest_value};
use serde_json::{Value, value::RawValue};
use signature::Profile;

use crate::answer::Refusal;

const TEST_EVENT_TYPE: &str = "webhook.test";
/// For an id, a type or a business key. Postgres cannot index much more.
const KEY_BYTES: usize = 1024;
/// Reading deeper JSON into values could exhaust the stack.
const DEPTH: usize = 120;

#[derive(Default)]
pub(crate) struct Shape {
    pub types: Option<Vec<String>>,
    pub schemas: HashMap<String, Schema>,
    pub version: Option<(String, Vec<String>)>,
    pub business_key: Vec<String>,
}

#[derive(PartialEq)]
pub(crate) enum Verdict {
    Act,
    /// It is answered without reaching the handler.
    Test,
    DeadLetter(&'static str),
}

pub(crate) struct Shaped {
    pub key: String,
    pub event_type: String,
    pub verdict: Verdict,
}

type Fields<'b> = HashMap<String, &'b RawValue>;

fn missing(field: &str) -> Refusal {
    Refusal::field("MISSING_FIELD", field, "This is required.")
}

fn malformed() -> Refusal {
    Refusal::new(
        StatusCode::BAD_REQUEST,
        "MALFORMED_JSON",
        format!("The body must be a JSON object, nested at most {DEPTH} deep."),
    )
}

/// The field's JSON, if it starts as `starts` allows.
fn field<'b>(fields: &Fields<'b>, name: &str, starts: fn(char) -> bool, expected: &str) -> Result<&'b str, Refusal> {
    let json = fields.get(name).map(|json| json.get()).filter(|json| *json != "null").ok_or_else(|| missing(name))?;
    if json.starts_with(starts) {
        Ok(json)
    } else {
        Err(Refusal::field("INVALID_FIELD", name, format!("This must be {expected}.")))
    }
}

fn usable(name: &str, text: Option<String>) -> Result<String, Refusal> {
    let text = text.filter(|text| (1..=KEY_BYTES).contains(&text.len()) && !text.contains(char::is_control));
    text.ok_or_else(|| {
        Refusal::field("INVALID_FIELD", name, format!("This must be one line of 1 to {KEY_BYTES} bytes."))
    })
}

fn text(fields: &Fields<'_>, name: &str) -> Result<String, Refusal> {
    usable(name, serde_json::from_str(field(fields, name, |first| first == '"', "a string")?).ok())
}

impl Shape {
    /// `signed_id` is the id from a header, where the profile signs one.
    pub fn check(&self, profile: &Profile, signed_id: Option<String>, body: &[u8]) -> Result<Shaped, Refusal> {
        let fields: Fields = serde_json::from_slice(body).map_err(|_| malformed())?;
        let has_envelope = self.business_key.is_empty();
        let event_type = if has_envelope { text(&fields, "type")? } else { text(&fields, "type").unwrap_or_default() };
        let is_test = event_type == TEST_EVENT_TYPE;
        let needs_values = !has_envelope || self.version.is_some() || self.schemas.contains_key(&event_type);
        if needs_values && schema::depth(body) > DEPTH {
            return Err(malformed());
        }
        let whole = if needs_values { nearest_value(body.trim_ascii()).map_err(|_| malformed())? } else { Value::Null };
        let key = match (has_envelope, is_test) {
            (true, _) => envelope_id(profile, signed_id, &fields)?,
            (false, true) => TEST_EVENT_TYPE.to_owned(),
            (false, false) => self.business_key(&whole)?,
        };
        let verdict = if is_test { Verdict::Test } else { self.judge(&event_type, &whole, has_envelope)? };
        Ok(Shaped { key, event_type, verdict })
    }

    fn business_key(&self, whole: &Value) -> Result<String, Refusal> {
        let part = |pointer: &String| {
            whole.pointer(pointer).filter(|value| !value.is_null()).cloned().ok_or_else(|| missing(pointer))
        };
        let parts: Value = self.business_key.iter().map(part).collect::<Result<_, _>>()?;
        usable(&self.business_key.join(","), Some(parts.to_string()))
    }

    /// The version is judged before the schema, which is only that of the supported ones.
    fn judge(&self, event_type: &str, whole: &Value, has_envelope: bool) -> Result<Verdict, Refusal> {
        let covers = |pattern: &String| {
            pattern.strip_suffix('*').map_or(pattern == event_type, |prefix| event_type.starts_with(prefix))
        };
        if self.types.as_ref().is_some_and(|allowed| !allowed.iter().any(covers)) {
            return Ok(Verdict::DeadLetter("its type is not allowed"));
        }
        if let Some((pointer, supported)) = &self.version {
            let version =
                whole.pointer(pointer).filter(|version| !version.is_null()).ok_or_else(|| missing(pointer))?;
            if !supported.contains(&version.as_str().map_or_else(|| version.to_string(), str::to_owned)) {
                return Ok(Verdict::DeadLetter("its version is not supported"));
            }
        }
        if let Some(schema) = self.schemas.get(event_type) {
            let checked = if has_envelope { schema.check("data", &whole["data"]) } else { schema.check("body", whole) };
            checked.map_err(|mismatch| {
                let code = if mismatch.fault == Fault::Missing { "MISSING_FIELD" } else { "SCHEMA_MISMATCH" };
                Refusal::field(code, mismatch.path, mismatch.message)
            })?;
        }
        Ok(Verdict::Act)
    }
}

fn envelope_id(profile: &Profile, signed_id: Option<String>, fields: &Fields<'_>) -> Result<String, Refusal> {
    let id = if signed_id.is_some() { usable("webhook-id", signed_id)? } else { text(fields, "id")? };
    match profile {
        Profile::Maple { .. } => {
            text(fields, "object").and(field(fields, "created", |first| first.is_ascii_digit(), "a number")).map(drop)
        }
        Profile::Sayren => text(fields, "createdAt").map(drop),
        Profile::Standard => text(fields, "timestamp").map(drop),
    }?;
    field(fields, "data", |first| first == '{', "an object")?;
    Ok(id)
}
