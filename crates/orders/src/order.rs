//! An order: its row, what the APIs show of it, and the events that its steps emit.

use accounts::Result;
use delivery::{Audience, Draft, Recipients, Recorder};
use model::{
    EndReason, Environment, EventId, Id, LocationId, OrderId, OrderState, OrderStatus, PaymentStatus, Time, Workspace,
    event_type, object_tag,
};
use serde::Serialize;
use serde_json::json;
use utoipa::ToSchema;

use crate::{
    content::{Content, Payment, Stored},
    workflow::Effect,
};

/// Holds for an open order, in the words of the index `open_orders`.
pub const IS_OPEN: &str = "status IN ('PENDING', 'ACCEPTED', 'READY')";

/// Every type that a step can emit.
pub const ORDER_EVENTS: [&str; 5] = [
    event_type::ORDER_CREATED,
    event_type::VALIDATION_REQUESTED,
    event_type::ORDER_NOTIFICATION,
    event_type::ORDER_PAID,
    event_type::ORDER_CANCELLED,
];

#[derive(Clone, sqlx::FromRow)]
pub struct Row {
    pub id: OrderId,
    pub location_id: LocationId,
    /// The app that received it.
    #[sqlx(flatten)]
    pub workspace: Workspace,
    #[sqlx(flatten)]
    pub state: OrderState,
    pub reason_detail: Option<String>,
    pub notification_id: Option<EventId>,
    #[sqlx(rename = "content")]
    pub stored: Stored,
}

object_tag!(OrderObject = "order");

/// An order without its live status or its payment.
#[derive(Clone, Serialize, ToSchema)]
pub struct OrderContent {
    object: OrderObject,
    pub id: OrderId,
    livemode: bool,
    created: Time,
    location_id: LocationId,
    #[serde(flatten)]
    content: Content,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct Order {
    #[serde(flatten)]
    pub content: OrderContent,
    status: OrderStatus,
    /// Why it was rejected or cancelled.
    reason: Option<EndReason>,
    /// The same, in the words of whoever did it.
    reason_detail: Option<String>,
    /// When the time to validate it or decide on it runs out.
    answer_by: Option<Time>,
    payment_status: PaymentStatus,
    payment: Payment,
}

impl Row {
    fn content(&self) -> OrderContent {
        OrderContent {
            object: OrderObject::Tag,
            id: self.id,
            livemode: self.workspace.environment == Environment::Live,
            created: self.id.created_at(),
            location_id: self.location_id,
            content: self.stored.content.clone(),
        }
    }

    pub fn shown(self) -> Order {
        let OrderState { status, reason, payment_status, deadline, .. } = self.state;
        let (content, payment) =
            (self.content(), Payment { provider: Some(self.stored.payment_provider), status: payment_status });
        Order {
            content,
            status,
            reason,
            reason_detail: self.reason_detail,
            answer_by: deadline,
            payment_status,
            payment,
        }
    }

    /// Adds the events of `effects`. Only the app that received the order learns its content; the
    /// summaries that other apps get name no customer, and so carry nobody's free text.
    pub fn emit(&mut self, effects: &[Effect], recorder: &mut Recorder) -> Result<()> {
        let (receiver, Content { totals, fulfillment_type, .. }) = (self.workspace.app_id, &self.stored.content);
        let everyone = Recipients::Granted { except: None };
        for effect in effects {
            let (status, total, currency) = (self.state.status, totals.total, &totals.currency);
            let (name, to, mut data) = match *effect {
                Effect::Created => {
                    let summary = json!({"status": status, "fulfillment_type": fulfillment_type, "total": total, "currency": currency});
                    (event_type::ORDER_CREATED, everyone, summary)
                }
                Effect::RequestValidation => {
                    (event_type::VALIDATION_REQUESTED, Recipients::Only(receiver), json!(self.content()))
                }
                Effect::Notify | Effect::NotifyAgain => {
                    (event_type::ORDER_NOTIFICATION, Recipients::Only(receiver), json!(self.content()))
                }
                Effect::Paid => (event_type::ORDER_PAID, everyone, json!({"total": total, "currency": currency})),
                Effect::Ended { by_receiver } => {
                    let others = Recipients::Granted { except: by_receiver.then_some(receiver) };
                    (event_type::ORDER_CANCELLED, others, json!({"status": status, "reason": self.state.reason}))
                }
            };
            (data["order_id"], data["location_id"]) = (json!(self.id), json!(self.location_id));
            let draft = Draft::emitted(name, Audience::Location(self.location_id, to), &data)?;
            let published = recorder.add(&draft.of_order(self.id))?;
            if *effect == Effect::Notify {
                self.notification_id = published.first().map(|event| event.id);
            }
        }
        Ok(())
    }
}
