//! The connection: which one granted app receives a location's orders. Open orders stay with the app that received them.

use accounts::{Access, Result, Steward, find_location, granted_location};
use db::Tx;
use model::{Action, AppId, Code, Location, LocationId, Problem, Right, object_tag, scope};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{Orders, locations::LOCKED};

object_tag!(ConnectionObject = "location_connection");

#[derive(Serialize, ToSchema)]
pub struct Connection {
    object: ConnectionObject,
    /// The same as `location_id`.
    id: LocationId,
    location_id: LocationId,
    /// Whether this app receives the location's orders.
    connected: bool,
    /// This app's id, if it does.
    app_id: Option<AppId>,
    /// Whether another app does.
    taken_by_another: bool,
}

impl Connection {
    fn seen_by(access: &Access, location: LocationId, receiver: Option<AppId>) -> Self {
        let app_id = receiver.filter(|app| *app == access.app.id);
        let (connected, taken_by_another) = (app_id.is_some(), app_id != receiver);
        Connection {
            object: ConnectionObject::Tag,
            id: location,
            location_id: location,
            connected,
            app_id,
            taken_by_another,
        }
    }
}

pub async fn set_receiver(tx: &mut Tx, location: LocationId, app: Option<AppId>) -> Result<()> {
    tx.query("UPDATE locations SET connected_app_id = $2 WHERE id = $1").bind(location).bind(app).run().await?;
    Ok(())
}

impl Orders {
    pub async fn connection(&self, access: &Access, id: LocationId) -> Result<Connection> {
        let location = granted_location(self.db.conn(), access, id, Right::UNSCOPED_READ, "").await?;
        Ok(Connection::seen_by(access, id, location.connected_app_id))
    }

    /// Begins or ends the app's own connection. It can do neither while another app has it.
    pub async fn connect(&self, access: &Access, id: LocationId, connected: bool) -> Result<Connection> {
        let mut tx = self.db.begin().await?;
        let Location { connected_app_id, .. } =
            granted_location(tx.conn(), access, id, Right::changing(scope::CONNECTIONS_WRITE), LOCKED).await?;
        if connected_app_id.is_some_and(|app| app != access.app.id) {
            let message = "Another app receives this location's orders. Only that app, or the merchant, can end that.";
            return Err(Problem::new(Code::LocationAlreadyConnected, message).into());
        }
        let receiver = connected.then_some(access.app.id);
        if receiver != connected_app_id {
            set_receiver(&mut tx, id, receiver).await?;
            self.accounts.audit(&mut tx, access.into(), Action::ReceiverChanged, id.to_string()).await?;
            tx.commit().await?;
        }
        Ok(Connection::seen_by(access, id, receiver))
    }

    /// The merchant switches apps in one step, or clears the receiver.
    pub async fn choose_receiver(&self, steward: &Steward, app: Option<AppId>) -> Result<()> {
        steward.require_change()?;
        let mut tx = self.db.begin().await?;
        let id = find_location(tx.conn(), steward.location.id, LOCKED).await?.id;
        if app.is_some()
            && !tx
                .query("SELECT 1 FROM grants WHERE location_id = $1 AND app_id = $2")
                .bind(id)
                .bind(app)
                .exists()
                .await?
        {
            return Err(Problem::new(
                Code::Conflict,
                "Only an app that has been granted the location can take its orders.",
            )
            .into());
        }
        set_receiver(&mut tx, id, app).await?;
        let subject = app.map_or(format!("none at {id}"), |app| format!("{app} at {id}"));
        self.accounts.audit(&mut tx, steward.into(), Action::ReceiverChanged, subject).await?;
        Ok(tx.commit().await?)
    }
}
