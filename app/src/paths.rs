//! The console's paths, and changes to the query of the one that is showing.

use std::{collections::BTreeMap, fmt::Display};

use leptos::prelude::*;
use leptos_router::{NavigateOptions, hooks};
use model::{DeliveryId, EndpointId, EventId, OrganizationId, Workspace};

pub const SIGN_IN: &str = "/sign-in";
pub const ADMIN: &str = "/admin";
pub const LOCATIONS: &str = "/locations";
pub const APPS: &str = "/developers";

pub fn events(workspace: Workspace) -> String {
    format!("/developers/{workspace}/webhooks/events")
}

pub fn event(workspace: Workspace, id: EventId) -> String {
    format!("{}/{id}", events(workspace))
}

pub fn test_orders(workspace: Workspace) -> String {
    format!("/developers/{workspace}/test-orders")
}

pub fn integrations(location: model::LocationId) -> String {
    format!("{LOCATIONS}/{location}/settings/integrations")
}

pub fn audit(organization: OrganizationId) -> String {
    format!("/organizations/{organization}/audit")
}

pub fn endpoints(workspace: Workspace) -> String {
    format!("/developers/{workspace}/webhooks/endpoints")
}

pub fn deliveries(workspace: Workspace) -> String {
    format!("/developers/{workspace}/webhooks/deliveries")
}

pub fn deliveries_to(workspace: Workspace, endpoint: EndpointId) -> String {
    format!("{}?endpoint={endpoint}", deliveries(workspace))
}

pub fn delivery(workspace: Workspace, id: DeliveryId) -> String {
    Here::parse(&deliveries(workspace)).dialog("delivery", id)
}

/// A path with its query. A parameter that is empty is left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Here {
    pub path: String,
    pub query: BTreeMap<String, String>,
}

impl Here {
    pub fn parse(url: &str) -> Self {
        let (path, query) = url.split_once('?').unwrap_or((url, ""));
        let pairs =
            form_urlencoded::parse(query.as_bytes()).map(|(name, value)| (name.into_owned(), value.trim().to_owned()));
        Here { path: path.to_owned(), query: pairs.filter(|(_, value)| !value.is_empty()).collect() }
    }

    /// The page that is showing, followed as it changes.
    pub fn tracked() -> Self {
        let location = hooks::use_location();
        Here::parse(&format!("{}?{}", location.pathname.get(), location.search.get()))
    }

    pub fn now() -> Self {
        untrack(Here::tracked)
    }

    pub fn get(&self, name: &str) -> &str {
        self.query.get(name).map_or("", String::as_str)
    }

    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        self.query.insert(name.to_owned(), value.to_string());
        self.query.retain(|_, value| !value.is_empty());
        self
    }

    pub fn without_dialog(self) -> Self {
        self.with("dialog", "").with("id", "").with("since", "")
    }

    /// This page with a dialog open, about the thing that `id` names.
    pub fn dialog(self, name: &str, id: impl Display) -> String {
        self.with("dialog", name).with("id", id).url()
    }

    pub fn url(&self) -> String {
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.query).finish();
        if query.is_empty() { self.path.clone() } else { format!("{}?{query}", self.path) }
    }
}

/// A way to go to a URL without a reload. It keeps the reader's place unless the page changes.
pub fn navigator() -> impl Fn(&str) + Clone {
    let (navigate, path) = (hooks::use_navigate(), hooks::use_location().pathname);
    move |url| {
        navigate(url, NavigateOptions { scroll: Here::parse(url).path != path.get_untracked(), ..Default::default() })
    }
}
