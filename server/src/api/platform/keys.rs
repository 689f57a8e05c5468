//! Apps' keys.

use accounts::CreatedKey;
use model::{AppId, Environment, Key, KeyId, Workspace};

use crate::api::prelude::*;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(create_key, list_keys)).routes(routes!(get_key, revoke_key))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewKey {
    environment: Environment,
    name: Option<String>,
}

/// Create a key
#[utoipa::path(post, path = "/apps/{id}/keys", tag = "Apps", params(("id" = AppId, Path)), request_body = NewKey,
    responses((status = 201, description = "The key, with its secret", body = CreatedKey)))]
async fn create_key(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(app_id): Path<AppId>,
    Body(new): Body<NewKey>,
) -> Result<Created<CreatedKey>> {
    let access = core.accounts.operator_access(&operator, Workspace { app_id, environment: new.environment }).await?;
    Ok(Created(core.accounts.create_app_key(&access, new.name.as_deref()).await?))
}

/// List an app's keys
#[utoipa::path(get, path = "/apps/{id}/keys", tag = "Apps", params(("id" = AppId, Path), Page),
    responses((status = 200, description = "Newest first", body = List<Key>)))]
async fn list_keys(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(app): Path<AppId>,
    Params(page): Params<Page>,
) -> Result<List<Key>> {
    Ok(core.accounts.keys_of(&operator, app, page.paging()?).await?.into())
}

/// Read a key
#[utoipa::path(get, path = "/apps/{id}/keys/{key}", tag = "Apps", params(("id" = AppId, Path), ("key" = KeyId, Path)),
    responses((status = 200, description = "The key, without its secret", body = Key)))]
async fn get_key(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path((app, id)): Path<(AppId, KeyId)>,
) -> Result<Json<Key>> {
    Ok(Json(core.accounts.key_of(&operator, app, id).await?.0))
}

/// Revoke a key
#[utoipa::path(delete, path = "/apps/{id}/keys/{key}", tag = "Apps", params(("id" = AppId, Path), ("key" = KeyId, Path)),
    responses((status = 200, description = "It opens nothing from now on", body = Deleted)))]
async fn revoke_key(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path((app_id, id)): Path<(AppId, KeyId)>,
) -> Result<Json<Deleted>> {
    let (key, environment) = core.accounts.key_of(&operator, app_id, id).await?;
    let access = core.accounts.operator_access(&operator, Workspace { app_id, environment }).await?;
    core.accounts.revoke_app_key(&access, id).await?;
    Ok(Deleted::new(key.object, id))
}
