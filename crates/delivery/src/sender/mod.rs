//! The one sender: signs a request for an endpoint, sends it, and says what came of it.

mod failure;
mod guard;
mod http;
mod resolver;

use model::{ErrorCode, Time};
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use signature::Key;
use url::Url;

pub use http::Sender;
pub use resolver::{Resolve, SystemResolver};

use crate::{
    Core, Event,
    endpoints::Secrets,
    profile::{self, Signing},
    routing::Target,
};

/// An endpoint's URL and secrets, parsed and decrypted.
pub struct Prepared {
    url: Url,
    keys: Vec<Key>,
}

/// What came of one attempt.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub attempted_at: Time,
    pub response_time_ms: i64,
    pub response_status: Option<i64>,
    pub response_excerpt: Option<String>,
    /// `None` for a success.
    pub error_code: Option<ErrorCode>,
}

impl Core {
    pub(crate) async fn attempt(&self, target: &Target, event: &Event) -> Report {
        let (endpoint, at) = (&target.endpoint, self.clock.now());
        let Some(prepared) = target.prepared.get_or_init(|| self.prepare(target)) else {
            return Report { attempted_at: at, error_code: Some(ErrorCode::ConnectionFailed), ..Report::default() };
        };
        let body = profile::body(endpoint.profile, event);
        let signing = Signing { endpoint_id: endpoint.id, url: &endpoint.url, keys: &prepared.keys, event, at };
        let mut headers = HeaderMap::new();
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        for (name, value) in profile::headers(endpoint.profile, &signing, &body) {
            let value = HeaderValue::try_from(value).expect("ids, type names and signatures are plain ASCII");
            headers.insert(HeaderName::from_static(name), value);
        }
        let timeout = self.policy(endpoint.profile).timeout;
        Report { attempted_at: at, ..self.sender.post(&prepared.url, headers, body.into(), timeout).await }
    }

    /// Fails only if the stored endpoint is damaged.
    fn prepare(&self, target: &Target) -> Option<Prepared> {
        let endpoint = &target.endpoint;
        let secrets = Secrets::open(&self.accounts.vault, endpoint.id, &endpoint.secrets)
            .inspect_err(|error| tracing::error!(endpoint = %endpoint.id, %error, "cannot read an endpoint's secrets"))
            .ok()?;
        Some(Prepared { url: endpoint.url.parse().ok()?, keys: secrets.keys() })
    }
}
