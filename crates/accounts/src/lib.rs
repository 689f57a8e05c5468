//! Organizations, members, apps, keys, rights, quotas and the audit log.
//!
//! Every operation takes a proof of who is asking ([`Operator`], [`Access`], [`Membership`] or
//! [`Person`]) and checks the rights itself. Only this crate can make a proof.

mod access;
mod apps;
mod audit;
mod clock;
mod error;
mod external;
mod installation;
pub mod json;
mod keys;
mod links;
mod locations;
mod mail;
mod members;
mod offboarding;
mod organizations;
mod outbox;
mod passwords;
pub mod quota;
mod redeem;
mod sessions;
pub mod text;
mod vault;

use std::sync::Arc;

use db::Db;

pub use access::{Access, Actor, Identity, Membership, Operator, Person};
pub use apps::{AppChange, NewApp};
pub use audit::Audit;
pub use clock::{Clock, SystemTime, TimeSource};
pub use error::{Error, Result};
pub use external::{Named, checked_external_id, with_external_id};
pub use installation::mark_secret_key;
pub use keys::{Bearer, CreatedKey};
pub use lettre::message::Mailbox;
pub use links::{CreatedLink, Guest, Invitee};
pub use locations::{GRANT_COVERS, Steward, find_location, granted_location};
pub use mail::{Letter, Mailer};
pub use offboarding::{delete_app, delete_organization, erase_audit};
pub use organizations::{NewOrganization, no_such_organization};
pub use redeem::Credentials;
pub use sessions::SessionStore;
pub use vault::{SecretKey, Vault, random_token, token_hash};

pub struct Settings {
    pub secret_key: SecretKey,
    /// Where people reach the console, with no slash at the end.
    pub public_url: String,
    pub mailer: Option<Mailer>,
}

#[derive(Clone)]
pub struct Accounts {
    pub db: Db,
    pub clock: Clock,
    pub vault: Arc<Vault>,
    pub public_url: Arc<str>,
    pub mailer: Option<Arc<Mailer>>,
    platform_keys: Arc<keys::PlatformKeyCache>,
}

impl Accounts {
    /// Fails if the database was made with another secret key.
    pub async fn open(db: Db, clock: Clock, settings: Settings) -> Result<Self> {
        let accounts = Accounts {
            db,
            clock,
            vault: Arc::new(Vault::new(&settings.secret_key)),
            public_url: settings.public_url.into(),
            mailer: settings.mailer.map(Arc::new),
            platform_keys: Arc::default(),
        };
        accounts.check_secret_key().await?;
        Ok(accounts)
    }

    /// Deletes the sessions, links and quota counts whose time has passed.
    pub async fn forget_expired(&self) -> Result<()> {
        for table in ["sessions", "links", "quotas"] {
            self.db.write(["DELETE FROM", table, "WHERE expires_at < $1"]).bind(self.clock.now()).run().await?;
        }
        Ok(())
    }
}
