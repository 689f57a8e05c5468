//! A moment: Unix milliseconds in the database, Unix seconds in JSON.

use std::{
    fmt,
    ops::{Add, Sub},
    str::FromStr,
    time::Duration,
};

use chrono::{DateTime, Utc};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Problem;

const EXPECTED: &str = "a time as Unix seconds or RFC 3339, such as 2026-09-19T05:20:00Z";
/// The end of the year 9999. A larger number is most likely milliseconds, given by mistake.
const LAST_SECOND: f64 = 253_402_300_799.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Time(i64);

impl Time {
    pub const fn from_millis(millis: i64) -> Self {
        Self(millis)
    }

    pub const fn millis(self) -> i64 {
        self.0
    }

    pub const fn seconds(self) -> i64 {
        self.0.div_euclid(1000)
    }

    /// How long after `earlier` this is; zero if it is not after it.
    pub fn since(self, earlier: Time) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0).max(0) as u64)
    }

    /// The start of the `span` (counted from the Unix epoch) that holds this moment.
    pub fn floor(self, span: Duration) -> Self {
        Self(self.0 - self.0.rem_euclid(millis(span)))
    }

    pub fn utc(self) -> DateTime<Utc> {
        DateTime::from_timestamp_millis(self.0).unwrap_or_default()
    }

    /// Reads a browser's field for a date and a time, which gives neither a zone nor, as a rule, seconds. It is taken as UTC.
    pub fn from_field(field: &str, text: &str) -> Result<Time, Problem> {
        let read = ["", "Z", ":00Z", "T00:00:00Z"].iter().find_map(|rest| format!("{text}{rest}").parse().ok());
        read.ok_or_else(|| Problem::invalid(field, "Use a date and a time in UTC, such as 2026-09-19T05:20."))
    }

    /// As such a field holds it.
    pub fn to_field(self) -> String {
        self.utc().to_rfc3339_opts(chrono::SecondsFormat::Secs, true).replace('Z', "")
    }

    fn from_seconds(seconds: f64) -> Option<Self> {
        (0.0..=LAST_SECOND).contains(&seconds).then_some(Self((seconds * 1000.0) as i64))
    }
}

fn millis(span: Duration) -> i64 {
    span.as_millis().try_into().unwrap_or(i64::MAX)
}

impl Add<Duration> for Time {
    type Output = Time;

    fn add(self, span: Duration) -> Time {
        Time(self.0.saturating_add(millis(span)))
    }
}

impl Sub<Duration> for Time {
    type Output = Time;

    fn sub(self, span: Duration) -> Time {
        Time(self.0.saturating_sub(millis(span)))
    }
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let time = match text.parse() {
            Ok(seconds) => Time::from_seconds(seconds),
            // In a query string, the `+` of an offset that nobody escaped arrives as a space.
            Err(_) => [text.to_owned(), text.replace(' ', "+")]
                .iter()
                .find_map(|text| DateTime::parse_from_rfc3339(text).ok())
                .map(|time| Time(time.timestamp_millis())),
        };
        time.ok_or_else(|| format!("expected {EXPECTED}"))
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_i64(self.seconds())
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(TimeVisitor)
    }
}

struct TimeVisitor;

impl de::Visitor<'_> for TimeVisitor {
    type Value = Time;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(EXPECTED)
    }

    fn visit_f64<E: de::Error>(self, seconds: f64) -> Result<Time, E> {
        Time::from_seconds(seconds).ok_or_else(|| E::custom(format!("expected {EXPECTED}")))
    }

    fn visit_u64<E: de::Error>(self, seconds: u64) -> Result<Time, E> {
        self.visit_f64(seconds as f64)
    }

    fn visit_i64<E: de::Error>(self, seconds: i64) -> Result<Time, E> {
        self.visit_f64(seconds as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Time, E> {
        text.parse().map_err(E::custom)
    }
}

crate::column!(Time, i64, |time| time.0, |millis| Ok(Time(millis)));
crate::api_schema!(Time, Integer, |schema| schema.description(Some("Unix seconds")).examples([1_789_795_200]));

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_writing_a_time_gives_the_same_moment() {
        for text in [
            "1789795200",
            " 1789795200.0 ",
            "2026-09-19T05:20:00Z",
            "2026-09-19 05:20:00z",
            "2026-09-19T14:20:00+09:00",
            "2026-09-19T14:20:00 09:00",
        ] {
            assert_eq!(text.parse::<Time>().unwrap().seconds(), 1_789_795_200, "{text}");
        }
    }

    #[test]
    fn what_is_not_a_time_is_refused() {
        for text in ["", "yesterday", "-1", "NaN", "inf", "1789795200000", "2026-09-19"] {
            assert!(text.parse::<Time>().is_err(), "{text}");
        }
    }
}
