//! Routes events and records them with their deliveries, inside a caller's transaction.

use std::{collections::HashMap, sync::Arc};

use accounts::Result;
use bytes::Bytes;
use db::{Input, Tx};
use model::{
    AppId, AppStatus, Code, DeliveryKind, Environment, EventId, EventObject, FieldCode, Id, LocationId, OrderId,
    Problem, Workspace,
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Event, Webhooks,
    catalog::{Schema, lacks_scope, unknown_type},
    queue::{Enqueued, Job},
    routing::{Known, Route, Target},
    visibility::Visibility,
};

#[derive(Clone, Copy, Debug)]
pub enum Audience {
    App(Workspace),
    Location(LocationId, Recipients),
}

/// Which apps a location's event is for. Of those, it goes to the ones that may see it.
#[derive(Clone, Copy, Debug)]
pub enum Recipients {
    Granted { except: Option<AppId> },
    Connected,
    Only(AppId),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Checked {
    No,
    /// Against this revision of the type's schema.
    At(i64),
    /// Spile's own events go out whatever schema the operator has given their types.
    Exempt,
}

/// An event that is yet to be routed.
pub struct Draft {
    pub(super) event_type: String,
    pub(super) to: Audience,
    pub(super) data: Bytes,
    pub(super) checked: Checked,
    pub(super) order: Option<OrderId>,
}

impl Draft {
    /// An event that Spile emits itself. `data` is an object.
    pub fn emitted(event_type: &str, to: Audience, data: &impl Serialize) -> Result<Draft> {
        Ok(Draft {
            event_type: event_type.to_owned(),
            to,
            data: serde_json::to_vec(data)?.into(),
            checked: Checked::Exempt,
            order: None,
        })
    }

    /// Erasing the order's customer erases this event's data too.
    pub fn of_order(self, order: OrderId) -> Draft {
        Draft { order: Some(order), ..self }
    }
}

/// An entry in one app's ledger.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
pub struct Published {
    object: EventObject,
    pub id: EventId,
    pub app_id: AppId,
}

/// The one way to record events.
pub struct Recorder {
    webhooks: Webhooks,
    now: model::Time,
    visibility: Visibility,
    schemas: HashMap<String, Arc<Schema>>,
    /// Each one's environment and connected app.
    locations: HashMap<LocationId, (Environment, Option<AppId>)>,
    routes: HashMap<AppId, Arc<Route>>,
    events: Vec<Entry>,
}

struct Entry {
    event: Arc<Event>,
    /// A suspended app's events are only recorded.
    is_routed: bool,
    /// Links the entries that an erasure must find together.
    origin: Option<EventId>,
}

/// What is left to do once the transaction has committed.
#[must_use]
pub struct Recorded {
    events: u64,
    deliveries: Enqueued,
}

impl Recorded {
    pub async fn commit(self, tx: Tx) -> Result<()> {
        // As a task, so that a caller who hangs up during the commit cannot keep the events from being sent.
        Ok(tokio::spawn(async move { tx.commit().await.map(|()| self.dispatch()) }).await??)
    }

    pub fn dispatch(self) {
        self.deliveries.webhooks.meters.events.inc_by(self.events);
        self.deliveries.dispatch();
    }
}

impl Webhooks {
    /// Reads what routing events of these types to these audiences depends on.
    pub async fn recorder(&self, tx: &mut Tx, types: Vec<&str>, audiences: Vec<Audience>) -> Result<Recorder> {
        self.recorder_knowing(&mut Known::default(), tx, types, audiences).await
    }

    pub(super) async fn recorder_knowing(
        &self,
        known: &mut Known,
        tx: &mut Tx,
        types: Vec<&str>,
        audiences: Vec<Audience>,
    ) -> Result<Recorder> {
        let (mut app_ids, mut location_ids) = (Vec::new(), Vec::new());
        for audience in audiences {
            match audience {
                Audience::App(workspace) => app_ids.push(workspace.app_id),
                Audience::Location(location, recipients) => {
                    location_ids.push(location);
                    app_ids.extend(if let Recipients::Only(app) = recipients { Some(app) } else { None });
                }
            }
        }
        let sql = "SELECT id, environment, connected_app_id FROM locations WHERE id IN (?)";
        let locations = tx.conn().among(sql, location_ids.clone()).all().await?;
        let locations =
            locations.into_iter().map(|(id, environment, connected)| (id, (environment, connected))).collect();
        let types = known.types(tx.conn(), types).await?;
        let visibility = Visibility::load(tx.conn(), types, location_ids, "/*pg FOR KEY SHARE*/").await?;
        app_ids.extend(visibility.grants.values().flatten().map(|(app, _)| *app));

        let mut schemas = HashMap::new();
        for (name, found) in &visibility.types {
            schemas.insert(name.clone(), self.catalog.current_schema(tx.conn(), found).await?);
        }
        let routes = known.routes(tx.conn(), app_ids).await?;
        routes.iter().for_each(|(app, route)| self.fan_out.note(*app, route.targets.len()));
        Ok(Recorder {
            webhooks: self.clone(),
            now: self.clock.now(),
            visibility,
            schemas,
            locations,
            routes,
            events: Vec::new(),
        })
    }

    /// Records `drafts`, commits `tx`, and sends them on their way.
    pub async fn commit_with(&self, mut tx: Tx, drafts: &[Draft]) -> Result<()> {
        self.record_all(&mut tx, drafts).await?.commit(tx).await
    }

    pub async fn record_all(&self, tx: &mut Tx, drafts: &[Draft]) -> Result<Recorded> {
        let (types, audiences) = drafts.iter().map(|draft| (&*draft.event_type, draft.to)).unzip();
        let mut recorder = self.recorder(tx, types, audiences).await?;
        for draft in drafts {
            recorder.add(draft)?;
        }
        recorder.write(tx).await
    }
}

fn missing(field: &str, noun: &str) -> Problem {
    Problem::field(field, FieldCode::NotFound, format!("There is no such {noun}.")).with_code(Code::NotFound)
}

impl Recorder {
    pub fn add(&mut self, draft: &Draft) -> std::result::Result<Vec<Published>, Problem> {
        let schema = self.schemas.get(&draft.event_type).ok_or_else(|| unknown_type("type", &draft.event_type))?;
        if draft.checked != Checked::Exempt && self.visibility.types[&draft.event_type].archived {
            let message = format!("{} has been archived. Save the type again to bring it back.", draft.event_type);
            return Err(Problem::field("type", FieldCode::UnknownEventType, message));
        }
        let (recipients, location_id) = self.recipients(draft)?;
        if ![Checked::Exempt, Checked::At(schema.revision)].contains(&draft.checked) {
            schema.check("data", &draft.data)?;
        }
        let mut published = Vec::with_capacity(recipients.len());
        let (mut origin, is_shared) = (draft.order.map(|order| Id::from_bits(order.bits())), recipients.len() > 1);
        for workspace in recipients {
            let id = self.webhooks.clock.id();
            origin = origin.or(is_shared.then_some(id));
            let event =
                Event { id, workspace, location_id, event_type: draft.event_type.clone(), data: draft.data.clone() };
            self.events.push(Entry { event: Arc::new(event), is_routed: self.is_active(workspace.app_id), origin });
            published.push(Published { object: EventObject::Tag, id, app_id: workspace.app_id });
        }
        Ok(published)
    }

    fn recipients(&self, draft: &Draft) -> std::result::Result<(Vec<Workspace>, Option<LocationId>), Problem> {
        let (location, recipients) = match draft.to {
            Audience::Location(location, recipients) => (location, recipients),
            Audience::App(workspace) if self.may_see(workspace.app_id, &draft.event_type, None) => {
                return Ok((vec![workspace], None));
            }
            Audience::App(workspace) if !self.routes.contains_key(&workspace.app_id) => {
                return Err(missing("app_id", "app"));
            }
            Audience::App(_) => {
                let scope = self.visibility.types.get(&draft.event_type).and_then(|found| found.scope.as_deref());
                return Err(lacks_scope("type", &draft.event_type, scope));
            }
        };
        let (environment, connected) =
            *self.locations.get(&location).ok_or_else(|| missing("location_id", "location"))?;
        let apps: Vec<AppId> = match recipients {
            Recipients::Only(app) => vec![app],
            Recipients::Connected => connected.into_iter().collect(),
            Recipients::Granted { except } => self
                .visibility
                .grants
                .get(&location)
                .into_iter()
                .flatten()
                .map(|(app, _)| *app)
                .filter(|app| Some(*app) != except)
                .collect(),
        };
        let seeing = apps.into_iter().filter(|app| self.may_see(*app, &draft.event_type, Some(location)));
        Ok((seeing.map(|app_id| Workspace { app_id, environment }).collect(), Some(location)))
    }

    fn may_see(&self, app: AppId, event_type: &str, location: Option<LocationId>) -> bool {
        self.routes.get(&app).is_some_and(|route| self.visibility.allows(app, &route.app.scopes, event_type, location))
    }

    pub fn is_active(&self, app: AppId) -> bool {
        self.routes.get(&app).is_some_and(|route| route.app.status == AppStatus::Active)
    }

    /// Whether a location's event of this type would now be queued for an endpoint of `workspace`.
    pub fn would_send(&self, workspace: Workspace, event_type: &str, location: LocationId) -> bool {
        self.may_see(workspace.app_id, event_type, Some(location))
            && self.subscribed(workspace, event_type).next().is_some()
    }

    fn subscribed(&self, workspace: Workspace, event_type: &str) -> impl Iterator<Item = &Arc<Target>> {
        let targets = self.routes.get(&workspace.app_id).into_iter().flat_map(|route| &route.targets);
        targets.filter(move |target| target.endpoint.workspace == workspace && target.takes(event_type, self.now))
    }

    pub(super) fn len(&self) -> usize {
        self.events.len()
    }

    /// Drops what was added since `len` answered `mark`.
    pub(super) fn truncate(&mut self, mark: usize) {
        self.events.truncate(mark);
    }

    pub async fn write(self, tx: &mut Tx) -> Result<Recorded> {
        let rows = Input::new(&self.events)
            .column("id", |entry| entry.event.id)
            .column("app_id", |entry| entry.event.workspace.app_id)
            .column("environment", |entry| entry.event.workspace.environment)
            .column("location_id", |entry| entry.event.location_id)
            .column("event_type", |entry| &entry.event.event_type)
            .column("routed", |entry| entry.is_routed)
            .column("origin_id", |entry| entry.origin)
            .column("data", |entry| &entry.event.data[..]);
        if rows.insert(tx.conn(), "events", "").run().await? > 0 {
            *self.webhooks.last_event.lock() = Some(std::time::Instant::now());
        }

        let (mut deliveries, mut jobs) = (Enqueued::new(self.webhooks.clone()), Vec::new());
        for Entry { event, .. } in self.events.iter().filter(|entry| entry.is_routed) {
            for target in self.subscribed(event.workspace, &event.event_type) {
                jobs.push(Job::new(self.webhooks.clock.id(), DeliveryKind::Event, target.clone(), event.clone()));
            }
            if jobs.len() >= Enqueued::CHUNK {
                deliveries.add(tx, std::mem::take(&mut jobs)).await?;
            }
        }
        deliveries.add(tx, jobs).await?;
        Ok(Recorded { events: self.events.len() as u64, deliveries })
    }

    pub async fn commit(self, mut tx: Tx) -> Result<()> {
        self.write(&mut tx).await?.commit(tx).await
    }
}
