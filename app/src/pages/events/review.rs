//! "Review event": what became of an event at each endpoint, and the preview of a retry.

use model::{
    DeliveryStatus, EndpointReplay, EndpointReview, EventId, Fate, ReplayOutcome, Review, Right, Standing, Workspace,
};

use crate::{pages::deliveries::curl_line, prelude::*};

#[derive(Clone, Serialize, Deserialize)]
pub struct ReviewPage {
    standing: Standing,
    review: Review,
    public_url: String,
}

#[server(prefix = "/console", endpoint = "load_review", input = Json)]
async fn load_review(params: Params) -> Answer<ReviewPage> {
    let visit = visit();
    let access = visit.access(params.workspace()?).await?;
    let review = visit.review_event(&access, params.id("event")?).await?;
    Ok(ReviewPage { standing: Standing::clone(&access), review, public_url: visit.accounts.public_url.to_string() })
}

/// Each target's URL and outcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Retried {
    retried: Vec<(String, EndpointReplay)>,
}

#[server(prefix = "/console", endpoint = "confirm_retry")]
async fn confirm_retry(workspace: Workspace, id: EventId, token: String) -> Answer<Done<Retried>> {
    let visit = visit();
    Ok(Done::showing(Retried { retried: visit.confirm_replay(&visit.access(workspace).await?, id, &token).await? }))
}

#[component]
pub fn ReviewEvent() -> impl IntoView {
    load(&[], load_review).show(page)
}

fn page(ReviewPage { standing, review, public_url }: ReviewPage) -> AnyView {
    let Review { event, targets, others, confirmation } = review;
    let (workspace, barred) = (standing.workspace(), barred(&standing, Right::CHANGE));
    let eligible = targets.iter().filter(|target| target.skipped.is_none()).count() as i64;
    let confirm = match confirmation {
        Err(why) => view! { <Note tone=Tone::Info>{why}</Note> }.into_any(),
        Ok(token) => view! {
            {why_barred(&barred)}
            <div class="actions">
                {action_button(ConfirmRetry::PATH, &[("workspace", &workspace), ("id", &event.id), ("token", &token)], submit("Confirm retry", Look::Primary, &barred))}
                <p class="soft">{format!("Sends the event once to {}, with the same id. A failure will not be retried.", counted(eligible, "eligible endpoint"))}</p>
            </div>
        }
        .into_any(),
    };
    let target = |endpoint: EndpointReview| {
        let verdict = endpoint.skipped.map_or_else(
            || badge(Tone::Good, "Eligible"),
            |why| badge(Tone::Plain, format!("Skipped: {}", why.label())),
        );
        view! { <tr>{cells(workspace, endpoint)}<td class="row-actions">{verdict}</td></tr> }.into_any()
    };
    let targets = (!targets.is_empty()).then(|| {
        table("Targets", &["Endpoint (current URL)", "What happened", "Retry"], targets.into_iter().map(target))
    });
    let others = (!others.is_empty()).then(|| {
        let rows = others.into_iter().map(|endpoint| view! { <tr>{cells(workspace, endpoint)}</tr> }.into_any());
        let others = table("Other endpoints", &["Endpoint (current URL)", "Why not"], rows);
        view! { <Section title="Other endpoints that did not get it">{others}</Section> }
    });
    let about = facts([
        ("Event", Some(id_chip(event.id))),
        ("Created", Some(view! { {exact(event.created)} " (" {ago(event.created)} ")" }.into_any())),
    ]);
    view! {
        <a class="back" href=paths::events(workspace)>"Events"</a>
        <Heading title=event.event_type about="Reviewing an event sends nothing." />
        {about}
        <Section title="Targets" about="Every endpoint that matches this event now, or ever had a delivery of it.">{targets}{confirm}</Section>
        {others}
        <Section title="Content" about="The console shows no payloads. An API key can fetch this one.">
            {curl_line("The event", &public_url, &format!("webhook_events/{}", event.id))}
        </Section>
    }
    .into_any()
}

fn cells(workspace: Workspace, endpoint: EndpointReview) -> AnyView {
    let not_sent =
        |why: String| view! { {badge(Tone::Plain, "Not sent")} " " <span class="soft">{why}</span> }.into_any();
    let fate = match endpoint.fate {
        Fate::Sent { delivery, status, error_code } => {
            let error =
                error_code.filter(|_| status != DeliveryStatus::Succeeded).map(|code| format!("{}. ", code.summary()));
            let waiting = (status == DeliveryStatus::Pending).then_some("Still pending. ");
            view! { {delivery_badge(status)} " " <span class="soft">{waiting}{error}</span> <a href=paths::delivery(workspace, delivery)>"See attempts"</a> }.into_any()
        }
        Fate::CreatedLater => not_sent("The endpoint did not exist yet.".into()),
        Fate::NotSubscribed => not_sent("It was not subscribed to this type.".into()),
        Fate::NotListening => not_sent("No listener was running at the time.".into()),
        Fate::Stopped(status) => not_sent(format!("It was {status} at the time.")),
        Fate::AppSuspended => not_sent("The app was suspended at the time.".into()),
    };
    view! { <td class="lead"><a href=paths::deliveries_to(workspace, endpoint.id)>{endpoint.url}</a></td><td>{fate}</td> }.into_any()
}

pub fn retry_result(Retried { retried }: Retried) -> AnyView {
    let line = |(url, result): (String, EndpointReplay)| {
        let answered = result.response_status.map_or(String::new(), |status| format!("Answered {status}. "));
        let (outcome, text) = match result.outcome {
            ReplayOutcome::Delivered => (badge(Tone::Good, "Delivered"), answered),
            ReplayOutcome::Failed => {
                let error = result.error_code.map_or("", |code| code.sentence());
                (badge(Tone::Bad, "Failed"), format!("{answered}{error} This failure will not be retried."))
            }
            ReplayOutcome::Skipped => {
                (badge(Tone::Plain, "Skipped"), result.reason.map_or("", |why| why.label()).to_owned())
            }
        };
        view! { <li><div>{outcome}<strong class="url">{url}</strong></div><p class="soft">{text}</p></li> }
    };
    view! {
        <ul class="timeline">{retried.into_iter().map(line).collect_view()}</ul>
        <p class="soft">"“Delivered” means that the endpoint answered 2xx, not that it checked the signature."</p>
    }
    .into_any()
}
