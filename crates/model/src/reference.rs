//! How a caller names an organization, an app or a location: by its id, or by the platform's own id for it.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::Id;

/// Many platforms number their customers, so a JSON number is read as its digits.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reference(String);

impl Reference {
    pub fn new(text: impl fmt::Display) -> Self {
        Reference(text.to_string().trim().to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// An external id that has not been resolved gives an id that nothing has, and so is as missing as any other.
    pub fn id<I: Id + FromStr>(&self) -> I {
        self.0.parse().unwrap_or(I::highest())
    }
}

impl<'de> Deserialize<'de> for Reference {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl de::Visitor<'_> for Visitor {
            type Value = Reference;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an id, as text or a whole number")
            }

            fn visit_str<E>(self, text: &str) -> Result<Reference, E> {
                Ok(Reference(text.trim().to_owned()))
            }

            fn visit_u64<E>(self, number: u64) -> Result<Reference, E> {
                Ok(Reference::new(number))
            }
        }

        from.deserialize_any(Visitor)
    }
}

crate::api_schema!(Reference, String, |schema| schema.description(Some("An id, or the platform's own `external_id`")));
