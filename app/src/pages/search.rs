//! `/search`: goes to what a pasted id names.

use crate::{
    load::{leave_for, set_status},
    prelude::*,
};

#[server(prefix = "/console", endpoint = "load_search", input = Json)]
async fn load_search(params: Params) -> Answer<Option<String>> {
    use delivery::Found;
    let visit = visit();
    // An id is often copied with the quotes and the comma that it had in JSON or a log.
    let text = params.get("q").unwrap_or_default().trim_matches(|c: char| !c.is_ascii_alphanumeric());
    let person = visit.person().await?;
    if let Ok(id) = text.parse() {
        return Ok(visit
            .search_order(&person, id)
            .await?
            .map(|workspace| format!("/developers/{workspace}/orders/{id}")));
    }
    let found = visit.search(&person, params.id("near").ok(), text).await?;
    Ok(found.map(|(workspace, found)| match found {
        Found::Event(id) => paths::event(workspace, id),
        Found::Delivery(id) => paths::delivery(workspace, id),
        Found::Endpoint(id) => paths::deliveries_to(workspace, id),
    }))
}

#[component]
pub fn Search() -> impl IntoView {
    load(&["q", "near"], load_search).show(|found| {
        found.map_or_else(
            || {
                set_status(model::Code::NotFound);
                let text = "Paste a whole id from one of your apps, such as that of an event (evt_…), a delivery (whd_…) or an endpoint (dws_…).";
                view! {
                    <Heading title="Search" about=format!("For “{}”", Here::now().get("q")) />
                    <Empty icon=icons::SEARCH title="Nothing has that id" text />
                }
                .into_any()
            },
            leave_for,
        )
    })
}
