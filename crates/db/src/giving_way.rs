//! Lets an urgent transaction interrupt one that nobody waits for.

use std::{pin::pin, time::Duration};

use tokio::sync::watch;

use crate::{Db, Error, Result};

const LONGEST_PAUSE: Duration = Duration::from_millis(3);

/// Counts an urgent transaction until it is dropped.
#[must_use]
pub struct Urgency<'d>(&'d watch::Sender<u32>);

impl Drop for Urgency<'_> {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}

impl Db {
    /// To be held from before a transaction begins until it has committed.
    pub fn urgency(&self) -> Urgency<'_> {
        self.urgent.send_modify(|count| *count += 1);
        Urgency(&self.urgent)
    }

    /// Runs a transaction's `statements`, and gives way to the first urgent one that comes meanwhile.
    ///
    /// On Postgres they pause, to leave it the cores. On SQLite it needs the writer, so they end with
    /// the one in hand. The caller drops its transaction and runs another without this, so that it cannot starve.
    pub async fn giving_way<T>(&self, statements: impl Future<Output = T>) -> Result<T> {
        let (mut statements, mut urgent) = (pin!(statements), self.urgent.subscribe());
        tokio::select! {
            biased;
            _ = urgent.wait_for(|count| *count > 0) => {}
            done = &mut statements => return Ok(done),
        }
        if self.is_sqlite() {
            return Err(Error::GaveWay);
        }
        self.let_urgent_pass().await;
        Ok(statements.await)
    }

    /// Waits until no urgent transaction is under way, but only for a moment.
    pub async fn let_urgent_pass(&self) {
        let _ = tokio::time::timeout(LONGEST_PAUSE, self.urgent.subscribe().wait_for(|count| *count == 0)).await;
    }
}
