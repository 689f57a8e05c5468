//! The side bar and the top bar.

use model::{App, AppId, Environment, Seat, Standing, Workspace};

use super::{Surroundings, brand};
use crate::{pages::sign_in::SignOut, prelude::*};

pub fn navigation(around: Surroundings) -> AnyView {
    let standing = around.standing.as_ref();
    let is_visiting = standing
        .is_some_and(|at| around.organizations.iter().all(|(seat, _)| seat.organization.id != at.app.organization_id));
    view! {
        <header class="sidebar">
            {brand()}
            {standing.map(|standing| app_switch(standing, &around))}
            <nav aria-label="Main">
                {standing.map(app_links)}
                {standing.and_then(order_links)}
                {if is_visiting { group("General", [link(paths::ADMIN.into(), icons::PULSE, "Back to Admin")]) } else { general_links(&around) }}
                {around.organizations.iter().filter(|(seat, _)| standing.is_none_or(|at| at.app.organization_id == seat.organization.id)).map(organization_links).collect_view()}
                {(around.is_operator && standing.is_none()).then(|| admin_links(around.has_orders))}
            </nav>
            {account_menu(&around)}
        </header>
        <section class="topbar" aria-label="Search and environment">{search_box(standing)}{is_visiting.then(|| badge(Tone::Warning, "Operator"))}{standing.map(environment_switch)}</section>
    }
    .into_any()
}

fn link(href: String, shape: &'static str, label: &'static str) -> AnyView {
    let own = href.clone();
    let current = move || {
        let path = Here::tracked().path;
        // Below these two stand pages that have links of their own.
        (path == own || ![paths::APPS, paths::ADMIN].contains(&own.as_str()) && path.starts_with(&format!("{own}/")))
            .then_some("page")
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
            link(paths::events(workspace), icons::BOLT, "Events"),
            link(format!("/developers/{workspace}/webhooks/guide"), icons::BOOK, "Guide"),
            link(format!("/developers/{workspace}/keys"), icons::KEY, "API keys"),
        ],
    )
}

fn order_links(standing: &Standing) -> Option<AnyView> {
    (standing.environment == Environment::Test && standing.deals_in_orders())
        .then(|| group("Orders", [link(paths::test_orders(standing.workspace()), icons::RECEIPT, "Test orders")]))
}

fn general_links(around: &Surroundings) -> AnyView {
    let only_merchant = around.has_locations && around.organizations.iter().all(|(_, apps)| apps.is_empty());
    let apps = (!only_merchant).then(|| link(paths::APPS.into(), icons::APPS, "Apps"));
    group(
        "General",
        apps.into_iter().chain(around.has_locations.then(|| link(paths::LOCATIONS.into(), icons::STORE, "Locations"))),
    )
}

fn organization_links((seat, _): &(Seat, Vec<App>)) -> AnyView {
    let id = seat.organization.id;
    let members = link(format!("/organizations/{id}/members"), icons::PEOPLE, "Members");
    group(&seat.organization.name, [members, link(paths::audit(id), icons::LIST, "Audit log")])
}

fn admin_links(has_orders: bool) -> AnyView {
    let pages = [
        ("", icons::PULSE, "Queue health"),
        ("/organizations", icons::PEOPLE, "Organizations"),
        ("/apps", icons::APPS, "All apps"),
        ("/locations", icons::STORE, "All locations"),
        ("/event-types", icons::BOLT, "Event types"),
        ("/keys", icons::KEY, "Platform keys"),
        ("/audit", icons::LIST, "Operators' log"),
    ];
    let pages = pages.into_iter().filter(|(page, ..)| has_orders || *page != paths::LOCATIONS);
    let own = paths::endpoints(Workspace { app_id: AppId::OPERATOR, environment: Environment::Live });
    let links = pages.map(|(page, shape, label)| link(format!("{}{page}", paths::ADMIN), shape, label));
    group("Admin", links.chain([link(own, icons::ENDPOINT, "Operator webhooks")]))
}

/// The server answers this form with a redirect, so it needs no script.
fn search_box(standing: Option<&Standing>) -> AnyView {
    view! {
        <form class="search" role="search" method="get" action="/search">
            <Icon shape=icons::SEARCH />
            <input type="search" name="q" required placeholder="Search by id" aria-label="Search by id" autocomplete="off" spellcheck="false" />
            {standing.map(|standing| hidden("near", standing.workspace()))}
        </form>
    }
    .into_any()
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
            if matches!(page.first(), Some(&("test-orders" | "orders"))) {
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
    let admin = around.is_operator.then(|| view! { <a class="menu-item" href=paths::ADMIN>"Admin"</a> });
    let email = around.email.clone();
    let initial = email.chars().next().unwrap_or('?').to_ascii_uppercase().to_string();
    let button =
        view! { <span class="avatar" aria-hidden="true" data-initial=initial></span><span>{email.clone()}</span> }
            .into_any();
    view! {
        <Menu id="account-menu" label=format!("{email}: account") class="switcher account" button>
            <a class="menu-item" href="/account">"Account"</a>
            {admin}
            {action_button(SignOut::PATH, &[], submit("Sign out", Look::MenuItem, &None))}
        </Menu>
    }
    .into_any()
}
