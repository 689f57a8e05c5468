//! Sends a test event to one endpoint. It has a delivery record and no ledger entry.

use std::sync::Arc;

use accounts::{Access, Result};
use bytes::Bytes;
use model::{Action, DeliveryKind, EndpointId, EventId, Problem, Profile, Right, TEST_EVENT_TYPE, TestResult, covers};

use super::{outcome_unknown, quotas::Sends};
use crate::{
    Event, Webhooks,
    catalog::{Archived, lacks_scope, unknown_type},
    queue::Job,
    routing,
    visibility::holds_scope,
};

pub const TEST_DATA: &str = r#"{"message":"This is a test. It needs no action."}"#;

impl Webhooks {
    /// Sends `webhook.test`, or the sample of `event_type`. A disabled endpoint can be tested too.
    pub async fn test_endpoint(&self, access: &Access, id: EndpointId, event_type: Option<&str>) -> Result<TestResult> {
        access.require(Right::CHANGE)?;
        let endpoint = self.own_endpoint(self.db.conn(), access, id, "").await?;
        let mut event_type = event_type.map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned);
        // Sayren's receivers know only real types.
        if event_type.is_none() && endpoint.profile == Profile::Sayren {
            let types = self.visible_types(access, None, Archived::LeftOut).await?;
            event_type = endpoint
                .event_types
                .iter()
                .find_map(|pattern| types.iter().find(|name| covers(pattern, name)))
                .cloned();
        }
        let event = self.test_event(access, event_type.as_deref()).await?;

        let mut tx = self.db.begin().await?;
        self.spend_quota(&mut tx, access, Sends::Tests).await?;
        let target = routing::target(tx.conn(), id).await?.ok_or_else(|| Problem::not_found("endpoint"))?;
        self.accounts.audit(&mut tx, access.into(), Action::TestSent, id.to_string()).await?;
        let (event_id, delivery_id) = (event.id, self.clock.id());
        let job = Job::new(delivery_id, DeliveryKind::Test, target, Arc::new(event));
        let report = self.send_now(tx, access.app.id, vec![job]).await?.pop().ok_or_else(outcome_unknown)?;
        Ok(TestResult {
            object: Default::default(),
            event_id,
            delivery_id,
            delivered: report.error_code.is_none(),
            response_status: report.response_status,
            response_time_ms: report.response_time_ms,
            error_code: report.error_code,
        })
    }

    async fn test_event(&self, access: &Access, event_type: Option<&str>) -> Result<Event> {
        let (event_type, data) = match event_type.filter(|name| *name != TEST_EVENT_TYPE) {
            None => (TEST_EVENT_TYPE.to_owned(), Bytes::from(TEST_DATA)),
            Some(name) => {
                let found = self.catalog.find(name).await?.ok_or_else(|| unknown_type("event_type", name))?;
                if !holds_scope(&access.app.scopes, found.scope.as_deref()) {
                    return Err(lacks_scope("event_type", name, found.scope.as_deref()).into());
                }
                (found.name, found.sample.map_or("{}".into(), |sample| sample.get().to_owned().into()))
            }
        };
        Ok(Event {
            id: self.clock.id::<EventId>().for_test(),
            workspace: access.workspace(),
            location_id: None,
            event_type,
            data,
        })
    }
}
