//! Organizations, as the platform manages them.

use std::collections::HashMap;

use model::{Action, Code, FieldCode, Organization, OrganizationId, Page, Paging, Problem, Reference};
use serde::Deserialize;
use utoipa::ToSchema;

use crate::{Accounts, Audit, Operator, Result, checked_external_id, text, with_external_id};

/// Matches `$3` anywhere in `name`, in any letter case; or the whole of an external id.
pub(crate) const NAME_MATCHES: &str =
    "($3 = '' OR external_id = $3 OR replace(lower(name), lower($3), '') <> lower(name))";

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewOrganization {
    pub name: String,
    /// Your own id for it, accepted wherever its id is. If it is taken, the answer is what has it, unchanged.
    pub external_id: Option<Reference>,
}

impl NewOrganization {
    pub fn named(name: &str) -> Self {
        NewOrganization { name: name.into(), external_id: None }
    }
}

pub fn no_such_organization() -> Problem {
    Problem::field("organization_id", FieldCode::NotFound, "There is no such organization.").with_code(Code::NotFound)
}

impl Accounts {
    pub async fn create_organization(&self, operator: &Operator, new: NewOrganization) -> Result<Organization> {
        let (name, external_id) =
            Problem::both(text::name(&new.name), checked_external_id::<OrganizationId>(new.external_id.as_ref()))?;
        let id: OrganizationId = self.clock.id();
        let mut tx = self.db.begin().await?;
        let sql =
            "INSERT INTO organizations (id, name, external_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING *";
        let Some(organization) = tx.query(sql).bind(id).bind(name).bind(&external_id).optional().await? else {
            let existing = with_external_id::<OrganizationId, _>(&mut tx, external_id.as_deref()).await?;
            return Ok(existing.ok_or_else(no_such_organization)?);
        };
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
        let query = self.db.query([
            "SELECT * FROM organizations WHERE id < $1 AND id <> $4 AND",
            NAME_MATCHES,
            "ORDER BY id DESC LIMIT $2",
        ]);
        let rows = query
            .bind(paging.before)
            .bind(paging.rows_to_read())
            .bind(text::search(search))
            .bind(OrganizationId::OPERATOR)
            .all()
            .await?;
        Ok(Page::cut(rows, paging.limit))
    }
}
