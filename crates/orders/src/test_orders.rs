//! The sandbox's test orders, and the locations that a partner makes to try them at.

use accounts::{
    Access, Result, granted_location,
    quota::{self, MINUTE, Quota},
};
use db::Conn;
use model::{
    Action, Code, Environment, Location, LocationId, LocationStatus, MenuItem, OrderId, Problem, Right,
    limits::{DAY, SANDBOX_LOCATIONS},
    scope,
};

use crate::{
    NewLocation, NewOrder, Orders,
    connections::set_receiver,
    content::{Customer, FulfillmentType, LineItem, Totals},
    menus,
    place::Placement,
};

const CREATE: Right = Right::changing(scope::ORDERS_WRITE);

fn require_sandbox(access: &Access) -> std::result::Result<(), Problem> {
    if access.environment == Environment::Test { Ok(()) } else { Err(Problem::not_found("page")) }
}

/// The item that a test order would be for. Each need that is not met has its own message and remedy.
async fn item_to_order(mut conn: Conn<'_>, access: &Access, id: LocationId) -> Result<MenuItem> {
    require_sandbox(access)?;
    let location = granted_location(conn.again(), access, id, CREATE, "/*pg FOR SHARE*/").await?;
    if location.connected_app_id != Some(access.app.id) {
        let message = "This app is not the location's order receiver. Connect it with POST /v1/locations/{id}/connection, or ask the merchant to choose it under Connected apps.";
        return Err(Problem::new(Code::NoOrderReceiver, message).into());
    }
    if location.status != LocationStatus::Active {
        let message = format!(
            "The location is {}. Ask the platform's operator to make it active, or create a sandbox location of your own.",
            location.status
        );
        return Err(Problem::new(Code::LocationNotActive, message).into());
    }
    let simple = |item: &MenuItem| item.in_stock && !item.modifier_groups.iter().any(|group| group.required);
    let message = "The menu has no item that is in stock and has no required modifiers. Upload one with PUT /v1/locations/{id}/menu, or ask the merchant to put one back in stock.";
    Ok(menus::items(conn, id).await?.into_iter().find(simple).ok_or_else(|| Problem::new(Code::Conflict, message))?)
}

fn pickup_order(location_id: LocationId, item: MenuItem) -> NewOrder {
    NewOrder {
        location_id: model::Reference::new(location_id),
        fulfillment_type: FulfillmentType::Pickup,
        customer: Customer { name: Some("Test customer".into()), phone_last_four: Some("0100".into()) },
        totals: Totals { currency: "USD".into(), subtotal: item.price, tax: 0, tip: 0, total: item.price },
        line_items: vec![LineItem {
            name: item.name,
            menu_entity_id: Some(item.id),
            quantity: 1,
            base_price: item.price,
            modifiers: Vec::new(),
        }],
        notes: Some("A test order from the sandbox.".into()),
        external_id: None,
        payment: None,
    }
}

impl Orders {
    /// The sandbox locations that are granted to the app.
    pub async fn test_locations(&self, access: &Access) -> Result<Vec<Location>> {
        require_sandbox(access)?;
        let all = model::Paging { limit: u32::MAX, before: model::Id::highest() };
        Ok(self.accounts.app_locations(access, Right::UNSCOPED_READ, all).await?.rows)
    }

    /// Refuses as creating a test order would, but for the quota.
    pub async fn check_test_order(&self, access: &Access, location: LocationId) -> Result<()> {
        item_to_order(self.db.conn(), access, location).await.map(drop)
    }

    /// Answers `None` if `once` has made an order already, as on a double click.
    pub async fn create_test_order(
        &self,
        access: &Access,
        location: LocationId,
        once: &str,
    ) -> Result<Option<OrderId>> {
        let (mut tx, now) = (self.db.begin().await?, self.clock.now());
        let item = item_to_order(tx.conn(), access, location).await?;
        let once = format!("{} {}", access.app.id, accounts::text::line("once", once, model::limits::NAME_CHARS)?);
        if !quota::spend_once(&mut tx, now, &once, DAY).await? {
            return Ok(None);
        }
        let most = self.settings.test_orders_a_minute;
        let rule = format!("Test orders are limited to {most} a minute for a location. No order was created.");
        quota::spend(&mut tx, now, &[Quota { name: format!("test orders {location}"), most, window: MINUTE, rule }])
            .await?;
        let (mut answers, recorder) =
            self.place(&mut tx, vec![&Placement::new(pickup_order(location, item), None)?]).await?;
        let id = answers.remove(0)?.content.id;
        self.accounts.audit(&mut tx, access.into(), Action::TestOrderCreated, id.to_string()).await?;
        recorder.commit(tx).await?;
        Ok(Some(id))
    }

    /// One of the partner's own, granted and connected, so that nobody waits for the operator.
    pub async fn create_sandbox_location(&self, access: &Access) -> Result<Location> {
        require_sandbox(access)?;
        access.require(CREATE)?;
        let (mut tx, app) = (self.db.begin().await?, &access.app);
        // Creations take turns, so that the limit holds.
        tx.query("SELECT 1 FROM apps WHERE id = $1 /*pg FOR NO KEY UPDATE*/").bind(app.id).exists().await?;
        let made = tx.query("SELECT count(*) FROM locations WHERE organization_id = $1 AND made_for_app_id = $2");
        let (made,): (i64,) = made.bind(app.organization_id).bind(app.id).one().await?;
        if made >= SANDBOX_LOCATIONS as i64 {
            let message =
                format!("An app can have at most {SANDBOX_LOCATIONS} sandbox locations of its own. Use one of those.");
            return Err(Problem::new(Code::Conflict, message).into());
        }
        let new = NewLocation {
            external_id: None,
            organization_id: model::Reference::new(app.organization_id),
            name: format!("Sandbox location {}", made + 1),
            environment: Environment::Test,
        };
        let location = self.insert_location(&mut tx, access.actor(), new, Some(app.id)).await?;
        let (_, provisioned) = self.save_grant(&mut tx, &location, app, app.scopes.clone()).await?;
        set_receiver(&mut tx, location.id, Some(app.id)).await?;
        self.commit_with(tx, provisioned.as_slice()).await?;
        Ok(location)
    }
}
