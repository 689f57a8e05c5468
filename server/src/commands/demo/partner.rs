//! The demo's partner: its app, its endpoints, and the events that are published to it.

use std::time::Duration;

use accounts::NewOrganization;
use accounts::{NewApp, Operator};
use anyhow::Result;
use delivery::{NewEndpoint, NewEvent, Webhooks};
use model::Reference;
use model::{App, Environment, Workspace, scope};

use super::receiver::{self, Api, loopback_client};
use crate::http;

const ENDPOINTS: [(&str, &str, &[&str]); 3] = [
    ("dead", "Old reporting service", &["order.paid", "booking.created"]),
    ("flaky", "Table planner", &["booking.*", "waitlist_entry.*"]),
    ("healthy", "Point of sale", &["*", "order.validation_requested"]),
];

/// Published in turn, each with its type's sample.
const EVENT_TYPES: [&str; 6] = [
    "booking.created",
    "order.paid",
    "booking.confirmed",
    "waitlist_entry.created",
    "booking.seated",
    "waitlist_entry.notified",
];

pub struct Partner {
    webhooks: Webhooks,
    pub app: App,
    pub key: String,
}

impl Partner {
    pub async fn set_up(webhooks: &Webhooks, folder: &std::path::Path) -> Result<Self> {
        let (accounts, operator) = (&webhooks.accounts, Operator::command_line());
        let organization_id = accounts.create_organization(&operator, NewOrganization::named("Demo partner")).await?.id;
        let new = NewApp {
            organization_id: Reference::new(organization_id),
            external_id: None,
            name: "Counter POS".into(),
            scopes: scope::BUILT_IN.iter().collect(),
            listed: true,
        };
        let app = accounts.create_app(&operator, new, &webhooks.catalog.known_scopes().await?).await?;
        let access =
            accounts.operator_access(&operator, Workspace { app_id: app.id, environment: Environment::Test }).await?;
        let key = accounts.create_app_key(&access, Some("Demo")).await?.secret;
        let listener = http::bind(([127, 0, 0, 1], 0).into())?;
        let (receiver, mut created) = (listener.local_addr()?, Vec::new());
        for (path, description, event_types) in ENDPOINTS {
            let endpoint = NewEndpoint {
                notification_url: format!("http://{receiver}/{path}"),
                event_types: event_types.iter().collect(),
                description: Some(description.into()),
                profile: Some(model::Profile::Maple),
                ..NewEndpoint::default()
            };
            created.push(webhooks.create_endpoint(&access, endpoint).await?);
        }
        let api = Api { client: loopback_client()?, url: accounts.public_url.to_string(), key: key.clone() };
        let router = receiver::router(api, folder, &created[2], &created[1]).await?;
        tokio::spawn(http::serve(listener, router, Default::default()));
        let partner = Partner { webhooks: webhooks.clone(), app, key };
        for event_type in EVENT_TYPES {
            partner.publish(event_type).await?;
        }
        Ok(partner)
    }

    pub async fn keep_publishing(&self) {
        for event_type in EVENT_TYPES.iter().cycle() {
            tokio::time::sleep(Duration::from_millis(rand::random_range(2000..5000))).await;
            if let Err(error) = self.publish(event_type).await {
                tracing::warn!(%error, event_type, "cannot publish the demo's event");
            }
        }
    }

    async fn publish(&self, event_type: &str) -> Result<()> {
        let operator = Operator::command_line();
        let event = NewEvent {
            event_type: event_type.into(),
            data: self.webhooks.catalog.event_type(&operator, event_type).await?.sample.unwrap_or_default(),
            app_id: Some(Reference::new(self.app.id)),
            environment: Some(Environment::Test),
            location_id: None,
            idempotency_key: None,
        };
        self.webhooks.publish(&operator, event, None).await?;
        Ok(())
    }
}
