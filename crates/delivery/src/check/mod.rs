//! The handler check: a short series of test events that shows whether a receiver really verifies them.

mod verdicts;

use std::{sync::Arc, time::Duration};

use accounts::{Access, Clock, Result};
use futures_util::future::join_all;
use model::{
    Action, CheckResult, EndpointId, Environment, EventId, Id, Probe, Problem, Profile, Right, TEST_EVENT_TYPE,
    Verdict, Workspace,
};
use reqwest::header::HeaderMap;
use signature::Key;
use url::Url;

use crate::{
    Event, Settings, StartError, Webhooks,
    again::{Sends, TEST_DATA},
    profile::{self, Signing},
    routing,
    sender::{Report, Sender, with_signature},
};

const CLOCK_ERROR: Duration = Duration::from_mins(10);
/// Spacing, escapes and a number that no JSON library writes back as it read them.
const UNUSUAL_DATA: &str = "{ \"message\" :\t\"caf\\u00e9 \\/ test\",\n  \"amount\": 1.10 }";

/// Whom the probes are signed for.
pub struct Subject<'a> {
    pub profile: Profile,
    pub endpoint_id: &'a str,
    /// As it is signed.
    pub url: &'a str,
    pub keys: &'a [Key],
}

type Request = (Vec<(&'static str, String)>, Vec<u8>);

impl Subject<'_> {
    /// Every probe is a `webhook.test`, so that none can cause real work. Only `duplicate` has the id of `first`.
    fn request(&self, probe: Probe, first: EventId, clock: &Clock) -> Request {
        let id =
            if matches!(probe, Probe::Valid | Probe::Duplicate) { first } else { clock.id::<EventId>().for_test() };
        let data = if probe == Probe::RawBody { UNUSUAL_DATA } else { TEST_DATA };
        let workspace = Workspace { app_id: Id::highest(), environment: Environment::Test };
        let event = Event { id, workspace, location_id: None, event_type: TEST_EVENT_TYPE.into(), data: data.into() };
        let replaced =
            |body: Vec<u8>, old: &str, new: &str| String::from_utf8_lossy(&body).replace(old, new).into_bytes();
        let mut body = profile::body(self.profile, &event);
        if probe == Probe::MissingField {
            body = replaced(body, &format!(r#""type":"{TEST_EVENT_TYPE}","#), "");
        }
        let stranger = profile::key(self.profile, &profile::new_secret(self.profile));
        let keys: Vec<Key> = match probe {
            Probe::BadSignature => stranger.into_iter().collect(),
            Probe::TwoSignatures => self.keys.iter().cloned().chain(stranger).collect(),
            _ => self.keys.to_vec(),
        };
        let at = match probe {
            Probe::Stale => clock.now() - CLOCK_ERROR,
            Probe::Future => clock.now() + CLOCK_ERROR,
            _ => clock.now(),
        };
        let signing = Signing {
            endpoint_id: self.endpoint_id,
            url: self.url,
            keys: &keys,
            event: &event,
            delivery_id: clock.id(),
            at,
        };
        let mut headers = profile::headers(self.profile, signing, &body);
        match probe {
            Probe::NoSignature => drop(headers.pop()),
            Probe::AlteredBody => body = replaced(body, "no action", "no checks"),
            _ => {}
        }
        (headers, body)
    }

    async fn check<F: Future<Output = Report>>(&self, clock: &Clock, send: impl Fn(Request) -> F) -> CheckResult {
        let first = clock.id::<EventId>().for_test();
        let valid = send(self.request(Probe::Valid, first, clock)).await;
        let others = &Probe::ALL[1..];
        let mut probes = vec![verdicts::judge(Probe::Valid, &valid)];
        if valid.error_code.is_none() {
            let reports = join_all(others.iter().map(|probe| send(self.request(*probe, first, clock)))).await;
            probes.extend(others.iter().zip(&reports).map(|(probe, report)| verdicts::judge(*probe, report)));
        } else {
            probes.extend(others.iter().map(|probe| verdicts::not_sent(*probe)));
        }
        let passed = probes.iter().all(|probe| matches!(probe.verdict, Verdict::Passed | Verdict::Warning));
        CheckResult { object: Default::default(), passed, probes }
    }

    /// Checks the receiver at `target` from this machine, with no server and no database.
    pub async fn check_from_here(
        &self,
        target: &Url,
        settings: &Settings,
        clock: &Clock,
    ) -> std::result::Result<CheckResult, StartError> {
        let (sender, timeout) = (Sender::new(settings)?, profile::own_policy(self.profile).timeout);
        let send = |(signed, body): Request| {
            sender.post(target, with_signature(HeaderMap::new(), signed), body.into(), timeout, clock.now())
        };
        Ok(self.check(clock, send).await)
    }
}

impl Webhooks {
    /// It counts as one test. Its probes leave no deliveries, and say nothing of the endpoint's health.
    pub async fn check_handler(&self, access: &Access, id: EndpointId) -> Result<CheckResult> {
        access.require(Right::CHANGE)?;
        let mut tx = self.db.begin().await?;
        self.own_endpoint(tx.conn(), access, id, "").await?;
        self.spend_quota(&mut tx, access, Sends::Tests).await?;
        let target: Option<Arc<_>> = routing::target(tx.conn(), id).await?;
        let target = target.ok_or_else(|| Problem::not_found("endpoint"))?;
        let prepared = self.prepared(&target).ok_or(accounts::Error::WrongSecretKey)?;
        self.accounts.audit(&mut tx, access.into(), Action::HandlerChecked, id.to_string()).await?;
        tx.commit().await?;
        let endpoint = &target.endpoint;
        let subject = Subject {
            profile: endpoint.profile,
            endpoint_id: &id.to_string(),
            url: &endpoint.url,
            keys: prepared.keys_at(self.clock.now()),
        };
        Ok(subject
            .check(&self.clock, |(signed, body)| self.transmit(&target, prepared, signed, body, self.clock.now()))
            .await)
    }
}
