//! `/admin`: for operators. It opens on the health of the queue.

pub mod apps;
pub mod event_types;
pub mod keys;
pub mod locations;
pub mod organizations;

use model::{AuditEntry, Page, QueueHealth, TroubledEndpoint};

use crate::prelude::*;

#[server(prefix = "/console", endpoint = "load_queue_health", input = Json)]
async fn load_queue_health(params: Params) -> Answer<QueueHealth> {
    let (visit, _) = (visit(), params);
    Ok(visit.queue_health(&visit.operator().await?).await?)
}

#[server(prefix = "/console", endpoint = "load_installation_log", input = Json)]
async fn load_installation_log(params: Params) -> Answer<Page<AuditEntry>> {
    let visit = visit();
    Ok(visit.accounts.installation_log(&visit.operator().await?, params.paging()?).await?)
}

#[component]
pub fn InstallationLog() -> impl IntoView {
    load(&["cursor"], load_installation_log).show(|page| {
        super::audit::log(
            "Operators' log",
            "Changes to operators, platform keys and event types. Each organization has a log of its own.",
            page,
        )
    })
}

#[component]
pub fn Queue() -> impl IntoView {
    load(&[], load_queue_health).live().show(page)
}

fn page(health: QueueHealth) -> AnyView {
    let now = page_clock().now.get();
    let waited = health
        .oldest_due
        .map_or("None is waiting".into(), |due| length_in_words((now.seconds() - due.seconds()).max(0)));
    let figure = |name: &'static str, value: String| view! { <div class="card"><dt>{name}</dt><dd>{value}</dd></div> };
    let worst = if health.worst.is_empty() {
        view! { <Empty icon=icons::CHECK title="All clear" text="No endpoint is failing or has a backlog." /> }
            .into_any()
    } else {
        table("Worst endpoints", &["Endpoint", "App", "First failed", "#Backlog"], health.worst.into_iter().map(row))
    };
    view! {
        <Heading title="Queue health" about="What is waiting to be delivered, across every app." />
        <dl class="figures">
            {figure("Backlog", number(health.backlog))}
            {figure("Age of the oldest due delivery", waited)}
            {figure("Endpoints whose last attempt failed", number(health.failing_endpoints))}
        </dl>
        <Section title="Worst endpoints">{worst}</Section>
    }
    .into_any()
}

fn row(endpoint: TroubledEndpoint) -> AnyView {
    view! {
        <tr>
            <td class="lead"><strong>{endpoint.url}</strong><div>{id_chip(endpoint.id)}</div></td>
            <td class="url">{endpoint.app_name}<p class="soft">{endpoint.workspace.environment.label()}</p></td>
            <td class="soft" data-label="First failed">{endpoint.first_failure_at.map_or_else(nothing, ago)}</td>
            <td class="number" data-label="Backlog">{number(endpoint.backlog)}</td>
        </tr>
    }
    .into_any()
}

/// Narrows a list by name.
fn name_search() -> AnyView {
    let here = Here::now();
    let name = here.get("q").to_owned();
    view! {
        <QueryForm action=here.path class="filters">
            <Input name="q" label="Name" kind="search" value=name />
            {submit("Find", Look::Plain, &None)}
        </QueryForm>
    }
    .into_any()
}

fn external_id(id: Option<String>) -> Option<AnyView> {
    id.map(|id| view! { <p class="soft">"Your id: " <code>{id}</code></p> }.into_any())
}
