//! Decides, without I/O, what an attempt means for its endpoint.

use std::time::Duration;

use model::{EventId, Names, StatusReason, Time};

const EXHAUSTED_EVENTS_TO_DISABLE: usize = 5;
/// How long an endpoint fails before it is called failing.
pub const FAILING_AFTER: Duration = Duration::from_mins(5);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HealthRule {
    /// Disabled when several different events in a row use up every attempt.
    ExhaustedEvents,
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
    /// Set if the attempt was that event's last.
    pub exhausted: Option<EventId>,
}

impl Health {
    /// Answers why the endpoint must stop, if it must.
    pub fn fail(&mut self, rule: HealthRule, failure: Failure) -> Option<StatusReason> {
        self.first_failure_at.get_or_insert(failure.at);
        self.last_failure_at = self.last_failure_at.max(Some(failure.at));
        match rule {
            HealthRule::ExhaustedEvents => {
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
        let failure = Failure { at: Time::default(), exhausted: Some(EventId::compose(event, 0)) };
        health.fail(HealthRule::ExhaustedEvents, failure)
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
