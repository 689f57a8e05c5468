//! Configures a gate, and opens its inbox.

use std::{collections::HashMap, pin::Pin, sync::Arc, time::Duration};

use schema::Schema;
use signature::{Key, Profile};

use crate::{BoxError, Event, Gate, inbox::Inbox, shape::Shape};

/// Longer than a sender keeps history to replay from.
const DEFAULT_RETENTION: Duration = Duration::from_hours(35 * 24);

pub(crate) type Handler =
    Box<dyn Fn(Event) -> Pin<Box<dyn Future<Output = Result<(), BoxError>> + Send>> + Send + Sync>;

/// Why a gate cannot start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// No secret was given, or one of them is empty or unusable for the profile.
    #[error("each secret must be whole, as it was shown, and there must be at least one")]
    Secret,
    /// A type's schema is not a JSON Schema.
    #[error("the schema of {0} is not a usable JSON Schema: {1}")]
    Schema(String, String),
    /// A JSON pointer does not start with a slash.
    #[error("{0:?} is not a JSON pointer, such as /data/order_id")]
    Pointer(String),
    /// The inbox's URL is malformed, or its database cannot be opened.
    #[error("cannot open the inbox: {0}")]
    Inbox(BoxError),
}

pub(crate) struct Config {
    pub profile: Profile,
    pub keys: Vec<Key>,
    pub shape: Shape,
    pub max_bytes: usize,
    pub queued: bool,
    pub retry_gaps: Vec<Duration>,
    pub claim_time: Duration,
    pub retention: Duration,
}

/// A gate's options. Every one has a safe default.
#[must_use]
pub struct Builder {
    config: Config,
    name: String,
    secrets: Vec<String>,
    schemas: HashMap<String, String>,
}

fn strings(items: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    items.into_iter().map(Into::into).collect()
}

impl Gate {
    /// A request passes if any of `secrets` signed it, so give both during a rotation.
    pub fn builder(profile: Profile, secrets: impl IntoIterator<Item = impl Into<String>>) -> Builder {
        let config = Config {
            profile,
            keys: Vec::new(),
            shape: Shape::default(),
            max_bytes: 2 * 1024 * 1024,
            queued: false,
            retry_gaps: [5, 30, 120, 600, 3600].map(Duration::from_secs).into(),
            claim_time: Duration::from_secs(10),
            retention: DEFAULT_RETENTION,
        };
        Builder { config, name: "default".into(), secrets: strings(secrets), schemas: HashMap::new() }
    }
}

impl Builder {
    /// Gates of one name in one database share an inbox, as the copies of one receiver should. Give
    /// different receivers different names: two endpoints get an event under the same id.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// Allows only these types, each a name or a `prefix.*`. Another is kept as a dead letter and
    /// answered 202, so that it cannot get the endpoint disabled. By default, every type is allowed.
    pub fn types(mut self, types: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.config.shape.types = Some(strings(types));
        self
    }

    /// The `data` of this type must pass this JSON Schema, or the request is answered 400.
    pub fn schema(mut self, event_type: impl Into<String>, json_schema: impl Into<String>) -> Self {
        self.schemas.insert(event_type.into(), json_schema.into());
        self
    }

    /// The value at this JSON pointer must be one of `supported`. An event of another version is
    /// kept as a dead letter and answered 202.
    pub fn version(
        mut self,
        pointer: impl Into<String>,
        supported: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.config.shape.version = Some((pointer.into(), strings(supported)));
        self
    }

    /// For a sender without event ids: the values at these JSON pointers stand in for the envelope
    /// and the id. A request that repeats them is held for [`Review`](crate::Review), because it may
    /// be a new event after all.
    pub fn dedupe_key(mut self, pointers: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.config.shape.business_key = strings(pointers);
        self
    }

    /// The largest body that is read. 2 MiB by default.
    pub fn max_bytes(mut self, bytes: usize) -> Self {
        self.config.max_bytes = bytes;
        self
    }

    /// For slow handlers: answers 202 once the event is committed to the inbox, and runs the handler afterwards.
    pub fn queued(mut self, queued: bool) -> Self {
        self.config.queued = queued;
        self
    }

    /// The gaps between the tries of a queued or released event, after which it is a dead letter.
    /// By default 5 s, 30 s, 2 min, 10 min and 1 h.
    pub fn retry_gaps(mut self, gaps: impl IntoIterator<Item = Duration>) -> Self {
        self.config.retry_gaps = gaps.into_iter().collect();
        self
    }

    /// How long after a crash an event can be tried again. A handler may run for longer: its claim
    /// is renewed. 10 seconds by default.
    pub fn claim_time(mut self, time: Duration) -> Self {
        self.config.claim_time = time;
        self
    }

    /// How long an event's id is remembered; a copy that comes later runs the handler again. 35 days by
    /// default. What is held or dead stays until it is reviewed.
    pub fn retention(mut self, time: Duration) -> Self {
        self.config.retention = time;
        self
    }

    /// Opens the inbox at `sqlite://PATH` or `postgres://…`, making its table if need be.
    pub async fn open<H, F>(mut self, database_url: &str, handler: H) -> Result<Gate, OpenError>
    where
        H: Fn(Event) -> F + Send + Sync + 'static,
        F: Future<Output = Result<(), BoxError>> + Send + 'static,
    {
        let keys: Option<Vec<Key>> = self.secrets.iter().map(|secret| self.config.profile.key(secret.trim())).collect();
        self.config.keys = keys.filter(|keys| !keys.is_empty()).ok_or(OpenError::Secret)?;
        let shape = &mut self.config.shape;
        for (event_type, text) in self.schemas {
            let schema = Schema::compile(&text).map_err(|cause| OpenError::Schema(event_type.clone(), cause))?;
            shape.schemas.insert(event_type, schema);
        }
        let mut pointers = shape.business_key.iter().chain(shape.version.as_ref().map(|(pointer, _)| pointer));
        if let Some(pointer) = pointers.find(|pointer| !pointer.starts_with('/')) {
            return Err(OpenError::Pointer(pointer.clone()));
        }
        let inbox = Inbox::open(database_url, self.name).await?;
        Ok(Gate::start(self.config, Arc::new(inbox), Box::new(move |event| Box::pin(handler(event)))))
    }
}
