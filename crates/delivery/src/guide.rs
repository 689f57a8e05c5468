//! Explains a profile, with an example that the sender's own code makes and signs.

use model::{AppId, EndpointId, Environment, EventId, Id, Profile, ProfileGuide, Workspace};

use crate::{
    Core, Event,
    profile::{self, Signing},
};

const EXAMPLE_HOST: &str = "example.com";
const EXAMPLE_PATH: &str = "/webhooks";
/// An id's stamp for 2026-09-19 05:20 UTC.
const EXAMPLE_STAMP: u64 = 1_789_795_200_000 << 16;

impl Core {
    pub fn guide(&self, profile: Profile) -> ProfileGuide {
        let (signed, key, secret, health_rule) = match profile {
            Profile::Maple => (
                "{t}.{endpoint id}.{url}.{body}",
                "The whole secret, with its prefix. The URL is the string that you registered.",
                "mwhsec_example",
                "The endpoint is disabled after five different events in a row use up every attempt.",
            ),
            Profile::Sayren => (
                "{t}.{body}",
                "The whole secret, with its prefix.",
                "whsec_example",
                "The endpoint is suspended once attempts have failed for 24 hours. A pause of over 3 hours between failures starts the count again.",
            ),
            Profile::Standard => (
                "{event id}.{t}.{body}",
                "The bytes that the base64 after whsec_ stands for. Any Standard Webhooks library does this for you.",
                "whsec_YW4gZXhhbXBsZSwgYW5kIG5vIHJlYWwgc2VjcmV0",
                "The endpoint is disabled after five different events in a row use up every attempt, or at once if it answers 410.",
            ),
        };
        let (endpoint_id, url) = (
            EndpointId::compose(EXAMPLE_STAMP, 0x5eed_1e55_0dd5_ea75),
            format!("https://{EXAMPLE_HOST}{EXAMPLE_PATH}"),
        );
        let (event_type, data) = match profile {
            Profile::Sayren => ("INVOICE.PAID", r#"{"invoiceId":"20260919-0042","status":"PAID"}"#),
            _ => (model::TEST_EVENT_TYPE, crate::again::TEST_DATA),
        };
        let event = Event {
            id: EventId::compose(EXAMPLE_STAMP, 0x1f3a_cade_0ddb_a110),
            workspace: Workspace { app_id: AppId::highest(), environment: Environment::Test },
            location_id: None,
            event_type: event_type.into(),
            data: data.into(),
        };
        let (body, keys) = (profile::body(profile, &event), Vec::from_iter(profile::key(profile, secret)));
        let signing = Signing {
            endpoint_id: &endpoint_id.to_string(),
            url: &url,
            keys: &keys,
            event: &event,
            delivery_id: Id::compose(EXAMPLE_STAMP, 0x0de1_17e2_ed00_0042),
            at: event.id.created_at(),
        };
        let headers: String = profile::headers(profile, signing, &body)
            .iter()
            .map(|(name, value)| format!("{name}: {value}\n"))
            .collect();
        let (length, body, policy) = (body.len(), String::from_utf8_lossy(&body), self.policy(profile));
        ProfileGuide {
            profile,
            signed: signed.into(),
            key: key.into(),
            timeout_in_seconds: policy.timeout.as_secs(),
            gaps_in_seconds: policy.gaps.iter().map(|gap| gap.as_secs() as i64).collect(),
            health_rule: health_rule.into(),
            example_request: format!(
                "POST {EXAMPLE_PATH} HTTP/1.1\nhost: {EXAMPLE_HOST}\ncontent-type: application/json\ncontent-length: {length}\n{headers}\n{body}"
            ),
            example_secret: secret.into(),
            example_endpoint: endpoint_id,
            example_url: url,
        }
    }
}
