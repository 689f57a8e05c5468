//! Places new orders, many to a commit.

use std::collections::{BTreeMap, HashMap};

use accounts::{Error, Operator, Result};
use db::{Input, Priority, Tx, Writer};
use delivery::{Answers, Audience, IdempotencyKey, Recipients, Recorded, Recorder};
use model::{
    AppId, Code, FieldCode, Id, Location, LocationId, LocationStatus, OrderId, PaymentStatus, Problem, Workspace,
    event_type,
};
use tokio::sync::oneshot;

use crate::{
    NewOrder, Order, Orders,
    content::Stored,
    order::{ORDER_EVENTS, Row},
    workflow::{Effect, Flow},
};

pub struct Placement {
    location_id: LocationId,
    stored: Stored,
    payment_status: PaymentStatus,
    key: Option<IdempotencyKey>,
}

impl Placement {
    pub(crate) fn new(order: NewOrder, key: Option<&str>) -> Result<Self> {
        let request = serde_json::to_vec(&order)?;
        let key = key.map(|name| IdempotencyKey::new("Idempotency-Key", name, [b"order", &request[..]])).transpose()?;
        let location_id = order.location_id.id();
        let (stored, payment_status) = order.checked()?;
        Ok(Placement { location_id, stored, payment_status, key })
    }
}

/// What an idempotency key remembers: with the request, enough to give the first answer again, and
/// nothing of the customer.
type Begun = (OrderId, Workspace, bool);
type Answer = std::result::Result<Order, Problem>;

/// The location's order receiver, if orders can be placed there.
fn receiver(location: Option<&Location>, recorder: &Recorder) -> std::result::Result<Workspace, Problem> {
    let missing =
        || Problem::field("location_id", FieldCode::NotFound, "There is no such location.").with_code(Code::NotFound);
    let location = location.ok_or_else(missing)?;
    if location.status != LocationStatus::Active {
        return Err(Problem::new(
            Code::LocationNotActive,
            format!("The location is {}, and takes no orders.", location.status),
        ));
    }
    let app_id = location.connected_app_id.filter(|app| recorder.is_active(*app));
    let app_id = app_id.ok_or_else(|| {
        Problem::new(Code::NoOrderReceiver, "No active app is connected to take this location's orders.")
    })?;
    Ok(Workspace { app_id, environment: location.environment })
}

impl Orders {
    pub async fn place_order(&self, _: &Operator, mut order: NewOrder, key: Option<&str>) -> Result<Order> {
        self.accounts.resolve_all::<LocationId>(vec![&mut order.location_id]).await?;
        let (reply, answer) = oneshot::channel();
        let busy =
            || Problem::unavailable("More orders are being placed than can be committed. Try again in a moment.");
        self.placements.try_submit((Placement::new(order, key)?, reply), 1).map_err(|_| busy())?;
        Ok(answer.await.map_err(|_| busy())??)
    }

    /// The one path that every order takes in. Its events are left in the recorder, to be written.
    pub(crate) async fn place(&self, tx: &mut Tx, placements: Vec<&Placement>) -> Result<(Vec<Answer>, Recorder)> {
        // The lock keeps each location's status and receiver as they are until the commit.
        let ids: Vec<LocationId> = placements.iter().map(|placement| placement.location_id).collect();
        let sql = "SELECT * FROM locations WHERE id IN (?) ORDER BY id /*pg FOR SHARE*/";
        let locations: Vec<Location> = tx.conn().among(sql, ids).all().await?;
        let mut sequences = lock_sequences(tx, &locations).await?;
        let audiences =
            locations.iter().map(|location| Audience::Location(location.id, Recipients::Connected)).collect();
        let mut recorder = self.recorder(tx, ORDER_EVENTS.into(), audiences).await?;
        let mut known =
            Answers::load(tx, placements.iter().filter_map(|placement| placement.key.as_ref()).collect()).await?;
        let locations: HashMap<LocationId, &Location> =
            locations.iter().map(|location| (location.id, location)).collect();

        let (mut answers, mut placed) = (Vec::new(), Vec::new());
        for placement in placements {
            let mut place_one = || -> Result<Row> {
                if let Some(begun) = known.recall(placement.key.as_ref())? {
                    return Ok(self.begin(placement, begun).0);
                }
                let workspace = receiver(locations.get(&placement.location_id).copied(), &recorder)?;
                let last = sequences.entry(workspace).or_insert(Id::from_bits(0));
                *last = self.clock.id_after(*last);
                let begun = (
                    *last,
                    workspace,
                    recorder.would_send(workspace, event_type::VALIDATION_REQUESTED, placement.location_id),
                );
                known.remember(placement.key.as_ref(), &begun)?;
                let (mut row, effects) = self.begin(placement, begun);
                row.emit(&effects, &mut recorder)?;
                placed.push(row.clone());
                Ok(row)
            };
            answers.push(place_one().map(Row::shown).map_err(Problem::from));
        }
        known.write(tx, self.clock.now()).await?;
        insert(tx, &placed, &sequences.into_iter().collect::<Vec<_>>()).await?;
        self.queue_tickets(tx, placed.iter().filter(|row| row.state.notified).collect()).await?;
        Ok((answers, recorder))
    }

    fn begin(&self, placement: &Placement, (id, workspace, validates): Begun) -> (Row, Vec<Effect>) {
        let Flow { state, effects, .. } =
            Flow::begin(validates, placement.payment_status, id.created_at(), self.settings.decision_window);
        let (location_id, stored) = (placement.location_id, placement.stored.clone());
        (Row { id, location_id, workspace, state, reason_detail: None, notification_id: None, stored }, effects)
    }
}

/// Answers the last order id of each app that is connected to one of `locations`.
async fn lock_sequences(tx: &mut Tx, locations: &[Location]) -> Result<BTreeMap<Workspace, OrderId>> {
    let connected =
        |location: &Location| Some(Workspace { app_id: location.connected_app_id?, environment: location.environment });
    let mut workspaces: Vec<Workspace> = locations.iter().filter_map(connected).collect();
    workspaces.sort();
    workspaces.dedup();
    let rows = Input::new(&workspaces)
        .column("app_id", |workspace| workspace.app_id)
        .column("environment", |workspace| workspace.environment);
    let rows = rows.column("last_order_id", |_| OrderId::from_bits(0));
    let lock = "ON CONFLICT (app_id, environment) DO UPDATE SET last_order_id = order_sequences.last_order_id
                RETURNING app_id, environment, last_order_id";
    let locked: Vec<(AppId, _, OrderId)> = rows.insert(tx.conn(), "order_sequences", lock).all().await?;
    Ok(locked.into_iter().map(|(app_id, environment, last)| (Workspace { app_id, environment }, last)).collect())
}

async fn insert(tx: &mut Tx, orders: &[Row], sequences: &[(Workspace, OrderId)]) -> Result<()> {
    let rows = crate::advance::state_columns(orders)
        .column("location_id", |row| row.location_id)
        .column("app_id", |row| row.workspace.app_id)
        .column("environment", |row| row.workspace.environment)
        .column("content", |row| &row.stored);
    rows.insert(tx.conn(), "orders", "").run().await?;
    let rows = Input::new(sequences)
        .key("app_id", |(of, _)| of.app_id)
        .key("environment", |(of, _)| of.environment)
        .column("last", |(_, last)| *last);
    rows.update(tx.conn(), "order_sequences", "last_order_id = input.last", "").run().await?;
    Ok(())
}

pub struct PlacementWriter(pub Orders);

impl Writer for PlacementWriter {
    type Item = (Placement, oneshot::Sender<Answer>);
    type Written = (Vec<Answer>, Recorded);
    type Error = Error;

    const QUEUE_WEIGHT: u32 = 1024;
    const BATCH_WEIGHT: u32 = 256;
    const OUTLASTS_OUTAGES: bool = false;
    const PRIORITY: Priority = Priority::Urgent;

    async fn write(&self, tx: &mut Tx, items: &[Self::Item]) -> Result<Self::Written> {
        let (answers, recorder) = self.0.place(tx, items.iter().map(|(placement, _)| placement).collect()).await?;
        Ok((answers, recorder.write(tx).await?))
    }

    fn committed(&self, items: Vec<Self::Item>, (answers, recorded): Self::Written) {
        recorded.dispatch();
        for ((_, reply), answer) in items.into_iter().zip(answers) {
            let _ = reply.send(answer);
        }
    }

    fn failed(&self, items: Vec<Self::Item>, error: Error) {
        let problem = Problem::from(error);
        for (_, reply) in items {
            let _ = reply.send(Err(problem.clone()));
        }
    }
}
