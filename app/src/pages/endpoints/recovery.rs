//! "Recover": the preview by failed, missed and pending, and the progress of the job.

use model::{
    DeliveryId, Endpoint, EndpointGlance, EndpointId, EndpointStatus, Problem, Recovery, RecoveryId, RecoveryStatus,
    Right, Standing, Workspace,
};

use super::dialogs::Subject;
use crate::{posted::last_posted, prelude::*};

#[derive(Clone, Serialize, Deserialize)]
pub struct Preview {
    standing: Standing,
    endpoint: Endpoint,
    /// As its field holds it.
    since: String,
    counts: Result<Recovery, Problem>,
}

#[server(prefix = "/console", endpoint = "load_recovery_preview", input = Json)]
async fn load_recovery_preview(params: Params) -> Answer<Preview> {
    let visit = visit();
    let access = visit.access(params.workspace()?).await?;
    let endpoint = visit.endpoint(&access, params.id("id")?).await?;
    let since = match params.get("since") {
        Some(typed) => typed.to_owned(),
        None => visit.first_missing(&access, endpoint.id).await?.unwrap_or(endpoint.created_at).to_field(),
    };
    let counts = async {
        Ok(visit.preview_recovery(&access, endpoint.id, Some(model::Time::from_field("since", &since)?)).await?)
    }
    .await;
    Ok(Preview { standing: Standing::clone(&access), endpoint, since, counts })
}

#[cfg(feature = "ssr")]
fn started(recovery: Recovery) -> Done {
    match recovery.status {
        RecoveryStatus::Running => {
            Done::saying("Recovery started", "It carries on if you leave this page. New events go first.")
        }
        _ => Done::saying("Nothing to send", "The endpoint lacks none of these events."),
    }
}

/// Sends only what has been counted: a time other than the one `previewed` gets a preview of its own.
#[server(prefix = "/console", endpoint = "start_recovery")]
async fn start_recovery(
    workspace: Workspace,
    id: EndpointId,
    since: String,
    #[server(default)] previewed: String,
    #[server(default)] preview: bool,
    #[server(default)] enable: bool,
) -> Answer<Done> {
    let visit = visit();
    let access = visit.access(workspace).await?;
    let [asked, counted] = [&since, &previewed].map(|time| model::Time::from_field("since", time).ok());
    let Some(since) = asked.filter(|_| asked == counted && !preview) else {
        let dialog = Here::parse(&paths::endpoints(workspace)).dialog("recover", id);
        return Ok(Done::going(Here::parse(&dialog).with("since", since).url()));
    };
    Ok(started(if enable {
        visit.enable_and_recover(&access, id, since).await
    } else {
        visit.recover(&access, id, Some(since)).await
    }?))
}

#[server(prefix = "/console", endpoint = "redeliver_failed")]
async fn redeliver_failed(workspace: Workspace, id: EndpointId) -> Answer<Done> {
    let visit = visit();
    Ok(started(visit.recover(&visit.access(workspace).await?, id, None).await?))
}

#[server(prefix = "/console", endpoint = "redeliver")]
pub async fn redeliver(workspace: Workspace, endpoint: EndpointId, id: DeliveryId) -> Answer<Done> {
    let visit = visit();
    visit.redeliver(&visit.access(workspace).await?, endpoint, id).await?;
    Ok(Done::saying("Redelivery queued", "It is a new delivery of the same event, with the whole retry schedule."))
}

#[server(prefix = "/console", endpoint = "cancel_recovery")]
async fn cancel_recovery(workspace: Workspace, endpoint: EndpointId, id: RecoveryId) -> Answer<Done> {
    let visit = visit();
    visit.cancel_recovery(&visit.access(workspace).await?, endpoint, id).await?;
    Ok(Done::saying("Recovery cancelled", "What it has already tried keeps its retries."))
}

pub fn dialog() -> AnyView {
    load(&["id", "since"], load_recovery_preview).show(preview)
}

fn preview(Preview { standing, endpoint, since, counts }: Preview) -> AnyView {
    let (id, url, shown) = (endpoint.id, endpoint.notification_url.clone(), since.clone());
    let (rest, refused) = match counts {
        Ok(counts) => (Some(confirmation(&standing, endpoint, since, counts)), None),
        Err(problem) => (None, Some(problem.plainest())),
    };
    view! {
        <p class="subject url">{url}</p>
        <Form action=StartRecovery::PATH>
            {hidden("workspace", standing.workspace())}
            {hidden("id", id)}
            <div class="filters since">
                <Input name="since" label="Events created since (UTC)" kind="datetime-local" value=shown refused />
                <button type="submit" class="button" name="preview" value="true">"Preview"</button>
            </div>
            {rest}
        </Form>
    }
    .into_any()
}

fn confirmation(standing: &Standing, endpoint: Endpoint, since: String, counts: Recovery) -> AnyView {
    let figure =
        |name: &'static str, count: i64| view! { <div class="card"><dt>{name}</dt><dd>{number(count)}</dd></div> };
    let summary = match counts.outstanding {
        0 => view! { <Note tone=Tone::Good>"The endpoint has every event since then."</Note> }.into_any(),
        all => {
            let text = format!(
                "Sends the {} that the endpoint lacks, each once. Missed ones were never queued for it; pending ones become due at once.",
                counted(all, "event")
            );
            view! { <p>{text}</p> }.into_any()
        }
    };
    // A recovery that starts closes the dialog.
    let posted = last_posted();
    let held_back = move || {
        let last = posted
            .get()
            .filter(|last| last.action == StartRecovery::PATH && last.result.is_ok() && !last.has_field("preview"));
        last.filter(|last| !Here::parse(&last.shown_at).get("dialog").is_empty()).map(|_| {
            view! { <div role="alert"><Note tone=Tone::Warning>"Nothing has been sent: you changed the time. These are the new counts."</Note></div> }
        })
    };
    let enable = (endpoint.status != EndpointStatus::Enabled).then_some(());
    view! {
        {hidden("previewed", since)}
        {held_back}
        <dl class="figures tight">{figure("Failed", counts.failed)}{figure("Missed", counts.missed)}{figure("Pending", counts.pending)}</dl>
        {summary}
        {enable.map(|()| check_box("enable", "Enable the endpoint first: my receiver is repaired", true))}
        {confirm("Recover", Look::Primary, &barred(standing, Right::CHANGE))}
    }
    .into_any()
}

pub fn redeliver_form(subject: Subject<Endpoint>) -> AnyView {
    view! {
        <Form action=RedeliverFailed::PATH>
            {subject.named()}
            <p>"Queues one new delivery for each event that failed here and has not arrived since. To send what was never queued as well, use Recover."</p>
            {confirm("Redeliver failed", Look::Primary, &barred(&subject.standing, Right::CHANGE))}
        </Form>
    }
    .into_any()
}

pub fn progress(standing: &Standing, recovery: Recovery, endpoints: &[EndpointGlance]) -> AnyView {
    let Recovery { id, endpoint_id, status, succeeded, outstanding, .. } = recovery;
    let url = endpoints
        .iter()
        .find(|glance| glance.endpoint.id == endpoint_id)
        .map(|glance| glance.endpoint.notification_url.clone());
    let state = match (status, outstanding) {
        (RecoveryStatus::Running | RecoveryStatus::Preview, _) => badge(Tone::Waiting, "Recovering"),
        (RecoveryStatus::Completed, 0) => badge(Tone::Good, "Recovered"),
        (RecoveryStatus::Completed, _) => badge(Tone::Bad, "Recovery ended with failures"),
        (RecoveryStatus::Cancelled, _) => badge(Tone::Plain, "Recovery cancelled"),
        (RecoveryStatus::Stopped, _) => badge(Tone::Bad, "Recovery stopped with the endpoint"),
    };
    let running = id.filter(|_| status == RecoveryStatus::Running).map(|id| {
        let cancel = submit("Cancel recovery", Look::Small, &barred(standing, Right::CHANGE));
        let cancel = action_button(CancelRecovery::PATH, &[("workspace", &standing.workspace()), ("endpoint", &endpoint_id), ("id", &id)], cancel);
        view! { {cancel} <progress aria-label="Events that have arrived" max=succeeded + outstanding value=succeeded></progress> }
    });
    view! {
        <div class="card recovery">
            {state}
            <strong class="url">{url}</strong>
            <span class="soft">{format!("{} arrived, {} outstanding", number(succeeded), number(outstanding))}</span>
            {id.map(|id| view! { <span class="soft">"Started " {ago(id.into())}</span> })}
            {running}
        </div>
    }
    .into_any()
}
