//! Enums that are one fixed word each, in JSON, URLs and the database alike.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, de::Error};

/// A word that is none of an enum's.
#[derive(Debug)]
pub struct UnknownWord(pub &'static [&'static str]);

impl fmt::Display for UnknownWord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "expected one of: {}", self.0.join(", "))
    }
}

impl std::error::Error for UnknownWord {}

/// Deserializes a string by the type's `FromStr`.
pub fn deserialize_parsed<'de, D: Deserializer<'de>, T: FromStr<Err: fmt::Display>>(from: D) -> Result<T, D::Error> {
    String::deserialize(from)?.parse().map_err(D::Error::custom)
}

/// Writes a type as its `Display` and reads it by its `FromStr`.
#[macro_export]
macro_rules! serde_as_text {
    ($name:ident) => {
        const _: () = {
            use ::std::result::Result;
            use $crate::macro_support::serde::{Deserialize, Deserializer, Serialize, Serializer};

            impl Serialize for $name {
                fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                    to.collect_str(self)
                }
            }

            impl<'de> Deserialize<'de> for $name {
                fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    $crate::deserialize_parsed(from)
                }
            }
        };
    };
}

/// Declares such an enum. It is read in any letter case, and with spaces around it.
#[macro_export]
macro_rules! text_enum {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $vis enum $name { $($(#[$variant_meta])* $variant),+ }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub const fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.write_str(self.as_str())
            }
        }

        impl ::std::str::FromStr for $name {
            type Err = $crate::UnknownWord;

            fn from_str(text: &str) -> ::std::result::Result<Self, $crate::UnknownWord> {
                let known = Self::ALL.iter().find(|known| known.as_str().eq_ignore_ascii_case(text.trim()));
                known.copied().ok_or($crate::UnknownWord(&[$($word),+]))
            }
        }

        $crate::serde_as_text!($name);
        $crate::column!($name, String, |value| value.as_str().to_owned(), |text| Ok(text.parse()?));
        $crate::api_schema!($name, String, |schema| schema.enum_values(Some([$($word),+])));
    };
}

/// Declares the type of a resource's `object` field, which has one value.
#[macro_export]
macro_rules! object_tag {
    ($name:ident = $word:literal) => {
        $crate::text_enum! {
            #[derive(Default)]
            pub enum $name {
                #[default]
                Tag = $word,
            }
        }
    };
}
