//! The job that erases, in small batches, what a deleted app or organization left.

use accounts::{Operator, Result, erase_audit};
use db::Tx;
use delivery::{DELETING, LAST_WRITES};
use model::{ErasureId, Id, LocationId, OrderId, OrganizationId, Page, Paging, Problem, Time, object_tag, text_enum};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{Orders, retention::delete_orders};

object_tag!(ErasureObject = "erasure");

text_enum! {
    pub enum ErasureStatus {
        Running = "running",
        Completed = "completed",
    }
}

#[derive(Serialize, ToSchema)]
pub struct Erasure {
    object: ErasureObject,
    id: ErasureId,
    /// The id of the app or organization.
    subject: String,
    status: ErasureStatus,
    created_at: Time,
    completed_at: Option<Time>,
}

impl Erasure {
    pub(crate) fn new(id: ErasureId, subject: String, completed_at: Option<Time>) -> Self {
        let status = if completed_at.is_some() { ErasureStatus::Completed } else { ErasureStatus::Running };
        Erasure { object: ErasureObject::Tag, id, subject, status, created_at: id.created_at(), completed_at }
    }
}

text_enum! {
    pub enum PartKind {
        App = "app",
        Location = "location",
        Organization = "organization",
    }
}

#[derive(sqlx::FromRow)]
pub struct Part {
    /// The bits of the app's, location's or organization's id.
    pub id: ErasureId,
    pub kind: PartKind,
}

impl Part {
    pub fn of(kind: PartKind, id: impl Id) -> Self {
        Part { id: Id::from_bits(id.bits()), kind }
    }

    fn id<I: Id>(&self) -> I {
        I::from_bits(self.id.bits())
    }
}

#[derive(sqlx::FromRow)]
struct Due {
    #[sqlx(flatten)]
    part: Part,
    organization_id: OrganizationId,
    erasure_id: ErasureId,
    is_erased: bool,
}

const ERASURES: &str = "SELECT id, subject, completed_at FROM erasures";

impl Orders {
    pub async fn erasure(&self, _: &Operator, id: ErasureId) -> Result<Erasure> {
        let found = self.db.query([ERASURES, "WHERE id = $1"]).bind(id).optional().await?;
        Ok(found.map(|(id, subject, at)| Erasure::new(id, subject, at)).ok_or_else(|| Problem::not_found("erasure"))?)
    }

    pub async fn erasures(&self, _: &Operator, paging: Paging<ErasureId>) -> Result<Page<Erasure>> {
        let query = self.db.query([ERASURES, "WHERE id < $1 ORDER BY id DESC LIMIT $2"]);
        let rows = query.bind(paging.before).bind(paging.rows_to_read()).all().await?;
        Ok(Page::cut(rows, paging.limit).map(|(id, subject, at)| Erasure::new(id, subject, at)))
    }

    /// A part is erased until nothing is found. It is then looked at once more, when no transaction
    /// that began before the deletion can still write. Answers whether there may be more.
    pub(crate) async fn erase_a_batch(&self) -> Result<bool> {
        let sql = "SELECT * FROM erasure_parts WHERE NOT is_erased OR erasure_id < $1 ORDER BY is_erased, erasure_id LIMIT 100";
        let settled = ErasureId::first_at(self.clock.now() - LAST_WRITES);
        for due in self.db.query(sql).bind(settled).all::<Due>().await? {
            // An app's deliveries go as any deleted endpoint's do.
            if due.part.kind == PartKind::App && self.has_deliveries_left(due.part.id()).await? {
                continue;
            }
            let rows = self.next_step().await;
            let mut tx = self.db.begin().await?;
            if tx.claim(DELETING).await? && self.erase_rows(&mut tx, &due, rows).await? == 0 {
                self.finish(&mut tx, &due).await?;
            }
            tx.commit().await?;
            return Ok(true);
        }
        Ok(false)
    }

    async fn erase_rows(&self, tx: &mut Tx, Due { part, organization_id, .. }: &Due, rows: i64) -> Result<usize> {
        match part.kind {
            PartKind::Organization => erase_audit(tx, *organization_id, None, rows).await,
            PartKind::App => match self.delete_events_of_app(tx, part.id(), rows).await? {
                0 => erase_audit(tx, *organization_id, Some(part.id()), rows).await,
                events => Ok(events),
            },
            PartKind::Location => {
                let sql = "SELECT ordinal FROM orders WHERE location_id = $1 ORDER BY app_id, ordinal LIMIT $2";
                let orders: Vec<OrderId> = tx.query(sql).bind(part.id::<LocationId>()).bind(rows).column().await?;
                delete_orders(tx, &orders).await?;
                if orders.is_empty() {
                    self.delete_events_of_location(tx, part.id(), rows).await
                } else {
                    Ok(orders.len())
                }
            }
        }
    }

    async fn finish(&self, tx: &mut Tx, due: &Due) -> Result<()> {
        let sql = if due.is_erased { "DELETE FROM erasure_parts" } else { "UPDATE erasure_parts SET is_erased = TRUE" };
        tx.query([sql, "WHERE id = $1"]).bind(due.part.id).run().await?;
        let sql = "UPDATE erasures SET completed_at = $2 WHERE id = $1 AND completed_at IS NULL
                   AND NOT EXISTS (SELECT 1 FROM erasure_parts WHERE is_erased = FALSE AND erasure_id = $1)";
        tx.query(sql).bind(due.erasure_id).bind(self.clock.now()).run().await?;
        Ok(())
    }
}
