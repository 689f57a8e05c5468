//! Deletes the rows that let an app or an organization in. The `orders` crate offboards the whole of one.

use db::Tx;
use model::{AppId, AuditId, OrganizationId, UserId};

use crate::{Operator, Result, apps::refuse_built_in, members::delete_idle_accounts};

/// Its keys and grants go with it.
pub async fn delete_app(_: &Operator, tx: &mut Tx, id: AppId) -> Result<()> {
    refuse_built_in(id == AppId::OPERATOR)?;
    let sql = "UPDATE locations SET connected_app_id = NULL
               WHERE connected_app_id = $1 AND id IN (SELECT location_id FROM grants WHERE app_id = $1)";
    tx.query(sql).bind(id).run().await?;
    tx.query("DELETE FROM apps WHERE id = $1").bind(id).run().await?;
    // An alert links to the app's page.
    tx.query("DELETE FROM outbox WHERE replace(body, $1, '') <> body").bind(id.to_string()).run().await?;
    Ok(())
}

/// Its apps and locations must be gone. Its links go with it, and so does each account that opens nothing else.
pub async fn delete_organization(_: &Operator, tx: &mut Tx, id: OrganizationId) -> Result<()> {
    refuse_built_in(id == OrganizationId::OPERATOR)?;
    let members: Vec<UserId> =
        tx.query("DELETE FROM members WHERE organization_id = $1 RETURNING user_id").bind(id).column().await?;
    delete_idle_accounts(tx, members).await?;
    tx.query("DELETE FROM organizations WHERE id = $1").bind(id).run().await?;
    Ok(())
}

/// Erases up to `rows` entries of an organization's audit log, or of those about one app. Answers how many.
pub async fn erase_audit(tx: &mut Tx, of: OrganizationId, about: Option<AppId>, rows: i64) -> Result<usize> {
    let sql = "SELECT id FROM audit WHERE organization_id = $1 AND ($2 IS NULL OR app_id = $2) ORDER BY id LIMIT $3";
    let ids: Vec<AuditId> = tx.query(sql).bind(of).bind(about).bind(rows).column().await?;
    let sql = "DELETE FROM audit WHERE organization_id = $1 AND ($2 IS NULL OR app_id = $2) AND id <= $3";
    tx.query(sql).bind(of).bind(about).bind(ids.last()).run().await?;
    Ok(ids.len())
}
