//! Erases an order's customer.

use accounts::{Operator, Result};
use model::{Action, OrderId};

use crate::{Order, Orders, content::Customer, read::find_order};

impl Orders {
    /// The name, the phone digits, the notes and the reason go, with the data of the order's events. A ticket
    /// is made from its order when it is printed, so it holds none of its own.
    pub async fn erase_customer(&self, operator: &Operator, id: OrderId) -> Result<Order> {
        let mut tx = self.db.begin().await?;
        let mut order = find_order(tx.conn(), id, "/*pg FOR UPDATE*/").await?;
        let content = &mut order.stored.content;
        (content.customer, content.notes, order.reason_detail) = (Customer::default(), None, None);
        content.line_items.iter_mut().for_each(|item| item.keep_only_modifiers_names());
        let sql = "UPDATE orders SET content = $2, reason_detail = NULL WHERE id = $1";
        tx.query(sql).bind(id).bind(&order.stored).run().await?;
        self.erase_events_of(&mut tx, id).await?;
        self.accounts.audit(&mut tx, operator.into(), Action::CustomerErased, id.to_string()).await?;
        tx.commit().await?;
        Ok(order.shown())
    }
}
