//! Follows a link. This is the only way to become a member.
//!
//! An account made from a link that its inviter saw is unverified, and belongs to the inviting
//! organization: it is never merged with, and never stands in the way of, the address's real owner.

use db::{Conn, Tx};
use model::{Action, Channel, Code, LinkKind, LinkPreview, OrganizationId, Problem, Role, UserId};

use crate::{Accounts, Actor, Audit, Identity, Person, Result, links::Link, passwords, text, vault::token_hash};

/// What was typed on the link's page. Which parts are needed depends on the link.
#[derive(Default)]
pub struct Credentials {
    pub email: String,
    pub password: String,
}

fn spent() -> Problem {
    Problem::new(Code::Expired, "This link has been used, or has expired. Ask for a new one.")
}

impl Link {
    fn seat(&self) -> std::result::Result<(OrganizationId, Role), Problem> {
        self.organization_id.zip(self.role).ok_or_else(spent)
    }

    /// The organization that an account made from this link is unverified for.
    fn unverified_for(&self) -> Option<OrganizationId> {
        self.organization_id.filter(|_| !self.mailed)
    }
}

impl Accounts {
    /// Spends nothing.
    pub async fn preview_link(&self, token: &str) -> Result<LinkPreview> {
        let link = self.open_link(token).await?;
        let name = self.db.query("SELECT name FROM organizations WHERE id = $1").bind(link.organization_id);
        let organization = name.column().await?.pop();
        let account_exists = match (link.kind, &link.email) {
            (LinkKind::Invitation, Some(email)) => account_exists(self.db.conn(), email, link.unverified_for()).await?,
            _ => false,
        };
        Ok(LinkPreview { kind: link.kind, organization, email: link.email, role: link.role, account_exists })
    }

    async fn open_link(&self, token: &str) -> Result<Link> {
        let query = self.db.query("SELECT * FROM links WHERE token_hash = $1 AND expires_at > $2");
        Ok(query.bind(token_hash(token.trim())).bind(self.clock.now()).optional().await?.ok_or_else(spent)?)
    }

    /// Spends the link, unless it refuses. Answers who is signed in afterwards, and the page that it leads to.
    pub async fn redeem_link(
        &self,
        token: &str,
        person: Option<&Person>,
        typed: Credentials,
    ) -> Result<(Identity, Option<String>)> {
        let link = self.open_link(token).await?;
        let person = person.filter(|person| person.is_joined_by(link.kind));
        let email = match (person, &link.email) {
            (Some(person), _) => person.email().to_owned(),
            (None, Some(email)) => email.clone(),
            (None, None) => text::email(&typed.email)?,
        };
        // Hashing is slow, so it comes before the transaction.
        let password_hash = match (person, link.kind) {
            (Some(_), _) | (_, LinkKind::SignIn) => None,
            (None, _) => Some(passwords::hash_new("password", typed.password).await?),
        };

        let mut tx = self.db.begin().await?;
        if tx.query("DELETE FROM links WHERE id = $1").bind(link.id).run().await? == 0 {
            return Err(spent().into());
        }
        let mut identity = match (person, link.kind) {
            (Some(person), _) => person.identity.clone(),
            (None, LinkKind::SignIn) => self.vouched_account(&mut tx, &email).await?,
            (None, LinkKind::PasswordReset) => {
                passwords::replace(&mut tx, link.user_id.ok_or_else(spent)?, password_hash).await?
            }
            (None, _) => self.new_account(&mut tx, &email, link.unverified_for(), password_hash).await?,
        };
        let actor = Actor { channel: Channel::Console, name: email, user_id: Some(identity.user_id), key_id: None };
        match link.kind {
            LinkKind::Invitation | LinkKind::SignIn => self.join(&mut tx, &link, &mut identity, &actor).await?,
            LinkKind::Operator => {
                tx.query("UPDATE users SET is_operator = TRUE WHERE id = $1").bind(identity.user_id).run().await?;
                // Each start without an operator printed a link, and logs keep them.
                tx.query("DELETE FROM links WHERE kind = $1").bind(link.kind).run().await?;
                self.audit(&mut tx, Audit::installation(&actor), Action::OperatorAdded, actor.name.clone()).await?;
            }
            LinkKind::PasswordReset => {}
        }
        tx.commit().await?;
        Ok((identity, link.next))
    }

    async fn new_account(
        &self,
        tx: &mut Tx,
        email: &str,
        unverified_for: Option<OrganizationId>,
        password_hash: Option<String>,
    ) -> Result<Identity> {
        let user_id: UserId = self.clock.id();
        let sql = "INSERT INTO users (id, email, unverified_for, password_hash) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        if tx.query(sql).bind(user_id).bind(email).bind(unverified_for).bind(password_hash).run().await? == 0 {
            let message = "This address has an account already. Sign in to it, then open the link again.";
            return Err(Problem::new(Code::Conflict, message).into());
        }
        Ok(Identity { user_id, session_epoch: 0, only: None })
    }

    /// The platform vouches for the address, so this is the verified account; but the session that
    /// the platform's link begins opens only the link's organization.
    async fn vouched_account(&self, tx: &mut Tx, email: &str) -> Result<Identity> {
        let sql = "INSERT INTO users (id, email) VALUES ($1, $2)
                   ON CONFLICT (email) WHERE unverified_for IS NULL DO UPDATE SET email = $2 RETURNING id, session_epoch";
        let (user_id, session_epoch) = tx.query(sql).bind(self.clock.id::<UserId>()).bind(email).one().await?;
        Ok(Identity { user_id, session_epoch, only: Some(Vec::new()) })
    }

    async fn join(&self, tx: &mut Tx, link: &Link, identity: &mut Identity, actor: &Actor) -> Result<()> {
        let (organization, role) = link.seat()?;
        let query = tx.query("SELECT role FROM members WHERE organization_id = $1 AND user_id = $2");
        let held: Option<Role> = query.bind(organization).bind(identity.user_id).column().await?.pop();
        // An inviter who opens the link to look at it must neither spend it nor lose rights by it;
        // and a confined session must not gain by it a role that the account was given elsewhere.
        if link.kind == LinkKind::Invitation && held >= Some(role) {
            let message = "You are a member already. This link still works for the person it was made for.";
            return Err(Problem::new(Code::Conflict, message).into());
        }
        let others =
            tx.query("SELECT 1 FROM members WHERE organization_id = $1 AND user_id <> $2 AND role = $3 LIMIT 1");
        let has_another_owner = others.bind(organization).bind(identity.user_id).bind(Role::Owner).exists().await?;
        // An organization's last owner stays one.
        if held != Some(role) && (held != Some(Role::Owner) || has_another_owner) {
            let sql = "INSERT INTO members (organization_id, user_id, role) VALUES ($1, $2, $3)
                       ON CONFLICT (organization_id, user_id) DO UPDATE SET role = $3";
            tx.query(sql).bind(organization).bind(identity.user_id).bind(role).run().await?;
            crate::members::end_invitations_by(tx, organization, identity.user_id).await?;
            self.audit(tx, Audit::organization(actor, organization), Action::MemberJoined, role.to_string()).await?;
        }
        if let Some(only) = &mut identity.only {
            only.push(organization);
        }
        Ok(())
    }
}

async fn account_exists(conn: Conn<'_>, email: &str, unverified_for: Option<OrganizationId>) -> Result<bool> {
    let sql = "SELECT 1 FROM users WHERE email = $1 AND unverified_for IS NOT DISTINCT FROM $2";
    Ok(conn.query(sql).bind(email).bind(unverified_for).exists().await?)
}
