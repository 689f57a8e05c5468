//! The one sender: signs a request for an endpoint, sends it, and says what came of it.

mod failure;
mod guard;
mod http;
mod resolver;

use model::{ErrorCode, Time};
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use signature::Key;
use url::Url;

pub use http::{Sender, excerpt};
pub use resolver::{Resolve, SystemResolver};

use crate::{
    Core,
    endpoints::Secrets,
    profile::{self, Signing},
    queue::Job,
    routing::Target,
};

/// An endpoint's URL and secrets, parsed and decrypted.
pub struct Prepared {
    id: String,
    url: Url,
    /// The current secret's, then the previous one's.
    keys: Vec<Key>,
    previous_expires_at: Option<Time>,
    headers: HeaderMap,
}

impl Prepared {
    pub fn keys_at(&self, time: Time) -> &[Key] {
        if self.previous_expires_at > Some(time) { &self.keys } else { &self.keys[..1] }
    }
}

/// What came of one attempt.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub attempted_at: Time,
    pub response_time_ms: i64,
    pub response_status: Option<i64>,
    pub response_excerpt: Option<String>,
    /// The wait that a 429 or a 503 asked for.
    pub retry_after: Option<std::time::Duration>,
    /// `None` for a success.
    pub error_code: Option<ErrorCode>,
}

impl Core {
    pub(crate) async fn attempt(&self, job: &Job) -> Report {
        let (endpoint, at) = (&job.target.endpoint, self.clock.now());
        let Some(prepared) = self.prepared(&job.target) else {
            return Report { attempted_at: at, error_code: Some(ErrorCode::ConnectionFailed), ..Report::default() };
        };
        let body = profile::body(endpoint.profile, &job.event);
        let keys = prepared.keys_at(at);
        let signing = Signing {
            endpoint_id: &prepared.id,
            url: &endpoint.url,
            keys,
            event: &job.event,
            delivery_id: job.delivery_id,
            at,
        };
        let report =
            self.transmit(&job.target, prepared, profile::headers(endpoint.profile, signing, &body), body, at).await;
        self.meters.attempted(job, &report);
        report
    }

    /// Over HTTP; or, for `spile listen`, by way of the relay.
    pub(crate) async fn transmit(
        &self,
        target: &Target,
        prepared: &Prepared,
        signed: Vec<(&'static str, String)>,
        body: Vec<u8>,
        at: Time,
    ) -> Report {
        let (headers, limit) =
            (with_signature(prepared.headers.clone(), signed), self.policy(target.endpoint.profile).timeout);
        match target.endpoint.listening_until {
            None => self.sender.post(&prepared.url, headers, body.into(), limit, at).await,
            Some(until) if until <= at => {
                Report { attempted_at: at, error_code: Some(ErrorCode::ConnectionFailed), ..Report::default() }
            }
            Some(_) => {
                let headers = headers
                    .iter()
                    .map(|(name, value)| (name.to_string(), value.to_str().unwrap_or_default().to_owned()))
                    .collect();
                // Boxed, so that this rare path does not make every attempt's future larger.
                Box::pin(self.relay(target.endpoint.id, headers, &body, limit, at)).await
            }
        }
    }

    pub(crate) fn prepared<'t>(&self, target: &'t Target) -> Option<&'t Prepared> {
        target.prepared.get_or_init(|| self.prepare(target)).as_ref()
    }

    /// Fails only if the stored endpoint is damaged.
    fn prepare(&self, target: &Target) -> Option<Prepared> {
        let endpoint = &target.endpoint;
        let secrets = Secrets::open(&self.accounts.vault, endpoint.id, &endpoint.secrets)
            .inspect_err(|error| tracing::error!(endpoint = %endpoint.id, %error, "cannot read an endpoint's secrets"))
            .ok()?;
        let header = |(name, value): &(String, String)| Some((name.parse().ok()?, value.parse().ok()?));
        Some(Prepared {
            id: endpoint.id.to_string(),
            url: endpoint.url.parse().ok()?,
            keys: Some(secrets.keys(endpoint.profile)).filter(|keys| !keys.is_empty())?,
            previous_expires_at: secrets.previous_expires_at(),
            headers: secrets.headers.iter().map(header).collect::<Option<_>>()?,
        })
    }
}

pub fn with_signature(mut headers: HeaderMap, signed: Vec<(&'static str, String)>) -> HeaderMap {
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    for (name, value) in signed {
        let value = HeaderValue::try_from(value).expect("ids, type names and signatures are plain ASCII");
        headers.insert(HeaderName::from_static(name), value);
    }
    headers
}
