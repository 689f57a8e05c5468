//! Leases what is due in some lanes, as far as they have turns and their rate limits allow.

use std::{collections::HashMap, sync::Arc};

use accounts::Result;
use db::{Input, Sql, Tx};
use model::{AppId, DeliveryId, EndpointId, EventId, RecoveryId, Time};

use super::{
    Entry, Lease,
    lanes::Turn,
    pace::{self, Pace},
};
use crate::{Core, history::DeliveryKey, routing::Target};

const DUE: &str = "FROM queue WHERE lease = 0 AND endpoint_id = input.endpoint_id AND epoch = input.epoch
                   AND due_at <= input.now ORDER BY due_at LIMIT {room}";
const CLAIM_SQLITE: &str = "SELECT due.* FROM input CROSS JOIN queue due
                            WHERE due.endpoint_id = input.endpoint_id AND due.event_id IN (SELECT event_id {due})
                            ORDER BY due.due_at";
const CLAIM_POSTGRES: &str = "SELECT due.* FROM input CROSS JOIN LATERAL (SELECT * {due} FOR UPDATE SKIP LOCKED) due";

#[derive(sqlx::FromRow)]
pub(super) struct Due {
    pub event_id: EventId,
    pub endpoint_id: EndpointId,
    pub delivery_id: DeliveryId,
    weight: i64,
    pub attempts: i64,
    pub recovery_id: Option<RecoveryId>,
}

pub(super) struct Claimed {
    pub due: Due,
    pub target: Arc<Target>,
    pub turn: Turn,
    /// When its rate limit lets it begin.
    pub slot: Option<Time>,
}

/// What a claim leaves due in a lane.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Left {
    Nothing,
    Some,
    Throttled { app: AppId, until: Time },
}

/// What a transaction that has yet to commit has claimed. Dropping this gives the turns back.
pub struct Claims {
    pub(super) lease: Arc<Lease>,
    pub(super) claimed: Vec<Claimed>,
    pub(super) lanes: Vec<(EndpointId, Left)>,
}

impl Claims {
    pub fn under(lease: Arc<Lease>) -> Self {
        Claims { lease, claimed: Vec::new(), lanes: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.claimed.len()
    }

    pub fn left_some(&self) -> bool {
        self.lanes.iter().any(|(_, left)| *left != Left::Nothing)
    }
}

impl Core {
    /// Has as many of these new deliveries born claimed as their lane has turns for.
    pub(crate) fn claim_new(&self, claims: &mut Claims, target: &Arc<Target>, entries: &mut [Entry<'_>]) {
        for entry in entries {
            let Some(turn) = self.turn_for_new(target, entry.weight) else { break };
            entry.lease = claims.lease.id;
            let DeliveryKey { event_id, endpoint_id, id: delivery_id } = entry.key;
            let (weight, recovery_id) = (entry.weight.into(), entry.recovery_id);
            let due = Due { event_id, endpoint_id, delivery_id, weight, attempts: 0, recovery_id };
            claims.claimed.push(Claimed { due, target: target.clone(), turn, slot: None });
        }
    }

    /// `ready` is each lane with its room, and `targets` their endpoints as `tx` sees them.
    pub(crate) async fn claim_due(
        &self,
        tx: &mut Tx,
        claims: &mut Claims,
        ready: &[(EndpointId, u32)],
        targets: Vec<Arc<Target>>,
    ) -> Result<()> {
        let mut paces = pace::lock(tx, &targets, self.clock.now()).await?;
        let targets: HashMap<EndpointId, Arc<Target>> =
            targets.into_iter().map(|target| (target.endpoint.id, target)).collect();
        let mut due = self.read_due(tx, ready, &targets).await?;

        let mut claimed = Vec::new();
        for (endpoint, room) in ready {
            let rows = due.remove(endpoint).unwrap_or_default();
            let (found, before) = (rows.len(), claimed.len());
            claimed.extend(rows.into_iter().map_while(|due| {
                let pace = paces.get_mut(endpoint);
                let target = targets.get(endpoint).filter(|_| !pace.as_deref().is_some_and(Pace::is_spent))?.clone();
                let turn = self.lanes.turn_for_claimed(*endpoint, target.app.id, due.weight as u32)?;
                Some(Claimed { due, target, turn, slot: pace.map(Pace::take_slot) })
            }));
            let left = match paces.get(endpoint).filter(|pace| pace.is_spent()).zip(targets.get(endpoint)) {
                Some((pace, target)) => Left::Throttled { app: target.app.id, until: pace.resumes_at() },
                None if found >= room.next_power_of_two() as usize || claimed.len() - before < found => Left::Some,
                None => Left::Nothing,
            };
            claims.lanes.push((*endpoint, left));
        }
        let rows =
            Input::new(&claimed).key("event_id", |one| one.due.event_id).key("endpoint_id", |one| one.due.endpoint_id);
        rows.column("lease", |_| claims.lease.id).update(tx.conn(), "queue", "lease = input.lease", "").run().await?;
        claims.claimed.extend(claimed);
        pace::save(tx, &paces).await
    }

    /// Reads up to each lane's room, longest due first. Rooms are rounded up, so that lanes share a few statements.
    async fn read_due(
        &self,
        tx: &mut Tx,
        ready: &[(EndpointId, u32)],
        targets: &HashMap<EndpointId, Arc<Target>>,
    ) -> Result<HashMap<EndpointId, Vec<Due>>> {
        let mut by_room: HashMap<u32, Vec<&Target>> = HashMap::new();
        for (endpoint, room) in ready {
            by_room.entry(room.next_power_of_two()).or_default().extend(targets.get(endpoint).map(Arc::as_ref));
        }
        let (now, mut due) = (self.clock.now(), HashMap::<_, Vec<_>>::new());
        for (room, targets) in by_room {
            let lanes = Input::new(&targets).column("endpoint_id", |target| target.endpoint.id);
            let lanes = lanes.column("epoch", |target| target.epoch()).column("now", |_| now);
            let sql = Sql::from(tx.conn().pick(CLAIM_SQLITE, CLAIM_POSTGRES))
                .with("{due}", DUE)
                .with("{room}", Sql::number(room));
            for row in lanes.query(tx.conn(), sql).all::<Due>().await? {
                due.entry(row.endpoint_id).or_default().push(row);
            }
        }
        Ok(due)
    }
}
