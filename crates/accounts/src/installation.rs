//! Facts about the installation itself.

use db::Tx;

use crate::{Accounts, Error, Result, Vault};

const KEY_CHECK: &str = "secret_key_check";

impl Accounts {
    /// Records a fact unless it has been recorded. Of several nodes, exactly one is told `true`.
    pub async fn record_once(&self, tx: &mut Tx, name: &str, value: &str) -> Result<bool> {
        let sql = "INSERT INTO installation (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        Ok(tx.query(sql).bind(name).bind(value).run().await? == 1)
    }

    pub async fn check_secret_key(&self) -> Result<()> {
        let check = self.vault.sign(&KEY_CHECK, &())?;
        let mut tx = self.db.begin().await?;
        self.record_once(&mut tx, KEY_CHECK, &check).await?;
        let (stored,): (String,) =
            tx.query("SELECT value FROM installation WHERE name = $1").bind(KEY_CHECK).one().await?;
        tx.commit().await?;
        if stored == check { Ok(()) } else { Err(Error::WrongSecretKey) }
    }
}

/// Marks the database as being under `new`. Answers whether it was under `old` until now, and not under `new` already.
pub async fn mark_secret_key(tx: &mut Tx, old: &Vault, new: &Vault) -> Result<bool> {
    let stored = tx.query("SELECT value FROM installation WHERE name = $1 /*pg FOR UPDATE*/").bind(KEY_CHECK);
    let (stored, check) = (stored.column::<String>().await?.pop(), new.sign(&KEY_CHECK, &())?);
    if stored.as_ref() == Some(&check) {
        return Ok(false);
    }
    if stored != Some(old.sign(&KEY_CHECK, &())?) {
        return Err(Error::WrongSecretKey);
    }
    tx.query("UPDATE installation SET value = $2 WHERE name = $1").bind(KEY_CHECK).bind(check).run().await?;
    Ok(true)
}
