//! API keys. Each is shown once and stored as a hash.

use std::{collections::HashMap, time::Duration};

use model::{
    Action, AppId, Channel, Code, Environment, Key, KeyId, Page, Paging, Problem, Right, Role, Standing, Time,
    Workspace,
};
use parking_lot::Mutex;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{Access, Accounts, Actor, Audit, Operator, Result, random_token, text, vault::token_hash};

/// How long another node may go on believing a revoked platform key.
const CACHED_FOR: Duration = Duration::from_secs(1);
const LAST_USE_PRECISION: Duration = Duration::from_secs(60);

/// Whose key came with a request.
pub enum Bearer {
    Platform(Operator),
    App(Box<Access>),
}

#[derive(Serialize, ToSchema)]
pub struct CreatedKey {
    #[serde(flatten)]
    pub key: Key,
    /// Shown this once.
    pub secret: String,
}

/// Spares each publish a read. App keys are not on the hot path, and are never cached.
#[derive(Default)]
pub(crate) struct PlatformKeyCache(Mutex<Cached>);

#[derive(Default)]
struct Cached {
    /// Counts revocations, so that a read begun before one is not cached after it.
    revocations: u64,
    keys: HashMap<Vec<u8>, (Operator, Time)>,
}

impl Accounts {
    pub async fn authenticate(&self, secret: &str) -> Result<Bearer> {
        let (hash, now) = (token_hash(secret), self.clock.now());
        let revocations = {
            let cached = self.platform_keys.0.lock();
            match cached.keys.get(&hash) {
                Some((operator, read_at)) if (*read_at..*read_at + CACHED_FOR).contains(&now) => {
                    return Ok(Bearer::Platform(operator.clone()));
                }
                _ => cached.revocations,
            }
        };
        let unknown = || Problem::new(Code::Unauthorized, "This key is unknown, or has been revoked.");
        let key: Key = self
            .db
            .query("SELECT * FROM api_keys WHERE secret_hash = $1")
            .bind(&hash)
            .optional()
            .await?
            .ok_or_else(unknown)?;
        self.note_use(&key, now);
        let actor = |channel| Actor {
            channel,
            name: format!("{} ({})", key.name, key.hint),
            user_id: None,
            key_id: Some(key.id),
        };
        let (Some(app_id), Some(environment)) = (key.app_id, key.environment) else {
            let operator = Operator(actor(Channel::PlatformKey));
            let mut cached = self.platform_keys.0.lock();
            if cached.revocations == revocations {
                cached.keys.insert(hash, (operator.clone(), now));
            }
            return Ok(Bearer::Platform(operator));
        };
        let app = self.find_app(app_id).await?.ok_or_else(unknown)?;
        let standing = Standing { app, environment, role: Role::Developer };
        Ok(Bearer::App(Box::new(Access { standing, actor: actor(Channel::AppKey) })))
    }

    /// In the background: a read must not wait for the writer, nor fail with it.
    fn note_use(&self, key: &Key, now: Time) {
        if key.last_used_at.is_none_or(|last| now.since(last) >= LAST_USE_PRECISION) {
            let (db, id) = (self.db.clone(), key.id);
            tokio::spawn(async move {
                if let Err(error) =
                    db.write("UPDATE api_keys SET last_used_at = $2 WHERE id = $1").bind(id).bind(now).run().await
                {
                    tracing::warn!(%error, "cannot record a key's use");
                }
            });
        }
    }

    pub async fn create_platform_key(&self, operator: &Operator, name: Option<&str>) -> Result<CreatedKey> {
        self.insert_key(operator.into(), None, name.unwrap_or("Platform key")).await
    }

    pub async fn create_app_key(&self, access: &Access, name: Option<&str>) -> Result<CreatedKey> {
        access.require(Right::CREATE_KEYS)?;
        self.insert_key(access.into(), Some(access.workspace()), name.unwrap_or("API key")).await
    }

    async fn insert_key(&self, by: Audit<'_>, owner: Option<Workspace>, name: &str) -> Result<CreatedKey> {
        let name = text::name(name)?;
        let prefix = owner.map_or("spk_".to_owned(), |owner| format!("mpk_{}_", owner.environment));
        let secret = random_token(&prefix);
        let hint = format!("{prefix}…{}", &secret[secret.len() - 4..]);
        let mut tx = self.db.begin().await?;
        let sql = "INSERT INTO api_keys (id, secret_hash, app_id, environment, name, hint)
                   VALUES ($1, $2, $3, $4, $5, $6) RETURNING *";
        let query = tx.query(sql).bind(self.clock.id::<KeyId>()).bind(token_hash(&secret));
        let query = query.bind(owner.map(|owner| owner.app_id)).bind(owner.map(|owner| owner.environment));
        let key: Key = query.bind(name).bind(hint).one().await?;
        self.audit(&mut tx, by, Action::KeyCreated, key.hint.clone()).await?;
        tx.commit().await?;
        Ok(CreatedKey { key, secret })
    }

    pub async fn platform_keys(&self, _: &Operator) -> Result<Vec<Key>> {
        Ok(self.db.query("SELECT * FROM api_keys WHERE app_id IS NULL ORDER BY id DESC").all().await?)
    }

    pub async fn app_keys(&self, access: &Access) -> Result<Vec<Key>> {
        access.require(Right::UNSCOPED_READ)?;
        let sql = "SELECT * FROM api_keys WHERE app_id = $1 AND environment = $2 ORDER BY id DESC";
        Ok(self.db.query(sql).bind(access.app.id).bind(access.environment).all().await?)
    }

    /// An app's keys in both environments.
    pub async fn keys_of(&self, operator: &Operator, app: AppId, paging: Paging<KeyId>) -> Result<Page<Key>> {
        self.app(operator, app).await?;
        let sql = "SELECT * FROM api_keys WHERE app_id = $1 AND id < $2 ORDER BY id DESC LIMIT $3";
        let rows = self.db.query(sql).bind(app).bind(paging.before).bind(paging.rows_to_read()).all().await?;
        Ok(Page::cut(rows, paging.limit))
    }

    pub async fn key_of(&self, _: &Operator, app: AppId, id: KeyId) -> Result<(Key, Environment)> {
        let key: Option<Key> =
            self.db.query("SELECT * FROM api_keys WHERE id = $1 AND app_id = $2").bind(id).bind(app).optional().await?;
        Ok(key
            .and_then(|key| key.environment.map(|environment| (key, environment)))
            .ok_or_else(|| Problem::not_found("key"))?)
    }

    pub async fn revoke_platform_key(&self, operator: &Operator, id: KeyId) -> Result<()> {
        self.delete_key(operator.into(), None, id).await?;
        let mut cached = self.platform_keys.0.lock();
        cached.revocations += 1;
        cached.keys.clear();
        Ok(())
    }

    pub async fn revoke_app_key(&self, access: &Access, id: KeyId) -> Result<()> {
        access.require(Right::REVOKE_KEYS)?;
        self.delete_key(access.into(), Some(access.workspace()), id).await
    }

    async fn delete_key(&self, by: Audit<'_>, owner: Option<Workspace>, id: KeyId) -> Result<()> {
        let mut tx = self.db.begin().await?;
        let sql = "DELETE FROM api_keys
                   WHERE id = $1 AND app_id IS NOT DISTINCT FROM $2 AND environment IS NOT DISTINCT FROM $3 RETURNING hint";
        let query =
            tx.query(sql).bind(id).bind(owner.map(|owner| owner.app_id)).bind(owner.map(|owner| owner.environment));
        let (hint,) = query.optional().await?.ok_or_else(|| Problem::not_found("key"))?;
        self.audit(&mut tx, by, Action::KeyRevoked, hint).await?;
        Ok(tx.commit().await?)
    }
}
