//! Publishes events. The answer comes only once they and their deliveries are committed and synced.

use std::time::Instant;

use accounts::{Error, Operator, Result};
use bytes::Bytes;
use db::{Full, Priority, Tx, Writer};
use model::{AppId, Code, Environment, FieldCode, LocationId, Problem, Reference, TEST_EVENT_TYPE, Workspace, limits};
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::sync::oneshot;
use utoipa::ToSchema;

use super::{
    check_data,
    idempotency::{Answers, IdempotencyKey},
    record::{Audience, Checked, Draft, Published, Recipients, Recorded, Recorder},
};
use crate::{
    Core, Webhooks,
    catalog::{is_name, unknown_type},
    routing::Known,
};

const KEY_HEADER: &str = "Idempotency-Key";
/// This many are about as costly to write as a KiB of data.
const DELIVERIES_A_KIB: u32 = 4;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewEvent {
    #[serde(rename = "type")]
    pub event_type: String,
    /// Reaches the receiver byte for byte.
    #[schema(value_type = Object)]
    pub data: Box<RawValue>,
    /// Give this with `environment`, or give `location_id`.
    pub app_id: Option<Reference>,
    pub environment: Option<Environment>,
    /// Every app with a grant on the location gets the event, each under an id of its own.
    pub location_id: Option<Reference>,
    /// Shares its key space with the `Idempotency-Key` header.
    pub idempotency_key: Option<String>,
}

impl NewEvent {
    fn app(&self) -> Option<AppId> {
        self.app_id.as_ref().map(Reference::id)
    }

    fn location(&self) -> Option<LocationId> {
        self.location_id.as_ref().map(Reference::id)
    }

    /// What makes two events the same for an idempotency key, but for `data`.
    fn heading(&self) -> String {
        let text = |part: Option<String>| part.unwrap_or_default();
        let (app, environment) = (self.app().map(|id| id.to_string()), self.environment.map(|name| name.to_string()));
        let location = self.location().map(|id| id.to_string());
        format!("{} {} {} {}", self.event_type.trim(), text(app), text(environment), text(location))
    }

    fn audience(&self) -> std::result::Result<Audience, Problem> {
        use model::event_type::*;
        // Published by hand, these concern the connected app alone.
        const NARROW: [&str; 7] = [
            VALIDATION_REQUESTED,
            ORDER_NOTIFICATION,
            STORE_STATUS_CHANGED,
            STORE_PROVISIONED,
            STORE_DEPROVISIONED,
            MENU_SYNC_COMPLETED,
            MENU_SYNC_FAILED,
        ];
        match (self.app(), self.environment, self.location()) {
            (Some(AppId::OPERATOR), ..) => Err(Problem::invalid("app_id", "This app gets only the built-in events.")),
            (Some(app_id), Some(environment), None) => Ok(Audience::App(Workspace { app_id, environment })),
            (None, None, Some(location)) if NARROW.contains(&self.event_type.trim()) => {
                Ok(Audience::Location(location, Recipients::Connected))
            }
            (None, None, Some(location)) => Ok(Audience::Location(location, Recipients::Granted { except: None })),
            (_, _, Some(_)) => Err(Problem::invalid("location_id", "Give either this, or app_id with environment.")),
            (Some(_), None, None) => Err(Problem::required("environment")),
            (None, _, None) => {
                Err(Problem::field("app_id", FieldCode::Required, "Give this with environment, or give location_id."))
            }
        }
    }

    fn key(&self, field: &'static str, name: &str) -> std::result::Result<IdempotencyKey, Problem> {
        IdempotencyKey::new(field, name, [&self.heading(), self.data.get()])
    }
}

pub struct Request {
    events: Vec<(Draft, Option<IdempotencyKey>)>,
    key: Option<IdempotencyKey>,
    is_batch: bool,
    /// How many it is likely to make.
    deliveries: u32,
}

impl Request {
    /// Names the event's index, in a batch.
    fn blame(is_batch: bool, index: usize, problem: Problem) -> Problem {
        if is_batch { problem.inside(&format!("events[{index}]")) } else { problem }
    }

    fn keys(&self) -> impl Iterator<Item = &IdempotencyKey> {
        self.events.iter().filter_map(|(_, key)| key.as_ref()).chain(&self.key)
    }

    fn record(&self, recorder: &mut Recorder, answers: &mut Answers) -> Result<Vec<Published>> {
        if let Some(answer) = answers.recall(self.key.as_ref())? {
            return Ok(answer);
        }
        let mut all = Vec::with_capacity(self.events.len());
        for (index, (draft, key)) in self.events.iter().enumerate() {
            let mut one = || -> Result<Vec<Published>> {
                if let Some(answer) = answers.recall(key.as_ref())? {
                    return Ok(answer);
                }
                let published = recorder.add(draft)?;
                answers.remember(key.as_ref(), &published)?;
                Ok(published)
            };
            all.extend(one().map_err(|error| Request::blame(self.is_batch, index, error.into()))?);
        }
        answers.remember(self.key.as_ref(), &all)?;
        Ok(all)
    }
}

type Answer = std::result::Result<Vec<Published>, Problem>;

impl Webhooks {
    pub async fn publish(&self, _: &Operator, mut event: NewEvent, key: Option<&str>) -> Result<Vec<Published>> {
        self.resolve_external_ids(std::slice::from_mut(&mut event)).await?;
        let key = key.map(|name| event.key(KEY_HEADER, name)).transpose()?;
        self.submit(Request { events: vec![self.draft(event)?], key, is_batch: false, deliveries: 0 }).await
    }

    /// All or none.
    pub async fn publish_batch(
        &self,
        _: &Operator,
        mut events: Vec<NewEvent>,
        key: Option<String>,
    ) -> Result<Vec<Published>> {
        if events.len() > limits::BATCH_EVENTS {
            let message = format!("A batch holds at most {} events.", limits::BATCH_EVENTS);
            return Err(Problem::field("events", FieldCode::TooLarge, message).into());
        }
        self.resolve_external_ids(&mut events).await?;
        let core = self.clone();
        // Checking 16 MiB takes long enough to hold up other requests.
        let request = tokio::task::spawn_blocking(move || -> std::result::Result<Request, Problem> {
            let parts = events.iter().flat_map(|event| {
                [
                    event.heading().into(),
                    event.data.get().into(),
                    event.idempotency_key.as_deref().unwrap_or_default().into(),
                ]
            });
            let parts = parts.map(|part: std::borrow::Cow<'_, str>| part.into_owned());
            let key = key.map(|name| IdempotencyKey::new(KEY_HEADER, &name, parts)).transpose()?;
            let draft = |(index, event)| core.draft(event).map_err(|problem| Request::blame(true, index, problem));
            Ok(Request {
                events: events.into_iter().enumerate().map(draft).collect::<std::result::Result<_, _>>()?,
                key,
                is_batch: true,
                deliveries: 0,
            })
        });
        self.submit(request.await??).await
    }

    async fn resolve_external_ids(&self, events: &mut [NewEvent]) -> Result<()> {
        self.accounts
            .resolve_all::<AppId>(events.iter_mut().filter_map(|event| event.app_id.as_mut()).collect())
            .await?;
        self.accounts
            .resolve_all::<LocationId>(events.iter_mut().filter_map(|event| event.location_id.as_mut()).collect())
            .await
    }

    async fn submit(&self, mut request: Request) -> Result<Vec<Published>> {
        request.deliveries = request.events.iter().map(|(draft, _)| self.fan_out.deliveries(draft)).sum();
        let kib: usize = request.events.iter().map(|(draft, _)| 1 + draft.data.len() / 1024).sum();
        let weight = (kib as u32 + request.deliveries / DELIVERIES_A_KIB).max(1);
        let (reply, answer) = oneshot::channel();
        let busy = || Problem::unavailable("More is being published than can be committed. Try again in a moment.");
        let began = Instant::now();
        let answer = match self.publishes.try_submit((request, reply), weight) {
            Ok(()) => answer.await.unwrap_or_else(|_| Err(busy())),
            Err(Full) => Err(busy()),
        };
        match &answer {
            Ok(_) => self.meters.publish_time.observe(began.elapsed().as_secs_f64()),
            Err(problem) => _ = self.meters.refused_publishes.inc_by((problem.code == Code::Unavailable).into()),
        }
        Ok(answer?)
    }
}

impl Core {
    /// Checks all that can be checked without the database.
    fn draft(&self, event: NewEvent) -> std::result::Result<(Draft, Option<IdempotencyKey>), Problem> {
        let key = event.idempotency_key.as_deref().map(|name| event.key("idempotency_key", name)).transpose()?;
        let event_type = event.event_type.trim().to_owned();
        if event_type == TEST_EVENT_TYPE {
            return Err(Problem::invalid(
                "type",
                format!("{event_type} cannot be published. Send a test to an endpoint instead."),
            ));
        }
        if !is_name(&event_type) {
            return Err(unknown_type("type", &event_type));
        }
        let to = event.audience()?;
        let data = Bytes::from(Box::<str>::from(event.data).into_boxed_bytes());
        check_data("data", &data)?;
        // Checked here, on many threads, so that the writer need only see that the schema is still current.
        let schema = self.catalog.last_known_schema(&event_type);
        let passed = schema.filter(|schema| schema.check("data", &data).is_ok());
        let checked = passed.map_or(Checked::No, |schema| Checked::At(schema.revision));
        Ok((Draft { event_type, to, data, checked, order: None }, key))
    }
}

pub(crate) struct PublishWriter {
    webhooks: Webhooks,
    known: tokio::sync::Mutex<Known>,
}

impl PublishWriter {
    pub fn new(webhooks: Webhooks) -> Self {
        PublishWriter { webhooks, known: Default::default() }
    }
}

impl Writer for PublishWriter {
    type Item = (Request, oneshot::Sender<Answer>);
    type Written = (Vec<Answer>, Recorded);

    /// Room for two of the largest batches.
    const QUEUE_WEIGHT: u32 = 36 * 1024;
    const BATCH_WEIGHT: u32 = 2048;
    /// Few enough deliveries that their lanes can take them at once, so they are born claimed.
    const BATCH_ROWS: u32 = 192;
    const PRIORITY: Priority = Priority::Urgent;
    const OVERLAPS: bool = true;
    const OUTLASTS_OUTAGES: bool = false;
    type Error = Error;

    fn rows((request, _): &Self::Item) -> u32 {
        request.deliveries
    }

    async fn write(&self, tx: &mut Tx, items: &[Self::Item]) -> Result<Self::Written> {
        let drafts = items.iter().flat_map(|(request, _)| &request.events);
        let (types, audiences) = drafts.map(|(draft, _)| (&*draft.event_type, draft.to)).unzip();
        let mut known = self.known.lock().await;
        known.check(tx.conn()).await?;
        let mut recorder = self.webhooks.recorder_knowing(&mut known, tx, types, audiences).await?;
        drop(known);
        let mut answers = Answers::load(tx, items.iter().flat_map(|(request, _)| request.keys()).collect()).await?;
        let mut results = Vec::with_capacity(items.len());
        for (request, _) in items {
            let marks = (recorder.len(), answers.len());
            results.push(request.record(&mut recorder, &mut answers).map_err(|error| {
                recorder.truncate(marks.0);
                answers.truncate(marks.1);
                Problem::from(error)
            }));
        }
        answers.write(tx, self.webhooks.clock.now()).await?;
        Ok((results, recorder.write(tx).await?))
    }

    fn committed(&self, items: Vec<Self::Item>, (answers, recorded): Self::Written) {
        for ((_, reply), answer) in items.into_iter().zip(answers) {
            // A caller that has hung up changes nothing: its events are on their way.
            let _ = reply.send(answer);
        }
        // After the answers, so that the next batch gathers while these are sent.
        recorded.dispatch();
    }

    fn failed(&self, items: Vec<Self::Item>, error: Error) {
        let problem = match Problem::from(error) {
            // The commit may have gone through just as the connection broke.
            problem if problem.code == Code::Unavailable => Problem::unavailable(
                "The database is unavailable. Publish again with the same idempotency key in a moment.",
            ),
            problem => problem,
        };
        for (_, reply) in items {
            let _ = reply.send(Err(problem.clone()));
        }
    }
}
