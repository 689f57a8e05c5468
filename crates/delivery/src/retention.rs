//! Deletes the history that is older than the operator keeps, in small batches, and never what is pending.

use std::{collections::HashSet, time::Duration};

use accounts::Result;
use db::Tx;
use model::{DeliveryId, DeliveryStatus, EndpointId, EventId, Id, RecoveryId, Time, limits::DAY};

use crate::{Core, history::DeliveryKey};

pub const PRUNE_INTERVAL: Duration = Duration::from_secs(60);
/// Whoever deletes history claims this first, so no two of them lock the same rows.
pub const DELETING: &str = "spile: deleting history";
const ROWS: i64 = 200;
const ENDPOINTS: i64 = 20;

/// Where a pass has got to. What must stay is passed over until the next.
#[derive(Default)]
pub enum Pass {
    #[default]
    Beginning,
    Events(EventId),
    Endpoints(EndpointId),
}

impl Core {
    /// What was created before this is no longer kept.
    pub fn kept_since(&self) -> Option<Time> {
        self.settings.retention.map(|kept| self.clock.now() - kept)
    }

    /// Answers whether there may be more.
    pub(crate) async fn prune_history(&self, pass: &mut Pass) -> Result<bool> {
        let Some(cutoff) = self.kept_since() else { return Ok(false) };
        let mut tx = self.db.begin().await?;
        if !tx.claim(DELETING).await? {
            return Ok(true);
        }
        let next = match *pass {
            Pass::Beginning => self.prune_events(&mut tx, Id::from_bits(0), cutoff).await?,
            Pass::Events(from) => self.prune_events(&mut tx, from, cutoff).await?,
            Pass::Endpoints(from) => prune_summaries(&mut tx, from, cutoff).await?,
        };
        tx.commit().await?;
        *pass = next;
        Ok(!matches!(pass, Pass::Beginning))
    }

    /// An event goes with all its deliveries, once the last of them has ended and is as old. A test has no event.
    async fn prune_events(&self, tx: &mut Tx, from: EventId, cutoff: Time) -> Result<Pass> {
        let mut before = EventId::first_at(cutoff);
        for sql in [
            "SELECT id FROM events WHERE id >= $1 AND id < $2 ORDER BY id LIMIT 1 OFFSET $3",
            "SELECT event_id FROM deliveries WHERE event_id >= $1 AND event_id < $2 ORDER BY event_id LIMIT 1 OFFSET $3",
        ] {
            let last: Option<EventId> = tx.query(sql).bind(from).bind(before).bind(ROWS).column().await?.pop();
            before = last.map_or(before, Id::next);
        }
        // Locked before their deliveries are read, so that none is queued again in between.
        let events = tx.query("SELECT id FROM events WHERE id >= $1 AND id < $2 ORDER BY id /*pg FOR UPDATE*/");
        let events: Vec<EventId> = events.bind(from).bind(before).column().await?;
        let sql = "SELECT event_id, endpoint_id, id, status FROM deliveries WHERE event_id >= $1 AND event_id < $2";
        let deliveries: Vec<(EventId, EndpointId, DeliveryId, DeliveryStatus)> =
            tx.query(sql).bind(from).bind(before).all().await?;
        let staying = deliveries
            .iter()
            .filter(|(.., id, status)| *status == DeliveryStatus::Pending || id.created_at() >= cutoff);
        let staying: HashSet<EventId> = staying.map(|(event, ..)| *event).collect();
        let keys =
            deliveries.into_iter().map(|(event_id, endpoint_id, id, _)| DeliveryKey { event_id, endpoint_id, id });
        self.delete_deliveries(tx, &keys.filter(|key| !staying.contains(&key.event_id)).collect::<Vec<_>>()).await?;
        let events: Vec<EventId> = events.into_iter().filter(|event| !staying.contains(event)).collect();
        tx.conn().among("DELETE FROM events WHERE id IN (?)", events).run().await?;
        Ok(if before < EventId::first_at(cutoff) { Pass::Events(before) } else { Pass::Endpoints(Id::from_bits(0)) })
    }
}

/// The charts' counts and the recoveries that have ended, a few endpoints at a time.
async fn prune_summaries(tx: &mut Tx, from: EndpointId, cutoff: Time) -> Result<Pass> {
    let endpoints = tx.query("SELECT id FROM endpoints WHERE id >= $1 ORDER BY id LIMIT $2").bind(from).bind(ENDPOINTS);
    let Some(last) = endpoints.column::<EndpointId>().await?.pop() else { return Ok(Pass::Beginning) };
    let within = "WHERE endpoint_id >= $1 AND endpoint_id <= $2 AND";
    let tallies = tx.query(["DELETE FROM tallies", within, "span <> 'ever' AND start < $3 AND pending = 0"]);
    tallies.bind(from).bind(last).bind(cutoff - DAY).run().await?;
    let recoveries = tx.query(["DELETE FROM recoveries", within, "id < $3 AND status <> 'running'"]);
    recoveries.bind(from).bind(last).bind(RecoveryId::first_at(cutoff)).run().await?;
    Ok(Pass::Endpoints(last.next()))
}
