//! Location settings → Integrations. It holds no developer's test tools.

use model::{AppId, ConnectedApp, MenuItem, Printer, Stewardship};

use super::{connected_apps, kitchen, location_badge};
use crate::prelude::*;

/// A longer menu is narrowed by name.
pub const MENU_ROWS: usize = 100;

#[derive(Clone, Serialize, Deserialize)]
pub struct Settings {
    pub steward: Stewardship,
    pub apps: Vec<ConnectedApp>,
    /// The apps that can be chosen by name.
    pub listed: Vec<(AppId, String)>,
    pub printers: Vec<Printer>,
    /// The first of those that match the search.
    pub menu: Vec<MenuItem>,
    pub menu_length: u32,
}

impl Settings {
    pub fn barred(&self) -> Barred {
        self.steward.require_change().err().map(|problem| problem.message)
    }

    pub fn location_field(&self) -> AnyView {
        hidden("location", self.steward.location.id)
    }
}

#[server(prefix = "/console", endpoint = "load_location_settings", input = Json)]
pub async fn load_location_settings(params: Params) -> Answer<Settings> {
    let visit = visit();
    let steward = visit.steward(params.id("location")?).await?;
    let (menu, search) = (visit.menu(&steward).await?.items, params.get("item").unwrap_or_default().to_lowercase());
    Ok(Settings {
        apps: visit.connected_apps(&steward).await?,
        listed: visit.accounts.listed_apps(&steward).await?,
        printers: visit.printers(&steward).await?,
        menu_length: menu.len() as u32,
        menu: menu.into_iter().filter(|item| item.name.to_lowercase().contains(&search)).take(MENU_ROWS).collect(),
        steward: Stewardship::clone(&steward),
    })
}

#[component]
pub fn Integrations() -> impl IntoView {
    let open = |name: &str| connected_apps::open(name).or_else(|| kitchen::open(name));
    view! { {load(&["item"], load_location_settings).live().show(page)} {dialogs(open)} }
}

fn page(settings: Settings) -> AnyView {
    let location = &settings.steward.location;
    let state = (location_badge(location.status), tag(location.environment.label()));
    view! {
        <a class="back" href=paths::LOCATIONS>"Locations"</a>
        <Heading title=location.name.clone() about="Location settings → Integrations">{state}</Heading>
        {why_barred(&settings.barred())}
        {connected_apps::section(&settings)}
        {kitchen::printers(&settings)}
        {kitchen::stock(&settings)}
    }
    .into_any()
}
