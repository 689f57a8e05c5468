//! Reads orders. An app finds only those that it received, while its grant lasts.

use accounts::{Access, Error, GRANT_COVERS, Operator, Person, Result, granted_location};
use db::{Conn, Sql};
use delivery::allowed;
use model::{
    Code, Id, LocationId, OrderId, Page, Paging, Problem, Right, TicketState, Time, TrackedOrder, Workspace, limits,
    scope,
};

use crate::{Order, Orders, order::Row};

const READ: Right = Right::reading(scope::ORDERS_READ);

pub async fn find_order(conn: Conn<'_>, id: OrderId, lock: &'static str) -> Result<Row> {
    let order = conn.query(["SELECT * FROM orders WHERE id = $1", lock]).bind(id).optional().await?;
    Ok(order.ok_or_else(|| Problem::not_found("order"))?)
}

pub async fn received_order(
    mut conn: Conn<'_>,
    access: &Access,
    id: OrderId,
    right: Right,
    lock: &'static str,
) -> Result<Row> {
    access.require(right)?;
    let order = Some(find_order(conn.again(), id, lock).await?).filter(|order| order.workspace == access.workspace());
    let order = order.ok_or_else(|| Problem::not_found("order"))?;
    match granted_location(conn, access, order.location_id, right, "").await {
        Err(Error::Refused(problem)) if problem.code == Code::NotFound => Err(Problem::not_found("order").into()),
        other => other.map(|_| order),
    }
}

impl Orders {
    pub async fn order(&self, access: &Access, id: OrderId) -> Result<Order> {
        Ok(received_order(self.db.conn(), access, id, READ, "").await?.shown())
    }

    /// Newest first; or, with `since`, oldest first from then on. `after` is the last of the page before.
    pub async fn orders(
        &self,
        access: &Access,
        since: Option<Time>,
        after: Option<OrderId>,
        limit: u32,
    ) -> Result<Page<Order>> {
        access.require(READ)?;
        let (range, bound) = match since {
            Some(since) => ("ordinal >= $3 ORDER BY ordinal", after.map(Id::next).max(Some(Id::first_at(since)))),
            None => ("ordinal < $3 ORDER BY ordinal DESC", after),
        };
        let sql = Sql::from([
            "SELECT * FROM orders WHERE app_id = $1 AND environment = $2 AND (SELECT",
            GRANT_COVERS,
            "FROM grants WHERE grants.location_id = orders.location_id AND grants.app_id = $1) AND",
            range,
            "LIMIT $4",
        ]);
        let query = self.db.query(sql.with("{scope}", "$5")).bind(access.app.id).bind(access.environment);
        let rows = query
            .bind(bound.unwrap_or_else(Id::highest))
            .bind(i64::from(limit) + 1)
            .bind(scope::ORDERS_READ)
            .all()
            .await?;
        Ok(Page::cut(rows, limit).map(Row::shown))
    }

    pub async fn any_order(&self, _: &Operator, id: OrderId) -> Result<Order> {
        Ok(find_order(self.db.conn(), id, "").await?.shown())
    }

    pub async fn all_orders(&self, _: &Operator, paging: Paging<OrderId>) -> Result<Page<Order>> {
        let query = self.db.query("SELECT * FROM orders WHERE id < $1 ORDER BY id DESC LIMIT $2");
        Ok(Page::cut(query.bind(paging.before).bind(paging.rows_to_read()).all().await?, paging.limit).map(Row::shown))
    }

    /// Where an order is, if this person may see it.
    pub async fn search_order(&self, person: &Person, id: OrderId) -> Result<Option<Workspace>> {
        let search = async {
            let workspace = find_order(self.db.conn(), id, "").await?.workspace;
            self.order(&self.accounts.member_access(person, workspace).await?, id).await.map(|_| workspace)
        };
        allowed(search.await)
    }

    /// The app's latest orders at one location.
    pub async fn tracker(&self, access: &Access, location: LocationId) -> Result<Vec<TrackedOrder>> {
        granted_location(self.db.conn(), access, location, READ, "").await?;
        let query =
            self.db.query("SELECT * FROM orders WHERE location_id = $1 AND app_id = $2 ORDER BY ordinal DESC LIMIT $3");
        self.track(query.bind(location).bind(access.app.id).bind(limits::TRACKED_ORDERS as i64).all().await?).await
    }

    pub async fn tracked_order(&self, access: &Access, id: OrderId) -> Result<TrackedOrder> {
        Ok(self.track(vec![received_order(self.db.conn(), access, id, READ, "").await?]).await?.remove(0))
    }

    async fn track(&self, orders: Vec<Row>) -> Result<Vec<TrackedOrder>> {
        let mut deliveries =
            self.best_deliveries(orders.iter().filter_map(|order| order.notification_id).collect()).await?;
        let sql = "SELECT order_id, state FROM tickets WHERE order_id IN (?) AND NOT is_void";
        let tickets: Vec<(OrderId, TicketState)> =
            self.db.conn().among(sql, orders.iter().map(|order| order.id).collect::<Vec<_>>()).all().await?;
        let tracked = |order: Row| TrackedOrder {
            id: order.id,
            location_id: order.location_id,
            created: order.id.created_at(),
            state: order.state,
            notifications: order.notification_id.and_then(|event| deliveries.remove(&event)).unwrap_or_default(),
            tickets: tickets.iter().filter(|(of, _)| *of == order.id).map(|(_, state)| *state).collect(),
        };
        Ok(orders.into_iter().map(tracked).collect())
    }
}
