//! `/`: leads each person to where their work is.

use crate::{load::leave_for, prelude::*};

#[cfg(feature = "ssr")]
pub async fn start_page(visit: &crate::server::Visit) -> Answer<String> {
    let Some(person) = visit.visitor().await? else { return Ok(visit.brand.way_in("")) };
    if person.operator().is_ok() {
        return Ok(paths::ADMIN.into());
    }
    let mut page = paths::APPS;
    for membership in visit.accounts.memberships(&person).await? {
        if !visit.accounts.apps_of(&membership).await?.is_empty() {
            return Ok(paths::APPS.into());
        } else if visit.accounts.has_locations(&membership).await? {
            page = paths::LOCATIONS;
        }
    }
    Ok(page.into())
}

/// Where someone who has just signed in goes: to `next`, if it is a page of the console.
#[cfg(feature = "ssr")]
pub async fn landing(visit: &crate::server::Visit, next: &str) -> Answer<String> {
    if model::is_local(next) {
        Ok(visit.by_external_id(next).await?.unwrap_or(next.into()))
    } else {
        start_page(visit).await
    }
}

#[server(prefix = "/console", endpoint = "load_home", input = Json)]
async fn load_home(params: Params) -> Answer<String> {
    let _ = params;
    start_page(&visit()).await
}

#[component]
pub fn Home() -> impl IntoView {
    load(&[], load_home).show(leave_for)
}
