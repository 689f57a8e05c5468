//! Profiles: an endpoint's wire format, retry schedule and health rule, as values that the one sender reads.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use chrono::SecondsFormat;
use model::{DeliveryId, Id, Problem, Profile, Time, limits::HOUR};
use signature::{Key, Scheme};

use crate::{Core, Event, health::HealthRule, sender::Report};

const fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

const fn minutes(count: u64) -> Duration {
    Duration::from_mins(count)
}

const fn hours(count: u64) -> Duration {
    Duration::from_hours(count)
}

/// Gaps grow by a random part of this, so that retries after an outage do not all come at once.
const JITTER: f64 = 0.1;
/// The most that a receiver's `Retry-After` adds to a gap.
const MOST_ADDED: Duration = HOUR;

const SHORTEST_SECRET: usize = 16;
/// As the Standard Webhooks specification has it.
const SHORTEST_STANDARD_KEY: usize = 24;
const LONGEST_SECRET: usize = 256;

#[derive(Clone, Copy)]
pub struct Policy<'a> {
    /// For a whole attempt, DNS included.
    pub timeout: Duration,
    pub gaps: &'a [Duration],
    pub health: HealthRule,
}

const MAPLE: Policy = Policy {
    timeout: seconds(15),
    gaps: &[seconds(10), seconds(30), minutes(2), minutes(5), minutes(15), hours(1), hours(3), hours(6)],
    health: HealthRule::ExhaustedEvents,
};

const SAYREN: Policy = Policy {
    timeout: seconds(10),
    gaps: &[minutes(1), minutes(5), minutes(30), hours(2)],
    health: HealthRule::DayOfFailure,
};

const STANDARD: Policy = Policy {
    timeout: seconds(15),
    gaps: &[seconds(5), minutes(5), minutes(30), hours(2), hours(5), hours(10), hours(14), hours(20), hours(24)],
    health: HealthRule::ExhaustedEventsOrGone,
};

pub fn own_policy(profile: Profile) -> Policy<'static> {
    match profile {
        Profile::Maple => MAPLE,
        Profile::Sayren => SAYREN,
        Profile::Standard => STANDARD,
    }
}

impl Policy<'_> {
    /// The wait after attempt `number`, or `None` if no other follows it. `chance` is from 0 to 1.
    pub fn gap_after(&self, number: i64, report: &Report, chance: f64) -> Option<Duration> {
        report.error_code.filter(|_| !self.health.stops_at_once(report.response_status))?;
        let gap = *self.gaps.get(usize::try_from(number - 1).ok()?)?;
        let asked = report.retry_after.unwrap_or_default().min(gap + MOST_ADDED);
        Some(gap.mul_f64(1.0 + JITTER * chance).max(asked))
    }
}

impl Core {
    pub fn default_profile(&self) -> Profile {
        self.settings.default_profile
    }

    /// The profile's own policy, but for what the operator has set.
    pub(crate) fn policy(&self, profile: Profile) -> Policy<'_> {
        let own = own_policy(profile);
        Policy {
            timeout: self.settings.attempt_timeout.unwrap_or(own.timeout),
            gaps: self.settings.retry_schedule.as_deref().unwrap_or(own.gaps),
            ..own
        }
    }

    pub(crate) fn longest_attempt(&self) -> Duration {
        Profile::ALL.iter().map(|profile| self.policy(*profile).timeout).max().unwrap_or_default()
    }
}

pub fn new_secret(profile: Profile) -> String {
    match profile {
        Profile::Maple => accounts::random_token("mwhsec_"),
        Profile::Sayren => accounts::random_token("whsec_"),
        Profile::Standard => format!("whsec_{}", BASE64_STANDARD.encode(rand::random::<[u8; 32]>())),
    }
}

/// The secret that a receiver has already, if one is given and is fit for the profile; or else a new one.
pub fn given_or_new_secret(profile: Profile, given: Option<&str>) -> Result<String, Problem> {
    const FIELD: &str = "signing_secret";
    let Some(given) = given else { return Ok(new_secret(profile)) };
    let secret = accounts::text::line(FIELD, given, LONGEST_SECRET)?;
    let (bytes, least, unit) = match profile {
        Profile::Standard => {
            (signature::decode_secret(&secret).map(|key| key.len()), SHORTEST_STANDARD_KEY, "bytes, once decoded")
        }
        _ => (Some(secret.chars().count()), SHORTEST_SECRET, "characters"),
    };
    match bytes {
        None => Err(Problem::invalid(FIELD, "A secret of the standard profile is whsec_ and then base64.")),
        Some(bytes) if bytes < least => {
            Err(Problem::invalid(FIELD, format!("This is too short. Use at least {least} {unit}.")))
        }
        Some(_) => Ok(secret),
    }
}

pub fn key(profile: Profile, secret: &str) -> Option<Key> {
    if profile == Profile::Standard { Key::decoded(secret) } else { Key::whole(secret) }
}

/// The same for every attempt. Ids and type names need no escaping, and `data` goes in as published.
pub fn body(profile: Profile, event: &Event) -> Vec<u8> {
    let Event { id, event_type, data, location_id, .. } = event;
    let created = || id.created_at().utc().to_rfc3339_opts(SecondsFormat::Millis, true);
    let head = match profile {
        Profile::Maple => {
            let created = id.created_at().seconds();
            format!(r#"{{"object":"event","id":"{id}","type":"{event_type}","created":{created},"data":"#)
        }
        Profile::Sayren => {
            let store = location_id.map_or("null".into(), |location| format!(r#""{location}""#));
            format!(r#"{{"id":"{id}","type":"{event_type}","createdAt":"{}","storeId":{store},"data":"#, created())
        }
        Profile::Standard => format!(r#"{{"id":"{id}","type":"{event_type}","timestamp":"{}","data":"#, created()),
    };
    [head.as_bytes(), data, b"}"].concat()
}

/// What an attempt's headers are made from.
#[derive(Clone, Copy)]
pub struct Signing<'a> {
    pub endpoint_id: &'a str,
    pub url: &'a str,
    pub keys: &'a [Key],
    pub event: &'a Event,
    pub delivery_id: DeliveryId,
    pub at: Time,
}

/// The signature comes last.
pub fn headers(profile: Profile, signing: Signing<'_>, body: &[u8]) -> Vec<(&'static str, String)> {
    let Signing { endpoint_id, url, keys, event, delivery_id, at } = signing;
    let (event_id, sign) = (event.id.to_string(), |scheme: Scheme<'_>| scheme.sign(keys, at.seconds(), body));
    match profile {
        Profile::Maple => {
            vec![("maple-webhook-id", event_id), ("maple-webhook-signature", sign(Scheme::Maple { endpoint_id, url }))]
        }
        Profile::Sayren => vec![
            ("user-agent", "Sayren-Webhooks/1.0".into()),
            ("sayren-event-id", event_id),
            ("sayren-event-type", event.event_type.clone()),
            ("sayren-delivery-id", delivery_id.to_string()),
            ("sayren-signature", sign(Scheme::Sayren)),
        ],
        Profile::Standard => {
            let signature = sign(Scheme::Standard { event_id: &event_id });
            vec![
                ("webhook-id", event_id),
                ("webhook-timestamp", at.seconds().to_string()),
                ("webhook-signature", signature),
            ]
        }
    }
}

#[cfg(test)]
mod tests {
    use model::ErrorCode;

    use super::*;

    fn refused(status: i64, retry_after: Option<Duration>) -> Report {
        Report { response_status: Some(status), error_code: Some(ErrorCode::Non2xx), retry_after, ..Report::default() }
    }

    #[test]
    fn a_gap_grows_by_up_to_a_tenth_and_the_ninth_attempt_is_the_last() {
        let report = refused(500, None);
        assert_eq!(MAPLE.gap_after(1, &report, 0.0), Some(seconds(10)));
        assert_eq!(MAPLE.gap_after(1, &report, 1.0), Some(seconds(11)));
        assert_eq!(MAPLE.gap_after(8, &report, 0.0), Some(hours(6)));
        assert_eq!(MAPLE.gap_after(9, &report, 0.0), None);
        assert_eq!(MAPLE.gap_after(1, &Report::default(), 0.0), None);
    }

    #[test]
    fn retry_after_lengthens_a_gap_by_up_to_an_hour_and_never_shortens_it() {
        let gap = |asked| MAPLE.gap_after(1, &refused(429, Some(asked)), 0.0);
        assert_eq!(
            [seconds(1), seconds(90), hours(9)].map(gap),
            [seconds(10), seconds(90), hours(1) + seconds(10)].map(Some)
        );
    }

    #[test]
    fn only_standard_gives_up_at_a_410() {
        assert_eq!(STANDARD.gap_after(1, &refused(410, None), 0.0), None);
        assert_eq!(MAPLE.gap_after(1, &refused(410, None), 0.0), Some(seconds(10)));
    }
}
