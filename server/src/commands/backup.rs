//! `spile backup`.

use std::{fs::File, path::PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::Builder;

use crate::{settings::Settings, storage::Storage};

#[derive(clap::Args)]
pub struct Command {
    /// The file to make. It must not exist yet
    file: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

impl Command {
    pub async fn run(self) -> Result<()> {
        let (storage, name) = (Storage::locate_existing(&self.settings)?, self.file.display());
        let db::Location::Sqlite(database) = &storage.location else {
            bail!("this backs up SQLite. For Postgres, use pg_dump")
        };
        ensure!(!self.file.exists(), "{name} exists already, and a backup overwrites nothing");
        // It gets its name only once it is whole.
        let folder = std::path::absolute(&self.file)?.with_file_name(".");
        ensure!(folder.is_dir(), "cannot write {name}: its folder does not exist");
        let copy = Builder::new()
            .prefix(".spile-backup-")
            .tempfile_in(&folder)
            .with_context(|| format!("cannot write {name}"))?;
        db::snapshot(database, copy.path().to_str().context("the path must be in UTF-8")?)
            .await
            .with_context(|| format!("cannot write {name}"))?;
        copy.as_file().sync_all()?;
        copy.persist_noclobber(&self.file).with_context(|| format!("cannot write {name}"))?;
        File::open(folder)?.sync_all()?;
        println!(
            "Wrote {name}. Keep the secret key too ({}): the backup does not open without it.",
            storage.key_place()
        );
        Ok(())
    }
}
