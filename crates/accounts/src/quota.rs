//! Counts uses over a sliding window, in the database, so that a quota holds across nodes and restarts.

use std::time::Duration;

use db::Tx;
use model::{Code, Problem, Time};

use crate::Result;

pub const MINUTE: Duration = Duration::from_secs(60);

pub struct Quota {
    /// Whose quota it is, and for what.
    pub name: String,
    pub most: usize,
    pub window: Duration,
    /// The sentence that a refusal starts with.
    pub rule: String,
}

/// Takes one use of every quota. On a refusal the caller drops `tx`, and so none is taken. The
/// quotas stay locked until `tx` ends: commit it before acting.
pub async fn spend(tx: &mut Tx, now: Time, quotas: &[Quota]) -> Result<()> {
    let mut longest: Option<(Duration, &Quota)> = None;
    for quota in quotas {
        let wait = try_spend(tx, now, quota).await?;
        longest = longest.into_iter().chain(wait.map(|wait| (wait, quota))).max_by_key(|(wait, _)| *wait);
    }
    let Some((wait, quota)) = longest else { return Ok(()) };
    let seconds = wait.as_millis().div_ceil(1000) as u32;
    Err(Problem::new(Code::RateLimited, quota.rule.clone()).retry_after(seconds).into())
}

/// Spends a token that is good once. False if it has been spent within `lifetime`.
pub async fn spend_once(tx: &mut Tx, now: Time, token: &str, lifetime: Duration) -> Result<bool> {
    let once = Quota { name: once(token), most: 1, window: lifetime, rule: String::new() };
    Ok(try_spend(tx, now, &once).await?.is_none())
}

/// Whether [`spend_once`] would refuse, found without writing.
pub(crate) async fn is_spent(conn: db::Conn<'_>, now: Time, token: &str) -> Result<bool> {
    let query = conn.query("SELECT 1 FROM quotas WHERE name = $1 AND expires_at > $2");
    Ok(query.bind(once(token)).bind(now).exists().await?)
}

fn once(token: &str) -> String {
    format!("once {token}")
}

/// Takes back the latest use.
pub(crate) async fn give_back(tx: &mut Tx, now: Time, quota: &Quota) -> Result<()> {
    let mut uses = lock(tx, now, quota).await?;
    uses.pop();
    save(tx, quota, &uses).await
}

/// Answers how long to wait, if the quota is used up.
async fn try_spend(tx: &mut Tx, now: Time, quota: &Quota) -> Result<Option<Duration>> {
    let mut uses = lock(tx, now, quota).await?;
    if let Some(blocking) = uses.len().checked_sub(quota.most) {
        let free_at = uses.get(blocking).map_or(now, |used| Time::from_millis(*used)) + quota.window;
        return Ok(Some(free_at.since(now).min(quota.window)));
    }
    uses.push(now.millis());
    save(tx, quota, &uses).await?;
    Ok(None)
}

/// The uses within the window, oldest first.
async fn lock(tx: &mut Tx, now: Time, quota: &Quota) -> Result<Vec<i64>> {
    let sql = "INSERT INTO quotas (name, uses, expires_at) VALUES ($1, '[]', $2)
               ON CONFLICT (name) DO UPDATE SET expires_at = $2 RETURNING uses";
    let (uses,): (String,) = tx.query(sql).bind(&quota.name).bind(now + quota.window).one().await?;
    let mut uses: Vec<i64> = serde_json::from_str(&uses)?;
    uses.retain(|used| Time::from_millis(*used) + quota.window > now);
    uses.sort_unstable();
    Ok(uses)
}

async fn save(tx: &mut Tx, quota: &Quota, uses: &[i64]) -> Result<()> {
    let uses = serde_json::to_string(uses)?;
    tx.query("UPDATE quotas SET uses = $2 WHERE name = $1").bind(&quota.name).bind(uses).run().await?;
    Ok(())
}
