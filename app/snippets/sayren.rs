// Crates: hex, hmac, http, sha2.
use std::time::UNIX_EPOCH;

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

/// `body`: the request's raw bytes.
pub fn verify(headers: &http::HeaderMap, body: &[u8], secret: &str) -> bool {
    let header = headers.get("sayren-signature").and_then(|value| value.to_str().ok()).unwrap_or("");
    let values = |name| header.split(',').filter_map(move |part| part.strip_prefix(name));
    let time = values("t=").next().unwrap_or("");
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    if !time.parse::<u64>().is_ok_and(|time| time.abs_diff(now) <= 300) {
        return false;
    }

    let Ok(mac) = Hmac::<Sha256>::new_from_slice(secret.as_bytes()) else { return false };
    let mac = mac.chain_update(format!("{time}.")).chain_update(body);
    // There are two signatures while a secret is being rotated.
    values("v1=").any(|given| hex::decode(given).is_ok_and(|given| mac.clone().verify_slice(&given).is_ok()))
}
