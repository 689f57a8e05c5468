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
    if depth(json) > DATA_DEPTH {
        return Err(Problem::invalid(field, format!("This is nested deeper than the limit of {DATA_DEPTH}.")));
    }
    Ok(())
}

fn depth(json: &[u8]) -> usize {
    let (mut depth, mut deepest) = (0usize, 0);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'{' | b'[' => {
                depth += 1;
                deepest = deepest.max(depth);
            }
            b'}' | b']' => depth = depth.saturating_sub(1),
            b'"' => {
                while bytes.find(|byte| matches!(byte, b'"' | b'\\')) == Some(&b'\\') {
                    bytes.next();
                }
            }
            _ => {}
        }
    }
    deepest
}

#[cfg(test)]
mod tests {
    #[test]
    fn brackets_inside_strings_are_not_nesting() {
        assert_eq!(super::depth(br#"{"a":"[[\"{{","b\\":[{}],"c":[]}"#), 3);
    }
}
