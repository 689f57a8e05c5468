//! `/locations`: a merchant's locations.

mod connected_apps;
mod kitchen;
pub mod settings;

use model::{Location, LocationStatus};

use crate::prelude::*;

/// Each with its organization's name.
#[server(prefix = "/console", endpoint = "load_locations", input = Json)]
async fn load_locations(params: Params) -> Answer<Vec<(Location, String)>> {
    let (visit, _, mut all) = (visit(), params, Vec::new());
    for membership in visit.accounts.memberships(&visit.person().await?).await? {
        all.extend(
            visit
                .accounts
                .locations_of(&membership)
                .await?
                .into_iter()
                .map(|location| (location, membership.organization.name.clone())),
        );
    }
    Ok(all)
}

pub fn location_badge(status: LocationStatus) -> AnyView {
    match status {
        LocationStatus::Active => badge(Tone::Good, "Active"),
        LocationStatus::Paused => badge(Tone::Warning, "Paused"),
        LocationStatus::Inactive => badge(Tone::Plain, "Inactive"),
    }
}

#[component]
pub fn Locations() -> impl IntoView {
    load(&[], load_locations).show(|locations| {
        let list = if locations.is_empty() {
            view! { <Empty icon=icons::STORE title="No locations yet" text="The platform adds your organization's stores. You can then choose which apps see each one." /> }.into_any()
        } else {
            table("Locations", &["Location", "Status", "Environment", "Orders", "_Actions"], locations.into_iter().map(row))
        };
        view! { <Heading title="Locations" about="Your stores, and the apps that are connected to them." /> {list} }.into_any()
    })
}

fn row((location, organization): (Location, String)) -> AnyView {
    let settings = paths::integrations(location.id);
    view! {
        <tr>
            <td class="lead"><a href=settings.clone()>{location.name}</a><p class="soft">{organization}</p></td>
            <td>{location_badge(location.status)}</td>
            <td>{tag(location.environment.label())}</td>
            <td class="soft">{if location.connected_app_id.is_some() { "An app takes its orders" } else { "No app takes its orders" }}</td>
            <td class="row-actions"><a class="button small" href=settings>"Location settings"</a></td>
        </tr>
    }
    .into_any()
}
