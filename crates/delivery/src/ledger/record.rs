//! Routes events and records them with their deliveries, inside a caller's transaction.

use std::{collections::HashMap, sync::Arc};

use accounts::Result;
use bytes::Bytes;
use db::{Input, Tx};
use model::{
    AppId, AppStatus, Code, DeliveryKind, EndpointStatus, EventId, EventObject, FieldCode, Problem, Workspace,
    subscribes,
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Event, Webhooks,
    catalog::{Schema, lacks_scope, unknown_type},
    queue::{Enqueued, Job},
    routing::{self, Apps, RoutedType, Target, may_see},
};

/// An event that is yet to be routed.
pub struct Draft {
    pub(super) event_type: String,
    pub(super) to: Workspace,
    pub(super) data: Bytes,
    /// The revision of the type's schema that `data` is known to pass.
    pub(super) passed_revision: Option<i64>,
}

/// An entry in one app's ledger.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
pub struct Published {
    object: EventObject,
    pub id: EventId,
    pub app_id: AppId,
}

pub struct Recorder {
    webhooks: Webhooks,
    types: HashMap<String, (RoutedType, Arc<Schema>)>,
    apps: Apps,
    targets: HashMap<Workspace, Vec<Arc<Target>>>,
    /// With whether each is routed: a suspended app's are only recorded.
    events: Vec<(Arc<Event>, bool)>,
}

/// What is left to do once the transaction has committed.
#[must_use]
pub struct Recorded(Enqueued);

impl Recorded {
    pub fn dispatch(self) {
        self.0.dispatch();
    }
}

impl Webhooks {
    /// Reads what routing `drafts` depends on.
    pub async fn recorder(&self, tx: &mut Tx, drafts: Vec<&Draft>) -> Result<Recorder> {
        let mut types = HashMap::new();
        for (name, found) in
            routing::event_types(tx.conn(), drafts.iter().map(|draft| &*draft.event_type).collect()).await?
        {
            let schema = self.catalog.current_schema(tx.conn(), &found).await?;
            types.insert(name, (found, schema));
        }
        let apps = routing::apps(tx.conn(), drafts.iter().map(|draft| draft.to.app_id).collect()).await?;
        let mut targets: HashMap<_, Vec<_>> = HashMap::new();
        for target in routing::targets_of(tx.conn(), &apps).await? {
            if target.endpoint.status == EndpointStatus::Enabled {
                targets.entry(target.endpoint.workspace).or_default().push(target);
            }
        }
        targets.iter().for_each(|(workspace, targets)| self.fan_out.note(*workspace, targets.len()));
        Ok(Recorder { webhooks: self.clone(), types, apps, targets, events: Vec::new() })
    }
}

impl Recorder {
    pub fn add(&mut self, draft: &Draft) -> std::result::Result<Vec<Published>, Problem> {
        let (event_type, schema) =
            self.types.get(&draft.event_type).ok_or_else(|| unknown_type("type", &draft.event_type))?;
        let no_app =
            || Problem::field("app_id", FieldCode::NotFound, "There is no such app.").with_code(Code::NotFound);
        let app = self.apps.get(&draft.to.app_id).ok_or_else(no_app)?;
        if !may_see(&app.scopes, event_type.scope.as_deref()) {
            return Err(lacks_scope("type", &event_type.name, event_type.scope.as_deref()));
        }
        if draft.passed_revision != Some(schema.revision) {
            schema.check("data", &draft.data)?;
        }
        let id = self.webhooks.clock.id();
        let event = Event { id, workspace: draft.to, event_type: draft.event_type.clone(), data: draft.data.clone() };
        self.events.push((Arc::new(event), app.status == AppStatus::Active));
        Ok(vec![Published { object: EventObject::Tag, id, app_id: app.id }])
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
            .column("id", |(event, _)| event.id)
            .column("app_id", |(event, _)| event.workspace.app_id)
            .column("environment", |(event, _)| event.workspace.environment)
            .column("event_type", |(event, _)| &event.event_type)
            .column("routed", |(_, routed)| *routed)
            .column("data", |(event, _)| &event.data[..]);
        rows.insert(tx.conn(), "events", "").run().await?;

        let mut jobs = Vec::new();
        for (event, _) in self.events.iter().filter(|(_, routed)| *routed) {
            let targets = self.targets.get(&event.workspace).into_iter().flatten();
            for target in targets.filter(|target| subscribes(&target.endpoint.event_types, &event.event_type)) {
                jobs.push(Job::new(self.webhooks.clock.id(), DeliveryKind::Event, target.clone(), event.clone()));
            }
        }
        Ok(Recorded(self.webhooks.enqueue(tx, jobs).await?))
    }
}
