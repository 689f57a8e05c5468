//! Spreads events unevenly over apps, types, endpoints, outcomes and 30 days.

use std::{
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use accounts::{Access, NewApp, NewOrganization, Operator, SystemTime, TimeSource};
use anyhow::Result;
use delivery::{EndpointChange, NewEndpoint, NewEvent, Switch};
use model::{EndpointId, Environment, Reference, Time, Workspace, scope};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::{Value, json, value::to_raw_value};
use spile::{
    Core, Node, Surroundings,
    settings::{self, Settings},
};
use tokio::task::JoinSet;

const STEPS: u64 = 240;
const STEP: Duration = Duration::from_mins(179);
const OTHER_APPS: usize = 8;
/// The busy app's endpoints: the path of each, and what it subscribes to.
const ENDPOINTS: [(&str, &str); 6] = [
    ("ok", "*"),
    ("flaky", "waitlist_entry.*"),
    ("flaky", "order.paid"),
    ("ok", "menu.*"),
    ("flaky", "booking.seated"),
    ("ok", "store.*"),
];

#[derive(clap::Args)]
pub struct Size {
    /// The busy app's events, each of which makes at least one delivery
    #[arg(long)]
    events: u64,
    #[arg(long)]
    orders: u64,
    #[arg(long)]
    seed: u64,
}

/// So many steps behind the real time.
struct Behind(AtomicU64);

impl TimeSource for Behind {
    fn now(&self) -> Time {
        SystemTime.now() - STEP * self.0.load(Ordering::Relaxed) as u32
    }
}

struct Filler {
    core: Core,
    operator: Operator,
    receiver: SocketAddr,
}

impl Filler {
    async fn app(&self, organization_id: model::OrganizationId, name: &str) -> Result<Access> {
        let new = NewApp {
            organization_id: Reference::new(organization_id),
            external_id: None,
            name: name.into(),
            scopes: scope::BUILT_IN.iter().collect(),
            listed: true,
        };
        let app_id =
            self.core.accounts.create_app(&self.operator, new, &self.core.catalog.known_scopes().await?).await?.id;
        Ok(self
            .core
            .accounts
            .operator_access(&self.operator, Workspace { app_id, environment: Environment::Test })
            .await?)
    }

    async fn endpoint(&self, app: &Access, path: &str, types: &str) -> Result<EndpointId> {
        let (notification_url, event_types) =
            (format!("http://{}/{path}", self.receiver), [types].into_iter().collect());
        Ok(self
            .core
            .create_endpoint(app, NewEndpoint { notification_url, event_types, ..Default::default() })
            .await?
            .endpoint
            .id)
    }

    async fn publish(&self, to: impl Iterator<Item = (&Access, &str)>) -> Result<()> {
        let data = to_raw_value(&json!({"id": "1", "order_id": "1", "note": "x".repeat(200)}))?;
        let event = |(app, event_type): (&Access, &str)| NewEvent {
            event_type: event_type.into(),
            data: data.clone(),
            app_id: Some(Reference::new(app.app.id)),
            environment: Some(app.environment),
            location_id: None,
            idempotency_key: None,
        };
        let mut events = to.map(event).peekable();
        while events.peek().is_some() {
            self.core.publish_batch(&self.operator, events.by_ref().take(1000).collect(), None).await?;
        }
        Ok(())
    }

    async fn drained(&self) -> Result<()> {
        while self.core.accounts.db.query("SELECT 1 FROM queue LIMIT 1").exists().await? {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        Ok(())
    }

    async fn place_orders(&self, app: &Access, count: u64) -> Result<model::LocationId> {
        let location_id = self.core.create_sandbox_location(app).await?.id;
        let order: orders::NewOrder = serde_json::from_value(json!({
            "location_id": location_id, "fulfillment_type": "pickup", "customer": {},
            "line_items": [{"name": "Margherita", "quantity": 1, "base_price": 1450}],
            "totals": {"currency": "USD", "subtotal": 1450, "total": 1450},
        }))?;
        let (mut callers, left) = (JoinSet::new(), Arc::new(AtomicU64::new(0)));
        for _ in 0..512 {
            let (core, operator, order, placed) =
                (self.core.clone(), self.operator.clone(), order.clone(), left.clone());
            callers.spawn(async move {
                while placed.fetch_add(1, Ordering::Relaxed) < count {
                    core.place_order(&operator, order.clone(), None).await?;
                }
                anyhow::Ok(())
            });
        }
        callers.join_all().await.into_iter().collect::<Result<()>>().map(|()| location_id)
    }
}

pub async fn fill(size: Size, receiver: SocketAddr) -> Result<Value> {
    let mut settings = Settings::from_environment();
    for (setting, value) in [
        (settings::LISTEN, "127.0.0.1:0"),
        (settings::RETRY_SCHEDULE, "1ms"),
        (settings::ORDER_DECISION_WINDOW, "365d"),
    ] {
        settings.set(&setting, value);
    }
    let clock = Arc::new(Behind(AtomicU64::new(STEPS)));
    let node = Node::start(&settings, Surroundings { time: clock.clone(), ..Surroundings::real()? }).await?;
    let filler = Filler { core: node.webhooks.clone(), operator: Operator::command_line(), receiver };
    let organization =
        filler.core.accounts.create_organization(&filler.operator, NewOrganization::named("Partner")).await?.id;
    let (busy, shop) = (filler.app(organization, "Busy").await?, filler.app(organization, "Shop").await?);
    let (mut endpoints, mut others) = (Vec::new(), Vec::new());
    for (path, types) in ENDPOINTS {
        endpoints.push(filler.endpoint(&busy, path, types).await?);
    }
    // It misses every event, for a recovery to send.
    let lagging = filler.endpoint(&busy, "ok", "*").await?;
    filler
        .core
        .update_endpoint(&busy, lagging, EndpointChange { status: Some(Switch::Disabled), ..Default::default() })
        .await?;
    for index in 0..OTHER_APPS {
        others.push(filler.app(organization, &format!("Other {index}")).await?);
        filler.endpoint(&others[index], "ok", "*").await?;
    }

    let types = filler.core.catalog.summaries(&busy).await?;
    let types: Vec<&str> = types.iter().map(|known| &*known.name).filter(|name| model::covers("*", name)).collect();
    let mut random = StdRng::seed_from_u64(size.seed);
    let busyness: Vec<f64> = (0..STEPS).map(|_| 0.1 + random.random::<f64>().powi(3)).collect();
    let (whole, mut so_far, mut published) = (busyness.iter().sum::<f64>(), 0.0, 0);
    for (step, busyness) in (0..STEPS).rev().zip(busyness) {
        clock.0.store(step, Ordering::Relaxed);
        so_far += busyness;
        let count = (size.events as f64 * so_far / whole).round() as u64 - published;
        published += count;
        let mut skewed = |length: usize| (random.random::<f64>().powi(4) * length as f64) as usize;
        let mut batch: Vec<(&Access, &str)> = (0..count).map(|_| (&busy, types[skewed(types.len())])).collect();
        batch.extend((0..count / 20).map(|_| (&others[skewed(OTHER_APPS)], types[skewed(types.len())])));
        filler.publish(batch.into_iter()).await?;
        filler.drained().await?;
    }
    let location = filler.place_orders(&shop, size.orders).await?;
    node.stop().await;

    // Last, some deliveries that are still waiting for a retry.
    settings.set(&settings::RETRY_SCHEDULE, "30d");
    let node = Node::start(&settings, Surroundings::real()?).await?;
    let filler = Filler { core: node.webhooks.clone(), ..filler };
    filler.endpoint(&busy, "down", "booking.no_show").await?;
    filler.publish((0..size.events / 500 + 1).map(|_| (&busy, "booking.no_show"))).await?;
    tokio::time::sleep(Duration::from_secs(2)).await;
    node.stop().await;
    Ok(json!({
        "organization": organization, "app": busy.app.id, "shop": shop.app.id, "location": location,
        "endpoint": endpoints[0], "flaky": endpoints[1], "lagging": lagging,
    }))
}
