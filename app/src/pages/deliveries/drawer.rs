//! One delivery, with its attempts.

use model::{AttemptMetadata, DeliveryKind, DeliveryMetadata, DeliveryStatus, Endpoint, Right, Standing};

use super::kind_tag;
use crate::{
    pages::endpoints::{actions::SendTest, recovery::Redeliver},
    prelude::*,
};

#[derive(Clone, Serialize, Deserialize)]
pub struct DeliveryDrawer {
    standing: Standing,
    delivery: DeliveryMetadata,
    /// If not by this delivery, how its event reached the endpoint.
    delivered_by: Option<model::DeliveryId>,
    attempts: Vec<AttemptMetadata>,
    endpoint: Endpoint,
    public_url: String,
}

#[server(prefix = "/console", endpoint = "load_delivery", input = Json)]
async fn load_delivery(params: Params) -> Answer<DeliveryDrawer> {
    let visit = visit();
    let access = visit.access(params.workspace()?).await?;
    let detail = visit.delivery(&access, None, params.id("id")?).await?;
    let delivery = &detail.delivery.metadata;
    Ok(DeliveryDrawer {
        delivered_by: match delivery.status {
            DeliveryStatus::Failed => visit.delivered_by(&access, delivery).await?,
            _ => delivery.superseded_by,
        },
        endpoint: visit.endpoint(&access, detail.delivery.metadata.endpoint_id).await?,
        standing: Standing::clone(&access),
        delivery: detail.delivery.metadata,
        attempts: detail.attempts.into_iter().map(|attempt| attempt.metadata).collect(),
        public_url: visit.accounts.public_url.to_string(),
    })
}

pub fn open(name: &str) -> Option<(&'static str, Shape, AnyView)> {
    (name == "delivery").then(|| ("Delivery", Shape::Drawer, load(&["id"], load_delivery).show(drawer)))
}

/// The line that fetches what the console never shows.
pub fn curl_line(label: &'static str, public_url: &str, path: &str) -> AnyView {
    code_block(label, format!("curl {public_url}/v1/{path} \\\n  -H \"Authorization: Bearer $SPILE_API_KEY\""))
}

fn drawer(
    DeliveryDrawer { standing, delivery, delivered_by, attempts, endpoint, public_url }: DeliveryDrawer,
) -> AnyView {
    let workspace = standing.workspace();
    let other = |id: model::DeliveryId| {
        view! { <a href=paths::delivery(workspace, id) data-noscroll=""><code>{id.to_string()}</code></a> }.into_any()
    };
    let about = facts([
        ("Delivery", Some(id_chip(delivery.id))),
        ("Event", Some(id_chip(delivery.event_id))),
        ("Current URL", Some(view! { <span class="url">{endpoint.notification_url.clone()}</span> }.into_any())),
        ("Current endpoint status", Some(endpoint_badge(&endpoint, false))),
        ("Created", Some(exact(delivery.created_at))),
        ("Next attempt", delivery.next_attempt_at.map(|at| view! { {exact(at)} " (" {due(at)} ")" }.into_any())),
        ("Delivered by", delivered_by.map(other)),
        ("Redelivery of", delivery.redelivery_of.map(other)),
        ("Redelivered as", delivery.redelivered_as.map(other)),
    ]);
    let path = format!("webhook_subscriptions/{}/deliveries/{}", endpoint.id, delivery.id);
    let attempts = if attempts.is_empty() {
        view! { <p class="soft">"No attempt has been recorded."</p> }.into_any()
    } else {
        view! { <ol class="timeline">{attempts.into_iter().rev().map(attempt).collect_view()}</ol> }.into_any()
    };
    view! {
        <p class="summary">{delivery_badge(delivery.status)}<strong>{delivery.event_type.clone()}</strong>{kind_tag(delivery.kind)}</p>
        {meaning(&delivery, delivered_by.is_some())}
        {actions(&standing, &endpoint, &delivery, delivered_by.is_some())}
        {about}
        <Section title="Attempts">{attempts}</Section>
        <Section title="Content" about="The console shows no payloads or responses. An API key can fetch them.">
            {curl_line("The responses", &public_url, &path)}
            {(!delivery.event_id.is_test()).then(|| curl_line("The event", &public_url, &format!("webhook_events/{}", delivery.event_id)))}
        </Section>
    }
    .into_any()
}

fn meaning(delivery: &DeliveryMetadata, arrived_otherwise: bool) -> AnyView {
    let error = delivery.error_code.map_or("", |code| code.sentence());
    let (tone, text) = match delivery.status {
        DeliveryStatus::Succeeded if arrived_otherwise => {
            (Tone::Info, "A replay of the event succeeded, so this needed no more attempts.".into())
        }
        DeliveryStatus::Succeeded => {
            (Tone::Info, "The endpoint answered 2xx. That does not show that it checked the signature.".into())
        }
        DeliveryStatus::Pending if error.is_empty() => {
            (Tone::Info, "It is being sent, or is waiting for its turn.".into())
        }
        DeliveryStatus::Pending => (Tone::Warning, error.into()),
        DeliveryStatus::Failed if arrived_otherwise => {
            (Tone::Info, "This failed, but another delivery got the event to the endpoint.".into())
        }
        DeliveryStatus::Failed => (Tone::Bad, format!("{error} No further attempt is scheduled.")),
    };
    view! { <Note tone>{text}</Note> }.into_any()
}

fn actions(standing: &Standing, endpoint: &Endpoint, delivery: &DeliveryMetadata, arrived_otherwise: bool) -> AnyView {
    let (workspace, barred) = (standing.workspace(), barred(standing, Right::CHANGE));
    let back = Here::now().without_dialog().url();
    let again = (delivery.kind == DeliveryKind::Test).then(|| {
        let fields: [(&str, &dyn std::fmt::Display); 4] = [
            ("workspace", &workspace),
            ("id", &delivery.endpoint_id),
            ("event_type", &delivery.event_type),
            (crate::posted::THEN, &back),
        ];
        action_button(SendTest::PATH, &fields, submit("Send another test", Look::Plain, &barred))
    });
    let can_redeliver = delivery.status == DeliveryStatus::Failed
        && delivery.kind != DeliveryKind::Test
        && delivery.redelivered_as.is_none();
    let redeliver = can_redeliver.then(|| {
        let stopped = (endpoint.status != model::EndpointStatus::Enabled).then(|| format!("The endpoint is {}. Enable it first, or use Recover.", endpoint.status));
        let (barred, look) = (barred.clone().or(stopped), if arrived_otherwise { Look::Plain } else { Look::Primary });
        let fields: [(&str, &dyn std::fmt::Display); 4] =
            [("workspace", &workspace), ("endpoint", &delivery.endpoint_id), ("id", &delivery.id), (crate::posted::THEN, &back)];
        view! { {action_button(Redeliver::PATH, &fields, submit("Redeliver", look, &barred))} {barred.map(|why| view! { <p class="soft last">{why}</p> })} }
    });
    let review = (!delivery.event_id.is_test())
        .then(|| view! { <a class="button" href=paths::event(workspace, delivery.event_id)>"Review event"</a> });
    view! { <div class="actions">{again}{redeliver}{review}</div> }.into_any()
}

fn attempt(attempt: AttemptMetadata) -> AnyView {
    let outcome = match (attempt.response_status, attempt.error_code) {
        (Some(status), None) => badge(Tone::Good, status.to_string()),
        (Some(status), Some(_)) => badge(Tone::Bad, status.to_string()),
        (None, code) => badge(Tone::Bad, code.map_or("No answer", |code| code.summary())),
    };
    view! {
        <li>
            <div>
                <strong>"Attempt " {attempt.number}</strong>
                {outcome}
                <span class="soft">{format!("{} ms", number(attempt.response_time_ms))}</span>
                <span class="soft when">{exact(attempt.attempted_at)}</span>
            </div>
            <p class="url soft">{attempt.url}</p>
            {attempt.error_code.map(|code| view! { <p class="soft">{code.summary()} " · " <code>{code.as_str()}</code></p> })}
        </li>
    }
    .into_any()
}
