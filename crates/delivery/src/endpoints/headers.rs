//! An endpoint's custom headers. Their values can be written and never read, so no error repeats one.

use std::collections::BTreeMap;

use model::{Problem, Profile, limits};
use reqwest::header::HeaderName;

/// Names with values. A name with no value keeps the one that it has.
pub type Headers = BTreeMap<String, Option<String>>;

const FRAMING: [&str; 11] = [
    "host",
    "connection",
    "content-encoding",
    "content-length",
    "content-type",
    "expect",
    "keep-alive",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];
const SIGNED: [&str; 6] =
    ["maple-webhook-", "sayren-", "webhook-id", "webhook-signature", "webhook-timestamp", "proxy-"];

/// The headers that replace `held`. When the URL `moved` to another origin, a value that is not given again is dropped.
pub(super) fn checked_headers(
    given: &Headers,
    held: &[(String, String)],
    moved: bool,
    profile: Profile,
) -> Result<Vec<(String, String)>, Problem> {
    if given.len() > limits::HEADERS {
        return Err(Problem::invalid("headers", format!("Use at most {} headers.", limits::HEADERS)));
    }
    let mut headers: Vec<(String, String)> = Vec::new();
    for (name, value) in given {
        let name = name.trim();
        let Some(lower) = HeaderName::try_from(name).ok().filter(|_| name.len() <= limits::NAME_CHARS) else {
            // What stands where a name should may well be a value.
            return Err(Problem::invalid("headers", "A header's name has only letters, digits and dashes."));
        };
        let refused = |why: &str| Problem::invalid(format!("headers.{name}"), format!("{name} {why}."));
        let lower = lower.as_str();
        if FRAMING.contains(&lower)
            || SIGNED.iter().any(|start| lower.starts_with(start))
            || (profile, lower) == (Profile::Sayren, "user-agent")
        {
            return Err(refused("is set by the sender, and cannot be replaced"));
        }
        if headers.iter().any(|(other, _)| other.eq_ignore_ascii_case(name)) {
            return Err(refused("is given twice"));
        }
        let value = match (value, held.iter().find(|(other, _)| other.eq_ignore_ascii_case(name))) {
            (Some(value), _) => value.trim(),
            (None, Some(_)) if moved => continue,
            (None, Some((_, kept))) => kept,
            (None, None) => "",
        };
        if !(1..=limits::HEADER_VALUE_CHARS).contains(&value.len())
            || !value.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic())
        {
            return Err(refused(&format!(
                "needs a value of 1 to {} printable ASCII characters",
                limits::HEADER_VALUE_CHARS
            )));
        }
        headers.push((name.to_owned(), value.to_owned()));
    }
    Ok(headers)
}
