//! Kitchen tickets: queueing them, and handing them to the printer that asks.

use std::{fmt::Write, time::Duration};

use accounts::{Result, token_hash};
use db::{Input, Tx};
use model::{Environment, Id, LocationId, OrderId, PrinterId, Problem, TicketId, TicketState, Time};

use crate::{Orders, content::modifier_name, order::Row, read::find_order};

/// A printer polls every few seconds, which need not be a write each time.
const POLL_PRECISION: Duration = Duration::from_secs(10);
/// After this many, a ticket is given up, so that it does not hold back those behind it.
const FAILURES: i64 = 3;
const RULE: &str = "--------------------------------";

/// Text with no control code but its own line ends.
pub struct TicketText(pub String);

/// A customer's text becomes part of one line, whatever is in it.
fn printable(text: &str) -> String {
    let is_layout = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_layout, " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn ticket_text(order: &Row, is_void: bool) -> TicketText {
    let content = &order.stored.content;
    let mut text = String::new();
    let mut line = |line: std::fmt::Arguments<'_>| _ = writeln!(text, "{}", printable(&line.to_string()));
    if order.workspace.environment == Environment::Test {
        line(format_args!("*** TEST ***"));
    }
    if is_void {
        line(format_args!("*** VOID: DO NOT MAKE ***"));
    }
    line(format_args!("{}", content.fulfillment_type.as_str().replace('_', " ").to_uppercase()));
    line(format_args!("{}", order.id));
    let created = order.id.created_at().utc().naive_utc().to_string();
    line(format_args!("{} UTC", &created[..16]));
    content.customer.name.iter().for_each(|name| line(format_args!("For: {name}")));
    content.customer.phone_last_four.iter().for_each(|digits| line(format_args!("Phone ends in {digits}")));
    line(format_args!("{RULE}"));
    for item in &content.line_items {
        line(format_args!("{} x {}", item.quantity, item.name));
        item.modifiers.iter().filter_map(modifier_name).for_each(|name| line(format_args!("+ {name}")));
    }
    line(format_args!("{RULE}"));
    content.notes.iter().for_each(|notes| line(format_args!("Notes: {notes}")));
    line(format_args!(
        "Total: {}.{:02} {}",
        content.totals.total / 100,
        content.totals.total % 100,
        content.totals.currency
    ));
    TicketText(text)
}

impl Orders {
    async fn insert_tickets(&self, tx: &mut Tx, tickets: &[(PrinterId, OrderId)], is_void: bool) -> Result<()> {
        let rows =
            Input::new(tickets).column("id", |_| self.clock.id::<TicketId>()).column("printer_id", |ticket| ticket.0);
        rows.column("order_id", |ticket| ticket.1)
            .column("is_void", |_| is_void)
            .insert(tx.conn(), "tickets", "")
            .run()
            .await?;
        Ok(())
    }

    /// One for each printer at each order's location.
    pub(crate) async fn queue_tickets(&self, tx: &mut Tx, orders: Vec<&Row>) -> Result<()> {
        let sql = "SELECT id, location_id FROM printers WHERE location_id IN (?) /*pg FOR KEY SHARE*/";
        let printers: Vec<(PrinterId, LocationId)> =
            tx.conn().among(sql, orders.iter().map(|order| order.location_id).collect::<Vec<_>>()).all().await?;
        let mut tickets = Vec::new();
        for order in orders {
            tickets.extend(
                printers.iter().filter(|(_, at)| *at == order.location_id).map(|(printer, _)| (*printer, order.id)),
            );
        }
        self.insert_tickets(tx, &tickets, false).await
    }

    /// An unprinted ticket is dropped. One that the printer has taken counts as printed, and is followed by a VOID ticket.
    pub(crate) async fn void_tickets(&self, tx: &mut Tx, orders: Vec<OrderId>) -> Result<()> {
        let sql = "UPDATE tickets SET state = CASE state WHEN 'queued' THEN 'dropped' WHEN 'fetched' THEN 'printed' ELSE state END
                   WHERE order_id IN (?) RETURNING printer_id, order_id, state";
        let tickets: Vec<(PrinterId, OrderId, TicketState)> = tx.conn().among(sql, orders).all().await?;
        let printed: Vec<_> = tickets
            .into_iter()
            .filter(|ticket| ticket.2 == TicketState::Printed)
            .map(|ticket| (ticket.0, ticket.1))
            .collect();
        self.insert_tickets(tx, &printed, true).await
    }

    async fn printer_at(&self, token: &str) -> Result<(PrinterId, Option<Time>)> {
        let printer = self
            .db
            .query("SELECT id, last_poll_at FROM printers WHERE token_hash = $1")
            .bind(token_hash(token))
            .optional()
            .await?;
        Ok(printer.ok_or_else(|| Problem::not_found("printer"))?)
    }

    /// The printer's oldest ticket in `state`.
    async fn oldest_ticket(&self, printer: PrinterId, state: TicketState) -> Result<Option<TicketId>> {
        let query = self.db.query(
            "SELECT id FROM tickets WHERE printer_id = $1 AND state = $2 ORDER BY printer_id, state, id LIMIT 1",
        );
        Ok(query.bind(printer).bind(state).column().await?.pop())
    }

    /// One that was taken and never confirmed comes first.
    async fn next_ticket(&self, printer: PrinterId) -> Result<Option<TicketId>> {
        match self.oldest_ticket(printer, TicketState::Fetched).await? {
            None => self.oldest_ticket(printer, TicketState::Queued).await,
            fetched => Ok(fetched),
        }
    }

    /// Answers the ticket that the printer with this `token` should fetch next.
    pub async fn poll_printer(&self, token: &str) -> Result<Option<TicketId>> {
        let ((printer, last_poll), now) = (self.printer_at(token).await?, self.clock.now());
        if last_poll.is_none_or(|last| now.since(last) >= POLL_PRECISION) {
            self.db.write("UPDATE printers SET last_poll_at = $2 WHERE id = $1").bind(printer).bind(now).run().await?;
        }
        self.next_ticket(printer).await
    }

    /// Older printers name no `ticket`. One may be fetched again until it is confirmed.
    pub async fn fetch_ticket(&self, token: &str, ticket: Option<TicketId>) -> Result<TicketText> {
        let (printer, _) = self.printer_at(token).await?;
        let ticket = if ticket.is_some() { ticket } else { self.next_ticket(printer).await? };
        let sql =
            "UPDATE tickets SET state = 'fetched' WHERE id = $1 AND printer_id = $2 AND state IN ('queued', 'fetched')
                   RETURNING order_id, is_void";
        let (order, is_void) = self
            .db
            .write(sql)
            .bind(ticket)
            .bind(printer)
            .optional()
            .await?
            .ok_or_else(|| Problem::not_found("ticket"))?;
        Ok(ticket_text(&find_order(self.db.conn(), order, "").await?, is_void))
    }

    /// A confirmation that the printer repeats finds nothing fetched, and changes nothing.
    pub async fn confirm_ticket(&self, token: &str, ticket: Option<TicketId>, printed: bool) -> Result<()> {
        let (printer, _) = self.printer_at(token).await?;
        let ticket = if ticket.is_some() { ticket } else { self.oldest_ticket(printer, TicketState::Fetched).await? };
        let sql = "UPDATE tickets SET failures = failures + CASE WHEN $3 THEN 0 ELSE 1 END,
                       state = CASE WHEN $3 THEN 'printed' WHEN failures + 1 < $4 THEN 'queued' ELSE 'failed' END
                   WHERE id = $1 AND printer_id = $2 AND state = 'fetched'";
        self.db.write(sql).bind(ticket).bind(printer).bind(printed).bind(FAILURES).run().await?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn control_codes_and_line_ends_become_spaces() {
        assert_eq!(super::printable("Jo\x1b@\x07\0\r\n*** VOID\u{9b}\u{202e} 김"), "Jo @ *** VOID 김");
    }
}
