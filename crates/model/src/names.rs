//! A list of names without spaces, such as scopes or event types.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

/// Keeps the order given and drops repeats. Stored as one text, separated by spaces.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Names(Vec<String>);

impl Names {
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|held| held == name)
    }
}

impl Deref for Names {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

impl<S: AsRef<str>> FromIterator<S> for Names {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        let mut seen = std::collections::BTreeSet::new();
        let names = names.into_iter().map(|name| name.as_ref().trim().to_owned());
        Names(names.filter(|name| seen.insert(name.clone())).collect())
    }
}

crate::column!(Names, String, |names| names.join(" "), |text| {
    Ok(Names(text.split_whitespace().map(str::to_owned).collect()))
});
