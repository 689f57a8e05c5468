//! A running node: the database, the sender and the HTTP server, wired together.

use std::{
    fs::File,
    net::{SocketAddr, ToSocketAddrs},
    sync::Arc,
};

use accounts::{Clock, SystemTime, TimeSource};
use anyhow::{Context, Result};
use delivery::{Resolve, Running, SystemResolver, Webhooks};
use model::limits::{HISTORY, HISTORY_DAYS};
use reqwest::{Certificate, Proxy, Url};
use tokio::task::JoinHandle;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::{
    Core,
    console::Branding,
    http,
    settings::{self, Settings},
    storage::{Storage, seed_catalog},
};

/// Time and DNS are passed in.
pub struct Surroundings {
    pub time: Arc<dyn TimeSource>,
    pub resolver: Arc<dyn Resolve>,
}

impl Surroundings {
    pub fn real() -> Result<Self> {
        Ok(Surroundings { time: Arc::new(SystemTime), resolver: Arc::new(SystemResolver::new()?) })
    }
}

/// Dropping it stops it abruptly.
pub struct Node {
    pub address: SocketAddr,
    pub webhooks: Core,
    running: Running,
    server: JoinHandle<()>,
    stop_server: DropGuard,
    _sole_server: Option<File>,
}

impl Node {
    pub async fn start(settings: &Settings, surroundings: Surroundings) -> Result<Node> {
        let delivery = delivery_settings(settings, surroundings.resolver)?;
        let trusted_proxies =
            settings.read(&settings::TRUSTED_PROXIES, settings::list(settings::range))?.unwrap_or_default();
        let (orders, branding) = (order_settings(settings)?, Branding::read(settings)?);
        let (storage, address) = (Storage::locate(settings)?, listen_address(settings)?);
        let sole_server = storage.claim()?;
        let listener =
            http::bind(address).with_context(|| format!("{}: cannot listen on {address}", settings::LISTEN.name))?;
        let address = listener.local_addr()?;
        let accounts = storage.open(settings, Clock::new(surroundings.time), address).await?;
        seed_catalog(&accounts, settings).await?;
        let (webhooks, mut running) = Webhooks::start(accounts, delivery).await?;
        let webhooks = Core::start(webhooks, orders, &mut running);
        let stop = CancellationToken::new();
        let server =
            tokio::spawn(http::serve(listener, http::router(&webhooks, trusted_proxies, branding), stop.clone()));
        tracing::info!(%address, database = %storage.location, "listening");
        Ok(Node { address, webhooks, running, server, stop_server: stop.drop_guard(), _sole_server: sole_server })
    }

    /// Stops accepting, then finishes and records what is in flight.
    pub async fn stop(self) {
        self.running.begin_shutdown();
        drop(self.stop_server);
        let _ = self.server.await;
        self.running.shutdown().await;
        let _ = tokio::time::timeout(std::time::Duration::from_secs(5), self.webhooks.accounts.db.close()).await;
    }
}

pub fn socket_address(text: &str) -> std::result::Result<SocketAddr, String> {
    let address = text.trim().to_socket_addrs().ok().and_then(|addresses| addresses.min());
    address.ok_or(format!("expected an address and a port, such as 127.0.0.1:8080, not {text:?}"))
}

pub fn listen_address(settings: &Settings) -> Result<SocketAddr> {
    settings.read(&settings::LISTEN, socket_address)?.context("an address is required")
}

fn order_settings(settings: &Settings) -> Result<orders::Settings> {
    let count = |text: &str| {
        text.parse().ok().filter(|count| *count > 0).ok_or(format!("expected a whole number, 1 or more, not {text:?}"))
    };
    Ok(orders::Settings {
        decision_window: settings.read(&settings::ORDER_DECISION_WINDOW, settings::duration)?.unwrap_or_default(),
        test_orders_a_minute: settings.read(&settings::TEST_ORDERS_PER_MINUTE, count)?.unwrap_or_default(),
    })
}

pub fn delivery_settings(settings: &Settings, resolver: Arc<dyn Resolve>) -> Result<delivery::Settings> {
    let roots = |path: &str| {
        let pem = std::fs::read(path).map_err(|error| format!("cannot read {path}: {error}"))?;
        let roots = Certificate::from_pem_bundle(&pem).ok().filter(|roots| !roots.is_empty());
        roots.ok_or(format!("expected certificates in PEM form in {path}"))
    };
    // It may hold a password, so the error does not repeat it.
    let proxy = |text: &str| {
        let url = text.parse::<Url>().ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.and_then(|url| Proxy::all(url).ok()).ok_or("expected a URL such as http://proxy.internal:3128")
    };
    let retention = |text: &str| match settings::duration(text)? {
        long_enough if long_enough >= HISTORY => Ok(long_enough),
        _ => Err(format!("expected at least {HISTORY_DAYS}d, not {text:?}")),
    };
    Ok(delivery::Settings {
        egress_proxy: settings.read(&settings::EGRESS_PROXY, proxy)?,
        retention: settings.read(&settings::RETENTION, retention)?,
        allow_targets: settings.read(&settings::ALLOW_TARGETS, settings::list(settings::range))?.unwrap_or_default(),
        extra_roots: settings.read(&settings::EXTRA_CA_FILE, roots)?.unwrap_or_default(),
        resolver,
        default_profile: settings.required(&settings::DEFAULT_PROFILE)?,
        retry_schedule: settings.read(&settings::RETRY_SCHEDULE, settings::list(settings::duration))?,
        attempt_timeout: settings.read(&settings::ATTEMPT_TIMEOUT, settings::duration)?,
    })
}
