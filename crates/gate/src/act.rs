//! Gate 5: runs the handler under a claim, and records how that went.

use crate::{
    Event,
    inbox::{Change, Claim, state, time},
    service::Shared,
};

impl Shared {
    /// Answers whether the handler succeeded and that is recorded. `on_failure` is what becomes of the event otherwise.
    pub(crate) async fn act(&self, claim: &Claim, event: Event, on_failure: impl FnOnce() -> Change) -> bool {
        let (id, event_type) = (self.loggable(&claim.key), event.event_type().to_owned());
        // In a task of its own, so that a panic is a failure like any other.
        let mut handler = tokio::spawn((self.handler)(event));
        let ended = loop {
            if let Ok(ended) = tokio::time::timeout(self.config.claim_time / 3, &mut handler).await {
                break ended;
            }
            let renewal = Change { due_at: Some(time(self.config.claim_time)), ..Change::default() };
            if let Ok(false) = self.inbox.change(claim, renewal).await {
                tracing::warn!(id, event_type, "another try has taken this event over; stopping this one");
                handler.abort();
                return false;
            }
        };
        // The handler's error is not logged here, because it may quote the payload.
        if !matches!(ended, Ok(Ok(()))) {
            tracing::warn!(id, event_type, attempt = claim.attempts, "the handler failed");
            let _ = self.inbox.change(claim, on_failure()).await;
            return false;
        }
        let processed =
            Change { state: Some(state::PROCESSED), due_at: Some(time(self.config.retention)), ..Change::default() };
        let recorded = matches!(self.inbox.change(claim, processed).await, Ok(true));
        tracing::debug!(id, event_type, recorded, "the handler succeeded");
        recorded
    }

    /// A business key is made of the payload, so it stays out of the log.
    pub(crate) fn loggable<'k>(&self, key: &'k str) -> &'k str {
        if self.config.shape.business_key.is_empty() { key } else { "(a business key)" }
    }
}
