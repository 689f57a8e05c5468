//! Reads a request's signature headers, and checks what they claim.

use base64::{Engine, prelude::BASE64_STANDARD};
use hmac::Mac;

use crate::{Key, Scheme};

/// How far a signed time may be from the receiver's, either way.
pub const TOLERANCE_SECONDS: u64 = 300;

/// A wire format, as a receiver knows it.
#[derive(Clone, Debug, PartialEq)]
pub enum Profile {
    /// Maple also signs these two, exactly as they were registered.
    Maple {
        subscription_id: String,
        notification_url: String,
    },
    Sayren,
    /// Standard Webhooks.
    Standard,
}

/// With the header's name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HeaderError {
    Missing(&'static str),
    Malformed(&'static str),
}

/// What a request says of itself. None of it can be believed until [`Profile::is_genuine`].
#[derive(Debug)]
pub struct Claim {
    /// As it was written, which is what is signed.
    time: String,
    seconds: u64,
    /// Only for `standard`: the others sign the id inside the body.
    pub event_id: Option<String>,
    tags: Vec<Vec<u8>>,
}

impl Claim {
    /// How many seconds before `now` it was signed; negative for a time in the future.
    pub fn age(&self, now: u64) -> i128 {
        i128::from(now) - i128::from(self.seconds)
    }

    pub fn is_timely(&self, now: u64) -> bool {
        self.seconds.abs_diff(now) <= TOLERANCE_SECONDS
    }
}

impl Profile {
    pub fn signature_header(&self) -> &'static str {
        match self {
            Profile::Maple { .. } => "maple-webhook-signature",
            Profile::Sayren => "sayren-signature",
            Profile::Standard => "webhook-signature",
        }
    }

    /// `None` if the secret is empty, or is not of this profile's form.
    pub fn key(&self, secret: &str) -> Option<Key> {
        if *self == Profile::Standard { Key::decoded(secret) } else { Key::whole(secret) }
    }

    /// `header` gives the value of the header with a name, which is in lower case.
    pub fn read<'h>(&self, header: impl Fn(&str) -> Option<&'h [u8]>) -> Result<Claim, HeaderError> {
        let text = |name| {
            let value = header(name).ok_or(HeaderError::Missing(name))?;
            str::from_utf8(value)
                .ok()
                .map(str::trim)
                .filter(|value| !value.is_empty())
                .ok_or(HeaderError::Malformed(name))
        };
        let name = self.signature_header();
        let signatures = text(name)?;
        // A signature that cannot be decoded stays in the list as one that matches nothing.
        let (time_header, time, event_id, tags): (_, _, _, Vec<Vec<u8>>) = if *self == Profile::Standard {
            let tags = signatures.split(' ').filter_map(|part| part.strip_prefix("v1,"));
            let tags = tags.map(|tag| BASE64_STANDARD.decode(tag).unwrap_or_default()).collect();
            ("webhook-timestamp", text("webhook-timestamp")?, Some(text("webhook-id")?.to_owned()), tags)
        } else {
            let values = |key| signatures.split(',').filter_map(move |part| part.trim().strip_prefix(key));
            let [time] = values("t=").collect::<Vec<_>>()[..] else { return Err(HeaderError::Malformed(name)) };
            (name, time, None, values("v1=").map(|tag| hex::decode(tag).unwrap_or_default()).collect())
        };
        let seconds = time.parse().ok().filter(|_| time.bytes().all(|digit| digit.is_ascii_digit()));
        let seconds = seconds.ok_or(HeaderError::Malformed(time_header))?;
        if tags.is_empty() {
            return Err(HeaderError::Malformed(name));
        }
        Ok(Claim { time: time.to_owned(), seconds, event_id, tags })
    }

    /// Whether any of `keys` made any of the claim's signatures, whole. Compared in constant time.
    pub fn is_genuine(&self, claim: &Claim, keys: &[Key], body: &[u8]) -> bool {
        let scheme = match self {
            Profile::Maple { subscription_id, notification_url } => {
                Scheme::Maple { endpoint_id: subscription_id, url: notification_url }
            }
            Profile::Sayren => Scheme::Sayren,
            Profile::Standard => Scheme::Standard { event_id: claim.event_id.as_deref().unwrap_or_default() },
        };
        keys.iter().any(|key| {
            let mac = scheme.mac(key, &claim.time, body);
            claim.tags.iter().any(|tag| mac.clone().verify_slice(tag).is_ok())
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

    use super::*;

    const BODY: &[u8] = br#"{"id":"evt_1"}"#;
    const TIME: i64 = 1_800_000_000;

    fn signed(which: usize) -> (Profile, Key, String) {
        let maple = Profile::Maple { subscription_id: "dws_1".into(), notification_url: "https://a.test/".into() };
        let (profile, scheme) = [
            (maple, Scheme::Maple { endpoint_id: "dws_1", url: "https://a.test/" }),
            (Profile::Sayren, Scheme::Sayren),
            (Profile::Standard, Scheme::Standard { event_id: "evt_1" }),
        ][which]
            .clone();
        let key = profile.key("whsec_c2VjcmV0c2VjcmV0").unwrap();
        let header = scheme.sign(std::slice::from_ref(&key), TIME, BODY);
        (profile, key, header)
    }

    fn accepts(profile: &Profile, key: &Key, signature: &[u8]) -> bool {
        let header = |name: &str| match name {
            "webhook-id" => Some(&b"evt_1"[..]),
            "webhook-timestamp" => Some(&b"1800000000"[..]),
            _ => Some(signature),
        };
        profile.read(header).is_ok_and(|claim| profile.is_genuine(&claim, std::slice::from_ref(key), BODY))
    }

    #[test]
    fn a_whole_signature_matches_and_no_shortened_one_does() {
        for (profile, key, header) in (0..3).map(signed) {
            assert!(accepts(&profile, &key, header.as_bytes()));
            assert!((0..header.len()).all(|length| !accepts(&profile, &key, &header.as_bytes()[..length])));
        }
    }

    #[test]
    fn the_tolerance_is_300_seconds_either_way() {
        let (profile, _, header) = signed(1);
        let claim = profile.read(|_| Some(header.as_bytes())).unwrap();
        assert_eq!([-301, -300, 300, 301].map(|off| claim.is_timely((TIME + off) as u64)), [false, true, true, false]);
    }

    #[test]
    fn an_empty_secret_makes_no_key() {
        assert!(Profile::Sayren.key("").is_none() && Profile::Standard.key("whsec_").is_none());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 20_000, ..Default::default() })]

        /// Splices pieces of headers into a real one. Whatever is accepted still holds the real signature.
        #[test]
        fn no_mangled_header_panics_or_is_falsely_accepted(
            which in 0..3usize,
            edits in prop::collection::vec((any::<Index>(), 0..6usize, prop_oneof![
                "(t=|v1=|v1,|v0=|,| |=|-|\\+|[0-9]{1,22}|[a-fA-F]{1,3}){0,3}".prop_map(String::into_bytes),
                prop::collection::vec(any::<u8>(), 0..4),
            ]), 1..4),
        ) {
            let (profile, key, real) = signed(which);
            let mut header = real.clone().into_bytes();
            for (at, removed, inserted) in edits {
                let at = at.index(header.len() + 1);
                header.splice(at..header.len().min(at + removed), inserted);
            }
            if accepts(&profile, &key, &header) {
                let header = String::from_utf8(header).unwrap();
                let intact = match real.split_once(",v1=") {
                    Some((time, tag)) => header.contains(time) && header.to_lowercase().contains(tag),
                    None => header.contains(&real),
                };
                prop_assert!(intact, "{header}");
            }
        }
    }
}
