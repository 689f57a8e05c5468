//! Organizations, as the platform manages them.

use std::collections::HashMap;

use model::{Action, Organization, OrganizationId, Page, Paging, Problem};

use crate::{Accounts, Audit, Operator, Result, text};

/// Matches `$3` anywhere in `name`, in any letter case.
pub(crate) const NAME_MATCHES: &str = "($3 = '' OR replace(lower(name), lower($3), '') <> lower(name))";

impl Accounts {
    pub async fn create_organization(&self, operator: &Operator, name: &str) -> Result<Organization> {
        let name = text::name(name)?;
        let id: OrganizationId = self.clock.id();
        let mut tx = self.db.begin().await?;
        let sql = "INSERT INTO organizations (id, name) VALUES ($1, $2) RETURNING *";
        let organization = tx.query(sql).bind(id).bind(name).one().await?;
        self.audit(&mut tx, Audit::organization(operator.actor(), id), Action::OrganizationCreated, id.to_string())
            .await?;
        tx.commit().await?;
        Ok(organization)
    }

    pub async fn organization(&self, _: &Operator, id: OrganizationId) -> Result<Organization> {
        let organization = self.db.query("SELECT * FROM organizations WHERE id = $1").bind(id).optional().await?;
        Ok(organization.ok_or_else(|| Problem::not_found("organization"))?)
    }

    /// Each row with the name of the organization that owns it.
    pub async fn with_organization_names<T>(
        &self,
        _: &Operator,
        page: Page<T>,
        owner: fn(&T) -> OrganizationId,
    ) -> Result<Page<(T, String)>> {
        let ids: Vec<OrganizationId> = page.rows.iter().map(owner).collect();
        let names = self.db.conn().among("SELECT id, name FROM organizations WHERE id IN (?)", ids).all().await?;
        let names: HashMap<OrganizationId, String> = names.into_iter().collect();
        Ok(page.map(|row| {
            let name = names.get(&owner(&row)).cloned().unwrap_or_default();
            (row, name)
        }))
    }

    /// Those whose name holds `search`.
    pub async fn organizations(
        &self,
        _: &Operator,
        search: &str,
        paging: Paging<OrganizationId>,
    ) -> Result<Page<Organization>> {
        let query =
            self.db.query(["SELECT * FROM organizations WHERE id < $1 AND", NAME_MATCHES, "ORDER BY id DESC LIMIT $2"]);
        let rows = query.bind(paging.before).bind(paging.rows_to_read()).bind(text::search(search)).all().await?;
        Ok(Page::cut(rows, paging.limit))
    }
}
