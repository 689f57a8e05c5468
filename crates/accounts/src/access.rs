//! Proofs of who is asking. Each is read afresh for a request, so a change of rights holds at once.

use std::ops::Deref;

use model::{Action, Channel, Code, OrganizationId, Problem, Role, Seat, Standing, UserId, Workspace, limits::HOUR};
use serde::{Deserialize, Serialize};

use crate::{Accounts, Result, quota};

/// Who did something, for the audit log and for quotas.
#[derive(Clone, Debug)]
pub struct Actor {
    pub channel: Channel,
    pub name: String,
    pub user_id: Option<UserId>,
    pub key_id: Option<model::KeyId>,
}

/// Proof that the platform is asking: by its key, by a command, or as an operator in the console.
#[derive(Clone, Debug)]
pub struct Operator(pub(crate) Actor);

impl Operator {
    /// Whoever can run a command holds the database and its key already.
    pub fn command_line() -> Self {
        Operator(Actor { channel: Channel::Command, name: "Command line".into(), user_id: None, key_id: None })
    }

    pub fn actor(&self) -> &Actor {
        &self.0
    }
}

/// Proof of access to one app and environment. What it allows is asked with `require`.
#[derive(Clone, Debug)]
pub struct Access {
    pub(crate) standing: Standing,
    pub(crate) actor: Actor,
}

impl Access {
    pub fn actor(&self) -> &Actor {
        &self.actor
    }
}

impl Deref for Access {
    type Target = Standing;

    fn deref(&self) -> &Standing {
        &self.standing
    }
}

/// Proof of membership of one organization.
#[derive(Clone, Debug)]
pub struct Membership {
    seat: Seat,
    actor: Actor,
}

impl Membership {
    pub fn actor(&self) -> &Actor {
        &self.actor
    }
}

impl Deref for Membership {
    type Target = Seat;

    fn deref(&self) -> &Seat {
        &self.seat
    }
}

/// What a session holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Identity {
    pub(crate) user_id: UserId,
    pub(crate) session_epoch: i64,
    /// Set by a sign-in link: the session opens these organizations and nothing else.
    pub(crate) only: Option<Vec<OrganizationId>>,
}

/// Proof that someone is signed in.
#[derive(Clone, Debug)]
pub struct Person {
    pub(crate) identity: Identity,
    email: String,
    is_operator: bool,
}

impl Person {
    pub fn id(&self) -> UserId {
        self.identity.user_id
    }

    pub fn email(&self) -> &str {
        &self.email
    }

    /// Whether they came by a sign-in link, and so have not shown that the account is theirs.
    pub fn is_confined(&self) -> bool {
        self.identity.only.is_some()
    }

    pub fn actor(&self) -> Actor {
        Actor { channel: Channel::Console, name: self.email.clone(), user_id: Some(self.id()), key_id: None }
    }

    pub fn operator(&self) -> std::result::Result<Operator, Problem> {
        if self.is_operator && !self.is_confined() {
            Ok(Operator(self.actor()))
        } else {
            Err(Problem::not_found("page"))
        }
    }

    /// Whether following a link of this kind adds to this account. A sign-in link's session cannot become an operator's.
    pub fn is_joined_by(&self, link: model::LinkKind) -> bool {
        link == model::LinkKind::Invitation || (link == model::LinkKind::Operator && !self.is_confined())
    }

    pub fn require_whole_account(&self) -> std::result::Result<(), Problem> {
        if self.is_confined() {
            return Err(Problem::new(
                Code::Forbidden,
                "You came by a sign-in link. Sign in with a password to do this.",
            ));
        }
        Ok(())
    }
}

impl Accounts {
    /// `None` if the account is gone or its sessions have been ended.
    pub async fn person(&self, identity: Identity) -> Result<Option<Person>> {
        let sql = "SELECT email, is_operator FROM users WHERE id = $1 AND session_epoch = $2";
        let user = self.db.query(sql).bind(identity.user_id).bind(identity.session_epoch).optional().await?;
        Ok(user.map(|(email, is_operator)| Person { identity, email, is_operator }))
    }

    /// The organizations that this session opens.
    pub async fn memberships(&self, person: &Person) -> Result<Vec<Membership>> {
        let sql = "SELECT o.*, m.role FROM members m JOIN organizations o ON o.id = m.organization_id
                   WHERE m.user_id = $1 ORDER BY o.name, o.id";
        let seats: Vec<Seat> = self.db.query(sql).bind(person.id()).all().await?;
        let open = |seat: &Seat| person.identity.only.as_ref().is_none_or(|only| only.contains(&seat.organization.id));
        Ok(seats.into_iter().filter(open).map(|seat| Membership { seat, actor: person.actor() }).collect())
    }

    pub async fn membership(&self, person: &Person, organization: OrganizationId) -> Result<Membership> {
        let membership = self.memberships(person).await?.into_iter().find(|held| held.organization.id == organization);
        Ok(membership.ok_or_else(|| Problem::not_found("page"))?)
    }

    /// An operator can open any app.
    pub async fn member_access(&self, person: &Person, workspace: Workspace) -> Result<Access> {
        let app = self.find_app(workspace.app_id).await?.ok_or_else(|| Problem::not_found("page"))?;
        let seat = self.memberships(person).await?.into_iter().find(|held| held.organization.id == app.organization_id);
        let Some(role) = seat.map(|seat| seat.role) else {
            return self.act_for(&person.operator()?, workspace).await;
        };
        Ok(Access { standing: Standing { app, environment: workspace.environment, role }, actor: person.actor() })
    }

    /// Opens an app's own pages or API. Its audit log shows that: once an hour, rather than for every request.
    pub async fn act_for(&self, operator: &Operator, workspace: Workspace) -> Result<Access> {
        let (access, now) = (self.operator_access(operator, workspace).await?, self.clock.now());
        let visit = format!("{} opened {workspace}", access.actor.name);
        if !quota::is_spent(self.db.conn(), now, &visit).await? {
            let mut tx = self.db.begin().await?;
            if quota::spend_once(&mut tx, now, &visit, HOUR).await? {
                self.audit(&mut tx, (&access).into(), Action::AppOpened, workspace.app_id.to_string()).await?;
                tx.commit().await?;
            }
        }
        Ok(access)
    }

    /// The platform acts for an app as its owner would.
    pub async fn operator_access(&self, operator: &Operator, workspace: Workspace) -> Result<Access> {
        let app = self.app(operator, workspace.app_id).await?;
        let standing = Standing { app, environment: workspace.environment, role: Role::Owner };
        Ok(Access { standing, actor: operator.0.clone() })
    }
}
