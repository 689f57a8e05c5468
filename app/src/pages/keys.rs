//! API keys: create, last use, revoke.

use model::{Key, KeyId, Right, Standing, Workspace};

use crate::prelude::*;

#[derive(Clone, Serialize, Deserialize)]
pub struct KeysPage {
    standing: Standing,
    keys: Vec<Key>,
}

#[server(prefix = "/console", endpoint = "load_keys", input = Json)]
async fn load_keys(params: Params) -> Answer<KeysPage> {
    let visit = visit();
    let access = visit.access(params.workspace()?).await?;
    Ok(KeysPage { keys: visit.accounts.app_keys(&access).await?, standing: Standing::clone(&access) })
}

#[cfg(feature = "ssr")]
pub fn reveal_key(key: accounts::CreatedKey) -> Done<OneTimeSecret> {
    Done::showing(OneTimeSecret {
        title: "Key created".into(),
        text: "Copy the key now. It is shown only this once.".into(),
        label: "Key".into(),
        secret: key.secret,
        beside: Vec::new(),
    })
}

#[server(prefix = "/console", endpoint = "create_key")]
async fn create_key(workspace: Workspace, name: Option<String>) -> Answer<Done<OneTimeSecret>> {
    let visit = visit();
    Ok(reveal_key(visit.accounts.create_app_key(&visit.access(workspace).await?, name.as_deref()).await?))
}

#[server(prefix = "/console", endpoint = "revoke_key")]
async fn revoke_key(workspace: Workspace, id: KeyId) -> Answer<Done> {
    let visit = visit();
    visit.accounts.revoke_app_key(&visit.access(workspace).await?, id).await?;
    Ok(Done::saying("Key revoked", "It opens nothing from now on."))
}

#[component]
pub fn Keys() -> impl IntoView {
    let open = |name: &str| {
        let about = |render| load(&[], load_keys).show(render);
        Some(match name {
            "create" => {
                ("Create a key", Shape::Centred, about(|page| create_form(CreateKey::PATH, Some(page.standing))))
            }
            "revoke" => (
                "Revoke this key?",
                Shape::Centred,
                about(|page| revoke_form(RevokeKey::PATH, Some(page.standing), &page.keys)),
            ),
            _ => return None,
        })
    };
    view! { {load(&[], load_keys).show(page)} {dialogs(open)} }
}

fn page(KeysPage { standing, keys }: KeysPage) -> AnyView {
    let about =
        format!("Each opens /v1 for this app in {}, with the scopes that the app holds.", standing.environment.label());
    let scopes = standing.app.scopes.iter().map(tag).collect_view();
    view! {
        {key_list("API keys", about, keys, Some(&standing))}
        <Section title="This app's scopes" about="The platform's operator sets them."><div class="tags">{scopes}</div></Section>
    }
    .into_any()
}

/// Without a `standing`, the keys are the platform's and the reader is an operator.
fn barred_from(standing: Option<&Standing>, right: Right) -> Barred {
    standing.and_then(|standing| barred(standing, right))
}

pub fn key_list(title: &'static str, about: String, keys: Vec<Key>, standing: Option<&Standing>) -> AnyView {
    let (no_creating, no_revoking) =
        (barred_from(standing, Right::CREATE_KEYS), barred_from(standing, Right::REVOKE_KEYS));
    let row = |key: Key| {
        view! {
            <tr>
                <td class="lead"><strong>{key.name}</strong></td>
                <td><code>{key.hint}</code></td>
                <td class="soft" data-label="Created">{ago(key.created_at)}</td>
                <td class="soft" data-label="Last used">{key.last_used_at.map_or("Never".into_any(), ago)}</td>
                <td class="row-actions">{opener(&Here::now().dialog("revoke", key.id), submit("Revoke", Look::Small, &no_revoking))}</td>
            </tr>
        }
        .into_any()
    };
    let list = if keys.is_empty() {
        view! { <Empty icon=icons::KEY title="No keys yet" text="The console needs no key. Create one to call the API from your own code." /> }.into_any()
    } else {
        table(title, &["Name", "Key", "Created", "Last used", "_Actions"], keys.into_iter().map(row))
    };
    let create = opener(&Here::now().dialog("create", ""), submit("Create key", Look::Primary, &no_creating));
    view! { <Heading title about>{create}</Heading> {why_barred(&no_creating)} {list} }.into_any()
}

pub fn create_form(action: &'static str, standing: Option<Standing>) -> AnyView {
    view! {
        <Form action>
            {standing.as_ref().map(|standing| hidden("workspace", standing.workspace()))}
            <Input name="name" label="Name (optional)" hint="Say where it will be used. The audit log shows this name." />
            {confirm("Create key", Look::Primary, &barred_from(standing.as_ref(), Right::CREATE_KEYS))}
        </Form>
    }
    .into_any()
}

pub fn revoke_form(action: &'static str, standing: Option<Standing>, keys: &[Key]) -> AnyView {
    with_subject(keys.iter().find(|key| is_subject(key.id)).cloned(), |key| {
        view! {
            <Form action>
                {standing.as_ref().map(|standing| hidden("workspace", standing.workspace()))}
                {hidden("id", key.id)}
                <p class="subject">{format!("{} ({})", key.name, key.hint)}</p>
                <p>"Whatever uses it stops working at once. This cannot be undone."</p>
                {confirm("Revoke", Look::Danger, &barred_from(standing.as_ref(), Right::REVOKE_KEYS))}
            </Form>
        }
        .into_any()
    })
}
