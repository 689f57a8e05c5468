//! Spile's console: rendered on the server, and hydrated by WASM.
//!
//! A page is a function of its URL, dialogs and filters included, and every change is a plain form.
//! So all of it works before the WASM has loaded, and without it; the WASM only spares the reloads.

#![recursion_limit = "512"]

mod answer;
mod brand;
mod components;
mod frame;
mod load;
mod pages;
pub mod paths;
mod posted;
#[cfg(feature = "ssr")]
pub mod server;

pub use brand::Brand;
use leptos::prelude::*;
use leptos_meta::{Title, provide_meta_context};
use leptos_router::{
    components::{Outlet, ParentRoute, Route, Router, Routes},
    path,
};
pub use posted::Posted;

/// What a file of pages or components needs.
mod prelude {
    pub use leptos::{
        prelude::*,
        server_fn::{ServerFn, codec::Json},
    };
    pub use serde::{Deserialize, Serialize};

    #[cfg(feature = "ssr")]
    pub use crate::server::visit;
    pub use crate::{
        answer::*,
        components::*,
        load::{Params, load},
        paths::{self, Here},
    };
}

#[component]
pub fn Console() -> impl IntoView {
    use pages::*;
    provide_meta_context();
    components::provide_clock();
    brand::provide_brand();
    let name = expect_context::<Brand>().name().to_owned();
    load::provide_reloads();
    posted::provide_results();
    view! {
        <Title formatter=move |page| format!("{page} · {name}") />
        <Router>
            <posted::KeepResults />
            <Routes fallback=frame::NotFound>
                <ParentRoute path=path!("") view=frame::Doorway>
                    <Route path=path!("/sign-in") view=sign_in::SignIn />
                    <Route path=path!("/forgot-password") view=sign_in::ForgotPassword />
                    <Route path=path!("/links/:token") view=link::FollowLink />
                    <Route path=path!("/") view=home::Home />
                </ParentRoute>
                <ParentRoute path=path!("") view=frame::SignedIn>
                    <Route path=path!("/developers") view=apps::Apps />
                    <ParentRoute path=path!("/developers/:app/:environment") view=Outlet>
                        <Route path=path!("/webhooks/endpoints") view=endpoints::Endpoints />
                        <Route path=path!("/webhooks/deliveries") view=deliveries::Deliveries />
                        <Route path=path!("/webhooks/events") view=events::Events />
                        <Route path=path!("/webhooks/events/:event") view=events::review::ReviewEvent />
                        <Route path=path!("/webhooks/guide") view=guide::Guide />
                        <Route path=path!("/keys") view=keys::Keys />
                        <Route path=path!("/test-orders") view=pages::orders::TestOrders />
                        <Route path=path!("/orders/:order") view=pages::orders::tracker::OneOrder />
                    </ParentRoute>
                    <Route path=path!("/organizations/:organization/members") view=members::Members />
                    <Route path=path!("/organizations/:organization/audit") view=audit::Audit />
                    <Route path=path!("/audit") view=audit::OwnAudit />
                    <Route path=path!("/locations") view=locations::Locations />
                    <Route path=path!("/locations/:location/settings/integrations") view=locations::settings::Integrations />
                    <Route path=path!("/account") view=account::Account />
                    <Route path=path!("/search") view=search::Search />
                    <ParentRoute path=path!("/admin") view=Outlet>
                        <Route path=path!("") view=admin::Queue />
                        <Route path=path!("/organizations") view=admin::organizations::Organizations />
                        <Route path=path!("/apps") view=admin::apps::AllApps />
                        <Route path=path!("/locations") view=admin::locations::AllLocations />
                        <Route path=path!("/event-types") view=admin::event_types::EventTypes />
                        <Route path=path!("/keys") view=admin::keys::PlatformKeys />
                        <Route path=path!("/audit") view=admin::InstallationLog />
                    </ParentRoute>
                </ParentRoute>
            </Routes>
        </Router>
    }
}

/// The whole HTML document. `assets` is the path that the script and styles are served under.
#[cfg(feature = "ssr")]
pub fn document(assets: &'static str) -> impl IntoView {
    let brand = server::visit().brand;
    let nonce = server::restrict_content(&brand);
    let start = format!("import init, {{ hydrate }} from '{assets}/console.js'; init().then(hydrate);");
    view! {
        <!DOCTYPE html>
        <html lang="en">
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <link rel="icon" href=brand.icon.clone().unwrap_or(format!("{assets}/icon.svg")) />
                <link rel="stylesheet" href=format!("{assets}/console.css") />
                {brand.stylesheet.clone().map(|href| view! { <link rel="stylesheet" href=href /> })}
                <script type="module" nonce=nonce inner_html=start></script>
                <leptos_meta::MetaTags />
            </head>
            <body>
                <Console />
            </body>
        </html>
    }
}
