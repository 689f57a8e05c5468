//! The limits on an event's data, checked without parsing it into values.

use model::{
    Code, FieldCode, Problem,
    limits::{DATA_BYTES, DATA_DEPTH, bytes_in_words},
};

/// `json` is known to be valid JSON with no space around it.
pub(crate) fn check_data(field: &str, json: &[u8]) -> Result<(), Problem> {
    if json.len() > DATA_BYTES {
        let message = format!("This is larger than the limit of {}.", bytes_in_words(DATA_BYTES));
        return Err(Problem::field(field, FieldCode::TooLarge, message).with_code(Code::TooLarge));
    }
    if !json.starts_with(b"{") {
        return Err(Problem::invalid(field, "This must be a JSON object."));
    }
    if schema::depth(json) > DATA_DEPTH {
        return Err(Problem::invalid(field, format!("This is nested deeper than the limit of {DATA_DEPTH}.")));
    }
    Ok(())
}
