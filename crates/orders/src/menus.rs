//! Menus. One is replaced whole, but for the merchant's stock switches.

use std::collections::HashSet;

use accounts::{Access, Result, Steward, find_location, granted_location, json, text};
use db::{Conn, Tx};
use delivery::Recipients;
use model::{
    Action, Code, LocationId, MenuItem, ModifierGroup, ModifierOption, Problem, Right, event_type, limits, object_tag,
    scope,
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use crate::{
    Orders,
    locations::{LOCKED, location_event},
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewMenu {
    items: Vec<MenuItem>,
}

object_tag!(MenuObject = "menu");

#[derive(Serialize, ToSchema)]
pub struct Menu {
    object: MenuObject,
    /// The same as `location_id`.
    id: LocationId,
    location_id: LocationId,
    pub items: Vec<MenuItem>,
}

impl Menu {
    fn new(location_id: LocationId, items: Vec<MenuItem>) -> Self {
        Menu { object: MenuObject::Tag, id: location_id, location_id, items }
    }
}

fn checked(upload: &[u8]) -> std::result::Result<Vec<MenuItem>, Problem> {
    let NewMenu { mut items } = json::parse_object(upload)?;
    let mut ids = HashSet::new();
    for (index, item) in items.iter_mut().enumerate() {
        let mut check = || {
            (item.id, item.name) = (text::line("id", &item.id, limits::NAME_CHARS)?, text::name(&item.name)?);
            if !ids.insert(item.id.clone()) {
                return Err(Problem::invalid("id", "Another item has this id."));
            }
            let mut groups = item.modifier_groups.iter_mut().enumerate();
            groups.try_for_each(|(index, group)| {
                check_group(group).map_err(|problem| problem.inside(&format!("modifier_groups[{index}]")))
            })
        };
        check().map_err(|problem| problem.inside(&format!("items[{index}]")))?;
    }
    Ok(items)
}

fn check_group(group: &mut ModifierGroup) -> std::result::Result<(), Problem> {
    group.name = text::name(&group.name)?;
    if group.required && group.options.is_empty() {
        return Err(Problem::invalid("options", "A group that is required needs at least one option."));
    }
    for (index, option) in group.options.iter_mut().enumerate() {
        option.name = text::name(&option.name).map_err(|problem| problem.inside(&format!("options[{index}]")))?;
    }
    Ok(())
}

/// What a new sandbox location starts with.
pub fn sample() -> Vec<MenuItem> {
    let item = |name: &str, price| MenuItem {
        id: name.to_lowercase(),
        name: name.into(),
        price,
        in_stock: true,
        modifier_groups: Vec::new(),
    };
    let options =
        [("Small", 0), ("Large", 100)].map(|(name, price)| ModifierOption { name: name.into(), price }).into();
    let size = ModifierGroup { name: "Size".into(), required: true, options };
    vec![
        item("Margherita", 1450),
        item("Focaccia", 650),
        MenuItem { modifier_groups: vec![size], ..item("Lemonade", 400) },
    ]
}

pub async fn save(tx: &mut Tx, location: LocationId, items: &[MenuItem]) -> Result<()> {
    let sql =
        "INSERT INTO menus (location_id, items) VALUES ($1, $2) ON CONFLICT (location_id) DO UPDATE SET items = $2";
    tx.query(sql).bind(location).bind(serde_json::to_vec(items)?).run().await?;
    Ok(())
}

pub async fn items(conn: Conn<'_>, location: LocationId) -> Result<Vec<MenuItem>> {
    let json: Option<Vec<u8>> =
        conn.query("SELECT items FROM menus WHERE location_id = $1").bind(location).column().await?.pop();
    Ok(json.map(|json| serde_json::from_slice(&json)).transpose()?.unwrap_or_default())
}

impl Orders {
    pub async fn menu(&self, steward: &Steward) -> Result<Menu> {
        Ok(Menu::new(steward.location.id, items(self.db.conn(), steward.location.id).await?))
    }

    pub async fn app_menu(&self, access: &Access, id: LocationId) -> Result<Menu> {
        self.accounts.app_location(access, id).await?;
        Ok(Menu::new(id, items(self.db.conn(), id).await?))
    }

    /// `upload` is the JSON of a [`NewMenu`].
    pub async fn replace_menu(&self, steward: &Steward, upload: &[u8]) -> Result<Menu> {
        steward.require_change()?;
        let (id, items) = (steward.location.id, checked(upload)?);
        let mut tx = self.db.begin().await?;
        find_location(tx.conn(), id, LOCKED).await?;
        save(&mut tx, id, &items).await?;
        self.accounts.audit(&mut tx, steward.into(), Action::MenuReplaced, id.to_string()).await?;
        tx.commit().await?;
        Ok(Menu::new(id, items))
    }

    /// The connected app's upload. An event tells it how that went, either way.
    pub async fn sync_menu(&self, access: &Access, id: LocationId, upload: &[u8]) -> Result<Menu> {
        let items = checked(upload);
        let mut tx = self.db.begin().await?;
        let location = granted_location(tx.conn(), access, id, Right::changing(scope::MENUS_WRITE), LOCKED).await?;
        if location.connected_app_id != Some(access.app.id) {
            return Err(Problem::new(
                Code::Forbidden,
                "Only the app that is connected to a location can upload its menu.",
            )
            .into());
        }
        let (name, about) = match &items {
            Ok(items) => {
                save(&mut tx, id, items).await?;
                self.accounts.audit(&mut tx, access.into(), Action::MenuReplaced, id.to_string()).await?;
                (event_type::MENU_SYNC_COMPLETED, json!({"item_count": items.len()}))
            }
            Err(problem) => {
                (event_type::MENU_SYNC_FAILED, json!({"message": problem.message, "errors": problem.field_errors}))
            }
        };
        self.commit_with(tx, &[location_event(name, id, Recipients::Only(access.app.id), about)?]).await?;
        Ok(Menu::new(id, items?))
    }

    pub async fn set_stock(&self, steward: &Steward, item: &str, in_stock: bool) -> Result<()> {
        steward.require_change()?;
        let mut tx = self.db.begin().await?;
        let id = find_location(tx.conn(), steward.location.id, LOCKED).await?.id;
        let mut items = items(tx.conn(), id).await?;
        items
            .iter_mut()
            .find(|known| known.id == item)
            .ok_or_else(|| Problem::not_found("item on the menu"))?
            .in_stock = in_stock;
        save(&mut tx, id, &items).await?;
        self.accounts.audit(&mut tx, steward.into(), Action::StockChanged, format!("{item} at {id}")).await?;
        Ok(tx.commit().await?)
    }
}
