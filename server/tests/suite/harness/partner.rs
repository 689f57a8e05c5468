//! The people of a story: the platform, a partner's app, and its endpoints.

use std::ops::Deref;

use serde_json::{Value, json};

use super::{Answer, Api, Fields, Receiver, Reply, eventually, with};

pub const ALL_SCOPES: &[&str] = &["webhooks:read", "webhooks:write", "orders:read", "bookings:read"];

/// Calls `/platform/v1`.
#[derive(Clone)]
pub struct Platform(pub Api);

impl Deref for Platform {
    type Target = Api;

    fn deref(&self) -> &Api {
        &self.0
    }
}

impl Platform {
    /// A new organization's app, in the test environment.
    pub async fn partner(&self) -> Partner {
        self.partner_with(ALL_SCOPES).await
    }

    pub async fn partner_with(&self, scopes: &[&str]) -> Partner {
        let organization = self.post("/organizations", json!({"name": "Partner"})).await.created();
        let app = json!({"organization_id": organization["id"], "name": "Till", "scopes": scopes});
        self.key_for(&self.post("/apps", app).await.created().text("id"), "test").await
    }

    /// Calls `/v1` as an app, with the platform's own key.
    pub fn acting_for(&self, app: &str, environment: &'static str) -> Partner {
        let api = self.under("/v1").with_header("spile-app", app).with_header("spile-environment", environment);
        Partner { api, platform: self.clone(), app_id: app.into(), key_id: String::new(), environment }
    }

    pub async fn key_for(&self, app_id: &str, environment: &'static str) -> Partner {
        let key = self.post(&format!("/apps/{app_id}/keys"), json!({"environment": environment})).await.created();
        let api = self.under("/v1").with_key(&key.text("secret"));
        Partner { api, platform: self.clone(), app_id: app_id.into(), key_id: key.text("id"), environment }
    }
}

/// Calls `/v1` with an app's key, and has the platform publish to that app.
#[derive(Clone)]
pub struct Partner {
    api: Api,
    pub(super) platform: Platform,
    pub app_id: String,
    pub key_id: String,
    pub environment: &'static str,
}

impl Deref for Partner {
    type Target = Api;

    fn deref(&self) -> &Api {
        &self.api
    }
}

impl Partner {
    /// A body for `POST /events`, with data that any shipped restaurant type accepts.
    pub fn event(&self, event_type: &str) -> Value {
        let data = json!({"id": "1", "order_id": "1", "location_id": "1"});
        json!({"type": event_type, "app_id": self.app_id, "environment": self.environment, "data": data})
    }

    /// Answers the event's id.
    pub async fn publish(&self, event_type: &str) -> String {
        self.platform.post("/events", self.event(event_type)).await.accepted().remove(0)
    }

    pub async fn publish_many(&self, event_type: &str, count: usize) -> Vec<String> {
        self.platform.post("/events/batch", json!({"events": vec![self.event(event_type); count]})).await.accepted()
    }

    /// `data` goes into the request exactly as it is written.
    pub async fn publish_data(&self, event_type: &str, data: &str) -> Answer {
        let Partner { app_id, environment, .. } = self;
        let body =
            format!(r#"{{"type":"{event_type}","app_id":"{app_id}","environment":"{environment}","data":{data}}}"#);
        self.platform.post("/events", body).await
    }

    /// As the platform.
    pub async fn change_app(&self, change: Value) {
        self.platform.patch(&format!("/apps/{}", self.app_id), change).await.ok();
    }

    pub async fn try_subscribe(&self, url: &str, event_types: &[&str]) -> Answer {
        self.post("/webhook_subscriptions", json!({"notification_url": url, "event_types": event_types})).await
    }

    pub async fn subscribe(&self, url: &str, event_types: &[&str]) -> Endpoint {
        self.endpoint_from(self.try_subscribe(url, event_types).await.created())
    }

    pub fn endpoint_from(&self, created: Value) -> Endpoint {
        let id = created["subscription"].text("id");
        let (path, secret) = (format!("/webhook_subscriptions/{id}"), created.text("signing_secret"));
        Endpoint { api: self.api.clone(), id, path, secret }
    }

    /// An endpoint for every type, at a new receiver.
    pub async fn endpoint_answering(&self, reply: Reply) -> (Endpoint, Receiver) {
        self.endpoint_with(json!({}), reply).await
    }

    /// The same, with these `fields` too.
    pub async fn endpoint_with(&self, fields: Value, reply: Reply) -> (Endpoint, Receiver) {
        let receiver = Receiver::answering(reply).await;
        let new = with(json!({"notification_url": receiver.url(), "event_types": ["*"]}), fields);
        (self.endpoint_from(self.post("/webhook_subscriptions", new).await.created()), receiver)
    }

    pub async fn replay(&self, event: &str) -> Answer {
        self.post(&format!("/webhook_events/{event}/replay"), "").await
    }
}

pub struct Endpoint {
    api: Api,
    pub id: String,
    /// Under `/v1`.
    pub path: String,
    pub secret: String,
}

impl Endpoint {
    pub async fn read(&self) -> Value {
        self.api.get(&self.path).await.ok()
    }

    pub async fn change(&self, change: Value) -> Answer {
        self.api.patch(&self.path, change).await
    }

    /// `below` follows the endpoint's own path.
    pub async fn post(&self, below: &str, body: impl ToString) -> Answer {
        self.api.post(&format!("{}/{below}", self.path), body).await
    }

    pub async fn test(&self, body: impl ToString) -> Answer {
        self.post("test", body).await
    }

    pub async fn switch(&self, status: &str) {
        self.change(json!({"status": status})).await.ok();
    }

    /// Once the event's first attempt has failed, ends its delivery by disabling and enabling. Answers its id.
    pub async fn give_up_on(&self, event: &str) -> String {
        self.delivery(event, json!({"status": "pending", "attempt_count": 1})).await;
        self.switch("disabled").await;
        self.switch("enabled").await;
        self.delivery(event, json!({"status": "failed"})).await.text("id")
    }

    /// Recovers everything, and answers the recovery as it begins.
    pub async fn recover(&self) -> Value {
        self.post("recoveries", json!({"since": 0})).await.with_status(202)
    }

    /// Newest first. `filter` is a query string, or empty.
    pub async fn deliveries(&self, filter: &str) -> Vec<Value> {
        self.api.list(&format!("{}/deliveries?{filter}", self.path)).await
    }

    /// Waits until the event's queued delivery has the `expected` fields, and answers it with its attempts.
    pub async fn delivery(&self, event: &str, expected: Value) -> Value {
        let id = eventually(async || {
            let found = self.deliveries("kind=event").await.into_iter().find(|delivery| delivery["event_id"] == event);
            let found = found.unwrap_or_default();
            if found.has(&expected) { Ok(found.text("id")) } else { Err(format!("expected {expected} in {found}")) }
        });
        self.api.get(&format!("{}/deliveries/{}", self.path, id.await)).await.ok()
    }

    /// Waits until nothing is pending, and answers every delivery.
    pub async fn settled(&self) -> Vec<Value> {
        eventually(async || {
            let pending = self.api.get(&format!("{}/deliveries?status=pending&limit=1", self.path)).await.ok();
            pending.items("data").first().map_or(Ok(()), |delivery| Err(format!("still pending: {delivery}")))
        })
        .await;
        self.deliveries("limit=100").await
    }
}
