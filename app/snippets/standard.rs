// Crates: base64, hmac, http, sha2.
use std::time::UNIX_EPOCH;

use base64::prelude::*;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

/// `body`: the request's raw bytes.
pub fn verify(headers: &http::HeaderMap, body: &[u8], secret: &str) -> bool {
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or("");
    let time = header("webhook-timestamp");
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    if !time.parse::<u64>().is_ok_and(|time| time.abs_diff(now) <= 300) {
        return false;
    }

    let Ok(key) = BASE64_STANDARD.decode(secret.trim_start_matches("whsec_")) else { return false };
    let Ok(mac) = Hmac::<Sha256>::new_from_slice(&key) else { return false };
    let mac = mac.chain_update(format!("{}.{time}.", header("webhook-id"))).chain_update(body);
    // There are two signatures while a secret is being rotated.
    let mut signatures = header("webhook-signature").split(' ').filter_map(|part| part.strip_prefix("v1,"));
    signatures.any(|given| BASE64_STANDARD.decode(given).is_ok_and(|given| mac.clone().verify_slice(&given).is_ok()))
}
