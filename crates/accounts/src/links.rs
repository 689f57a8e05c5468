//! Makes the links that let people in: invitations, sign-in links, password resets, operators' links.

use std::time::Duration;

use db::Tx;
use model::{
    Action, Id, Invitation, LinkId, LinkKind, OrganizationId, Page, Paging, Problem, Role, Time, UserId,
    limits::{DAY, HOUR, URL_CHARS},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Accounts, Audit, Letter, Membership, Operator, Result,
    quota::{self, Quota},
    random_token, text,
    vault::token_hash,
};

const INVITATIONS_AN_HOUR: usize = 100;

fn lifetime(kind: LinkKind) -> Duration {
    match kind {
        LinkKind::Invitation => 7 * DAY,
        LinkKind::SignIn => Duration::from_mins(10),
        LinkKind::PasswordReset | LinkKind::Operator => HOUR,
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Invitee {
    pub email: String,
    pub role: Role,
}

/// Whom a sign-in link is for.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Guest {
    pub email: String,
    pub role: Role,
    /// The page to land on: a path in the console, such as `/developers/{app}/live/webhooks/deliveries`.
    pub next: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct CreatedLink {
    #[serde(flatten)]
    pub invitation: Invitation,
    /// Shown this once.
    pub url: String,
}

#[derive(sqlx::FromRow)]
pub(crate) struct Link {
    pub id: LinkId,
    pub kind: LinkKind,
    pub organization_id: Option<OrganizationId>,
    /// Whose password it resets; or who invited, so that their invitations end with their rights.
    pub user_id: Option<UserId>,
    pub email: Option<String>,
    pub role: Option<Role>,
    pub mailed: bool,
    pub next: Option<String>,
}

impl Link {
    pub fn new(id: LinkId, kind: LinkKind) -> Self {
        Link { id, kind, organization_id: None, user_id: None, email: None, role: None, mailed: false, next: None }
    }

    fn expires_at(&self) -> Time {
        self.id.created_at() + lifetime(self.kind)
    }
}

impl Accounts {
    /// Stores `link`, and answers its URL.
    pub(crate) async fn insert_link(&self, tx: &mut Tx, link: &Link) -> Result<String> {
        let token = random_token("");
        let sql =
            "INSERT INTO links (id, token_hash, kind, organization_id, user_id, email, role, mailed, expires_at, next)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)";
        let query = tx.query(sql).bind(link.id).bind(token_hash(&token)).bind(link.kind).bind(link.organization_id);
        query
            .bind(link.user_id)
            .bind(&link.email)
            .bind(link.role)
            .bind(link.mailed)
            .bind(link.expires_at())
            .bind(&link.next)
            .run()
            .await?;
        Ok(format!("{}/links/{token}", self.public_url))
    }

    async fn link_for(&self, tx: &mut Tx, link: Link, to: OrganizationId, invitee: Invitee) -> Result<CreatedLink> {
        let (email, role) = (text::email(&invitee.email)?, invitee.role);
        let link = Link { organization_id: Some(to), email: Some(email.clone()), role: Some(role), ..link };
        let invitation = Invitation {
            object: link.kind,
            id: link.id,
            organization_id: to,
            email,
            role,
            expires_at: link.expires_at(),
        };
        Ok(CreatedLink { invitation, url: self.insert_link(tx, &link).await? })
    }

    /// For the platform to pass on.
    pub async fn create_invitation(
        &self,
        operator: &Operator,
        to: OrganizationId,
        invitee: Invitee,
    ) -> Result<CreatedLink> {
        self.create_link(operator, Link::new(self.clock.id(), LinkKind::Invitation), to, invitee).await
    }

    pub async fn create_sign_in_link(
        &self,
        operator: &Operator,
        to: OrganizationId,
        guest: Guest,
    ) -> Result<CreatedLink> {
        let Guest { email, role, next } = guest;
        let mut link = Link::new(self.clock.id(), LinkKind::SignIn);
        if let Some(next) = next.as_deref().map(str::trim).filter(|next| !next.is_empty()) {
            text::within("next", next, URL_CHARS)?;
            if !model::is_local(next) {
                return Err(Problem::invalid("next", "Use a path in the console, such as /developers.").into());
            }
            link.next = Some(next.to_owned());
        }
        self.create_link(operator, link, to, Invitee { email, role }).await
    }

    async fn create_link(
        &self,
        operator: &Operator,
        link: Link,
        to: OrganizationId,
        invitee: Invitee,
    ) -> Result<CreatedLink> {
        self.organization(operator, to).await?;
        let mut tx = self.db.begin().await?;
        let action = if link.kind == LinkKind::SignIn { Action::SignInLinkCreated } else { Action::MemberInvited };
        let created = self.link_for(&mut tx, link, to, invitee).await?;
        self.audit(&mut tx, Audit::organization(operator.actor(), to), action, created.invitation.email.clone())
            .await?;
        tx.commit().await?;
        Ok(created)
    }

    /// Mails an invitation. Without SMTP, answers its URL for the inviter to pass on.
    pub async fn invite(&self, by: &Membership, invitee: Invitee) -> Result<Option<String>> {
        by.require_owner()?;
        let link = Link {
            user_id: by.actor().user_id,
            mailed: self.mailer.is_some(),
            ..Link::new(self.clock.id(), LinkKind::Invitation)
        };
        let mut tx = self.db.begin().await?;
        let rule = format!("An organization can invite {INVITATIONS_AN_HOUR} people an hour.");
        let quota = Quota {
            name: format!("invitations {}", by.organization.id),
            most: INVITATIONS_AN_HOUR,
            window: HOUR,
            rule,
        };
        quota::spend(&mut tx, self.clock.now(), &[quota]).await?;
        let CreatedLink { invitation, url } = self.link_for(&mut tx, link, by.organization.id, invitee).await?;
        self.audit(&mut tx, by.into(), Action::MemberInvited, invitation.email.clone()).await?;
        tx.commit().await?;

        let Some(mailer) = &self.mailer else { return Ok(Some(url)) };
        let (inviter, organization, role) = (&by.actor().name, &by.organization.name, invitation.role);
        let body = format!(
            "{inviter} has invited you to join {organization}, with the role of {role}.\n\n{url}\n\n\
             The link works once, for 7 days. If you did not expect it, ignore this message.\n"
        );
        let sent = mailer.send(Letter { to: invitation.email, subject: format!("Join {organization}"), body }).await;
        if sent.is_err() {
            self.revoke_invitation(by, invitation.id).await?;
        }
        sent.map(|()| None)
    }

    pub async fn revoke_invitation(&self, by: &Membership, id: LinkId) -> Result<()> {
        by.require_owner()?;
        let mut tx = self.db.begin().await?;
        let query = tx.query("DELETE FROM links WHERE id = $1 AND organization_id = $2 RETURNING email");
        let (email,) = query
            .bind(id)
            .bind(by.organization.id)
            .optional()
            .await?
            .ok_or_else(|| Problem::not_found("invitation"))?;
        self.audit(&mut tx, by.into(), Action::InvitationRevoked, email).await?;
        Ok(tx.commit().await?)
    }

    pub async fn invitations(&self, of: &Membership) -> Result<Vec<Invitation>> {
        let paging = Paging { limit: u32::MAX, before: LinkId::highest() };
        Ok(self.open_links(of.organization.id, LinkKind::Invitation, paging).await?.rows)
    }

    pub async fn links_of(
        &self,
        operator: &Operator,
        of: OrganizationId,
        kind: LinkKind,
        paging: Paging<LinkId>,
    ) -> Result<Page<Invitation>> {
        self.organization(operator, of).await?;
        self.open_links(of, kind, paging).await
    }

    pub async fn link_of(
        &self,
        operator: &Operator,
        of: OrganizationId,
        kind: LinkKind,
        id: LinkId,
    ) -> Result<Invitation> {
        let newest = self.links_of(operator, of, kind, Paging { limit: 1, before: id.next() }).await?.rows.pop();
        Ok(newest.filter(|link| link.id == id).ok_or_else(|| Problem::not_found("link"))?)
    }

    async fn open_links(&self, of: OrganizationId, kind: LinkKind, paging: Paging<LinkId>) -> Result<Page<Invitation>> {
        let sql = "SELECT * FROM links WHERE organization_id = $1 AND kind = $2 AND expires_at > $3 AND id < $4
                   ORDER BY id DESC LIMIT $5";
        let query = self.db.query(sql).bind(of).bind(kind).bind(self.clock.now());
        Ok(Page::cut(query.bind(paging.before).bind(paging.rows_to_read()).all().await?, paging.limit))
    }

    /// The URL of a link that makes an operator.
    pub async fn operator_link(&self, _: &Operator) -> Result<String> {
        let mut tx = self.db.begin().await?;
        let url = self.insert_link(&mut tx, &Link::new(self.clock.id(), LinkKind::Operator)).await?;
        tx.commit().await?;
        Ok(url)
    }

    pub async fn has_operator(&self) -> Result<bool> {
        Ok(self.db.query("SELECT 1 FROM users WHERE is_operator LIMIT 1").exists().await?)
    }
}
