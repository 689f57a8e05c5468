//! Signing in with a password, changing it and resetting it.

use std::{net::IpAddr, sync::LazyLock, time::Duration};

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use db::Tx;
use model::{
    Code, LinkKind, Problem, UserId,
    limits::{HOUR, PASSWORD_CHARS},
};
use tokio::sync::Semaphore;

use crate::{
    Accounts, Identity, Letter, Operator, Person, Result,
    links::Link,
    quota::{self, Quota},
    text,
};

const GUESSES_FOR_AN_ADDRESS: usize = 10;
const GUESSES_FROM_A_CLIENT: usize = 50;
const GUESS_WINDOW: Duration = Duration::from_mins(5);
const RESETS_AN_HOUR_FOR_AN_ADDRESS: usize = 5;
const RESETS_AN_HOUR_FROM_A_CLIENT: usize = 50;

/// Each hash takes 19 MiB and a core.
static HASHING: Semaphore = Semaphore::const_new(2);

/// Checked when an address has no password, so that the answer takes as long as any other.
static DECOY: LazyLock<String> = LazyLock::new(|| hash(&crate::random_token("")).unwrap_or_default());

fn hash(password: &str) -> Result<String> {
    Ok(Argon2::default().hash_password(password.as_bytes())?.to_string())
}

async fn slowly<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let turn = HASHING.acquire().await;
    Ok(tokio::task::spawn_blocking(move || (work(), turn).0).await?)
}

pub(crate) async fn hash_new(field: &str, password: String) -> Result<String> {
    if !PASSWORD_CHARS.contains(&password.chars().count()) {
        let message = format!("Use {} to {} characters.", PASSWORD_CHARS.start(), PASSWORD_CHARS.end());
        return Err(Problem::invalid(field, message).into());
    }
    slowly(move || hash(&password)).await?
}

/// Sets a password, and ends the account's sessions and reset links.
pub(crate) async fn replace(tx: &mut Tx, user_id: UserId, password_hash: Option<String>) -> Result<Identity> {
    let sql =
        "UPDATE users SET password_hash = $2, session_epoch = session_epoch + 1 WHERE id = $1 RETURNING session_epoch";
    let (session_epoch,) = tx.query(sql).bind(user_id).bind(password_hash).one().await?;
    tx.query("DELETE FROM links WHERE user_id = $1 AND kind = $2")
        .bind(user_id)
        .bind(LinkKind::PasswordReset)
        .run()
        .await?;
    Ok(Identity { user_id, session_epoch, only: None })
}

/// One IPv6 customer holds a whole /64.
fn client_name(client: IpAddr) -> String {
    match client.to_canonical() {
        IpAddr::V4(address) => address.to_string(),
        IpAddr::V6(address) => format!("{:x}", address.to_bits() >> 64),
    }
}

/// A throttle outlasts the account that it is about, so it keeps only a hash of the address.
fn hashed(address: &str) -> String {
    base64::Engine::encode(&base64::prelude::BASE64_STANDARD, crate::vault::token_hash(address))
}

impl Accounts {
    /// Opens whichever of the address's accounts has this password.
    pub async fn sign_in(&self, email: &str, password: String, client: IpAddr) -> Result<Identity> {
        let identity = self.guess(&text::email(email)?, None, password, client).await?;
        Ok(identity.ok_or_else(|| Problem::new(Code::Unauthorized, "The e-mail address or the password is wrong."))?)
    }

    /// Answers the identity for this session; every other one has ended.
    pub async fn change_password(
        &self,
        person: &Person,
        current: String,
        new: String,
        client: IpAddr,
    ) -> Result<Identity> {
        person.require_whole_account()?;
        let password_hash = hash_new("new_password", new).await?;
        if self.guess(person.email(), Some(person.id()), current, client).await?.is_none() {
            return Err(Problem::invalid("current_password", "This is not your current password.").into());
        }
        let mut tx = self.db.begin().await?;
        let identity = replace(&mut tx, person.id(), Some(password_hash)).await?;
        tx.commit().await?;
        Ok(identity)
    }

    /// Only wrong guesses count against the throttle, but each is counted before it is checked.
    async fn guess(
        &self,
        email: &str,
        only: Option<UserId>,
        password: String,
        client: IpAddr,
    ) -> Result<Option<Identity>> {
        let throttle = [(email.to_owned(), GUESSES_FOR_AN_ADDRESS), (client_name(client), GUESSES_FROM_A_CLIENT)].map(
            |(who, most)| Quota {
                name: format!("guesses {}", hashed(&who)),
                most,
                window: GUESS_WINDOW,
                rule: "Too many wrong passwords.".into(),
            },
        );
        let mut tx = self.db.begin().await?;
        quota::spend(&mut tx, self.clock.now(), &throttle).await?;
        tx.commit().await?;

        let sql = "SELECT id, session_epoch, password_hash FROM users
                   WHERE email = $1 AND password_hash IS NOT NULL AND ($2 IS NULL OR id = $2)
                   ORDER BY unverified_for IS NOT NULL, id";
        let accounts: Vec<(UserId, i64, String)> = self.db.query(sql).bind(email).bind(only).all().await?;
        let found = slowly(move || {
            let matches = |hash: &str| {
                PasswordHash::new(hash)
                    .is_ok_and(|hash| Argon2::default().verify_password(password.as_bytes(), &hash).is_ok())
            };
            if accounts.is_empty() {
                std::hint::black_box(matches(&DECOY));
            }
            accounts.into_iter().enumerate().find(|(_, (_, _, hash))| matches(hash))
        });
        let Some((tried_before, (user_id, session_epoch, _))) = found.await? else {
            tracing::info!(%client, "a password was wrong");
            return Ok(None);
        };
        tracing::info!(%client, user = %user_id, "a password was right");

        // A password that opens a later account was a wrong guess at the earlier ones. Without this,
        // whoever claimed an address could try guesses at its owner's password for free.
        if tried_before == 0 {
            let mut tx = self.db.begin().await?;
            for quota in &throttle {
                quota::give_back(&mut tx, self.clock.now(), quota).await?;
            }
            tx.commit().await?;
        }
        Ok(Some(Identity { user_id, session_epoch, only: None }))
    }

    /// Answers the same, and as soon, whether or not the address has an account. Where the platform
    /// has a login of its own, this must not be a way around it, so it gives no account its first password.
    pub async fn request_password_reset(&self, email: &str, client: IpAddr, has_own_login: bool) -> Result<()> {
        let email = text::email(email)?;
        let Some(mailer) = self.mailer.clone() else {
            let message = "This installation sends no e-mail. Ask the platform's operator for a reset link.";
            return Err(Problem::new(Code::Conflict, message).into());
        };
        let quotas =
            [(email.clone(), RESETS_AN_HOUR_FOR_AN_ADDRESS), (client_name(client), RESETS_AN_HOUR_FROM_A_CLIENT)].map(
                |(who, most)| Quota {
                    name: format!("resets {}", hashed(&who)),
                    most,
                    window: HOUR,
                    rule: "Too many resets were asked for.".into(),
                },
            );
        let mut tx = self.db.begin().await?;
        quota::spend(&mut tx, self.clock.now(), &quotas).await?;
        tx.commit().await?;

        let accounts = self.clone();
        let send = async move {
            let links = accounts.make_reset_links(&email, !has_own_login).await?;
            if links.is_empty() {
                return Ok(());
            }
            let links: String = links.iter().map(|(account, url)| format!("{account}:\n{url}\n\n")).collect();
            let body = format!(
                "Follow a link to choose a new password.\n\n{links}\
                 A link works once, for an hour. If you did not ask for this, ignore it: nothing has changed.\n"
            );
            mailer.send(Letter { to: email, subject: "Reset your password".into(), body }).await
        };
        tokio::spawn(async { send.await.inspect_err(|error| tracing::warn!(%error, "cannot mail a password reset")) });
        Ok(())
    }

    /// For each of the address's accounts, what to call it and a URL that resets its password.
    pub async fn reset_links(&self, _: &Operator, email: &str) -> Result<Vec<(String, String)>> {
        self.make_reset_links(&text::email(email)?, true).await
    }

    async fn make_reset_links(&self, email: &str, even_a_first: bool) -> Result<Vec<(String, String)>> {
        let mut tx = self.db.begin().await?;
        let sql = "SELECT u.id, o.name FROM users u LEFT JOIN organizations o ON o.id = u.unverified_for
                   WHERE u.email = $1 AND ($2 OR u.password_hash IS NOT NULL) ORDER BY u.id";
        let mut links = Vec::new();
        for (user_id, organization) in
            tx.query(sql).bind(email).bind(even_a_first).all::<(UserId, Option<String>)>().await?
        {
            let link = Link {
                user_id: Some(user_id),
                email: Some(email.to_owned()),
                ..Link::new(self.clock.id(), LinkKind::PasswordReset)
            };
            let account = organization
                .map_or(format!("The account of {email}"), |name| format!("The account that {name} invited"));
            links.push((account, self.insert_link(&mut tx, &link).await?));
        }
        tx.commit().await?;
        Ok(links)
    }
}
