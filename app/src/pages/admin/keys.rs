//! Platform keys.

use model::{Key, KeyId};

use crate::{pages::keys, prelude::*};

#[server(prefix = "/console", endpoint = "load_platform_keys", input = Json)]
async fn load_platform_keys(params: Params) -> Answer<Vec<Key>> {
    let (visit, _) = (visit(), params);
    Ok(visit.accounts.platform_keys(&visit.operator().await?).await?)
}

#[server(prefix = "/console", endpoint = "create_platform_key")]
async fn create_platform_key(name: Option<String>) -> Answer<Done<OneTimeSecret>> {
    let visit = visit();
    Ok(keys::reveal_key(visit.accounts.create_platform_key(&visit.operator().await?, name.as_deref()).await?))
}

#[server(prefix = "/console", endpoint = "revoke_platform_key")]
async fn revoke_platform_key(id: KeyId) -> Answer<Done> {
    let visit = visit();
    visit.accounts.revoke_platform_key(&visit.operator().await?, id).await?;
    Ok(Done::saying("Key revoked", "Within two seconds, no node accepts it."))
}

#[component]
pub fn PlatformKeys() -> impl IntoView {
    let open = |name: &str| {
        let about = |render| load(&[], load_platform_keys).show(render);
        Some(match name {
            "create" => {
                ("Create a platform key", Shape::Centred, about(|_| keys::create_form(CreatePlatformKey::PATH, None)))
            }
            "revoke" => (
                "Revoke this key?",
                Shape::Centred,
                about(|all| keys::revoke_form(RevokePlatformKey::PATH, None, &all)),
            ),
            _ => return None,
        })
    };
    let page =
        |all| keys::key_list("Platform keys", "Each opens all of /platform/v1, for every app.".into(), all, None);
    view! { {load(&[], load_platform_keys).show(page)} {dialogs(open)} }
}
