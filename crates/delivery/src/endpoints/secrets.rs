//! What an attempt needs of an endpoint and nobody may read back. Stored encrypted.

use accounts::{Result, SecretKey, Vault, mark_secret_key};
use db::{Db, Input, Tx};
use model::{Code, EndpointId, Id, Names, Problem, Profile, Time};
use serde::{Deserialize, Serialize};
use signature::Key;

use crate::{Core, profile, queue::any_node_lives};

/// Has no `Debug`, so that it cannot be logged.
#[derive(Default, Serialize, Deserialize)]
pub struct Secrets {
    pub current: String,
    /// The secret before the last rotation, and the millisecond at which it stops signing.
    pub previous: Option<(String, i64)>,
    /// Custom headers: names and values.
    pub headers: Vec<(String, String)>,
}

impl Secrets {
    pub fn open(vault: &Vault, endpoint: EndpointId, sealed: &[u8]) -> Result<Self> {
        vault.open(&endpoint.bits().to_be_bytes(), sealed)
    }

    fn seal(&self, vault: &Vault, endpoint: EndpointId) -> Result<Vec<u8>> {
        vault.seal(&endpoint.bits().to_be_bytes(), self)
    }

    pub fn previous_expires_at(&self) -> Option<Time> {
        self.previous.as_ref().map(|(_, expires_at)| Time::from_millis(*expires_at))
    }

    /// The new one first.
    pub fn keys(&self, profile: Profile) -> Vec<Key> {
        let secrets = [&self.current].into_iter().chain(self.previous.as_ref().map(|(secret, _)| secret));
        secrets.filter_map(|secret| profile::key(profile, secret)).collect()
    }
}

impl Core {
    pub(crate) async fn load_secrets(&self, tx: &mut Tx, id: EndpointId) -> Result<Secrets> {
        let (sealed,): (Vec<u8>,) = tx.query("SELECT secrets FROM endpoints WHERE id = $1").bind(id).one().await?;
        Secrets::open(&self.accounts.vault, id, &sealed)
    }

    /// Also keeps, in the clear, the little that may be shown of them.
    pub(crate) async fn save_secrets(&self, tx: &mut Tx, id: EndpointId, secrets: &Secrets) -> Result<()> {
        let sealed = secrets.seal(&self.accounts.vault, id)?;
        let names: Names = secrets.headers.iter().map(|(name, _)| name).collect();
        let sql = "UPDATE endpoints SET secrets = $2, header_names = $3, previous_expires_at = $4, updated_at = $5 WHERE id = $1";
        tx.query(sql)
            .bind(id)
            .bind(sealed)
            .bind(names)
            .bind(secrets.previous_expires_at())
            .bind(self.clock.now())
            .run()
            .await?;
        Ok(())
    }
}

/// Re-encrypts every endpoint's secrets, in one transaction. Answers how many; none if that had been done.
pub async fn change_secret_key(db: &Db, old: &SecretKey, new: &SecretKey) -> Result<usize> {
    let (old, new, mut tx) = (Vault::new(old), Vault::new(new), db.begin().await?);
    if !mark_secret_key(&mut tx, &old, &new).await? {
        return Ok(0);
    }
    if !db.is_sqlite() && any_node_lives(tx.conn()).await? {
        let message = "a node is running, and would go on with the old key. Stop every node first; one that was killed counts for 30 s";
        return Err(Problem::new(Code::Conflict, message).into());
    }
    let (mut after, mut count) = (EndpointId::from_bits(0), 0);
    loop {
        let batch =
            tx.query("SELECT id, secrets FROM endpoints WHERE id > $1 AND secrets IS NOT NULL ORDER BY id LIMIT 1000");
        let mut batch: Vec<(EndpointId, Vec<u8>)> = batch.bind(after).all().await?;
        for (id, sealed) in &mut batch {
            (*sealed, after) = (Secrets::open(&old, *id, sealed)?.seal(&new, *id)?, *id);
        }
        if batch.is_empty() {
            tx.commit().await?;
            return Ok(count);
        }
        let rows = Input::new(&batch).key("id", |(id, _)| *id).column("secrets", |(_, sealed)| &sealed[..]);
        count += rows.update(tx.conn(), "endpoints", "secrets = input.secrets", "").run().await? as usize;
    }
}
