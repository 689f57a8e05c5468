//! The dialogs about one endpoint.

use model::{Endpoint, EndpointStatus, Profile, Right, Standing, TEST_EVENT_TYPE, TypeSummary};

use super::{
    actions::{DeleteEndpoint, EndOverlap, RotateSecret, SendTest, SwitchEndpoint},
    editor,
};
use crate::prelude::*;

#[derive(Clone, Serialize, Deserialize)]
pub struct Subject<E> {
    pub standing: Standing,
    pub types: Vec<TypeSummary>,
    pub endpoint: E,
}

impl<E> Subject<E> {
    #[cfg(feature = "ssr")]
    async fn of(visit: &crate::server::Visit, access: &accounts::Access, endpoint: E) -> Answer<Self> {
        Ok(Subject { standing: Standing::clone(access), types: visit.catalog.summaries(access).await?, endpoint })
    }
}

impl Subject<Endpoint> {
    /// Shows which endpoint a form is about, and tells its server function.
    pub fn named(&self) -> AnyView {
        view! {
            {hidden("workspace", self.standing.workspace())}
            {hidden("id", self.endpoint.id)}
            <p class="subject url">{self.endpoint.notification_url.clone()}</p>
        }
        .into_any()
    }
}

/// For an endpoint that is yet to be made, there is only the profile that it would get.
#[server(prefix = "/console", endpoint = "load_new_endpoint", input = Json)]
async fn load_new_endpoint(params: Params) -> Answer<Subject<Profile>> {
    let visit = visit();
    Subject::of(&visit, &visit.access(params.workspace()?).await?, visit.default_profile()).await
}

#[server(prefix = "/console", endpoint = "load_endpoint", input = Json)]
async fn load_endpoint(params: Params) -> Answer<Subject<Endpoint>> {
    let visit = visit();
    let access = visit.access(params.workspace()?).await?;
    Subject::of(&visit, &access, visit.endpoint(&access, params.id("id")?).await?).await
}

pub fn open(name: &str) -> Option<(&'static str, Shape, AnyView)> {
    let about = |render| load(&["id"], load_endpoint).show(render);
    Some(match name {
        "create" => ("Create endpoint", Shape::Drawer, load(&[], load_new_endpoint).show(editor::create)),
        "edit" => ("Edit endpoint", Shape::Drawer, about(editor::edit)),
        "test" => ("Test with an event type", Shape::Centred, about(test)),
        "check" => ("Check this handler?", Shape::Centred, about(check)),
        "rotate" => ("Rotate the secret?", Shape::Centred, about(rotate)),
        "end-overlap" => ("End the old secret now?", Shape::Centred, about(end_overlap)),
        "recover" => ("Recover missing events", Shape::Centred, super::recovery::dialog()),
        "redeliver" => ("Redeliver every failure?", Shape::Centred, about(super::recovery::redeliver_form)),
        "disable" => ("Disable this endpoint?", Shape::Centred, about(disable)),
        "delete" => ("Delete this endpoint?", Shape::Centred, about(delete)),
        _ => return None,
    })
}

fn test(subject: Subject<Endpoint>) -> AnyView {
    let held = subject
        .types
        .iter()
        .filter(|known| known.scope.as_ref().is_none_or(|scope| subject.standing.app.scopes.has(scope)));
    let options =
        choices([TEST_EVENT_TYPE].into_iter().chain(held.map(|known| known.name.as_str())).map(|name| (name, name)));
    let hint = "The type's sample is sent once, with an id that starts evt_test_. Your handler may act on it.";
    view! {
        <Form action=SendTest::PATH>
            {subject.named()}
            <Select name="event_type" label="Event type" options hint />
            {confirm("Send test", Look::Primary, &barred(&subject.standing, Right::CHANGE))}
        </Form>
    }
    .into_any()
}

fn check(subject: Subject<Endpoint>) -> AnyView {
    view! {
        <Form action=super::check::CheckHandler::PATH>
            {subject.named()}
            <p>"A delivered test shows only that something answered 2xx. This sends ten test events, some of them wrong on purpose, and says whether your handler tells them apart. It counts as one test."</p>
            {confirm("Check handler", Look::Primary, &barred(&subject.standing, Right::CHANGE))}
        </Form>
    }
    .into_any()
}

fn rotate(subject: Subject<Endpoint>) -> AnyView {
    let again = subject.endpoint.previous_expires_at.map(|_| view! { <Note tone=Tone::Warning>"The last rotation has not ended. Its old secret will stop signing at once."</Note> });
    let maple = (subject.endpoint.profile == Profile::Maple).then_some(" Maple's sample verifier reads only the last signature, which is the old one: if you use it, switch secrets and then end the overlap.");
    view! {
        <Form action=RotateSecret::PATH>
            {subject.named()}
            {again}
            <p>"You get a new secret, shown once. For 24 hours each request carries both signatures, so you can switch in your own time." {maple}</p>
            {confirm("Rotate secret", Look::Primary, &barred(&subject.standing, Right::CHANGE))}
        </Form>
    }
    .into_any()
}

fn end_overlap(subject: Subject<Endpoint>) -> AnyView {
    view! {
        <Form action=EndOverlap::PATH>
            {subject.named()}
            <p>"Only the new secret will sign. A receiver that still uses the old one will refuse every request."</p>
            {confirm("End overlap", Look::Danger, &barred(&subject.standing, Right::CHANGE))}
        </Form>
    }
    .into_any()
}

fn disable(subject: Subject<Endpoint>) -> AnyView {
    view! {
        <Form action=SwitchEndpoint::PATH>
            {subject.named()}
            {hidden("enabled", false)}
            <p>"Its pending deliveries end as failed, and new events are not sent to it. Its history, its secret and the app's events are kept, so you can enable it later and send what it missed."</p>
            {confirm("Disable", Look::Primary, &barred(&subject.standing, Right::DISABLE))}
        </Form>
    }
    .into_any()
}

fn delete(subject: Subject<Endpoint>) -> AnyView {
    let instead = Here::now().dialog("disable", subject.endpoint.id);
    let instead = (subject.endpoint.status != EndpointStatus::Disabled).then(|| {
        view! { <Note tone=Tone::Info>"To stop deliveries and keep the history, " <a href=instead data-noscroll="">"disable it instead"</a> "."</Note> }
    });
    view! {
        <Form action=DeleteEndpoint::PATH>
            {subject.named()}
            {instead}
            <p>"Deleting removes its history and its pending deliveries for good. The app's events stay."</p>
            {confirm("Delete", Look::Danger, &barred(&subject.standing, Right::CHANGE))}
        </Form>
    }
    .into_any()
}
