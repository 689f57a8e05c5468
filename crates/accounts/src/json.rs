//! Reads JSON as people send it, and names the field when it is wrong.

use std::fmt::Display;

use model::{Code, FieldCode, Problem};
use serde::{Deserialize, Deserializer, de::DeserializeOwned};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
/// The name of an unknown field can be as long as the request.
const MESSAGE_CHARS: usize = 400;

/// Reads a JSON object. No text at all reads as `{}`.
pub fn parse_object<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Problem> {
    match bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes).trim_ascii_start() {
        [] => parse(b"{}"),
        // serde would take a list as the fields in order.
        [b'[', ..] => Err(Problem::new(Code::ValidationFailed, "Send a JSON object, not a list.")),
        _ => parse(bytes),
    }
}

pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Problem> {
    let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    // Tracking the path has a cost, so only a request that fails pays it.
    serde_json::from_slice(bytes).map_err(|error| {
        if str::from_utf8(bytes).is_err() {
            return Problem::new(Code::ValidationFailed, "This is not valid JSON: its text must be in UTF-8.");
        }
        if !error.is_data() {
            return Problem::new(Code::ValidationFailed, format!("This is not valid JSON: {error}."));
        }
        let tracked = serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_slice(bytes));
        let path = tracked.err().map(|tracked| tracked.path().to_string()).unwrap_or_default();
        let message = error.to_string();
        field_problem(&path, message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message))
    })
}

/// Turns serde's complaint about the value at `path` into a problem with that field.
pub fn field_problem(path: &str, complaint: impl Display) -> Problem {
    let path = path.trim_start_matches('.');
    let complaint = in_plain_words(&complaint.to_string());
    let named = |start: &str| {
        let name = complaint.strip_prefix(start)?.strip_suffix('`')?;
        Some(if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") })
    };
    if let Some(field) = named("missing field `") {
        Problem::required(field)
    } else if let Some(field) = named("duplicate field `") {
        Problem::invalid(field, "This is given twice.")
    } else if complaint.starts_with("unknown field") {
        Problem::field(path, FieldCode::UnknownField, complaint)
    } else if path.is_empty() {
        Problem::new(Code::ValidationFailed, format!("The JSON has the wrong shape: {complaint}."))
    } else {
        Problem::invalid(path, complaint)
    }
}

/// serde repeats a value of the wrong type, which may be a secret; and it speaks of Rust's types.
fn in_plain_words(complaint: &str) -> String {
    let Some((_, expected)) = complaint.rsplit_once(", expected ").filter(|_| complaint.starts_with("invalid ")) else {
        return complaint.chars().take(MESSAGE_CHARS).collect();
    };
    let expected = match expected {
        "a sequence" => "a list",
        "u16" | "u32" => "a whole number, 0 or more",
        "i64" => "a whole number",
        other if other == "a map" || other.starts_with("struct ") => "an object",
        other => other,
    };
    format!("expected {expected}")
}

/// With `#[serde(default)]`, tells a field that is `null` from one that is left out.
pub fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(from: D) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}
