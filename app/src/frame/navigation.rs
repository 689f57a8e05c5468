//! The side bar and the top bar.

use model::{App, Environment, Standing, Workspace};

use super::{Surroundings, brand};
use crate::{pages::sign_in::SignOut, prelude::*};

pub fn navigation(around: Surroundings) -> AnyView {
    let standing = around.standing.as_ref();
    view! {
        <header class="sidebar">
            {brand()}
            {standing.map(|standing| app_switch(standing, &around))}
            <nav aria-label="Main">
                {standing.map(app_links)}
                {group("General", [link(paths::APPS.into(), icons::APPS, "Apps")])}
            </nav>
            {account_menu(&around)}
        </header>
        <section class="topbar" aria-label="Search and environment">{standing.map(environment_switch)}</section>
    }
    .into_any()
}

fn link(href: String, shape: &'static str, label: &'static str) -> AnyView {
    let own = href.clone();
    let current = move || {
        let path = Here::tracked().path;
        // The list of apps is not current on one app's pages, though their paths begin with its own.
        (path == own || own != paths::APPS && path.starts_with(&format!("{own}/"))).then_some("page")
    };
    view! { <li><a href=href aria-current=current><Icon shape />{label}</a></li> }.into_any()
}

fn group(name: impl Into<String>, links: impl IntoIterator<Item = AnyView>) -> AnyView {
    view! { <p class="nav-group">{name.into()}</p> <ul>{links.into_iter().collect_view()}</ul> }.into_any()
}

fn app_links(standing: &Standing) -> AnyView {
    let workspace = standing.workspace();
    group(
        "Webhooks",
        [
            link(paths::endpoints(workspace), icons::ENDPOINT, "Endpoints"),
            link(paths::deliveries(workspace), icons::SEND, "Deliveries"),
        ],
    )
}

fn app_switch(standing: &Standing, around: &Surroundings) -> AnyView {
    let item = |app: &App| {
        let href = paths::endpoints(Workspace { app_id: app.id, environment: standing.environment });
        view! { <a class="menu-item" href=href>{app.name.clone()}</a> }
    };
    let items = around.organizations.iter().flat_map(|(_, apps)| apps).map(item).collect_view();
    let name = standing.app.name.clone();
    let button = view! { <span>{name.clone()}</span><Icon shape=icons::UP_DOWN /> }.into_any();
    view! {
        <Menu id="app-menu" label=format!("{name}: switch app") class="switcher" button>
            {items}
            <a class="menu-item" href=paths::APPS>"All apps"</a>
        </Menu>
    }
    .into_any()
}

fn environment_switch(standing: &Standing) -> AnyView {
    let showing = standing.workspace();
    let choice = |environment: Environment| {
        let other = Workspace { environment, ..showing };
        // The same list in the other environment. Ids and filters do not carry over, because nothing crosses.
        let href = move || {
            let path = Here::tracked().path;
            let page: Vec<&str> = path.split('/').skip(4).take(2).collect();
            if page.first() == Some(&"test-orders") {
                paths::endpoints(other)
            } else {
                format!("/developers/{other}/{}", page.join("/"))
            }
        };
        view! { <a href=href aria-current=(other == showing).then_some("true")>{environment.label()}</a> }
    };
    let meaning = match showing.environment {
        Environment::Test => "Sandbox: test data only",
        Environment::Live => "Live: real data",
    };
    view! {
        <p class="environment-note">{meaning}</p>
        <nav class="segments" aria-label="Environment">{choice(Environment::Test)}{choice(Environment::Live)}</nav>
    }
    .into_any()
}

fn account_menu(around: &Surroundings) -> AnyView {
    let email = around.email.clone();
    let initial = email.chars().next().unwrap_or('?').to_ascii_uppercase().to_string();
    let button =
        view! { <span class="avatar" aria-hidden="true" data-initial=initial></span><span>{email.clone()}</span> }
            .into_any();
    view! {
        <Menu id="account-menu" label=format!("{email}: account") class="switcher account" button>
            {action_button(SignOut::PATH, &[], submit("Sign out", Look::MenuItem, &None))}
        </Menu>
    }
    .into_any()
}
