//! Loads a whole catalogue: one that ships with Spile, or a JSON file.

use std::{str::FromStr, sync::LazyLock};

use accounts::{Error, Operator, Result, json};
use db::Tx;
use model::{Action, Problem};

use super::{Catalog, EventTypeChange, save::save_type};

const RESTAURANT: &[u8] = include_bytes!("../../catalogs/restaurant.json");
const SHIPPED: [(&str, &[u8]); 3] =
    [("restaurant", RESTAURANT), ("commerce", include_bytes!("../../catalogs/commerce.json")), ("none", b"[]")];

/// The types that Spile emits itself.
fn emitted_types() -> Vec<EventTypeChange> {
    let mut types: Vec<EventTypeChange> = json::parse(RESTAURANT).expect("the shipped catalogue is well formed");
    types.retain(|entry| {
        entry.name.iter().any(|name| ["order.", "store.", "menu."].iter().any(|own| name.starts_with(own)))
    });
    types
}

/// A type that Spile emits keeps its scope, or a change to the catalogue could expose orders.
pub(super) fn fixed_scope(name: &str) -> Option<Option<String>> {
    static EMITTED: LazyLock<Vec<EventTypeChange>> = LazyLock::new(emitted_types);
    EMITTED.iter().find(|entry| entry.name.as_deref() == Some(name)).map(|entry| entry.scope.clone().flatten())
}

/// A catalogue that has been read, and not yet checked: a JSON list of event types.
#[derive(Clone)]
pub struct CatalogSource {
    name: String,
    json: Vec<u8>,
}

impl FromStr for CatalogSource {
    type Err = String;

    fn from_str(name: &str) -> std::result::Result<Self, String> {
        let json = match SHIPPED.iter().find(|(shipped, _)| shipped.eq_ignore_ascii_case(name.trim())) {
            Some((_, json)) => json.to_vec(),
            None => std::fs::read(name).map_err(|error| {
                format!(
                    "expected {}, or a JSON file that can be read: {error}",
                    SHIPPED.map(|(name, _)| name).join(", ")
                )
            })?,
        };
        Ok(CatalogSource { name: name.to_owned(), json })
    }
}

impl CatalogSource {
    async fn save(&self, tx: &mut Tx) -> Result<usize> {
        let entries: Vec<EventTypeChange> = json::parse(&self.json).map_err(|problem| Problem {
            message: format!(
                r#"{problem} A catalogue is a list such as [{{"type": "invoice.paid", "description": "…"}}]."#
            ),
            ..problem
        })?;
        let mut seen = std::collections::HashSet::new();
        let count = entries.len();
        for (index, mut entry) in entries.into_iter().enumerate() {
            let place = format!("[{index}]");
            let name = entry.name.take().ok_or_else(|| Problem::required("type").inside(&place))?;
            if !seen.insert(name.trim().to_owned()) {
                return Err(Problem::invalid("type", format!("{name} is listed twice.")).inside(&place).into());
            }
            save_type(tx, &name, entry).await.map_err(|error| match error {
                Error::Refused(problem) => problem.inside(&place).into(),
                other => other,
            })?;
        }
        Ok(count)
    }
}

impl Catalog {
    /// Adds or changes every type in `source`, or none. Answers how many it holds.
    pub async fn import(&self, operator: &Operator, source: &CatalogSource) -> Result<usize> {
        let mut tx = self.accounts.db.begin().await?;
        let count = source.save(&mut tx).await?;
        self.accounts.audit(&mut tx, operator.into(), Action::EventTypeSaved, source.name.clone()).await?;
        tx.commit().await?;
        Ok(count)
    }

    /// Brings in those of the types that Spile emits itself which the catalogue lacks.
    pub async fn add_emitted_types(&self, tx: &mut Tx) -> Result<()> {
        let present: Vec<String> = tx.query("SELECT name FROM event_types").column().await?;
        for mut entry in emitted_types() {
            if let Some(name) = entry.name.take().filter(|name| !present.contains(name)) {
                save_type(tx, &name, entry).await?;
            }
        }
        Ok(())
    }

    /// Gives a new database its first catalogue, and leaves any other alone.
    pub async fn seed(&self, source: &CatalogSource) -> Result<()> {
        let mut tx = self.accounts.db.begin().await?;
        if self.accounts.record_once(&mut tx, "first_catalog", &source.name).await? {
            source.save(&mut tx).await?;
        }
        Ok(tx.commit().await?)
    }
}
