//! The form that creates an endpoint, and the one that edits it.

use model::{Endpoint, Names, Profile, Right};

use super::{
    actions::{CreateEndpoint, EditEndpoint},
    dialogs::Subject,
    picker::TypePicker,
};
use crate::prelude::*;

fn shared_fields<E>(subject: &Subject<E>, existing: Option<&Endpoint>) -> AnyView {
    let url = existing.map(|endpoint| endpoint.notification_url.clone()).unwrap_or_default();
    let description = existing.and_then(|endpoint| endpoint.description.clone()).unwrap_or_default();
    let chosen = existing.map_or_else(Names::default, |endpoint| endpoint.event_types.clone());
    view! {
        {hidden("workspace", subject.standing.workspace())}
        <Input name="notification_url" label="URL" kind="url" value=url placeholder="https://example.com/webhooks" hint="A public https:// address. Redirects are not followed." />
        <TextArea name="description" label="Description (optional)" value=description rows=1 />
        <TypePicker types=subject.types.clone() scopes=subject.standing.app.scopes.clone() chosen />
        {options(existing)}
    }
    .into_any()
}

/// Folded away until they are in use, or at fault.
fn options(existing: Option<&Endpoint>) -> AnyView {
    let (held, rate) = existing.map(|endpoint| (endpoint.headers.clone(), endpoint.rate_limit)).unwrap_or_default();
    let withheld = was_withheld("headers[secret]");
    let retype = withheld.then(|| view! { <Note tone=Tone::Warning>"The headers that you typed are never sent back to a browser. Type them again."</Note> });
    let (in_use, errors) = (withheld || !held.is_empty() || rate.is_some(), ["headers", "rate_limit"].map(field_error));
    let kept = typed("headers[keep][]").map_or(held.clone(), |names| ticked(&names));
    let keep = |name: &String| {
        view! { <label class="check"><input type="checkbox" name="headers[keep][]" value=name.clone() checked=kept.has(name) />"Keep the header " <code>{name.clone()}</code></label> }
    };
    let hint = "One on each line, as Name: value. Values are never shown again, and are dropped if the URL moves to another origin.";
    view! {
        <details class="options" open=move || in_use || errors.iter().any(|error| error().is_some())>
            <summary>"Custom headers and rate limit"</summary>
            <div class="form">
                {held.iter().map(keep).collect_view()}
                {retype}
                <TextArea name="headers[secret]" label="Add or replace headers" code=true hint />
                <Input name="rate_limit" label="Rate limit" value=rate.map(|rate| rate.to_string()).unwrap_or_default() hint="Deliveries a second. Leave it empty for no limit." />
            </div>
        </details>
    }
    .into_any()
}

pub fn create(subject: Subject<Profile>) -> AnyView {
    let options = choices(Profile::ALL.iter().map(|profile| (profile.as_str(), profile.label())));
    view! {
        <Form action=CreateEndpoint::PATH>
            {shared_fields(&subject, None)}
            <Select name="profile" label="Profile" options value=subject.endpoint.as_str() hint="The wire format and the retry schedule. It cannot be changed later." />
            {confirm("Create endpoint", Look::Primary, &barred(&subject.standing, Right::CHANGE))}
        </Form>
    }
    .into_any()
}

pub fn edit(subject: Subject<Endpoint>) -> AnyView {
    view! {
        <Form action=EditEndpoint::PATH>
            {hidden("id", subject.endpoint.id)}
            {shared_fields(&subject, Some(&subject.endpoint))}
            {facts([("Profile", Some(subject.endpoint.profile.label().into_any())), ("Created", Some(exact(subject.endpoint.created_at)))])}
            {confirm("Save", Look::Primary, &barred(&subject.standing, Right::CHANGE))}
        </Form>
    }
    .into_any()
}
