//! The handler check's probes, and its report.

use serde::{Deserialize, Serialize};

use crate::{object_tag, text_enum};

text_enum! {
    pub enum Probe {
        Valid = "valid",
        Duplicate = "duplicate",
        RawBody = "raw_body",
        BadSignature = "bad_signature",
        NoSignature = "no_signature",
        AlteredBody = "altered_body",
        Stale = "stale",
        Future = "future",
        MissingField = "missing_field",
        TwoSignatures = "two_signatures",
    }
}

text_enum! {
    pub enum Verdict {
        Passed = "passed",
        Failed = "failed",
        Warning = "warning",
        Inconclusive = "inconclusive",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct ProbeResult {
    pub name: Probe,
    pub verdict: Verdict,
    pub response_status: Option<i64>,
    /// What the answer shows, and how to fix it if it is wrong.
    pub advice: String,
}

object_tag!(CheckResultObject = "webhook_check_result");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct CheckResult {
    pub object: CheckResultObject,
    /// No probe failed, and none was inconclusive.
    pub passed: bool,
    pub probes: Vec<ProbeResult>,
}
