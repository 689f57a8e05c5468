//! The result of the form that was posted last, whether the WASM posted it or the browser did.

use model::{Problem, Time};

use crate::prelude::*;

/// A hidden field of a form that shows its own errors.
pub const SHOWS_ERRORS: &str = "_shows_errors";
/// A hidden field that says where to go after a success.
pub const THEN: &str = "_then";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Posted {
    pub(crate) action: String,
    /// What was typed, to put back after a refusal. Passwords and secrets are left blank.
    pub(crate) typed: Vec<(String, String)>,
    /// The fields that were left blank for that reason.
    pub(crate) withheld: Vec<String>,
    pub(crate) result: Result<Done<Detail>, Problem>,
    pub(crate) at: Time,
    /// The page that the result belongs to.
    pub shown_at: String,
}

impl Posted {
    pub fn new(action: String, form: &[u8], result: Result<Done<Detail>, Problem>, here: &str, at: Time) -> Self {
        let keep = |name: &str| !name.contains("password") && !name.contains("secret");
        let pairs = form_urlencoded::parse(form).into_owned();
        let withheld = pairs.filter(|(name, value)| !keep(name) && !value.is_empty()).map(|(name, _)| name).collect();
        let pairs = form_urlencoded::parse(form).into_owned();
        let typed: Vec<_> =
            pairs.map(|(name, value)| if keep(&name) { (name, value) } else { (name, String::new()) }).collect();
        let then = typed.iter().find(|(name, _)| name == THEN).map(|(_, then)| then.as_str());
        let next = result.as_ref().ok().and_then(|done| done.goto.as_deref().or(then));
        let shown_at = next.into_iter().chain([here]).find(|path| model::is_local(path)).unwrap_or("/").to_owned();
        Posted { action, typed, withheld, result, at, shown_at }
    }

    pub(crate) fn has_field(&self, name: &str) -> bool {
        self.typed.iter().any(|(typed, _)| root(typed) == root(name))
    }
}

/// `items` of `items[2].price`: the form's field that an error belongs to.
pub fn root(field: &str) -> &str {
    field.split(['[', '.']).next().unwrap_or(field)
}

pub fn last_posted() -> RwSignal<Option<Posted>> {
    expect_context()
}

pub fn provide_results() {
    #[cfg(feature = "ssr")]
    let from_session = || visit().posted.as_deref().cloned();
    #[cfg(not(feature = "ssr"))]
    let from_session = || None;
    provide_context(RwSignal::<Option<Posted>>::new(SharedValue::new(from_session).into_inner()));
}

/// Drops a result once the reader has left its page.
#[component]
pub fn KeepResults() -> impl IntoView {
    let (posted, location) = (last_posted(), leptos_router::hooks::use_location());
    Effect::watch(
        move || (location.pathname.get(), location.query.get()),
        move |_, _, _| {
            let here = Here::now();
            if posted
                .with_untracked(|posted| posted.as_ref().is_some_and(|posted| Here::parse(&posted.shown_at) != here))
            {
                posted.set(None);
            }
        },
        false,
    );
}
