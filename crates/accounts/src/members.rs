//! An organization's members and their roles.

use db::Tx;
use model::{Action, Code, Id, LinkKind, Member, OrganizationId, Page, Paging, Problem, Role, UserId};

use crate::{Accounts, Audit, Membership, Operator, Result, text};

/// An owner's invitations end with their rights, or one could be kept as a way back in.
pub(crate) async fn end_invitations_by(tx: &mut Tx, organization: OrganizationId, user: UserId) -> Result<()> {
    let sql = "DELETE FROM links WHERE organization_id = $1 AND user_id = $2 AND kind = $3";
    tx.query(sql).bind(organization).bind(user).bind(LinkKind::Invitation).run().await?;
    Ok(())
}

const MEMBERS: &str = "
    SELECT u.id, u.email, m.role, u.unverified_for IS NULL AS verified
    FROM members m JOIN users u ON u.id = m.user_id WHERE m.organization_id = $1";

impl Accounts {
    pub async fn members(&self, of: &Membership) -> Result<Vec<Member>> {
        let paging = Paging { limit: u32::MAX, before: UserId::highest() };
        Ok(self.page_of_members(of.organization.id, paging).await?.rows)
    }

    pub async fn members_of(
        &self,
        operator: &Operator,
        of: OrganizationId,
        paging: Paging<UserId>,
    ) -> Result<Page<Member>> {
        self.organization(operator, of).await?;
        self.page_of_members(of, paging).await
    }

    async fn page_of_members(&self, of: OrganizationId, paging: Paging<UserId>) -> Result<Page<Member>> {
        let query = self.db.query([MEMBERS, "AND m.user_id < $2 ORDER BY m.user_id DESC LIMIT $3"]).bind(of);
        Ok(Page::cut(query.bind(paging.before).bind(paging.rows_to_read()).all().await?, paging.limit))
    }

    /// Gives a member another role or, with `None`, removes them. An owner always remains.
    pub async fn set_role(&self, by: &Membership, user: UserId, role: Option<Role>) -> Result<()> {
        by.require_owner()?;
        let organization = by.organization.id;
        let mut tx = self.db.begin().await?;
        // Two owners who remove each other at once take turns here.
        tx.query("SELECT 1 FROM organizations WHERE id = $1 /*pg FOR NO KEY UPDATE*/")
            .bind(organization)
            .exists()
            .await?;
        let members: Vec<Member> = tx.query(MEMBERS).bind(organization).all().await?;
        let member = members.iter().find(|member| member.id == user).ok_or_else(|| Problem::not_found("member"))?;
        if role == Some(member.role) {
            return Ok(());
        }
        if !members.iter().any(|other| other.id != user && other.role == Role::Owner) && role != Some(Role::Owner) {
            return Err(
                Problem::new(Code::Conflict, "An organization needs an owner. Make someone else one first.").into()
            );
        }
        end_invitations_by(&mut tx, organization, user).await?;
        if let Some(role) = role {
            let sql = "UPDATE members SET role = $3 WHERE organization_id = $1 AND user_id = $2";
            tx.query(sql).bind(organization).bind(user).bind(role).run().await?;
            self.audit(&mut tx, by.into(), Action::RoleChanged, format!("{} to {role}", member.email)).await?;
        } else {
            remove(&mut tx, organization, user).await?;
            self.audit(&mut tx, by.into(), Action::MemberRemoved, member.email.clone()).await?;
        }
        Ok(tx.commit().await?)
    }

    /// Takes the operator's rights from each account of an address, and ends its sessions.
    pub async fn remove_operator(&self, by: &Operator, email: &str) -> Result<()> {
        let (email, mut tx) = (text::email(email)?, self.db.begin().await?);
        let sql = "UPDATE users SET is_operator = FALSE, session_epoch = session_epoch + 1 WHERE email = $1 AND is_operator RETURNING id";
        let users: Vec<UserId> = tx.query(sql).bind(&email).column().await?;
        if users.is_empty() {
            return Err(Problem::not_found("operator").into());
        }
        delete_idle_accounts(&mut tx, users).await?;
        self.audit(&mut tx, by.into(), Action::OperatorRemoved, email).await?;
        Ok(tx.commit().await?)
    }

    /// Removes each account of an address, and the links made for it. The platform may remove the last owner too.
    pub async fn remove_member(&self, operator: &Operator, from: OrganizationId, email: &str) -> Result<String> {
        self.organization(operator, from).await?;
        let email = text::email(email).map_err(|_| Problem::not_found("member"))?;
        let mut tx = self.db.begin().await?;
        let links = tx
            .query("DELETE FROM links WHERE organization_id = $1 AND email = $2")
            .bind(from)
            .bind(&email)
            .run()
            .await?;
        let members: Vec<Member> = tx.query([MEMBERS, "AND u.email = $2"]).bind(from).bind(&email).all().await?;
        if members.is_empty() && links == 0 {
            return Err(Problem::not_found("member").into());
        }
        for member in members {
            end_invitations_by(&mut tx, from, member.id).await?;
            remove(&mut tx, from, member.id).await?;
        }
        self.audit(&mut tx, Audit::organization(operator.actor(), from), Action::MemberRemoved, email.clone()).await?;
        tx.commit().await?;
        Ok(email)
    }
}

async fn remove(tx: &mut Tx, organization: OrganizationId, user: UserId) -> Result<()> {
    tx.query("DELETE FROM members WHERE organization_id = $1 AND user_id = $2")
        .bind(organization)
        .bind(user)
        .run()
        .await?;
    // A link that was made for them earlier would let them back in.
    let sql = "DELETE FROM links WHERE organization_id = $1 AND email = (SELECT email FROM users WHERE id = $2)";
    tx.query(sql).bind(organization).bind(user).run().await?;
    delete_idle_accounts(tx, vec![user]).await
}

/// Deletes those of `users` that no longer open anything, which signs them out and leaves no address behind.
pub(crate) async fn delete_idle_accounts(tx: &mut Tx, users: Vec<UserId>) -> Result<()> {
    let sql = "DELETE FROM users WHERE id IN (?) AND NOT is_operator AND NOT EXISTS (SELECT 1 FROM members WHERE user_id = users.id)";
    tx.conn().among(sql, users).run().await?;
    Ok(())
}
