//! `spile catalog`.

use accounts::Operator;
use anyhow::Result;
use delivery::{Catalog, CatalogSource};

use crate::settings::{CATALOG, Settings};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add or change event types, all or none
    Import {
        /// A catalogue that ships with Spile, or a JSON file that lists event types
        #[arg(value_name = "NAME_OR_FILE")]
        source: CatalogSource,
        #[command(flatten)]
        settings: Settings,
    },
}

impl Command {
    pub async fn run(self) -> Result<()> {
        let Command::Import { source, mut settings } = self;
        // The first catalogue must come before this one, or it would later overwrite it.
        settings.set(&CATALOG, settings.given(&CATALOG).unwrap_or(CATALOG.default).to_owned());
        let operator = Operator::command_line();
        let count = super::with_accounts(&settings, async |accounts| {
            Catalog::new(accounts.clone()).import(&operator, &source).await
        })
        .await?;
        println!("Imported {count} event type{}.", if count == 1 { "" } else { "s" });
        Ok(())
    }
}
