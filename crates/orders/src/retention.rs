//! Deletes the orders that have ended and are older than the operator keeps. One outlasts its events,
//! so that its customer can be erased from them.

use accounts::Result;
use db::Tx;
use delivery::DELETING;
use model::{Id, OrderId};

use crate::Orders;

const ROWS: i64 = 200;

pub async fn delete_orders(tx: &mut Tx, orders: &[OrderId]) -> Result<()> {
    for sql in ["DELETE FROM orders WHERE id IN (?)", "DELETE FROM tickets WHERE order_id IN (?)"] {
        tx.conn().among(sql, orders.iter().copied()).run().await?;
    }
    Ok(())
}

impl Orders {
    /// Looks at a batch from `from` on, and moves that past it. Answers whether there may be more.
    pub(crate) async fn prune_orders(&self, from: &mut OrderId) -> Result<bool> {
        let Some(cutoff) = self.kept_since() else { return Ok(false) };
        let mut tx = self.db.begin().await?;
        if !tx.claim(DELETING).await? {
            return Ok(true);
        }
        let sql = [
            "SELECT id,",
            crate::order::IS_OPEN,
            "OR EXISTS (SELECT 1 FROM tickets WHERE order_id = orders.id AND state IN ('queued', 'fetched'))
                       OR EXISTS (SELECT 1 FROM events WHERE origin_id = orders.id)
                   FROM orders WHERE id >= $1 AND id < $2 ORDER BY id LIMIT $3",
        ];
        let old: Vec<(OrderId, bool)> =
            tx.query(sql).bind(*from).bind(OrderId::first_at(cutoff)).bind(ROWS).all().await?;
        let ended: Vec<OrderId> = old.iter().filter(|(_, is_pending)| !is_pending).map(|(id, _)| *id).collect();
        delete_orders(&mut tx, &ended).await?;
        tx.commit().await?;
        *from = old.last().map_or(Id::from_bits(0), |(id, _)| id.next());
        Ok(!old.is_empty())
    }
}
