//! `spile copy`.

use anyhow::{Context, Result, anyhow, ensure};
use db::{Db, Location};
use indicatif::{ProgressBar, ProgressStyle};

use crate::{
    settings::{self, Settings},
    storage::{Storage, migrations},
};

#[derive(clap::Args)]
pub struct Command {
    /// A Postgres database that Spile has not been started on
    #[arg(long, value_name = "POSTGRES_URL")]
    to: String,
    #[command(flatten)]
    settings: Settings,
}

impl Command {
    pub async fn run(self) -> Result<()> {
        // Parsed here, because clap's error would repeat a password.
        let place = self.to.parse().ok().filter(|place| matches!(place, Location::Postgres(_)));
        let place = place.context("--to: expected postgres://USER:PASSWORD@HOST/DATABASE")?;
        let storage = Storage::locate_existing(&self.settings)?;
        ensure!(
            matches!(storage.location, Location::Sqlite(_)),
            "this copies from SQLite, and the settings name {}",
            storage.location
        );
        let _stopped = storage.claim().context("stop the server first")?;
        let (from, _) = storage.open_database().await?;
        let to = Db::open(&place, migrations()).await.map_err(|error| anyhow!("cannot open {place}: {error}"))?;
        let is_used = to.query("SELECT 1 FROM installation LIMIT 1").exists().await?;
        ensure!(!is_used, "{place} holds an installation already. Copy into an empty database");

        let style = ProgressStyle::with_template("{msg:16} {wide_bar} {human_pos} of {human_len} rows, {eta} left")?;
        let bar = ProgressBar::no_length().with_style(style);
        let copied = from
            .copy_to(&to, &|table, done, total| {
                if bar.is_hidden() && bar.message() != table {
                    eprintln!("{done} of {total} rows; copying {table}");
                }
                bar.set_message(table.to_owned());
                bar.set_length(total);
                bar.set_position(done);
            })
            .await;
        bar.finish_and_clear();
        let rows = copied.map_err(|error| anyhow!("nothing was copied: {error}"))?;
        tokio::join!(from.close(), to.close());
        println!("Copied {rows} rows to {place}, and every table's count agrees.");
        println!(
            "Serve with {} set to it, and {} set to the key in {}.",
            settings::DATABASE_URL.name,
            settings::SECRET_KEY.name,
            storage.key_place()
        );
        Ok(())
    }
}
