//! What stands around a page: the navigation for someone signed in, or a plain doorway.

mod navigation;

use std::collections::BTreeMap;

use leptos_router::components::Outlet;
use model::{App, Environment, Problem, Seat, Standing};

use crate::{
    brand::brand,
    load::{Refused, load_by},
    prelude::*,
};

/// What the navigation shows.
#[derive(Clone, Serialize, Deserialize)]
pub struct Surroundings {
    email: String,
    is_operator: bool,
    organizations: Vec<(Seat, Vec<App>)>,
    has_locations: bool,
    /// Whether an operator is shown the page of all locations.
    has_orders: bool,
    /// Set on an app's pages.
    standing: Option<Standing>,
}

#[server(prefix = "/console", endpoint = "load_surroundings", input = Json)]
async fn load_surroundings(params: Params) -> Answer<Surroundings> {
    let visit = visit();
    let person = visit.person().await?;
    let (mut organizations, mut has_locations) = (Vec::new(), false);
    for membership in visit.accounts.memberships(&person).await? {
        has_locations |= visit.accounts.has_locations(&membership).await?;
        organizations.push((Seat::clone(&membership), visit.accounts.apps_of(&membership).await?));
    }
    let access = match params.workspace() {
        Ok(workspace) => visit.accounts.member_access(&person, workspace).await.ok(),
        Err(_) => None,
    };
    let (email, is_operator) = (person.email().to_owned(), person.operator().is_ok());
    let has_orders = is_operator && visit.catalog.has_orders().await?;
    Ok(Surroundings {
        email,
        is_operator,
        has_orders,
        organizations,
        has_locations,
        standing: access.as_deref().cloned(),
    })
}

/// The app and environment in the path. This route is above the one that names them.
fn workspace_params() -> BTreeMap<String, String> {
    let path = Here::tracked().path;
    let parts = path.strip_prefix("/developers/").unwrap_or_default().split('/').filter(|part| !part.is_empty());
    ["app", "environment"].into_iter().zip(parts).map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

#[component]
pub fn SignedIn() -> impl IntoView {
    let sandbox = move || workspace_params().get("environment").is_some_and(|name| name == Environment::Test.as_str());
    view! {
        <a class="skip" href="#content">"Skip to the content"</a>
        <div class="frame" class:sandbox=sandbox>
            {load_by(workspace_params, load_surroundings).show_or(navigation::navigation, |_| ().into_any())}
            <main id="content" tabindex="-1">
                <Outlet />
                <Results />
            </main>
        </div>
    }
}

fn doorway(content: AnyView) -> AnyView {
    view! { <main class="doorway">{brand()}<div class="doorway-card">{content}</div><Results /></main> }.into_any()
}

#[component]
pub fn Doorway() -> impl IntoView {
    doorway(view! { <Outlet /> }.into_any())
}

#[component]
pub fn NotFound() -> impl IntoView {
    doorway(view! { <Refused problem=Problem::not_found("page") /> }.into_any())
}
