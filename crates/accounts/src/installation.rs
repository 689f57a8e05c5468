//! Facts about the installation itself.

use db::Tx;

use crate::{Accounts, Error, Result};

const KEY_CHECK: &str = "secret_key_check";

impl Accounts {
    /// Records a fact unless it has been recorded. Of several nodes, exactly one is told `true`.
    pub async fn record_once(&self, tx: &mut Tx, name: &str, value: &str) -> Result<bool> {
        let sql = "INSERT INTO installation (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        Ok(tx.query(sql).bind(name).bind(value).run().await? == 1)
    }

    pub(crate) async fn check_secret_key(&self) -> Result<()> {
        let check = self.vault.sign(&KEY_CHECK, &())?;
        let mut tx = self.db.begin().await?;
        self.record_once(&mut tx, KEY_CHECK, &check).await?;
        let (stored,): (String,) =
            tx.query("SELECT value FROM installation WHERE name = $1").bind(KEY_CHECK).one().await?;
        tx.commit().await?;
        if stored == check { Ok(()) } else { Err(Error::WrongSecretKey) }
    }
}
