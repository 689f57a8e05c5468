//! `/developers`: the member's apps, each with its health.

use model::{App, AppStatus, Environment, Workspace, WorkspaceHealth};

use crate::prelude::*;

#[derive(Clone, Serialize, Deserialize)]
pub struct AppCard {
    app: App,
    organization: String,
    /// Sandbox, then Live.
    health: [WorkspaceHealth; 2],
}

const ENVIRONMENTS: [Environment; 2] = [Environment::Test, Environment::Live];

#[server(prefix = "/console", endpoint = "load_apps", input = Json)]
async fn load_apps(params: Params) -> Answer<Vec<AppCard>> {
    let (visit, _, mut cards) = (visit(), params, Vec::new());
    for membership in visit.accounts.memberships(&visit.person().await?).await? {
        let health = visit.health_of_apps(&membership).await?;
        for app in visit.accounts.apps_of(&membership).await? {
            let health = ENVIRONMENTS
                .map(|environment| health.get(&Workspace { app_id: app.id, environment }).copied().unwrap_or_default());
            cards.push(AppCard { app, organization: membership.organization.name.clone(), health });
        }
    }
    Ok(cards)
}

#[component]
pub fn Apps() -> impl IntoView {
    load(&[], load_apps).live().show(|cards| {
        let list = if cards.is_empty() {
            let text = "The platform's operator creates apps for your organization. They appear here, each with a sandbox to try things in.";
            view! { <Empty icon=icons::APPS title="No apps yet" text /> }.into_any()
        } else {
            view! { <ul class="cards">{cards.into_iter().map(card).collect_view()}</ul> }.into_any()
        };
        view! { <Heading title="Apps" about="Your integrations, and how their webhooks are doing." /> {list} }.into_any()
    })
}

fn card(AppCard { app, organization, health }: AppCard) -> AnyView {
    let row = |(environment, health): (Environment, WorkspaceHealth)| {
        let state = match health {
            WorkspaceHealth { endpoints: 0, .. } => badge(Tone::Plain, "No endpoints"),
            WorkspaceHealth { stopped: 1.., .. } => badge(Tone::Bad, format!("{} stopped", health.stopped)),
            WorkspaceHealth { failing: 1.., .. } => badge(Tone::Warning, format!("{} failing", health.failing)),
            _ => badge(Tone::Good, "Healthy"),
        };
        let figures = (health.endpoints > 0)
            .then(|| format!("{} · {}\u{a0}pending", counted(health.endpoints, "endpoint"), number(health.backlog)));
        view! {
            <a class="card-row" href=paths::endpoints(Workspace { app_id: app.id, environment })>
                <strong>{environment.label()}</strong>
                <span class="soft">{figures}</span>
                {state}
            </a>
        }
    };
    // An app's name leads to where its endpoints are.
    let busiest = if health[1].endpoints > 0 { Environment::Live } else { Environment::Test };
    view! {
        <li class="card">
            <div class="card-head">
                <h2><a href=paths::endpoints(Workspace { app_id: app.id, environment: busiest })>{app.name.clone()}</a></h2>
                {(app.status == AppStatus::Suspended).then(|| badge(Tone::Bad, "Suspended"))}
                <p class="soft">{organization}</p>
                {id_chip(app.id)}
            </div>
            {ENVIRONMENTS.into_iter().zip(health).map(row).collect_view()}
        </li>
    }
    .into_any()
}
