//! `spile secret-key`.

use std::time::UNIX_EPOCH;

use accounts::SecretKey;
use anyhow::{Context, Result, anyhow, ensure};

use crate::{
    settings::{self, Settings},
    storage::{Storage, read_key, write_whole},
};

const NEW_KEY: &str = "SPILE_NEW_SECRET_KEY";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Re-encrypt what is stored under a new key, with every node stopped. If interrupted, run it again
    ///
    /// The new key is SPILE_NEW_SECRET_KEY. One that is kept in the data folder is generated otherwise.
    Change(Settings),
}

impl Command {
    pub async fn run(self) -> Result<()> {
        let Command::Change(settings) = self;
        let storage = Storage::locate_existing(&settings)?;
        let _stopped = storage.claim().context("stop the server first")?;
        let given = std::env::var(NEW_KEY).ok().filter(|key| !key.trim().is_empty());
        let given =
            given.map(|key| key.parse::<SecretKey>().map_err(|error| anyhow!("{NEW_KEY}: {error}"))).transpose()?;
        let (db, old) = storage.open_database().await?;
        let files = storage.key_file().zip(storage.next_key_file());
        // The new key is on disk before the database needs it.
        let new = match &files {
            Some((_, next)) if next.exists() => {
                let waiting = read_key(next)?;
                let is_the_same = given.is_none_or(|given| given.to_base64() == waiting.to_base64());
                ensure!(
                    is_the_same,
                    "an earlier change was interrupted. Finish it first, by running this without {NEW_KEY}"
                );
                waiting
            }
            Some((_, next)) => {
                write_whole(next, &given.unwrap_or_else(SecretKey::generate).to_base64())?;
                read_key(next)?
            }
            None => given.with_context(|| format!("{NEW_KEY} is required: 32 bytes in base64"))?,
        };
        let changed = delivery::change_secret_key(&db, &old, &new).await;
        db.close().await;
        let endpoints = changed?;
        println!("The database is under the new key. Endpoints re-encrypted now: {endpoints}.");
        match files {
            Some((file, next)) => {
                let kept = file.with_added_extension(format!("until-{}", UNIX_EPOCH.elapsed()?.as_millis()));
                write_whole(&kept, &old.to_base64())?;
                std::fs::rename(next, &file)?;
                println!(
                    "The new key is in {}. Earlier backups need the old one, which is in {}.",
                    file.display(),
                    kept.display()
                );
            }
            None => {
                println!("Set {} to it on every node. Earlier backups need the old one.", settings::SECRET_KEY.name)
            }
        }
        Ok(())
    }
}
