//! Deliveries: the filters, the chart and the list.

mod drawer;

pub use drawer::curl_line;
use model::{
    Chart, DeliveryKind, DeliveryMetadata, Endpoint, EndpointStatus, HistoryPage, Problem, Standing, TypeSummary,
};

use crate::prelude::*;

#[derive(Clone, Serialize, Deserialize)]
pub struct DeliveriesPage {
    standing: Standing,
    endpoints: Vec<Endpoint>,
    types: Vec<TypeSummary>,
    /// A refused filter or cursor leaves the rest of the page standing.
    list: Result<(HistoryPage<DeliveryMetadata>, Chart), Problem>,
}

#[server(prefix = "/console", endpoint = "load_deliveries", input = Json)]
async fn load_deliveries(params: Params) -> Answer<DeliveriesPage> {
    let visit = visit();
    let access = visit.access(params.workspace()?).await?;
    let (endpoints, types) = (visit.all_endpoints(&access).await?, visit.catalog.summaries(&access).await?);
    let list = async {
        let (endpoint, event_type, status) =
            (params.filter("endpoint")?, params.filter("type")?, params.filter("status")?);
        let filter = delivery::DeliveryFilter { endpoint, event_type, status, kind: None };
        let page = visit.delivery_history(&access, &filter, params.browse()).await?;
        let chart = visit.chart(&access, &filter, page.window).await?;
        Ok((page, chart))
    };
    Ok(DeliveriesPage { list: list.await, standing: Standing::clone(&access), endpoints, types })
}

#[component]
pub fn Deliveries() -> impl IntoView {
    let query = &["endpoint", "type", "status", "range", "from", "to", "limit", "cursor"];
    view! { {load(query, load_deliveries).live().show(page)} {dialogs(drawer::open)} }
}

fn page(DeliveriesPage { standing, endpoints, types, list }: DeliveriesPage) -> AnyView {
    let list = match list {
        Err(problem) => refused_list(problem),
        Ok((page, _)) if page.rows.is_empty() => {
            view! { {empty(&standing, endpoints.is_empty())} {pager(None)} }.into_any()
        }
        Ok((page, chart)) => {
            let columns = &["Status", "Event", "Endpoint (current URL)", "Last response", "#Attempts", "Created"];
            let rows = page.rows.into_iter().map(|delivery| row(delivery, &endpoints));
            view! { {outcome_chart(chart)} {table("Deliveries", columns, rows)} {pager(page.cursor)} }.into_any()
        }
    };
    let endpoints =
        endpoints.into_iter().map(|endpoint| (endpoint.id.to_string(), endpoint.notification_url)).collect();
    let outcomes = choices([("succeeded", "Delivered"), ("pending", "Pending"), ("failed", "Failed")]);
    view! {
        <Heading title="Deliveries" about="Each event on its way to each endpoint, tests included. “Delivered” means that the endpoint answered 2xx." />
        <Filters>
            {filter("endpoint", "Endpoint", "All endpoints", endpoints)}
            {type_filter(&types, true)}
            {filter("status", "Outcome", "All outcomes", outcomes)}
        </Filters>
        {list}
    }
    .into_any()
}

fn empty(standing: &Standing, no_endpoints: bool) -> AnyView {
    let (title, text) = if no_endpoints {
        ("No deliveries yet", "Deliveries appear once this app has an endpoint. Create one, then send it a test.")
    } else {
        ("No deliveries match", "Widen the time range or clear a filter. To see one now, send an endpoint a test.")
    };
    let endpoints = paths::endpoints(standing.workspace());
    view! { <Empty icon=icons::SEND title text><a class="button" href=endpoints>"Go to Endpoints"</a></Empty> }
        .into_any()
}

pub fn kind_tag(kind: DeliveryKind) -> AnyView {
    (kind != DeliveryKind::Event).then(|| tag(kind.as_str())).into_any()
}

/// The last status with the safe error's code, whose sentence is at hand.
fn response(delivery: &DeliveryMetadata) -> AnyView {
    let status = delivery.response_status.map(|status| view! { <span class:alarming=!(200..300).contains(&status)>{status}</span> <span class="soft">" · "</span> });
    let detail = match (delivery.error_code, delivery.superseded_by, delivery.response_time_ms) {
        (Some(code), ..) => view! { <span class="soft" title=code.sentence()>{code.summary()}</span> }.into_any(),
        (None, Some(_), _) => view! { <span class="soft">"Delivered by a replay"</span> }.into_any(),
        (None, None, Some(time)) => view! { <span class="soft">{format!("{} ms", number(time))}</span> }.into_any(),
        (None, None, None) => nothing(),
    };
    view! { {status.filter(|_| delivery.superseded_by.is_none())}{detail} }.into_any()
}

fn row(delivery: DeliveryMetadata, endpoints: &[Endpoint]) -> AnyView {
    let endpoint = endpoints.iter().find(|endpoint| endpoint.id == delivery.endpoint_id);
    let stopped = endpoint
        .filter(|endpoint| endpoint.status != EndpointStatus::Enabled)
        .map(|endpoint| tag(format!("currently {}", endpoint.status)));
    let url = endpoint.map(|endpoint| endpoint.notification_url.clone());
    let next = delivery.next_attempt_at.map(|at| view! { <p class="soft">"Next attempt " {due(at)}</p> });
    view! {
        <tr class="opens">
            <td class="status">{delivery_badge(delivery.status)}</td>
            <td class="what">
                <a class="row-link" href=Here::now().dialog("delivery", delivery.id) data-noscroll="">{delivery.event_type.clone()}</a>
                {kind_tag(delivery.kind)}
            </td>
            <td class="wide"><span class="url clipped" title=url.clone()>{url.clone()}</span>{stopped}</td>
            <td class="unbroken">{response(&delivery)}{next}</td>
            <td class="number" data-label="Attempts">{delivery.attempt_count}</td>
            <td class="soft unbroken">{ago(delivery.created_at)}</td>
        </tr>
    }
    .into_any()
}
