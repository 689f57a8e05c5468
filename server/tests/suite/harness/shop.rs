//! A merchant's location, with the app that receives its orders.

use serde_json::{Value, json};

use super::{Answer, Api, Browser, Fields, Partner, Platform, World, sorted};

pub const EVERY_SCOPE: &[&str] = &model::scope::BUILT_IN;
/// In the name and the notes of every order's customer.
pub const CUSTOMER: &str = "marker-of-a-customer";

#[derive(Clone)]
pub struct Shop {
    pub platform: Platform,
    /// Granted and connected. Its organization owns the location too.
    pub partner: Partner,
    pub id: String,
    /// Under either API.
    pub path: String,
}

impl Platform {
    /// In the sandbox, for a new app that holds every scope.
    pub async fn shop(&self) -> Shop {
        self.partner_with(EVERY_SCOPE).await.shop().await
    }
}

impl Partner {
    /// In this key's environment.
    pub async fn shop(&self) -> Shop {
        let new =
            json!({"organization_id": self.organization().await, "name": "Corner", "environment": self.environment});
        let id = self.platform.post("/locations", new).await.created().text("id");
        let shop =
            Shop { platform: self.platform.clone(), partner: self.clone(), path: format!("/locations/{id}"), id };
        shop.grant(self, json!({})).await.ok();
        self.post(&shop.connection(), "").await.ok();
        shop
    }

    /// The envelopes of the events whose type starts with `prefix`.
    pub async fn events(&self, prefix: &str) -> Vec<Value> {
        let mut events = Vec::new();
        for id in self.ids("/webhook_events").await {
            events.push(self.get(&format!("/webhook_events/{id}")).await.ok());
        }
        events.retain(|event| event.text("type").starts_with(prefix));
        events
    }

    /// What it has been told of an order, in alphabetical order and without the `order.`.
    pub async fn heard_of(&self, order: &str) -> Vec<String> {
        let events = self.events("order.").await.into_iter().filter(|event| event["data"]["order_id"] == order);
        sorted(events.map(|event| event.text("type").replace("order.", "")).collect())
    }
}

impl Api {
    pub async fn step(&self, order: &str, step: &str) -> Answer {
        self.post(&format!("/orders/{order}/{step}"), "").await
    }

    pub async fn order(&self, order: &str) -> Value {
        self.get(&format!("/orders/{order}")).await.ok()
    }
}

impl Shop {
    pub fn connection(&self) -> String {
        format!("{}/connection", self.path)
    }

    pub fn menu(&self) -> String {
        format!("{}/menu", self.path)
    }

    pub async fn grant(&self, to: &Partner, consent: Value) -> Answer {
        self.platform.put(&format!("{}/grants/{}", self.path, to.app_id), consent).await
    }

    pub async fn revoke(&self, from: &Partner) {
        self.platform.delete(&format!("{}/grants/{}", self.path, from.app_id)).await.ok();
    }

    /// Another organization's app, granted and not connected.
    pub async fn onlooker(&self) -> Partner {
        let partner = self.platform.partner_with(EVERY_SCOPE).await;
        self.grant(&partner, json!({})).await.ok();
        partner
    }

    pub async fn set_status(&self, status: &str) {
        self.platform.patch(&self.path, json!({"status": status})).await.ok();
    }

    /// A body for `POST /orders`.
    pub fn new_order(&self) -> Value {
        json!({
            "location_id": self.id,
            "fulfillment_type": "pickup",
            "customer": {"name": CUSTOMER, "phone_last_four": "0199"},
            "notes": CUSTOMER,
            "line_items": [{"name": "Soup", "menu_entity_id": "soup", "quantity": 2, "base_price": 450, "modifiers": ["Hot"]}],
            "totals": {"currency": "USD", "subtotal": 900, "tax": 5, "tip": 0, "total": 905},
        })
    }

    pub async fn try_place(&self) -> Answer {
        self.platform.post("/orders", self.new_order()).await
    }

    /// Answers the order's id.
    pub async fn place(&self) -> String {
        self.try_place().await.created().text("id")
    }

    /// A member who is both the merchant and the app's developer. Every call names the location.
    pub async fn owner(&self, world: &World) -> Browser {
        world.member(&self.partner, "merchant@example.com", "owner").await.naming("location", &self.id)
    }
}
