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
