//! Idempotency keys: the same key and request give the first answer again.

use std::{collections::HashMap, time::Duration};

use accounts::{Result, text};
use db::{Input, Tx};
use model::{Code, FieldCode, Problem, Time, limits};
use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

use crate::Core;

/// A day is promised; the hour is for nodes whose clocks differ.
const KEPT_FOR: Duration = Duration::from_hours(25);

pub struct IdempotencyKey {
    /// Where the caller gave it, for an error to name.
    field: &'static str,
    name: String,
    fingerprint: Vec<u8>,
}

impl IdempotencyKey {
    /// `request` is the parts that make two requests the same.
    pub fn new<P: AsRef<[u8]>>(
        field: &'static str,
        name: &str,
        request: impl IntoIterator<Item = P>,
    ) -> std::result::Result<Self, Problem> {
        let mut hash = Sha256::new();
        for part in request {
            hash.update((part.as_ref().len() as u64).to_be_bytes());
            hash.update(part);
        }
        Ok(IdempotencyKey {
            field,
            name: text::line(field, name, limits::IDEMPOTENCY_KEY_CHARS)?,
            fingerprint: hash.finalize().to_vec(),
        })
    }
}

#[derive(sqlx::FromRow)]
struct Used {
    name: String,
    fingerprint: Vec<u8>,
    answer: String,
}

/// The keys that one transaction deals with. If another node uses one of them meanwhile, `write`
/// fails as contention, and the transaction finds that node's answer when it runs again.
pub struct Answers {
    /// Those that were stored, then those that are new.
    used: Vec<Used>,
    stored: usize,
    by_name: HashMap<String, usize>,
}

impl Answers {
    pub async fn load(tx: &mut Tx, keys: Vec<&IdempotencyKey>) -> Result<Self> {
        let sql = "SELECT name, fingerprint, answer FROM idempotency_keys WHERE name IN (?)";
        let names: Vec<&str> = keys.iter().map(|key| key.name.as_str()).collect();
        let used: Vec<Used> = tx.conn().among(sql, names).all().await?;
        let by_name = used.iter().enumerate().map(|(at, used)| (used.name.clone(), at)).collect();
        Ok(Answers { stored: used.len(), used, by_name })
    }

    /// The answer that `key` got before, if it has been used.
    pub fn recall<T: DeserializeOwned>(&self, key: Option<&IdempotencyKey>) -> Result<Option<T>> {
        let Some((key, used)) = key.and_then(|key| Some((key, &self.used[*self.by_name.get(&key.name)?]))) else {
            return Ok(None);
        };
        if used.fingerprint != key.fingerprint {
            let problem = Problem::field(key.field, FieldCode::Conflict, "This key was used with a different request.");
            return Err(problem.with_code(Code::IdempotencyConflict).into());
        }
        Ok(Some(serde_json::from_str(&used.answer)?))
    }

    pub fn remember(&mut self, key: Option<&IdempotencyKey>, answer: &impl Serialize) -> Result<()> {
        // A batch's own key may also be one of its events'.
        if let (Some(key), None) = (key, self.recall::<serde::de::IgnoredAny>(key)?) {
            self.by_name.insert(key.name.clone(), self.used.len());
            self.used.push(Used {
                name: key.name.clone(),
                fingerprint: key.fingerprint.clone(),
                answer: serde_json::to_string(answer)?,
            });
        }
        Ok(())
    }

    pub(super) fn len(&self) -> usize {
        self.used.len()
    }

    /// Forgets what was remembered since `len` answered `mark`.
    pub(super) fn truncate(&mut self, mark: usize) {
        for forgotten in self.used.drain(mark..) {
            self.by_name.remove(&forgotten.name);
        }
    }

    pub async fn write(mut self, tx: &mut Tx, now: Time) -> Result<()> {
        let new = &mut self.used[self.stored..];
        new.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        let rows = Input::new(new).column("name", |used| &used.name).column("fingerprint", |used| &used.fingerprint);
        let rows = rows.column("answer", |used| &used.answer).column("expires_at", |_| now + KEPT_FOR);
        rows.insert(tx.conn(), "idempotency_keys", "").run().await?;
        Ok(())
    }
}

impl Core {
    /// Answers whether there may be more.
    pub(crate) async fn forget_idempotency_keys(&self) -> Result<bool> {
        let query =
            self.db.query("SELECT name FROM idempotency_keys WHERE expires_at < $1 ORDER BY expires_at LIMIT 500");
        let names: Vec<String> = query.bind(self.clock.now()).column().await?;
        if names.is_empty() {
            return Ok(false);
        }
        let mut tx = self.db.begin().await?;
        tx.conn().among("DELETE FROM idempotency_keys WHERE name IN (?)", names).run().await?;
        tx.commit().await?;
        Ok(true)
    }
}
