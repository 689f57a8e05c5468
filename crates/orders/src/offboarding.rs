//! Deletes an app or an organization. Access and sending stop with the commit; a job erases the rest.

use accounts::{Operator, Result, delete_app, delete_organization};
use db::{Input, Tx};
use delivery::{Recipients, Recorded};
use model::{Action, AppId, ErasureId, LocationId, OrganizationId, Problem, event_type};
use serde_json::json;

use crate::{
    Erasure, Orders,
    erasures::{Part, PartKind},
    locations::location_event,
};

impl Orders {
    /// The orders that it received stay with their locations. The sandbox locations that it made go with it.
    pub async fn offboard_app(&self, operator: &Operator, id: AppId) -> Result<Erasure> {
        let mut tx = self.db.begin().await?;
        let app = tx.query("SELECT organization_id FROM apps WHERE id = $1 /*pg FOR NO KEY UPDATE*/").bind(id);
        let (organization,) = app.optional().await?.ok_or_else(|| Problem::not_found("app"))?;
        let locations =
            tx.query("SELECT id FROM locations WHERE made_for_app_id = $1 ORDER BY id /*pg FOR NO KEY UPDATE*/");
        let locations = locations.bind(id).column().await?;
        let (parts, news) = self.delete_all(operator, &mut tx, &[id], locations).await?;
        self.accounts.audit(&mut tx, operator.into(), Action::AppDeleted, id.to_string()).await?;
        let erasure = self.begin_erasure(&mut tx, id.to_string(), organization, &parts).await?;
        news.commit(tx).await.map(|()| erasure)
    }

    pub async fn offboard_organization(&self, operator: &Operator, id: OrganizationId) -> Result<Erasure> {
        let mut tx = self.db.begin().await?;
        if !tx.query("SELECT 1 FROM organizations WHERE id = $1 /*pg FOR UPDATE*/").bind(id).exists().await? {
            return Err(Problem::not_found("organization").into());
        }
        let owned = "WHERE organization_id = $1 ORDER BY id /*pg FOR NO KEY UPDATE*/";
        let apps: Vec<AppId> = tx.query(["SELECT id FROM apps", owned]).bind(id).column().await?;
        let locations = tx.query(["SELECT id FROM locations", owned]).bind(id).column().await?;
        let (mut parts, news) = self.delete_all(operator, &mut tx, &apps, locations).await?;
        delete_organization(operator, &mut tx, id).await?;
        parts.push(Part::of(PartKind::Organization, id));
        self.accounts.audit(&mut tx, operator.into(), Action::OrganizationDeleted, id.to_string()).await?;
        let erasure = self.begin_erasure(&mut tx, id.to_string(), id, &parts).await?;
        news.commit(tx).await.map(|()| erasure)
    }

    /// Answers what is left to erase, and the events that tell other apps of the locations that they have lost.
    async fn delete_all(
        &self,
        operator: &Operator,
        tx: &mut Tx,
        apps: &[AppId],
        locations: Vec<LocationId>,
    ) -> Result<(Vec<Part>, Recorded)> {
        let ids = || locations.iter().copied();
        // With their location gone, they could emit nothing when their time ran out.
        let sql = [
            "UPDATE orders SET deadline = NULL WHERE location_id IN (?) AND",
            crate::order::IS_OPEN,
            "AND deadline IS NOT NULL",
        ];
        tx.conn().among(sql, ids()).run().await?;
        for app in apps {
            self.delete_endpoints_of(tx, *app).await?;
            delete_app(operator, tx, *app).await?;
        }
        let sql = "DELETE FROM grants WHERE location_id IN (?) RETURNING location_id, app_id";
        let lost = |(location, app)| {
            location_event(event_type::STORE_DEPROVISIONED, location, Recipients::Only(app), json!({}))
        };
        let drafts = tx.conn().among(sql, ids()).all().await?.into_iter().map(lost).collect::<Result<Vec<_>>>()?;
        let news = self.record_all(tx, &drafts).await?;
        tx.conn().among("DELETE FROM locations WHERE id IN (?)", ids()).run().await?;
        let apps = apps.iter().map(|app| Part::of(PartKind::App, *app));
        Ok((apps.chain(ids().map(|location| Part::of(PartKind::Location, location))).collect(), news))
    }

    async fn begin_erasure(
        &self,
        tx: &mut Tx,
        subject: String,
        organization: OrganizationId,
        parts: &[Part],
    ) -> Result<Erasure> {
        let id: ErasureId = self.clock.id();
        tx.query("INSERT INTO erasures (id, subject) VALUES ($1, $2)").bind(id).bind(&subject).run().await?;
        let rows = Input::new(parts).column("id", |part| part.id).column("kind", |part| part.kind);
        let rows = rows.column("organization_id", |_| organization).column("erasure_id", |_| id);
        rows.insert(tx.conn(), "erasure_parts", "").run().await?;
        Ok(Erasure::new(id, subject, None))
    }
}
