//! What server functions answer with.

use leptos::server_fn::{
    codec::JsonEncoding,
    error::{FromServerFnError, ServerFnErrorErr},
};
use model::{Code, Problem};
use serde::{Deserialize, Serialize};

use crate::{components::Tone, pages::events::review::Retried};

pub type Answer<T> = Result<T, Failure>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure(pub Problem);

impl<E: Into<Problem>> From<E> for Failure {
    fn from(error: E) -> Self {
        Failure(error.into())
    }
}

impl FromServerFnError for Failure {
    type Encoder = JsonEncoding;

    fn from_server_fn_error(error: ServerFnErrorErr) -> Self {
        Failure(match error {
            ServerFnErrorErr::Args(_) | ServerFnErrorErr::MissingArg(_) if cfg!(feature = "ssr") => Problem::new(
                Code::ValidationFailed,
                "The form is incomplete or out of date. Reload the page and try again.",
            ),
            _ => Problem::new(
                Code::Unavailable,
                "The server did not answer. Check your connection, and reload the page.",
            ),
        })
    }
}

/// A form's success. Only a function that makes a secret has a `detail` that can hold one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Done<T = ()> {
    /// Where to go next, if not where the form said.
    pub goto: Option<String>,
    pub notice: Option<Notice>,
    pub detail: T,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub tone: Tone,
    pub title: String,
    pub text: String,
}

#[cfg(feature = "ssr")]
impl Done {
    pub fn saying(title: impl Into<String>, text: impl Into<String>) -> Self {
        Done::in_tone(Tone::Good, title, text)
    }

    pub fn in_tone(tone: Tone, title: impl Into<String>, text: impl Into<String>) -> Self {
        Done { notice: Some(Notice { tone, title: title.into(), text: text.into() }), ..Done::default() }
    }

    pub fn going(to: impl Into<String>) -> Self {
        Done { goto: Some(to.into()), ..Done::default() }
    }

    pub fn showing<T>(detail: T) -> Done<T> {
        Done { goto: None, notice: None, detail }
    }
}

/// A secret, key or link that is shown this once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OneTimeSecret {
    pub title: String,
    pub text: String,
    pub label: String,
    pub secret: String,
    /// What else its user will need, by name.
    pub beside: Vec<(String, String)>,
}

/// Any form's `detail`, as the browser reads it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Detail {
    #[default]
    Nothing,
    Secret(OneTimeSecret),
    Retried(Retried),
    Checked(model::CheckResult),
}
