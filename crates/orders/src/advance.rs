//! Takes an order a step on. Each step commits together with its events and its tickets.

use accounts::{Access, Operator, Result, text};
use db::{Input, Tx};
use delivery::{Audience, Recipients};
use model::{Action, Environment, OrderId, Problem, Right, limits, scope};

use crate::{
    Call, Order, Orders,
    order::{ORDER_EVENTS, Row},
    read::{find_order, received_order},
    workflow::{Effect, Flow},
};

const LOCKED: &str = "/*pg FOR UPDATE*/";
const TIMEOUTS_A_BATCH: usize = 200;

/// An order's id, and every column that a step can change.
pub fn state_columns(orders: &[Row]) -> Input<'_, Row> {
    Input::new(orders)
        .key("id", |row| row.id)
        .column("status", |row| row.state.status)
        .column("reason", |row| row.state.reason)
        .column("validation", |row| row.state.validation)
        .column("notified", |row| row.state.notified)
        .column("payment_status", |row| row.state.payment_status)
        .column("deadline", |row| row.state.deadline)
        .column("reason_detail", |row| &row.reason_detail)
        .column("notification_id", |row| row.notification_id)
}

impl Orders {
    /// A call by the app that received the order. In the sandbox it may also play the customer.
    pub async fn call_as_app(&self, access: &Access, id: OrderId, call: Call, detail: Option<&str>) -> Result<Order> {
        let _urgency = self.db.urgency();
        let mut tx = self.db.begin().await?;
        let order = received_order(tx.conn(), access, id, Right::changing(scope::ORDERS_WRITE), LOCKED).await?;
        if call.is_the_platforms() && access.environment != Environment::Test {
            return Err(Problem::not_found("order").into());
        }
        let action = match call {
            Call::Resend => Some(Action::OrderResent),
            Call::Pay | Call::CancelByCustomer => Some(Action::TestOrderChanged),
            _ => None,
        };
        self.call(tx, order, call, detail, action.map(|action| (access, action))).await
    }

    pub async fn call_as_platform(&self, _: &Operator, id: OrderId, call: Call, detail: Option<&str>) -> Result<Order> {
        let _urgency = self.db.urgency();
        let mut tx = self.db.begin().await?;
        let order = find_order(tx.conn(), id, LOCKED).await?;
        self.call(tx, order, call, detail, None).await
    }

    async fn call(
        &self,
        mut tx: Tx,
        mut order: Row,
        call: Call,
        detail: Option<&str>,
        audited: Option<(&Access, Action)>,
    ) -> Result<Order> {
        let detail = text::paragraph("reason", detail.unwrap_or_default(), limits::DESCRIPTION_CHARS)?;
        let mut flow = Flow::resume(order.state, self.clock.now(), self.settings.decision_window);
        let was_open = flow.state.status.is_open();
        let answer = flow.call(call);
        if was_open && flow.state.reason.is_some() {
            order.reason_detail = detail;
        }
        if let (Ok(()), Some((access, action))) = (&answer, audited) {
            self.accounts.audit(&mut tx, access.into(), action, order.id.to_string()).await?;
        }
        // A timeout that this call came upon is committed, even though the call is then refused.
        if flow.state != order.state || !flow.effects.is_empty() {
            order = self.commit_steps(tx, vec![(order, flow)]).await?.remove(0);
        }
        Ok(answer.map(|()| order.shown())?)
    }

    /// Of several nodes, one gets each order. Answers whether there may be more.
    pub(crate) async fn time_out_orders(&self) -> Result<bool> {
        let (now, due) =
            (self.clock.now(), "FROM orders WHERE deadline IS NOT NULL AND deadline <= $1 ORDER BY deadline LIMIT $2");
        if !self.db.query(["SELECT 1", due]).bind(now).bind(1i64).exists().await? {
            return Ok(false);
        }
        let mut tx = self.db.begin().await?;
        let orders: Vec<Row> = tx
            .query(["SELECT *", due, "/*pg FOR UPDATE SKIP LOCKED*/"])
            .bind(now)
            .bind(TIMEOUTS_A_BATCH as i64)
            .all()
            .await?;
        let step = |order: Row| {
            let flow = Flow::resume(order.state, now, self.settings.decision_window);
            (order, flow)
        };
        Ok(self.commit_steps(tx, orders.into_iter().map(step).collect()).await?.len() == TIMEOUTS_A_BATCH)
    }

    async fn commit_steps(&self, mut tx: Tx, steps: Vec<(Row, Flow)>) -> Result<Vec<Row>> {
        let emitting = steps.iter().filter(|(_, flow)| !flow.effects.is_empty());
        let audiences: Vec<_> =
            emitting.map(|(order, _)| Audience::Location(order.location_id, Recipients::Connected)).collect();
        let types = if audiences.is_empty() { Vec::new() } else { ORDER_EVENTS.into() };
        let mut recorder = self.recorder(&mut tx, types, audiences).await?;
        let (mut orders, mut notified, mut ended) = (Vec::new(), Vec::new(), Vec::new());
        for (mut order, flow) in steps {
            order.state = flow.state;
            order.emit(&flow.effects, &mut recorder)?;
            notified.extend(flow.effects.contains(&Effect::Notify).then_some(orders.len()));
            ended.extend(flow.effects.iter().any(|effect| matches!(effect, Effect::Ended { .. })).then_some(order.id));
            orders.push(order);
        }
        let set = "status = input.status, reason = input.reason, validation = input.validation, notified = input.notified,
                   payment_status = input.payment_status, deadline = input.deadline, reason_detail = input.reason_detail,
                   notification_id = input.notification_id";
        state_columns(&orders).update(tx.conn(), "orders", set, "").run().await?;
        self.queue_tickets(&mut tx, notified.into_iter().map(|at| &orders[at]).collect()).await?;
        self.void_tickets(&mut tx, ended).await?;
        recorder.commit(tx).await?;
        Ok(orders)
    }
}
