//! Endpoints: the list, with each one's health at a glance.

pub mod actions;
pub mod check;
mod dialogs;
mod editor;
mod picker;
pub mod recovery;

use actions::{SendTest, SwitchEndpoint};
use model::{Endpoint, EndpointGlance, EndpointStatus, Right, Standing};

use crate::prelude::*;

#[derive(Clone, Serialize, Deserialize)]
pub struct EndpointsPage {
    standing: Standing,
    endpoints: Vec<EndpointGlance>,
    recoveries: Vec<model::Recovery>,
}

#[server(prefix = "/console", endpoint = "load_endpoints", input = Json)]
async fn load_endpoints(params: Params) -> Answer<EndpointsPage> {
    let visit = visit();
    let access = visit.access(params.workspace()?).await?;
    Ok(EndpointsPage {
        recoveries: visit.recent_recoveries(&access).await?,
        endpoints: visit.endpoints_at_a_glance(&access).await?,
        standing: Standing::clone(&access),
    })
}

#[component]
pub fn Endpoints() -> impl IntoView {
    view! { {load(&[], load_endpoints).live().show(page)} {dialogs(dialogs::open)} }
}

fn page(EndpointsPage { standing, endpoints, recoveries }: EndpointsPage) -> AnyView {
    let recoveries =
        recoveries.into_iter().map(|recovery| recovery::progress(&standing, recovery, &endpoints)).collect_view();
    let barred = barred(&standing, Right::CHANGE);
    let create = |look| opener(&Here::now().dialog("create", ""), submit("Create endpoint", look, &barred));
    let (action, list) = if endpoints.is_empty() {
        let text = "An endpoint is a URL of yours that events are posted to, signed. Create one, then send it a test.";
        let create = create(Look::Primary);
        (None, view! { <Empty icon=icons::ENDPOINT title="No endpoints yet" text>{create}</Empty> }.into_any())
    } else {
        let columns = &["Endpoint", "Status", "Last 24 hours", "#Failure rate", "#Backlog", "_Actions"];
        (
            Some(create(Look::Primary)),
            table("Endpoints", columns, endpoints.into_iter().map(|glance| row(&standing, glance))),
        )
    };
    view! {
        <Heading title="Endpoints" about="Where this app's events are sent, and how each destination is doing.">{action}</Heading>
        {why_barred(&barred)}
        {recoveries}
        {list}
    }
    .into_any()
}

fn row(
    standing: &Standing,
    EndpointGlance { endpoint, hours, backlog, last_attempt_failed }: EndpointGlance,
) -> AnyView {
    let (workspace, id) = (standing.workspace(), endpoint.id);
    let (attempts, failed) = hours.iter().fold((0, 0), |sum, hour| (sum.0 + hour.0, sum.1 + hour.1));
    let rate = match (attempts, failed) {
        (0, _) => nothing(),
        (_, 0) => "0%".into_any(),
        _ if failed * 100 < attempts => "<1%".into_any(),
        _ => view! { <span class:alarming={failed * 4 >= attempts}>{format!("{}%", failed * 100 / attempts)}</span> }
            .into_any(),
    };
    let types = match &endpoint.event_types[..] {
        [all] if all == "*" => "All events".to_owned(),
        few @ ([_] | [_, _]) => few.join(", "),
        many => format!("{} and {} more", many.first().map_or("", String::as_str), many.len().saturating_sub(1)),
    };
    let about = endpoint.description.iter().map(String::as_str).chain([types.as_str()]).collect::<Vec<_>>().join(" · ");
    let may_lack_events = endpoint.status != EndpointStatus::Enabled || endpoint.failing_since.is_some() || failed > 0;
    let recover = may_lack_events.then(|| {
        opener(&Here::now().dialog("recover", id), submit("Recover", Look::Small, &barred(standing, Right::CHANGE)))
    });
    let overlap = endpoint
        .previous_expires_at
        .map(|until| view! { <p class="soft">"The old secret stops signing " {due(until)}</p> });
    let test = submit("Send test", Look::Small, &barred(standing, Right::CHANGE));
    view! {
        <tr>
            <td class="lead">
                <a class="url" href=paths::deliveries_to(workspace, id)>{endpoint.notification_url.clone()}</a>
                <p class="soft clipped">{about}</p>
                {id_chip(id)}
                {overlap}
            </td>
            <td>{endpoint_badge(&endpoint, last_attempt_failed)}{reason(&endpoint, last_attempt_failed)}</td>
            <td>{sparkline(&hours)}</td>
            <td class="number" data-label="Failure rate">{rate}</td>
            <td class="number" data-label="Backlog">{number(backlog)}</td>
            <td class="row-actions">
                <div class="actions end">
                    {recover}
                    {action_button(SendTest::PATH, &[("workspace", &workspace), ("id", &id)], test)}
                    {menu(standing, &endpoint)}
                </div>
            </td>
        </tr>
    }
    .into_any()
}

fn reason(endpoint: &Endpoint, last_attempt_failed: bool) -> AnyView {
    let text = match (endpoint.status_reason, endpoint.failing_since) {
        (Some(reason), _) => reason.sentence().into_any(),
        (None, Some(since)) => view! { "First failed " {ago(since)} }.into_any(),
        (None, _) if endpoint.listening_until.is_some_and(|until| until <= page_clock().now.get()) => {
            "No listener is running".into_any()
        }
        (None, None) if last_attempt_failed => view! { <span class="alarming">"Last attempt failed"</span> }.into_any(),
        (None, None) => return ().into_any(),
    };
    view! { <p class="soft reason">{text}</p> }.into_any()
}

fn menu(standing: &Standing, endpoint: &Endpoint) -> AnyView {
    let (workspace, id) = (standing.workspace(), endpoint.id);
    let item = |dialog: &str, label: &str, right| {
        opener(&Here::now().dialog(dialog, id), submit(label, Look::MenuItem, &barred(standing, right)))
    };
    let enable = submit(
        if endpoint.status == EndpointStatus::Suspended { "Resume" } else { "Enable" },
        Look::MenuItem,
        &barred(standing, Right::CHANGE),
    );
    let enable =
        action_button(SwitchEndpoint::PATH, &[("workspace", &workspace), ("id", &id), ("enabled", &true)], enable);
    let items = view! {
        {item("edit", "Edit", Right::CHANGE)}
        {item("test", "Test with an event type", Right::CHANGE)}
        {item("check", "Check handler", Right::CHANGE)}
        <hr />
        {item("recover", "Recover", Right::CHANGE)}
        {item("redeliver", "Redeliver failed", Right::CHANGE)}
        {item("rotate", "Rotate secret", Right::CHANGE)}
        {endpoint.previous_expires_at.map(|_| item("end-overlap", "End overlap", Right::CHANGE))}
        <hr />
        {(endpoint.status != EndpointStatus::Enabled).then_some(enable)}
        {(endpoint.status != EndpointStatus::Disabled).then(|| item("disable", "Disable", Right::DISABLE))}
        {item("delete", "Delete", Right::CHANGE)}
    };
    let (label, button) =
        (format!("More actions for {}", endpoint.notification_url), view! { <Icon shape=icons::MORE /> }.into_any());
    view! { <Menu id=format!("menu-{id}") label class="icon-button more" button>{items}</Menu> }.into_any()
}
