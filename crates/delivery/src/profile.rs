//! Profiles: an endpoint's wire format, retry schedule and health rule, as values that the one sender reads.

use std::time::Duration;

use model::{EndpointId, Id, Profile, Time};
use signature::{Key, Scheme};

use crate::{Core, Event, health::HealthRule};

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

impl Policy<'_> {
    /// The wait after attempt `number` has failed, or `None` if it was the last. `chance` is from 0 to 1.
    pub fn gap_after(&self, number: i64, chance: f64) -> Option<Duration> {
        let gap = self.gaps.get(usize::try_from(number - 1).ok()?)?;
        Some(gap.mul_f64(1.0 + JITTER * chance))
    }
}

impl Core {
    pub fn default_profile(&self) -> Profile {
        self.settings.default_profile
    }

    /// The profile's own policy, but for what the operator has set.
    pub(crate) fn policy(&self, profile: Profile) -> Policy<'_> {
        let own = match profile {
            Profile::Maple => MAPLE,
        };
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
    }
}

/// The same for every attempt. Ids and type names need no escaping, and `data` goes in as published.
pub fn body(profile: Profile, event: &Event) -> Vec<u8> {
    let Event { id, event_type, data, .. } = event;
    let head = match profile {
        Profile::Maple => {
            let created = id.created_at().seconds();
            format!(r#"{{"object":"event","id":"{id}","type":"{event_type}","created":{created},"data":"#)
        }
    };
    [head.as_bytes(), data, b"}"].concat()
}

/// What an attempt's headers are made from.
pub struct Signing<'a> {
    pub endpoint_id: EndpointId,
    pub url: &'a str,
    pub keys: &'a [Key],
    pub event: &'a Event,
    pub at: Time,
}

pub fn headers(profile: Profile, signing: &Signing<'_>, body: &[u8]) -> Vec<(&'static str, String)> {
    let Signing { endpoint_id, url, keys, event, at } = signing;
    match profile {
        Profile::Maple => {
            let scheme = Scheme::Maple { endpoint_id: &endpoint_id.to_string(), url };
            vec![
                ("maple-webhook-id", event.id.to_string()),
                ("maple-webhook-signature", scheme.sign(keys, at.seconds(), body)),
            ]
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_grows_by_up_to_a_tenth_and_the_ninth_attempt_is_the_last() {
        assert_eq!(MAPLE.gap_after(1, 0.0), Some(seconds(10)));
        assert_eq!(MAPLE.gap_after(1, 1.0), Some(seconds(11)));
        assert_eq!(MAPLE.gap_after(8, 0.0), Some(hours(6)));
        assert_eq!(MAPLE.gap_after(9, 0.0), None);
    }
}
