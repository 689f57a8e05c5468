//! Checks what is given for an endpoint, on creating and on editing alike.

use accounts::text;
use model::{FieldCode, Names, Problem, TEST_EVENT_TYPE, covers, limits};
use url::Url;

use crate::{
    Core,
    catalog::{lacks_scope, unknown_type},
    visibility::holds_scope,
};

const URL_FIELD: &str = "notification_url";

impl Core {
    /// Answers the URL as given, less the spaces around it: that exact string is what gets signed.
    pub(super) async fn checked_url(&self, given: &str) -> Result<String, Problem> {
        let text = text::line(URL_FIELD, given, limits::URL_CHARS)?;
        let whole = |url: &Url| {
            let after_scheme = text.get(url.scheme().len()..).unwrap_or_default();
            matches!(url.scheme(), "https" | "http")
                && after_scheme.starts_with("://")
                && !text.contains(char::is_whitespace)
        };
        let url = Url::parse(&text).ok().filter(whole);
        let url =
            url.ok_or_else(|| Problem::invalid(URL_FIELD, "Use a whole URL, such as https://example.com/webhooks."))?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(Problem::invalid(URL_FIELD, "Leave the user name and password out of the URL."));
        }
        self.sender
            .vet(&url)
            .await
            .map_err(|why| Problem::field(URL_FIELD, FieldCode::BlockedAddress, why.to_string()))?;
        Ok(text)
    }
}

/// `catalog` is every type's name and scope. What the endpoint `holds` already may stay, though the
/// app has since lost the scope for it.
pub(super) fn checked_types(
    given: &Names,
    holds: &Names,
    catalog: &[(String, Option<String>)],
    scopes: &Names,
) -> Result<Names, Problem> {
    if given.is_empty() {
        return Err(Problem::field("event_types", FieldCode::Required, "Choose at least one event type."));
    }
    for (index, pattern) in given.iter().map(|pattern| pattern.trim()).enumerate() {
        if pattern == "*" || holds.has(pattern) {
            continue;
        }
        let field = format!("event_types[{index}]");
        if pattern == TEST_EVENT_TYPE {
            return Err(Problem::invalid(
                field,
                format!("{pattern} needs no subscription: every endpoint can be sent a test."),
            ));
        }
        let well_formed = !pattern.ends_with('*') || pattern.ends_with(".*");
        let covered: Vec<_> = catalog.iter().filter(|(name, _)| well_formed && covers(pattern, name)).collect();
        let Some((_, scope)) = covered.first() else { return Err(unknown_type(field, pattern)) };
        if !covered.iter().any(|(_, scope)| holds_scope(scopes, scope.as_deref())) {
            return Err(lacks_scope(field, pattern, scope.as_deref()));
        }
    }
    Ok(given.iter().collect())
}

pub(super) fn checked_description(given: Option<&str>) -> Result<Option<String>, Problem> {
    text::paragraph("description", given.unwrap_or_default(), limits::DESCRIPTION_CHARS)
}

pub(super) fn checked_rate(given: Option<i64>) -> Result<Option<i64>, Problem> {
    let (least, most) = limits::RATE_LIMIT.into_inner();
    if given.is_some_and(|rate| !limits::RATE_LIMIT.contains(&rate)) {
        return Err(Problem::invalid(
            "rate_limit",
            format!("Use a whole number of deliveries a second, from {least} to {most}."),
        ));
    }
    Ok(given)
}

pub(super) fn same_origin(a: &str, b: &str) -> bool {
    Url::parse(a).map(|url| url.origin()) == Url::parse(b).map(|url| url.origin())
}
