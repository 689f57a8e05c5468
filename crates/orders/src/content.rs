//! What the platform says of an order. Spile neither reprices it nor checks it against the menu.

use accounts::text;
use model::{
    PaymentStatus, Problem, Reference,
    limits::{DATA_DEPTH, DESCRIPTION_CHARS, NAME_CHARS},
    text_enum,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

const PAY_AT_STORE: &str = "pay_at_store";
/// What is left of an event's depth, inside the list of an item in the list of an order.
const MODIFIER_DEPTH: usize = DATA_DEPTH - 4;

text_enum! {
    pub enum FulfillmentType {
        Pickup = "pickup",
        Delivery = "delivery",
        DineIn = "dine_in",
    }
}

#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Customer {
    pub name: Option<String>,
    pub phone_last_four: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LineItem {
    pub name: String,
    pub menu_entity_id: Option<String>,
    #[schema(minimum = 1)]
    pub quantity: u32,
    /// In cents.
    pub base_price: u32,
    /// Each is a name, or an object with a `name`. They are passed on as they are given.
    #[serde(default)]
    pub modifiers: Vec<Value>,
}

pub fn modifier_name(modifier: &Value) -> Option<&str> {
    modifier.as_str().or(modifier["name"].as_str())
}

/// In cents.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Totals {
    pub currency: String,
    pub subtotal: u32,
    #[serde(default)]
    pub tax: u32,
    #[serde(default)]
    pub tip: u32,
    pub total: u32,
}

#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Payment {
    pub provider: Option<String>,
    #[serde(default)]
    pub status: PaymentStatus,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewOrder {
    pub location_id: Reference,
    pub fulfillment_type: FulfillmentType,
    pub customer: Customer,
    pub line_items: Vec<LineItem>,
    pub totals: Totals,
    pub notes: Option<String>,
    pub external_id: Option<String>,
    /// Without it, the order is to be paid for at the store.
    pub payment: Option<Payment>,
}

/// What a notification carries of an order.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Content {
    pub fulfillment_type: FulfillmentType,
    pub external_id: Option<String>,
    pub notes: Option<String>,
    pub customer: Customer,
    pub line_items: Vec<LineItem>,
    pub totals: Totals,
}

/// An order that has been checked, as it is stored.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stored {
    pub content: Content,
    pub payment_provider: String,
}

model::column!(Stored, Vec<u8>, |stored| serde_json::to_vec(stored).unwrap_or_default(), |json| Ok(
    serde_json::from_slice(&json)?
));

impl NewOrder {
    /// A customer's text may hold anything, so only its length is limited.
    pub(crate) fn checked(self) -> Result<(Stored, PaymentStatus), Problem> {
        let NewOrder { fulfillment_type, customer, line_items, mut totals, notes, external_id, payment, .. } = self;
        let Payment { provider, status } = payment.unwrap_or_default();
        for (field, text, most) in [
            ("notes", &notes, DESCRIPTION_CHARS),
            ("external_id", &external_id, NAME_CHARS),
            ("customer.name", &customer.name, NAME_CHARS),
            ("payment.provider", &provider, NAME_CHARS),
        ] {
            text::within(field, text.as_deref().unwrap_or_default(), most)?;
        }
        if customer
            .phone_last_four
            .as_ref()
            .is_some_and(|digits| digits.len() != 4 || !digits.bytes().all(|digit| digit.is_ascii_digit()))
        {
            return Err(Problem::invalid("customer.phone_last_four", "Use exactly four digits."));
        }
        if line_items.is_empty() {
            return Err(Problem::invalid("line_items", "An order needs at least one item."));
        }
        for (index, item) in line_items.iter().enumerate() {
            item.check().map_err(|problem| problem.inside(&format!("line_items[{index}]")))?;
        }
        totals.currency = totals.currency.trim().to_ascii_uppercase();
        if totals.currency.len() != 3 || !totals.currency.bytes().all(|letter| letter.is_ascii_uppercase()) {
            return Err(Problem::invalid("totals.currency", "Use a code of three letters, such as USD."));
        }
        let content = Content { fulfillment_type, external_id, notes, customer, line_items, totals };
        Ok((Stored { content, payment_provider: provider.unwrap_or(PAY_AT_STORE.into()) }, status))
    }
}

impl LineItem {
    /// A modifier's other fields can hold anything.
    pub(crate) fn keep_only_modifiers_names(&mut self) {
        for fields in self.modifiers.iter_mut().filter_map(Value::as_object_mut) {
            fields.retain(|field, _| field == "name");
        }
    }

    fn check(&self) -> Result<(), Problem> {
        if self.name.trim().is_empty() {
            return Err(Problem::required("name"));
        }
        text::within("name", &self.name, NAME_CHARS)?;
        if self.quantity == 0 {
            return Err(Problem::invalid("quantity", "Use a whole number, 1 or more."));
        }
        for (index, modifier) in self.modifiers.iter().enumerate() {
            let refuse = |message: String| Err(Problem::invalid(format!("modifiers[{index}]"), message));
            if modifier_name(modifier).is_none() {
                return refuse("Use a name, or an object that has a name.".into());
            }
            if schema::depth(modifier.to_string().as_bytes()) > MODIFIER_DEPTH {
                return refuse(format!("This is nested deeper than the limit of {MODIFIER_DEPTH}."));
            }
        }
        Ok(())
    }
}
