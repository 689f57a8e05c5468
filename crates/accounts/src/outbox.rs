//! Mail that must survive a restart, or a mail server that is down for a while.

use std::time::Duration;

use db::{Input, Tx};
use model::{Id, LetterId, OrganizationId, Role, limits::DAY};

use crate::{Accounts, Letter, Result};

/// Longer than sending can take, so that no other node sends a letter that one is sending.
const RETRY_AFTER: Duration = Duration::from_mins(2);
const GIVE_UP_AFTER: Duration = DAY;

impl Accounts {
    /// To each of an organization's owners and developers. Without SMTP it does nothing.
    pub async fn mail_developers(
        &self,
        tx: &mut Tx,
        organization: OrganizationId,
        subject: &str,
        body: &str,
    ) -> Result<()> {
        if self.mailer.is_none() {
            return Ok(());
        }
        let sql = "SELECT DISTINCT email FROM members JOIN users ON users.id = user_id WHERE organization_id = $1 AND role <> $2";
        let recipients: Vec<String> = tx.query(sql).bind(organization).bind(Role::Viewer).column().await?;
        let rows =
            Input::new(&recipients).column("id", |_| self.clock.id::<LetterId>()).column("recipient", |email| email);
        let rows = rows.column("subject", |_| subject).column("body", |_| body).column("due_at", |_| self.clock.now());
        rows.insert(tx.conn(), "outbox", "").run().await?;
        Ok(())
    }

    /// Sends one letter. Answers whether there may be more.
    pub async fn send_outbox(&self) -> Result<bool> {
        let (Some(mailer), now) = (&self.mailer, self.clock.now()) else { return Ok(false) };
        let due = self.db.query("SELECT id FROM outbox WHERE due_at <= $1 ORDER BY due_at, id LIMIT 1").bind(now);
        let Some(id) = due.column::<LetterId>().await?.pop() else { return Ok(false) };
        let claim = self
            .db
            .write("UPDATE outbox SET due_at = $3 WHERE id = $1 AND due_at <= $2 RETURNING recipient, subject, body");
        let Some((to, subject, body)) = claim.bind(id).bind(now).bind(now + RETRY_AFTER).optional().await? else {
            return Ok(true);
        };
        let sent = mailer.send(Letter { to, subject, body }).await;
        if sent.is_ok() || now.since(id.created_at()) > GIVE_UP_AFTER {
            self.db.write("DELETE FROM outbox WHERE id = $1").bind(id).run().await?;
        }
        sent.map(|()| true)
    }
}
