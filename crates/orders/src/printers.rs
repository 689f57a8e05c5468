//! A location's printers. Each has a secret URL, which is shown once and stored as a hash.

use accounts::{Result, Steward, random_token, text, token_hash};
use model::{Action, Printer, PrinterId, Problem};

use crate::Orders;

impl Orders {
    pub async fn printers(&self, steward: &Steward) -> Result<Vec<Printer>> {
        let sql = "SELECT *, (SELECT count(*) FROM tickets WHERE printer_id = printers.id AND state IN ('queued', 'fetched')) AS waiting
                   FROM printers WHERE location_id = $1 ORDER BY id";
        Ok(self.db.query(sql).bind(steward.location.id).all().await?)
    }

    /// Answers the URL that it polls.
    pub async fn add_printer(&self, steward: &Steward, name: &str) -> Result<String> {
        steward.require_change()?;
        let (id, name, token) = (self.clock.id::<PrinterId>(), text::name(name)?, random_token(""));
        let mut tx = self.db.begin().await?;
        let query = tx.query("INSERT INTO printers (id, location_id, name, token_hash) VALUES ($1, $2, $3, $4)");
        query.bind(id).bind(steward.location.id).bind(&name).bind(token_hash(&token)).run().await?;
        self.accounts.audit(&mut tx, steward.into(), Action::PrinterAdded, name).await?;
        tx.commit().await?;
        Ok(self.printer_url(&token))
    }

    /// Answers the new URL. The old one stops working at once.
    pub async fn replace_printer_url(&self, steward: &Steward, id: PrinterId) -> Result<String> {
        let token = random_token("");
        let sql = "UPDATE printers SET token_hash = $3, last_poll_at = NULL WHERE id = $1 AND location_id = $2 RETURNING name";
        self.change_printer(steward, id, sql, Some(&token), Action::PrinterUrlReplaced).await?;
        Ok(self.printer_url(&token))
    }

    pub async fn remove_printer(&self, steward: &Steward, id: PrinterId) -> Result<()> {
        let sql = "DELETE FROM printers WHERE id = $1 AND location_id = $2 AND $3 IS NULL RETURNING name";
        self.change_printer(steward, id, sql, None, Action::PrinterRemoved).await
    }

    async fn change_printer(
        &self,
        steward: &Steward,
        id: PrinterId,
        sql: &'static str,
        token: Option<&str>,
        action: Action,
    ) -> Result<()> {
        steward.require_change()?;
        let mut tx = self.db.begin().await?;
        let changed = tx.query(sql).bind(id).bind(steward.location.id).bind(token.map(token_hash)).optional().await?;
        let (name,) = changed.ok_or_else(|| Problem::not_found("printer"))?;
        self.accounts.audit(&mut tx, steward.into(), action, name).await?;
        Ok(tx.commit().await?)
    }

    fn printer_url(&self, token: &str) -> String {
        format!("{}/printers/{token}", self.accounts.public_url)
    }
}
