//! Resolves host names, and puts every answer before the address guard.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::Arc,
};

use async_trait::async_trait;
use hickory_resolver::{
    Resolver, TokioResolver,
    config::{LookupIpStrategy, ResolverConfig},
    net::runtime::TokioRuntimeProvider,
};
use model::ErrorCode;
use reqwest::dns::{Addrs, Name, Resolving};

use super::guard::{Blocked, Guard};

#[async_trait]
pub trait Resolve: Send + Sync + 'static {
    async fn resolve(&self, host: &str) -> io::Result<Vec<IpAddr>>;
}

/// Asks the system's name servers. Unlike `getaddrinfo`, a slow answer holds no thread.
pub struct SystemResolver(TokioResolver);

impl SystemResolver {
    pub fn new() -> io::Result<Self> {
        let mut builder = Resolver::builder_tokio().unwrap_or_else(|error| {
            tracing::warn!(%error, "the system names no DNS server; only IP addresses and the hosts file will work");
            Resolver::builder_with_config(
                ResolverConfig::from_parts(None, vec![], vec![]),
                TokioRuntimeProvider::default(),
            )
        });
        builder.options_mut().ip_strategy = LookupIpStrategy::Ipv4AndIpv6;
        builder.build().map(SystemResolver).map_err(io::Error::other)
    }
}

#[async_trait]
impl Resolve for SystemResolver {
    async fn resolve(&self, host: &str) -> io::Result<Vec<IpAddr>> {
        Ok(self.0.lookup_ip(host).await.map_err(io::Error::other)?.iter().collect())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Unreachable {
    #[error("the name did not resolve")]
    Dns(#[source] io::Error),
    #[error(transparent)]
    Blocked(#[from] Blocked),
}

impl Unreachable {
    pub fn code(&self) -> ErrorCode {
        match self {
            Unreachable::Dns(_) => ErrorCode::DnsFailed,
            Unreachable::Blocked(_) => ErrorCode::BlockedAddress,
        }
    }
}

/// Answers only with addresses that have passed the guard, and those are the ones that get dialled.
#[derive(Clone)]
pub struct GuardedResolver {
    pub resolver: Arc<dyn Resolve>,
    pub guard: Arc<Guard>,
    pub https: bool,
}

impl GuardedResolver {
    pub async fn addresses(&self, host: &str) -> Result<Vec<IpAddr>, Unreachable> {
        let addresses = if host.trim_end_matches('.').rsplit('.').next() == Some("localhost") {
            // The name is loopback whatever DNS says; exempting either family is enough to use it.
            let loopback = [IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()];
            let exempt: Vec<IpAddr> = loopback.into_iter().filter(|address| self.guard.is_exempt(*address)).collect();
            if exempt.is_empty() { loopback.to_vec() } else { exempt }
        } else {
            self.resolver.resolve(host).await.map_err(Unreachable::Dns)?
        };
        if addresses.is_empty() {
            return Err(Unreachable::Dns(io::ErrorKind::NotFound.into()));
        }
        self.guard.check(&addresses, self.https)?;
        Ok(addresses)
    }
}

impl reqwest::dns::Resolve for GuardedResolver {
    fn resolve(&self, name: Name) -> Resolving {
        let guarded = self.clone();
        Box::pin(async move {
            let addresses = guarded.addresses(name.as_str()).await?;
            Ok(Box::new(addresses.into_iter().map(|address| SocketAddr::new(address, 0))) as Addrs)
        })
    }
}
