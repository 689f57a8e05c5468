//! Finds what a pasted id names, among all that a person may see.

use accounts::{Error, Person, Result};
use model::{DeliveryId, EndpointId, Environment, EventId, Workspace};

use crate::Core;

pub enum Found {
    Event(EventId),
    Delivery(DeliveryId),
    Endpoint(EndpointId),
}

/// What one may not see is not there.
pub fn allowed<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Refused(_)) => Ok(None),
        other => other.map(Some),
    }
}

impl Core {
    /// `near` is where the person is, which is the likeliest place.
    pub async fn search(
        &self,
        person: &Person,
        near: Option<Workspace>,
        text: &str,
    ) -> Result<Option<(Workspace, Found)>> {
        let (found, places): (Found, Vec<Workspace>) = if let Ok(id) = text.parse::<EventId>() {
            // A test has a delivery, and no entry in the ledger.
            if id.is_test() {
                let delivery =
                    self.db.query("SELECT id FROM deliveries WHERE event_id = $1").bind(id).column().await?.pop();
                let Some(delivery) = delivery else { return Ok(None) };
                (Found::Delivery(delivery), self.workspaces_of(person, near).await?)
            } else {
                (
                    Found::Event(id),
                    self.db.query("SELECT app_id, environment FROM events WHERE id = $1").bind(id).all().await?,
                )
            }
        } else if let Ok(id) = text.parse() {
            (
                Found::Endpoint(id),
                self.db.query("SELECT app_id, environment FROM endpoints WHERE id = $1").bind(id).all().await?,
            )
        } else if let Ok(id) = text.parse() {
            (Found::Delivery(id), self.workspaces_of(person, near).await?)
        } else {
            return Ok(None);
        };
        for workspace in places {
            let Some(access) = allowed(self.accounts.member_access(person, workspace).await)? else { continue };
            let read = match found {
                Found::Event(id) => self.event(&access, id).await.map(drop),
                Found::Delivery(id) => self.delivery(&access, None, id).await.map(drop),
                Found::Endpoint(id) => self.endpoint(&access, id).await.map(drop),
            };
            if allowed(read)?.is_some() {
                return Ok(Some((workspace, found)));
            }
        }
        Ok(None)
    }

    /// A delivery has no index by its id alone, so it is looked for in each of these.
    async fn workspaces_of(&self, person: &Person, near: Option<Workspace>) -> Result<Vec<Workspace>> {
        let mut workspaces = Vec::from_iter(near);
        for membership in self.accounts.memberships(person).await? {
            for app in self.accounts.apps_of(&membership).await? {
                let both =
                    Environment::ALL.iter().map(|environment| Workspace { app_id: app.id, environment: *environment });
                workspaces.extend(both.filter(|workspace| Some(*workspace) != near));
            }
        }
        Ok(workspaces)
    }
}
