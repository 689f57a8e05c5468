//! What a handler is given.

use std::{collections::BTreeMap, sync::Arc};

use bytes::Bytes;
use http::HeaderMap;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use tokio::sync::Mutex;

use crate::{
    BoxError,
    inbox::{Change, Claim, Inbox},
};

/// An event that has passed the first four gates. It has no `Debug`, so that its payload is not logged by accident.
pub struct Event {
    inbox: Arc<Inbox>,
    claim: Claim,
    event_type: String,
    headers: HeaderMap,
    body: Bytes,
    steps: Mutex<BTreeMap<String, Value>>,
}

impl Event {
    pub(crate) fn new(inbox: Arc<Inbox>, claim: Claim, event_type: String, headers: HeaderMap, body: Bytes) -> Self {
        let steps = Mutex::new(serde_json::from_str(&claim.steps).unwrap_or_default());
        Event { inbox, claim, event_type, headers, body, steps }
    }

    /// The signed event id, or the business key. It is the same on every try.
    pub fn id(&self) -> &str {
        &self.claim.key
    }

    /// Empty for a sender without an envelope that names no type.
    pub fn event_type(&self) -> &str {
        &self.event_type
    }

    /// Which try this is, counted from 1.
    pub fn attempt(&self) -> i64 {
        self.claim.attempts
    }

    /// The request's headers. Of a queued or released event, only the profile's own are kept.
    pub fn headers(&self) -> &HeaderMap {
        &self.headers
    }

    /// The request's body, byte for byte.
    pub fn body(&self) -> &Bytes {
        &self.body
    }

    /// The envelope's `data`.
    pub fn data<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        #[derive(Deserialize)]
        struct Envelope<T> {
            data: T,
        }
        serde_json::from_slice::<Envelope<T>>(&self.body).map(|envelope| envelope.data)
    }

    /// Runs `work` and records its result under `name`, unless an earlier try has: then this gives
    /// that result, and `work` is never started.
    ///
    /// A crash between the end of `work` and the record runs it again, so an outside side effect
    /// still needs an idempotency key of its own.
    pub async fn step<T, E>(&self, name: &str, work: impl Future<Output = Result<T, E>>) -> Result<T, BoxError>
    where
        T: Serialize + DeserializeOwned,
        E: Into<BoxError>,
    {
        if let Some(result) = self.steps.lock().await.get(name) {
            return Ok(T::deserialize(result)?);
        }
        let result = work.await.map_err(Into::into)?;
        let recorded = serde_json::to_value(&result)?;
        let mut steps = self.steps.lock().await;
        steps.insert(name.to_owned(), recorded);
        let change = Change { steps: Some(serde_json::to_string(&*steps)?), ..Change::default() };
        if self.inbox.change(&self.claim, change).await? {
            Ok(result)
        } else {
            Err("another try has taken this event over".into())
        }
    }

    /// The names of the steps that this try and earlier ones have finished.
    pub async fn finished_steps(&self) -> Vec<String> {
        self.steps.lock().await.keys().cloned().collect()
    }
}
