//! The demo's merchant: a sandbox location whose orders go to the partner, and a kitchen printer.

use std::time::Duration;

use accounts::NewOrganization;
use accounts::Operator;
use anyhow::Result;
use model::Reference;
use model::{AppId, Environment, Location};
use orders::NewLocation;
use serde_json::{Value, json};

use super::receiver::loopback_client;
use crate::Core;

pub struct Merchant {
    core: Core,
    pub location: Location,
    printer_url: String,
}

impl Merchant {
    pub async fn set_up(core: &Core, partner: AppId) -> Result<Self> {
        let operator = Operator::command_line();
        let organization_id =
            core.accounts.create_organization(&operator, NewOrganization::named("Demo merchant")).await?.id;
        let new = NewLocation {
            organization_id: Reference::new(organization_id),
            external_id: None,
            name: "Harbour Street".into(),
            environment: Environment::Test,
        };
        let location = core.create_location(&operator, new).await?;
        let steward = core.accounts.operator_steward(&operator, location.id).await?;
        core.grant(&steward, partner, None).await?;
        core.choose_receiver(&steward, Some(partner)).await?;
        Ok(Merchant { core: core.clone(), location, printer_url: core.add_printer(&steward, "Kitchen").await? })
    }

    /// Places an order now and then, and plays the printer.
    pub async fn keep_trading(&self) -> Result<()> {
        let client = loopback_client()?;
        for second in (0..45).cycle() {
            // The merchant may pause the location or remove the printer: then these are refused, rightly.
            if second == 0 {
                let _ = self.place_order().await;
            }
            let _ = self.print(&client).await;
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
        Ok(())
    }

    async fn place_order(&self) -> Result<()> {
        let order = serde_json::from_value(json!({
            "location_id": self.location.id,
            "fulfillment_type": "pickup",
            "customer": {"name": "Demo customer"},
            "line_items": [{"name": "Margherita", "menu_entity_id": "margherita", "quantity": 2, "base_price": 1450}],
            "totals": {"currency": "USD", "subtotal": 2900, "tax": 254, "total": 3154},
        }))?;
        self.core.place_order(&Operator::command_line(), order, None).await?;
        Ok(())
    }

    async fn print(&self, client: &reqwest::Client) -> Result<()> {
        let poll: Value = serde_json::from_slice(&client.post(&self.printer_url).send().await?.bytes().await?)?;
        if let Some(token) = poll["jobToken"].as_str() {
            client.get(format!("{}?token={token}", self.printer_url)).send().await?;
            client.delete(format!("{}?token={token}&code=OK", self.printer_url)).send().await?;
        }
        Ok(())
    }
}
