//! The verifiers that the guide shows. Tests run these very files on real deliveries.

use model::Profile;

use super::Language;

macro_rules! in_language {
    ($language:expr, $profile:literal) => {
        match $language {
            Language::Node => include_str!(concat!("../../../snippets/", $profile, ".mjs")),
            Language::Python => include_str!(concat!("../../../snippets/", $profile, ".py")),
            Language::Go => include_str!(concat!("../../../snippets/", $profile, ".go")),
            Language::Rust => include_str!(concat!("../../../snippets/", $profile, ".rs")),
        }
    };
}

pub fn verifier(profile: Profile, language: Language) -> &'static str {
    match profile {
        Profile::Maple => in_language!(language, "maple"),
        Profile::Sayren => in_language!(language, "sayren"),
        Profile::Standard => in_language!(language, "standard"),
    }
}
