//! Jobs that delete take small steps while new events arrive, so that none waits long for the writer.

use std::time::Duration;

use crate::Core;

/// Rows that take about as long to write as one event does to commit.
const SMALL_STEP: i64 = 16;
const STEP_REST: Duration = Duration::from_millis(3);
const LARGE_STEP: i64 = 500;
/// How long after a new event they go on giving way.
const GIVING_WAY: Duration = Duration::from_millis(250);

impl Core {
    fn events_are_arriving(&self) -> bool {
        self.last_event.lock().is_some_and(|last| last.elapsed() < GIVING_WAY)
    }

    /// Rests if need be, and answers how many rows the next step may delete.
    pub async fn next_step(&self) -> i64 {
        if !self.events_are_arriving() {
            return LARGE_STEP;
        }
        tokio::time::sleep(STEP_REST).await;
        SMALL_STEP
    }
}
