//! Judges each probe's answer, and says how to fix it.

use model::{ErrorCode, Probe, ProbeResult, Verdict};

use crate::sender::Report;

const QUICK_MILLIS: i64 = 3000;

pub fn not_sent(name: Probe) -> ProbeResult {
    let advice = "Not sent: while a valid event is not accepted, a refusal would prove nothing.".into();
    ProbeResult { name, verdict: Verdict::Inconclusive, response_status: None, advice }
}

pub fn judge(name: Probe, report: &Report) -> ProbeResult {
    let (verdict, advice) = match report.response_status {
        None if name != Probe::Valid && report.error_code == Some(ErrorCode::ConnectionFailed) => (
            Verdict::Inconclusive,
            "The connection broke, though a valid event had been accepted. This request or the one before may have crashed the handler: look in its log.",
        ),
        None => {
            let verdict = if name == Probe::Valid { Verdict::Failed } else { Verdict::Inconclusive };
            (verdict, report.error_code.map_or("", |code| code.sentence()))
        }
        Some(200..300) if name == Probe::Valid && report.response_time_ms > QUICK_MILLIS => {
            (Verdict::Warning, "Accepted, but slowly. Record the event, answer, and do the slow work afterwards.")
        }
        Some(200..300) => if_accepted(name),
        Some(status) => if_refused(name, status),
    };
    ProbeResult { name, verdict, response_status: report.response_status, advice: advice.into() }
}

fn if_accepted(probe: Probe) -> (Verdict, &'static str) {
    use Verdict::*;
    match probe {
        Probe::Valid => (Passed, "A correctly signed event was accepted, quickly."),
        Probe::Duplicate => (
            Passed,
            "The same id again was answered 2xx. Whether your handler ran twice only you can see: look in its log.",
        ),
        Probe::RawBody => (Passed, "A body with unusual spacing and escapes was accepted."),
        Probe::TwoSignatures => (Passed, "Two signatures, as during a rotation, were accepted."),
        Probe::BadSignature => (
            Failed,
            "An event signed with another secret was accepted, so anyone can forge one. Compute the HMAC, compare it in constant time, and answer 401 if it differs.",
        ),
        Probe::NoSignature => (
            Failed,
            "An event with no signature was accepted. Answer 401 when the header is missing, rather than skip the check.",
        ),
        Probe::AlteredBody => (
            Failed,
            "A body that was changed after signing was accepted. The HMAC must cover all of the body's raw bytes.",
        ),
        Probe::Stale => (
            Failed,
            "An event signed ten minutes ago was accepted, so a captured request can be replayed. Refuse a signed time more than 300 s old.",
        ),
        Probe::Future => (
            Failed,
            "An event signed ten minutes from now was accepted. Refuse a signed time more than 300 s away in either direction.",
        ),
        Probe::MissingField => (
            Failed,
            "A signed event with no type was accepted. Check the envelope's fields before you act, and answer 400 if one is missing.",
        ),
    }
}

fn if_refused(probe: Probe, status: i64) -> (Verdict, &'static str) {
    use Verdict::*;
    let deliberate = (400..500).contains(&status);
    match probe {
        Probe::Valid if deliberate => (
            Failed,
            "A correctly signed event was refused. Check the secret and the signed text, and verify the raw bytes; spile verify says which is wrong. Every probe has the type webhook.test: if you refuse types that you do not know, answer that one 2xx.",
        ),
        Probe::Valid if status < 400 => {
            (Failed, "A correctly signed event was redirected, and redirects are not followed. Register the final URL.")
        }
        Probe::Valid => (
            Failed,
            "A correctly signed event made the handler fail. Look in its log. Every probe has the type webhook.test, which it must answer 2xx.",
        ),
        Probe::Duplicate => (
            Failed,
            "The same id again was not answered 2xx, so it would be retried until the endpoint is stopped. Answer a duplicate 200, without acting on it.",
        ),
        Probe::RawBody => (
            Failed,
            "A valid body with unusual spacing and escapes was refused, so the JSON is being parsed and rewritten before it is verified. Verify the raw bytes, then parse them.",
        ),
        Probe::TwoSignatures => (
            Warning,
            "Two signatures were refused, so deliveries would fail during a rotation. Accept a request if any one of them matches.",
        ),
        Probe::BadSignature if deliberate => (Passed, "An event signed with another secret was refused."),
        Probe::NoSignature if deliberate => (Passed, "An event with no signature was refused."),
        Probe::AlteredBody if deliberate => (Passed, "A body that was changed after signing was refused."),
        Probe::BadSignature | Probe::NoSignature | Probe::AlteredBody => (
            Failed,
            "This was not refused with a 4xx, which suggests that it crashed the handler. Catch the failed verification, and answer 401.",
        ),
        Probe::Stale if deliberate => (Passed, "An event signed ten minutes ago was refused."),
        Probe::Future if deliberate => (Passed, "An event signed ten minutes from now was refused."),
        Probe::MissingField if deliberate => (Passed, "A signed event with no type was refused."),
        Probe::Stale | Probe::Future | Probe::MissingField => (
            Warning,
            "This was refused, but not with a 4xx, which suggests that it crashed the handler. Answer 400 or 401.",
        ),
    }
}
