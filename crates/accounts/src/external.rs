//! External ids: the platform's own names for its organizations, apps and locations.

use std::{collections::HashMap, fmt::Display, str::FromStr};

use model::{AppId, Id, LocationId, OrganizationId, Problem, Reference, limits};

use crate::{Accounts, Result, text};

const FIELD: &str = "external_id";

/// The id of something that can have an external one.
pub trait Named: Id + FromStr + Display + Send {
    const TABLE: &str;
}

impl Named for OrganizationId {
    const TABLE: &str = "organizations";
}

impl Named for AppId {
    const TABLE: &str = "apps";
}

impl Named for LocationId {
    const TABLE: &str = "locations";
}

pub fn checked_external_id<I: Named>(given: Option<&Reference>) -> std::result::Result<Option<String>, Problem> {
    let Some(given) = given.map(Reference::as_str) else { return Ok(None) };
    // A client would take these two in a path for steps within it.
    if given.parse::<I>().is_ok() || [".", ".."].contains(&given) {
        return Err(Problem::invalid(FIELD, "This could be mistaken for another id. Use one of your own."));
    }
    text::line(FIELD, given, limits::NAME_CHARS).map(Some)
}

impl Accounts {
    /// Turns each external id that exists into the id. It grants nothing: the operation still checks the rights.
    pub async fn resolve_all<I: Named>(&self, mut references: Vec<&mut Reference>) -> Result<()> {
        references.retain(|reference| reference.as_str().parse::<I>().is_err() && !reference.as_str().contains('\0'));
        let sql = ["SELECT external_id, id FROM", I::TABLE, "WHERE external_id IN (?)"];
        if !references.is_empty() {
            let names: Vec<&str> = references.iter().map(|reference| reference.as_str()).collect();
            let found: Vec<(String, AppId)> = self.db.conn().among(sql, names).all().await?;
            let found: HashMap<String, I> =
                found.into_iter().map(|(name, id)| (name, I::from_bits(id.bits()))).collect();
            for reference in references {
                if let Some(id) = found.get(reference.as_str()) {
                    *reference = Reference::new(id);
                }
            }
        }
        Ok(())
    }

    pub async fn resolve<I: Named>(&self, mut reference: Reference) -> Result<I> {
        self.resolve_all::<I>(vec![&mut reference]).await?;
        Ok(reference.id())
    }

    /// A segment of a path, as an id if the segment `before` it says that it names one of these.
    pub async fn resolve_segment(&self, before: &str, segment: &str) -> Result<String> {
        let reference = Reference::new(segment);
        Ok(match before {
            "organizations" => self.resolve::<OrganizationId>(reference).await?.to_string(),
            "apps" | "grants" | "developers" => self.resolve::<AppId>(reference).await?.to_string(),
            "locations" => self.resolve::<LocationId>(reference).await?.to_string(),
            _ => segment.to_owned(),
        })
    }
}

/// What has this external id, for a creation that found it taken.
pub async fn with_external_id<I: Named, T: db::Row>(tx: &mut db::Tx, external_id: Option<&str>) -> Result<Option<T>> {
    Ok(tx.query(["SELECT * FROM", I::TABLE, "WHERE external_id = $1"]).bind(external_id).optional().await?)
}
