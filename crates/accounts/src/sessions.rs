//! Keeps tower-sessions' records in the database. Ids are stored as hashes, so that a copy of the
//! database signs nobody in; the ready-made store keeps them in the clear.

use std::{fmt, time::Duration};

use async_trait::async_trait;
use model::limits::DAY;
use tower_sessions::{
    session::{Id, Record},
    session_store::{self, Error::Backend},
};

use crate::{Accounts, Result, vault::token_hash};

/// Such a session only carries a form's result to the next page.
const SIGNED_OUT_LIFETIME: Duration = Duration::from_mins(10);

#[derive(Clone)]
pub struct SessionStore(pub Accounts);

impl fmt::Debug for SessionStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SessionStore")
    }
}

impl SessionStore {
    /// The entry that holds an [`Identity`](crate::Identity).
    pub const IDENTITY: &str = "identity";
    /// From signing in, however much the session is used.
    pub const LIFETIME: Duration = DAY.saturating_mul(14);

    async fn insert(&self, record: &Record) -> Result<()> {
        let lifetime = if record.data.contains_key(Self::IDENTITY) { Self::LIFETIME } else { SIGNED_OUT_LIFETIME };
        let query = self.0.db.write("INSERT INTO sessions (id_hash, data, expires_at) VALUES ($1, $2, $3)");
        query.bind(hash(&record.id)).bind(contents(record)?).bind(self.0.clock.now() + lifetime).run().await?;
        Ok(())
    }

    async fn update(&self, record: &Record) -> Result<()> {
        let query = self.0.db.write("UPDATE sessions SET data = $2 WHERE id_hash = $1");
        query.bind(hash(&record.id)).bind(contents(record)?).run().await?;
        Ok(())
    }

    async fn read(&self, id: &Id) -> Result<Option<Record>> {
        let query = self.0.db.query("SELECT data FROM sessions WHERE id_hash = $1 AND expires_at > $2");
        let Some((data,)) = query.bind(hash(id)).bind(self.0.clock.now()).optional::<(String,)>().await? else {
            return Ok(None);
        };
        let (data, expiry_date) = serde_json::from_str(&data)?;
        Ok(Some(Record { id: *id, data, expiry_date }))
    }
}

fn contents(record: &Record) -> Result<String> {
    Ok(serde_json::to_string(&(&record.data, record.expiry_date))?)
}

fn hash(id: &Id) -> Vec<u8> {
    token_hash(&id.to_string())
}

fn backend(error: impl fmt::Display) -> session_store::Error {
    Backend(error.to_string())
}

#[async_trait]
impl tower_sessions::SessionStore for SessionStore {
    async fn create(&self, record: &mut Record) -> session_store::Result<()> {
        self.insert(record).await.map_err(backend)
    }

    /// Never inserts: a request that outlasts a sign-out must not bring the session back.
    async fn save(&self, record: &Record) -> session_store::Result<()> {
        self.update(record).await.map_err(backend)
    }

    async fn load(&self, id: &Id) -> session_store::Result<Option<Record>> {
        self.read(id).await.map_err(backend)
    }

    async fn delete(&self, id: &Id) -> session_store::Result<()> {
        self.0.db.write("DELETE FROM sessions WHERE id_hash = $1").bind(hash(id)).run().await.map(drop).map_err(backend)
    }
}
