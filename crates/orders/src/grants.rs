//! Grants: a merchant's permission for an app to see a location.

use accounts::{Result, Steward, find_location};
use db::Tx;
use delivery::{Draft, Recipients};
use model::{Action, App, AppId, ConnectedApp, Grant, Location, Names, Problem, Workspace, event_type};
use serde_json::json;

use crate::{
    Orders,
    locations::{LOCKED, location_event},
};

impl Orders {
    /// Without `scopes`, those that the app holds now. Any that it gains later need a new consent.
    pub async fn grant(&self, steward: &Steward, app: AppId, scopes: Option<Names>) -> Result<Grant> {
        steward.require_change()?;
        let app = self.accounts.app_to_grant(steward, app).await?;
        let scopes: Names = scopes.as_ref().unwrap_or(&app.scopes).iter().collect();
        if let Some(index) = scopes.iter().position(|scope| !app.scopes.has(scope)) {
            return Err(Problem::invalid(format!("scopes[{index}]"), "The app does not hold this scope.").into());
        }
        let mut tx = self.db.begin().await?;
        let location = find_location(tx.conn(), steward.location.id, LOCKED).await?;
        let (grant, provisioned) = self.save_grant(&mut tx, &location, &app, scopes).await?;
        if provisioned.is_some() {
            self.accounts
                .audit(&mut tx, steward.into(), Action::AppGranted, format!("{} at {}", app.id, location.id))
                .await?;
        }
        self.commit_with(tx, provisioned.as_slice()).await?;
        Ok(grant)
    }

    /// With the event that tells the app, unless the grant was already so.
    pub(crate) async fn save_grant(
        &self,
        tx: &mut Tx,
        location: &Location,
        app: &App,
        scopes: Names,
    ) -> Result<(Grant, Option<Draft>)> {
        self.catalog.add_emitted_types(tx).await?;
        let before =
            tx.query("SELECT scopes FROM grants WHERE location_id = $1 AND app_id = $2").bind(location.id).bind(app.id);
        let same = |before: Names| before.len() == scopes.len() && before.iter().all(|scope| scopes.has(scope));
        let unchanged = before.column().await?.pop().is_some_and(same);
        let sql = "INSERT INTO grants (location_id, app_id, scopes, created_at) VALUES ($1, $2, $3, $4)
                   ON CONFLICT (location_id, app_id) DO UPDATE SET scopes = $3 RETURNING *";
        let grant = tx.query(sql).bind(location.id).bind(app.id).bind(&scopes).bind(self.clock.now()).one().await?;
        let about = json!({"name": location.name, "scopes": scopes});
        let provisioned = location_event(event_type::STORE_PROVISIONED, location.id, Recipients::Only(app.id), about)?;
        Ok((grant, (!unchanged).then_some(provisioned)))
    }

    /// From the commit on, the app can read and be sent nothing of the location but the news of this.
    pub async fn revoke(&self, steward: &Steward, app: AppId) -> Result<()> {
        steward.require_change()?;
        let mut tx = self.db.begin().await?;
        let id = find_location(tx.conn(), steward.location.id, LOCKED).await?.id;
        if tx.query("DELETE FROM grants WHERE location_id = $1 AND app_id = $2").bind(id).bind(app).run().await? == 0 {
            return Err(Problem::not_found("grant").into());
        }
        tx.query("UPDATE locations SET connected_app_id = NULL WHERE id = $1 AND connected_app_id = $2")
            .bind(id)
            .bind(app)
            .run()
            .await?;
        self.accounts.audit(&mut tx, steward.into(), Action::AppRevoked, format!("{app} at {id}")).await?;
        self.commit_with(tx, &[location_event(event_type::STORE_DEPROVISIONED, id, Recipients::Only(app), json!({}))?])
            .await?;
        self.end_revoked(id, app).await
    }

    pub async fn connected_apps(&self, steward: &Steward) -> Result<Vec<ConnectedApp>> {
        let Location { id: location, environment, .. } = steward.location;
        let mut apps = Vec::new();
        for grant in self.accounts.grants(steward).await? {
            let app = self.accounts.app_to_grant(steward, grant.app_id).await?;
            let open = [
                "SELECT count(*) FROM (SELECT 1 FROM orders WHERE location_id = $1 AND app_id = $2
                        AND",
                crate::order::IS_OPEN,
                "LIMIT $3) open",
            ];
            let (open_orders,) =
                self.db.query(open).bind(location).bind(app.id).bind(ConnectedApp::MOST_COUNTED).one().await?;
            let scopes: Names = app.scopes.iter().filter(|scope| grant.scopes.has(scope)).collect();
            apps.push(ConnectedApp {
                id: app.id,
                status: app.status,
                wants_more: scopes.len() < app.scopes.len(),
                hears_of_orders: self
                    .would_send(Workspace { app_id: app.id, environment }, event_type::ORDER_NOTIFICATION, location)
                    .await?,
                flow: self.flow_to(steward, app.id).await?,
                name: app.name,
                scopes,
                open_orders,
            });
        }
        apps.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(apps)
    }
}
