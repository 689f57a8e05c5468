//! Decides, without I/O, what an attempt means for its endpoint.

use std::time::Duration;

use model::{EventId, Names, StatusReason, Time};

const EXHAUSTED_EVENTS_TO_DISABLE: usize = 5;
const FAILURE_TO_SUSPEND: Duration = Duration::from_hours(24);
const PAUSE_THAT_RESETS: Duration = Duration::from_hours(3);
/// How long an endpoint fails before it is called failing.
pub const FAILING_AFTER: Duration = Duration::from_mins(5);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HealthRule {
    /// Disabled when several different events in a row use up every attempt.
    ExhaustedEvents,
    /// The same; and disabled at once by a 410.
    ExhaustedEventsOrGone,
    /// Suspended once attempts have failed for a day. A long pause between failures starts the count again.
    DayOfFailure,
}

impl HealthRule {
    pub fn stops_at_once(self, response_status: Option<i64>) -> bool {
        self == HealthRule::ExhaustedEventsOrGone && response_status == Some(410)
    }
}

/// What has happened since the last success.
#[derive(Clone, Debug, Default, PartialEq, sqlx::FromRow)]
pub struct Health {
    pub first_failure_at: Option<Time>,
    pub last_failure_at: Option<Time>,
    pub exhausted_events: Names,
}

/// A failed attempt of a queued delivery. Tests and replays never count against an endpoint.
#[derive(Clone, Copy)]
pub struct Failure {
    pub at: Time,
    pub response_status: Option<i64>,
    /// Set if the attempt was that event's last.
    pub exhausted: Option<EventId>,
}

impl Health {
    /// Answers why the endpoint must stop, if it must.
    pub fn fail(&mut self, rule: HealthRule, failure: Failure) -> Option<StatusReason> {
        if rule == HealthRule::DayOfFailure
            && self.last_failure_at.is_some_and(|last| failure.at.since(last) > PAUSE_THAT_RESETS)
        {
            self.first_failure_at = None;
        }
        let first = *self.first_failure_at.get_or_insert(failure.at);
        self.last_failure_at = self.last_failure_at.max(Some(failure.at));
        match rule {
            _ if rule.stops_at_once(failure.response_status) => Some(StatusReason::Gone),
            HealthRule::DayOfFailure => {
                (failure.at.since(first) >= FAILURE_TO_SUSPEND).then_some(StatusReason::FailedForADay)
            }
            HealthRule::ExhaustedEvents | HealthRule::ExhaustedEventsOrGone => {
                let event = failure.exhausted?.to_string();
                self.exhausted_events = self.exhausted_events.iter().chain([&event]).collect();
                (self.exhausted_events.len() >= EXHAUSTED_EVENTS_TO_DISABLE).then_some(StatusReason::RetriesExhausted)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use model::Id;

    use super::*;

    fn exhaust(health: &mut Health, event: u64) -> Option<StatusReason> {
        let failure =
            Failure { at: Time::default(), response_status: None, exhausted: Some(EventId::compose(event, 0)) };
        health.fail(HealthRule::ExhaustedEvents, failure)
    }

    #[test]
    fn a_day_of_failure_suspends_unless_a_pause_of_over_three_hours_broke_it() {
        let fail = |health: &mut Health, seconds: i64| {
            health.fail(
                HealthRule::DayOfFailure,
                Failure { at: Time::from_millis(seconds * 1000), response_status: None, exhausted: None },
            )
        };
        let mut health = Health::default();
        for seconds in (0..8).map(|step| step * 3 * 3600).chain([24 * 3600 - 1]) {
            assert_eq!(fail(&mut health, seconds), None);
        }
        assert_eq!(fail(&mut health.clone(), 24 * 3600), Some(StatusReason::FailedForADay));
        assert_eq!(fail(&mut health.clone(), 27 * 3600 - 1), Some(StatusReason::FailedForADay));
        assert_eq!(fail(&mut health, 27 * 3600), None);
    }

    #[test]
    fn the_fifth_different_event_disables() {
        let mut health = Health::default();
        for event in [1, 2, 3, 4, 4, 1] {
            assert_eq!(exhaust(&mut health, event), None);
        }
        assert_eq!(exhaust(&mut health, 5), Some(StatusReason::RetriesExhausted));
    }
}
