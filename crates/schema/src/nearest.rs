//! Reads any valid JSON into a value that a schema can check.
//!
//! JSON allows two things that a `Value` cannot hold: half of a surrogate pair, which JavaScript
//! writes when a text is cut inside an emoji, and a number past the range of a float. Each becomes
//! the nearest thing that it can hold. What is stored and sent is never touched.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Deserializer, de::Visitor};
use serde_json::{Result, Value, from_slice, value::RawValue};

pub fn nearest_value(json: &[u8]) -> Result<Value> {
    let nearest = |part: &RawValue| nearest_value(part.get().as_bytes());
    from_slice(json).or_else(|_| match json.first() {
        Some(b'{') => {
            let fields: BTreeMap<Text, &RawValue> = from_slice(json)?;
            fields.into_iter().map(|(Text(name), part)| Ok((name, nearest(part)?))).collect()
        }
        Some(b'[') => from_slice::<Vec<&RawValue>>(json)?.into_iter().map(nearest).collect(),
        Some(b'"') => Ok(from_slice::<Text>(json)?.0.into()),
        Some(b'-') => Ok(f64::MIN.into()),
        _ => Ok(f64::MAX.into()),
    })
}

/// Read as bytes, which serde_json allows lone surrogates in.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Text(String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        from.deserialize_bytes(Text(String::new()))
    }
}

impl Visitor<'_> for Text {
    type Value = Text;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> std::result::Result<Text, E> {
        Ok(Text(String::from_utf8_lossy(bytes).into_owned()))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cut_emoji_and_a_vast_number_keep_their_types() {
        let value = super::nearest_value(br#"{"id":"a","\ud83d":[{"note":"x\ud83d"},1e400,-1e400]}"#).unwrap();
        let (_, list) = value.as_object().unwrap().iter().find(|(name, _)| *name != "id").unwrap();
        assert_eq!(value["id"], "a");
        assert!(list[0]["note"].as_str().unwrap().starts_with('x'));
        assert_eq!((list[1].as_f64(), list[2].as_f64()), (Some(f64::MAX), Some(f64::MIN)));
    }
}
