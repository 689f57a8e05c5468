//! Loads a page's data by its URL, and loads it again when something may have changed.

use std::{collections::BTreeMap, time::Duration};

use leptos_router::hooks::use_params_map;
use model::{Code, Problem};
use serde::de::DeserializeOwned;

use crate::prelude::*;

const REFRESH_INTERVAL: Duration = Duration::from_secs(3);
/// While anything matches this, the reader is using what a refresh would move. A job's progress goes on regardless of the rows.
const IN_USE: &str = "main:not(:has(progress)) :is(tbody:hover, tbody :focus-visible),
                      main input:focus, [aria-busy=true], :popover-open";

/// A page's path parameters, with those of its query that it asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Params(BTreeMap<String, String>);

#[cfg(feature = "ssr")]
impl Params {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// A parameter that names the page: if it is missing or malformed, there is no such page.
    pub fn id<T: std::str::FromStr>(&self, name: &str) -> Result<T, Problem> {
        self.get(name).and_then(|text| text.parse().ok()).ok_or_else(|| Problem::not_found("page"))
    }

    pub fn filter<T: std::str::FromStr<Err: ToString>>(&self, name: &str) -> Result<Option<T>, Problem> {
        self.get(name).map(str::parse::<T>).transpose().map_err(|error| Problem::invalid(name, error.to_string()))
    }

    pub fn workspace(&self) -> Result<model::Workspace, Problem> {
        Ok(model::Workspace { app_id: self.id("app")?, environment: self.id("environment")? })
    }

    /// For a list whose cursor is just the id of the last row before.
    pub fn paging<I: model::Id + std::str::FromStr<Err: ToString>>(&self) -> Result<model::Paging<I>, Problem> {
        model::Paging::new(None, self.filter("cursor")?)
    }

    pub fn browse(&self) -> delivery::Browse<'_> {
        let [range, from, to, limit, cursor] = ["range", "from", "to", "limit", "cursor"].map(|name| self.get(name));
        delivery::Browse { range, from, to, limit, cursor }
    }
}

/// Counts the forms that have been posted.
#[derive(Clone, Copy)]
pub struct Reloads(pub RwSignal<u32>);

pub fn provide_reloads() {
    provide_context(Reloads(RwSignal::new(0)));
}

/// Data that `fetch` loads from the route's parameters and these names in the query.
pub struct Load<T: Send + Sync + 'static> {
    resource: Resource<Answer<T>>,
    refreshes: RwSignal<u32>,
}

pub fn load<T, F>(query: &'static [&'static str], fetch: fn(Params) -> F) -> Load<T>
where
    T: Serialize + DeserializeOwned + Send + Sync + 'static,
    F: Future<Output = Answer<T>> + Send + 'static,
{
    let route = use_params_map();
    load_by(
        move || {
            let mut asked = Here::tracked().query;
            asked.retain(|name, _| query.contains(&name.as_str()));
            asked.extend(route.get().into_iter().map(|(name, value)| (name.into_owned(), value)));
            asked
        },
        fetch,
    )
}

pub fn load_by<T, F>(
    params: impl Fn() -> BTreeMap<String, String> + Send + Sync + 'static,
    fetch: fn(Params) -> F,
) -> Load<T>
where
    T: Serialize + DeserializeOwned + Send + Sync + 'static,
    F: Future<Output = Answer<T>> + Send + 'static,
{
    let (Reloads(reloads), refreshes) = (expect_context(), RwSignal::new(0));
    let source = move || (Params(params()), reloads.get(), refreshes.get());
    Load { resource: Resource::new(source, move |(params, ..)| fetch(params)), refreshes }
}

impl<T: Clone + Send + Sync + 'static> Load<T> {
    /// Refreshes a first page every few seconds, while it is visible and not in use.
    pub fn live(self) -> Self {
        refresh_while(self.refreshes, REFRESH_INTERVAL, || {
            let here = Here::now();
            let scrolled = window().scroll_y().unwrap_or(0.0) > 300.0;
            here.get("cursor").is_empty() && here.get("dialog").is_empty() && !scrolled && !matches(IN_USE)
        });
        self
    }

    /// Refreshes every second, for a page whose rows change in place.
    pub fn tracking(self) -> Self {
        refresh_while(self.refreshes, Duration::from_secs(1), || {
            Here::now().get("dialog").is_empty() && !matches("[aria-busy=true]")
        });
        self
    }

    /// What is on show stays there while newer data loads.
    pub fn show(self, render: fn(T) -> AnyView) -> AnyView {
        self.show_or(render, |problem| view! { <Refused problem /> }.into_any())
    }

    pub fn show_or(self, render: fn(T) -> AnyView, refused: fn(Problem) -> AnyView) -> AnyView {
        let (resource, last_good) = (self.resource, StoredValue::new(None::<(Here, T)>));
        let answered = move |answer: Answer<T>| {
            let here = Here::now().without_dialog();
            let stale = || last_good.get_value().filter(|(loaded_at, _)| *loaded_at == here);
            let (data, problem) = match answer {
                Ok(data) => (data, None),
                // A refresh that fails leaves what was there, and says so.
                Err(Failure(problem)) => match stale().filter(|_| problem.code == Code::Unavailable) {
                    Some((_, data)) => (data, Some(problem)),
                    None => return refused(problem),
                },
            };
            if cfg!(feature = "hydrate") {
                last_good.set_value(Some((here, data.clone())));
            }
            let note = problem
                .map(|problem| view! { <Note tone=Tone::Warning>"This may be out of date. " {problem.message}</Note> });
            (note, render(data)).into_any()
        };
        let content = move || resource.get().map(|answer| untrack(|| answered(answer)));
        view! { <Transition fallback=Skeleton>{content}</Transition> }.into_any()
    }
}

fn matches(selector: &str) -> bool {
    document().query_selector(selector).is_ok_and(|found| found.is_some())
}

fn refresh_while(refreshes: RwSignal<u32>, interval: Duration, wanted: fn() -> bool) {
    Effect::new(move || {
        let owner = Owner::current().unwrap_or_default();
        let refresh = move || {
            let selecting = window().get_selection().ok().flatten().is_some_and(|selection| !selection.is_collapsed());
            // A browser that cannot tell whether a list is open refuses the selector.
            let choosing = document()
                .query_selector("main select:open")
                .map_or_else(|_| matches("main select:focus"), |open| open.is_some());
            if !document().hidden() && !selecting && !choosing && owner.with(wanted) {
                refreshes.update(|count| *count += 1);
            }
        };
        if let Ok(timer) = set_interval_with_handle(refresh, interval) {
            on_cleanup(move || timer.clear());
        }
    });
}

#[component]
fn Skeleton() -> impl IntoView {
    view! {
        <div class="skeleton" role="status" aria-label="Loading">
            <span></span>
            <span></span>
            <span></span>
        </div>
    }
}

/// Leaves this page for `to`, as it is rendered.
pub fn leave_for(to: String) -> AnyView {
    #[cfg(feature = "ssr")]
    crate::server::redirect(&to);
    #[cfg(not(feature = "ssr"))]
    let _ = window().location().replace(&to);
    ().into_any()
}

pub fn set_status(code: Code) {
    #[cfg(feature = "ssr")]
    crate::server::set_status(code);
    #[cfg(not(feature = "ssr"))]
    let _ = code;
}

/// In place of a page that could not be loaded.
#[component]
pub fn Refused(problem: Problem) -> impl IntoView {
    let title = match problem.code {
        Code::Unauthorized => return leave_for(expect_context::<crate::Brand>().way_in(&Here::now().url())),
        Code::NotFound | Code::DeliveryNotFound => "Not found",
        Code::Expired => "This link no longer works",
        Code::Unavailable | Code::Internal => "This could not be loaded",
        _ => "This cannot be shown",
    };
    set_status(problem.code);
    let hint = (title == "Not found")
        .then_some(" It may have been deleted, or belong to an organization that you are not in.");
    view! {
        <leptos_meta::Title text=title />
        <div class="empty">
            <span class="empty-icon"><Icon shape=icons::ALERT /></span>
            <h1>{title}</h1>
            <p>{problem.message}{hint}</p>
            <a class="button" href="/" rel="external">"Go to the start"</a>
        </div>
    }
    .into_any()
}
