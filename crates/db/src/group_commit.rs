//! Shares one commit among every write that is waiting.
//!
//! The writer takes whatever has queued up, and when idle never waits for more. It runs as a task of
//! its own, so a caller that hangs up cannot cancel a write half-way.

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::{Mutex, OwnedSemaphorePermit, Semaphore, mpsc},
    time::Instant,
};

use crate::{Db, Error, Result, Tx};

const TRIES_UNDER_CONTENTION: u32 = 5;
const PAUSE_WHILE_UNAVAILABLE: Duration = Duration::from_millis(500);
const TRANSACTION_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, PartialEq)]
pub enum Priority {
    /// It goes ahead of others that wait for SQLite's one writer, and interrupts those that give way.
    Urgent,
    Ordinary,
    /// Its first try at a batch gives way to an urgent one: see [`Db::giving_way`].
    GivesWay,
}

/// What a [`GroupCommit`] does with its items. An item's weight is about its size in KiB.
pub trait Writer: Send + Sync + 'static {
    type Item: Send + Sync + 'static;
    type Written: Send;
    type Error: Failure;

    /// The weight that may wait. Past it, callers are refused or held back.
    const QUEUE_WEIGHT: u32;
    /// A batch takes no more items once it weighs this much.
    const BATCH_WEIGHT: u32;
    /// Whether to keep trying while the database is unavailable, rather than fail the items.
    const OUTLASTS_OUTAGES: bool;
    const PRIORITY: Priority = Priority::Ordinary;
    /// Whether, on Postgres, it writes two batches at once, so that one is prepared while the other commits.
    const OVERLAPS: bool = false;
    /// A batch also takes no more once its items make this many rows.
    const BATCH_ROWS: u32 = u32::MAX;
    /// The least time from one batch to the next, unless the first was full. Where nobody waits for
    /// the commit, fewer and larger batches cost less in all.
    const GATHERING: Duration = Duration::ZERO;

    fn rows(_: &Self::Item) -> u32 {
        1
    }

    /// May run more than once for the same items.
    fn write(
        &self,
        tx: &mut Tx,
        items: &[Self::Item],
    ) -> impl Future<Output = std::result::Result<Self::Written, Self::Error>> + Send;

    fn committed(&self, items: Vec<Self::Item>, written: Self::Written);

    fn failed(&self, items: Vec<Self::Item>, error: Self::Error);
}

/// A writer's error, which may be the database's.
pub trait Failure: From<Error> + std::fmt::Display + Send {
    fn of_database(&self) -> Option<&Error>;
}

fn is_unavailable(error: &impl Failure) -> bool {
    error.of_database().is_some_and(Error::is_unavailable)
}

/// The queue has no room.
#[derive(Debug)]
pub struct Full;

type Queued<W> = (<W as Writer>::Item, OwnedSemaphorePermit);

pub struct GroupCommit<W: Writer> {
    queue: mpsc::UnboundedSender<Queued<W>>,
    room: Arc<Semaphore>,
}

impl<W: Writer> GroupCommit<W> {
    /// The queue, and the task that must run to serve it.
    pub fn new(db: Db) -> (Self, Committer<W>) {
        let (queue, waiting) = mpsc::unbounded_channel();
        (
            GroupCommit { queue, room: Arc::new(Semaphore::new(W::QUEUE_WEIGHT as usize)) },
            Committer { db, waiting: Mutex::new(waiting) },
        )
    }

    /// No item takes more than half the room, or it would fit only an empty queue.
    pub fn try_submit(&self, item: W::Item, weight: u32) -> std::result::Result<(), Full> {
        let room = self.room.clone().try_acquire_many_owned(weight.min(W::QUEUE_WEIGHT / 2)).map_err(|_| Full)?;
        self.queue.send((item, room)).map_err(|_| Full)
    }

    /// Waits for room, not for the commit.
    pub async fn submit(&self, item: W::Item, weight: u32) {
        if let Ok(room) = self.room.clone().acquire_many_owned(weight.min(W::QUEUE_WEIGHT)).await {
            // If the committer is gone, so is the process.
            let _ = self.queue.send((item, room));
        }
    }

    /// Returns once everything submitted so far is committed or has failed.
    pub async fn drained(&self) {
        drop(self.room.acquire_many(W::QUEUE_WEIGHT).await);
    }
}

pub struct Committer<W: Writer> {
    db: Db,
    waiting: Mutex<mpsc::UnboundedReceiver<Queued<W>>>,
}

impl<W: Writer> Committer<W> {
    pub async fn run(self, writer: W) {
        if W::OVERLAPS && !self.db.is_sqlite() {
            tokio::join!(self.serve(&writer), self.serve(&writer));
        } else {
            self.serve(&writer).await;
        }
    }

    async fn serve(&self, writer: &W) {
        loop {
            let mut waiting = self.waiting.lock().await;
            let Some((first, mut room)) = waiting.recv().await else { return };
            let urgency = (W::PRIORITY == Priority::Urgent).then(|| self.db.urgency());
            // Whatever arrives during the wait for a connection joins this batch.
            let begun = if urgency.is_some() { self.db.begin_holding(None).await } else { self.db.begin().await };
            let (next, mut rows, mut items) = (Instant::now() + W::GATHERING, W::rows(&first), vec![first]);
            while room.num_permits() < W::BATCH_WEIGHT as usize
                && rows < W::BATCH_ROWS
                && let Ok((item, more_room)) = waiting.try_recv()
            {
                rows += W::rows(&item);
                items.push(item);
                room.merge(more_room);
            }
            let took_all = waiting.is_empty();
            drop(waiting);
            self.settle(writer, items, begun).await;
            drop((room, urgency));
            if took_all && next > Instant::now() {
                tokio::time::sleep_until(next).await;
            }
        }
    }

    /// Commits or fails every item. A batch that the database refuses is halved until the item at
    /// fault stands alone.
    async fn settle(&self, writer: &W, items: Vec<W::Item>, begun: Result<Tx>) {
        let mut begun = Some(begun);
        let mut batches = vec![items];
        while let Some(mut items) = batches.pop() {
            match self.persist(writer, &items, begun.take()).await {
                Ok(written) => writer.committed(items, written),
                Err(error) if is_unavailable(&error) || items.len() == 1 => writer.failed(items, error),
                Err(_) => {
                    let later = items.split_off(items.len() / 2);
                    batches.extend([later, items]);
                }
            }
        }
    }

    async fn persist(
        &self,
        writer: &W,
        items: &[W::Item],
        mut begun: Option<Result<Tx>>,
    ) -> std::result::Result<W::Written, W::Error> {
        let mut tries = 0;
        loop {
            tries += 1;
            let transaction = async {
                let mut tx = match begun.take() {
                    Some(tx) => tx?,
                    None => self.db.begin().await?,
                };
                let writing = writer.write(&mut tx, items);
                let gives_way = W::PRIORITY == Priority::GivesWay && tries == 1;
                let written = if gives_way { self.db.giving_way(writing).await?? } else { writing.await? };
                tx.commit().await?;
                Ok::<_, W::Error>(written)
            };
            match tokio::time::timeout(TRANSACTION_TIMEOUT, transaction)
                .await
                .unwrap_or_else(|_| Err(Error::TimedOut.into()))
            {
                Err(error)
                    if error.of_database().is_some_and(Error::is_contention) && tries < TRIES_UNDER_CONTENTION => {}
                Err(error) if is_unavailable(&error) && W::OUTLASTS_OUTAGES => {
                    tracing::warn!(%error, "cannot commit; trying again");
                    tokio::time::sleep(PAUSE_WHILE_UNAVAILABLE).await;
                }
                result => return result,
            }
        }
    }
}
