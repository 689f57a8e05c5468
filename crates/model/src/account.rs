//! Organizations, members, apps and keys.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{AppId, Code, KeyId, LinkId, Names, OrganizationId, Problem, Time, UserId, object_tag, text_enum};

text_enum! {
    pub enum Environment {
        Test = "test",
        Live = "live",
    }
}

impl Environment {
    pub fn label(self) -> &'static str {
        match self {
            Environment::Test => "Sandbox",
            Environment::Live => "Live",
        }
    }
}

/// One app in one environment: what keys, endpoints and events belong to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow))]
pub struct Workspace {
    pub app_id: AppId,
    pub environment: Environment,
}

/// As in the console's paths: `app_…/live`.
impl fmt::Display for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.app_id, self.environment)
    }
}

impl FromStr for Workspace {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let read = |(app, environment): (&str, &str)| {
            Some(Workspace { app_id: app.parse().ok()?, environment: environment.parse().ok()? })
        };
        text.split_once('/').and_then(read).ok_or_else(|| Problem::not_found("page"))
    }
}

crate::serde_as_text!(Workspace);

text_enum! {
    /// In order of what each may do.
    pub enum Role {
        Viewer = "viewer",
        Developer = "developer",
        Owner = "owner",
    }
}

text_enum! {
    pub enum AppStatus {
        Active = "active",
        Suspended = "suspended",
    }
}

object_tag!(OrganizationObject = "organization");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow, utoipa::ToSchema))]
pub struct Organization {
    #[cfg_attr(feature = "server", sqlx(skip))]
    pub object: OrganizationObject,
    pub id: OrganizationId,
    /// The platform's own id for it.
    pub external_id: Option<String>,
    pub name: String,
    #[cfg_attr(feature = "server", sqlx(rename = "id", try_from = "OrganizationId"))]
    pub created_at: Time,
}

object_tag!(AppObject = "app");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow, utoipa::ToSchema))]
pub struct App {
    #[cfg_attr(feature = "server", sqlx(skip))]
    pub object: AppObject,
    pub id: AppId,
    /// The platform's own id for it.
    pub external_id: Option<String>,
    pub organization_id: OrganizationId,
    pub name: String,
    pub scopes: Names,
    pub status: AppStatus,
    /// Whether merchants can choose the app by name.
    pub listed: bool,
    #[cfg_attr(feature = "server", sqlx(rename = "id", try_from = "AppId"))]
    pub created_at: Time,
}

object_tag!(KeyObject = "api_key");

/// What is kept of a key. A platform key has no app and no environment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow, utoipa::ToSchema))]
pub struct Key {
    #[cfg_attr(feature = "server", sqlx(skip))]
    pub object: KeyObject,
    pub id: KeyId,
    pub app_id: Option<AppId>,
    pub environment: Option<Environment>,
    pub name: String,
    /// The key's prefix and last four characters.
    pub hint: String,
    /// Accurate to a minute.
    pub last_used_at: Option<Time>,
    #[cfg_attr(feature = "server", sqlx(rename = "id", try_from = "KeyId"))]
    pub created_at: Time,
}

text_enum! {
    pub enum LinkKind {
        Invitation = "invitation",
        SignIn = "sign_in_link",
        PasswordReset = "password_reset",
        Operator = "operator_link",
    }
}

object_tag!(MemberObject = "member");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow, utoipa::ToSchema))]
pub struct Member {
    #[cfg_attr(feature = "server", sqlx(skip))]
    pub object: MemberObject,
    pub id: UserId,
    pub email: String,
    pub role: Role,
    /// False if the account was made from a link that its inviter saw.
    pub verified: bool,
}

/// An invitation or sign-in link that has been neither used nor outlived.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow, utoipa::ToSchema))]
pub struct Invitation {
    #[cfg_attr(feature = "server", sqlx(rename = "kind"))]
    pub object: LinkKind,
    pub id: LinkId,
    pub organization_id: OrganizationId,
    pub email: String,
    pub role: Role,
    pub expires_at: Time,
}

/// What following a link will do, shown before it is spent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinkPreview {
    pub kind: LinkKind,
    pub organization: Option<String>,
    pub email: Option<String>,
    pub role: Option<Role>,
    /// The invited address has an account already, which must be signed in to first.
    pub account_exists: bool,
}

/// An organization, and what the person signed in is there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow))]
pub struct Seat {
    #[cfg_attr(feature = "server", sqlx(flatten))]
    pub organization: Organization,
    pub role: Role,
}

impl Seat {
    pub fn require_owner(&self) -> Result<(), Problem> {
        if self.role == Role::Owner {
            Ok(())
        } else {
            Err(Problem::new(Code::Forbidden, "Only owners can manage members."))
        }
    }
}
