//! Events: the ledger's metadata, with each event's outcome across endpoints.

pub mod review;

use model::{EventOutcome, HistoryPage, Problem, TypeSummary, Workspace};

use crate::prelude::*;

#[derive(Clone, Serialize, Deserialize)]
pub struct EventsPage {
    types: Vec<TypeSummary>,
    list: Result<HistoryPage<EventOutcome>, Problem>,
}

#[server(prefix = "/console", endpoint = "load_events", input = Json)]
async fn load_events(params: Params) -> Answer<EventsPage> {
    let visit = visit();
    let access = visit.access(params.workspace()?).await?;
    let types = visit.catalog.summaries(&access).await?;
    Ok(EventsPage {
        types,
        list: visit.event_history(&access, params.get("type"), params.browse()).await.map_err(Problem::from),
    })
}

#[component]
pub fn Events() -> impl IntoView {
    load(&["type", "range", "from", "to", "limit", "cursor"], load_events).live().show(page)
}

fn page(EventsPage { types, list }: EventsPage) -> AnyView {
    let list = match list {
        Err(problem) => refused_list(problem),
        Ok(page) if page.rows.is_empty() => {
            let text = "Events appear here as the platform publishes them, whether or not an endpoint is subscribed. Widen the time range to see older ones. Tests are under Deliveries.";
            view! { <Empty icon=icons::BOLT title="No events match" text /> {pager(None)} }.into_any()
        }
        Ok(page) => {
            let rows = page.rows.into_iter().map(row);
            view! { {table("Events", &["Type", "Event", "Outcome at its endpoints", "Created", "_Actions"], rows)} {pager(page.cursor)} }.into_any()
        }
    };
    view! {
        <Heading title="Events" about="Everything that was published to this app, and whether its endpoints got it." />
        <Filters>{type_filter(&types, false)}</Filters>
        {list}
    }
    .into_any()
}

fn row(EventOutcome { event, succeeded, pending, failed }: EventOutcome) -> AnyView {
    let parts =
        [(failed, Tone::Bad, "failed"), (pending, Tone::Waiting, "pending"), (succeeded, Tone::Good, "delivered")];
    let mut outcome: Vec<AnyView> = parts
        .into_iter()
        .filter(|(count, ..)| *count > 0)
        .map(|(count, tone, word)| badge(tone, format!("{count} {word}")))
        .collect();
    if outcome.is_empty() {
        outcome.push(badge(Tone::Plain, "Sent to no endpoint"));
    }
    let review = paths::event(Workspace { app_id: event.app_id, environment: event.environment }, event.id);
    view! {
        <tr>
            <td class="what"><strong>{event.event_type}</strong></td>
            <td>{id_chip(event.id)}</td>
            <td><div class="tags">{outcome}</div></td>
            <td class="soft unbroken">{ago(event.created)}</td>
            <td class="row-actions">{opener(&review, submit("Review event", Look::Small, &None))}</td>
        </tr>
    }
    .into_any()
}
