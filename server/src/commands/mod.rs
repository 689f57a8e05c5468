//! The command line.

mod backup;
mod catalog;
mod copy;
mod demo;
mod platform_key;
mod receiving;
mod secret_key;
mod serve;
mod user;

use std::{io::IsTerminal, process::ExitCode, sync::Arc};

use accounts::{Accounts, Clock, SystemTime};
use anyhow::Result;
use clap::Parser;
use tracing_subscriber::{EnvFilter, filter::LevelFilter};

use crate::{
    node::listen_address,
    settings::{self, Settings},
    storage::{Storage, seed_catalog},
};

/// Takes a platform's events and delivers them, signed, to its partners.
#[derive(Parser)]
#[command(name = "spile", version)]
pub enum Command {
    /// Run the console, the APIs and the sender
    Serve(Settings),
    /// Run a server with a partner, a receiver and live events, on a temporary database
    #[command(mut_args = demo::hide_if_ignored, after_help = None::<&str>)]
    Demo(Settings),
    /// Manage the keys that open /platform/v1
    #[command(subcommand)]
    PlatformKey(platform_key::Command),
    /// Manage the catalogue of event types
    #[command(subcommand)]
    Catalog(catalog::Command),
    /// Let people into the console, or out of it
    #[command(subcommand)]
    User(user::Command),
    /// Write a consistent copy of the SQLite database, beside a running server
    Backup(backup::Command),
    /// Move a stopped SQLite installation to Postgres
    Copy(copy::Command),
    /// Manage the key that encrypts endpoints' secrets
    #[command(subcommand)]
    SecretKey(secret_key::Command),
    /// Put the five gates in front of a handler in any language
    Gate(Box<receiving::gate::Command>),
    /// Check that a handler verifies what it is sent
    Check(receiving::check::Command),
    /// Forward a sandbox's webhooks to a handler on this machine
    Listen(receiving::listen::Command),
    /// Say why a captured request's signature fails
    Verify(receiving::verify::Command),
}

impl Command {
    pub async fn run(self) -> Result<ExitCode> {
        match self {
            Command::Serve(settings) => serve::run(settings).await?,
            Command::Demo(settings) => demo::run(settings).await?,
            Command::PlatformKey(command) => command.run().await?,
            Command::Catalog(command) => command.run().await?,
            Command::User(command) => command.run().await?,
            Command::Backup(command) => command.run().await?,
            Command::Copy(command) => command.run().await?,
            Command::SecretKey(command) => command.run().await?,
            Command::Gate(command) => command.run().await?,
            Command::Listen(command) => command.run().await?,
            Command::Check(command) => return command.run().await,
            Command::Verify(command) => return command.run(),
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Runs `work` on the database, before or beside a running server.
async fn with_accounts<T>(settings: &Settings, work: impl AsyncFnOnce(&Accounts) -> accounts::Result<T>) -> Result<T> {
    let storage = Storage::locate(settings)?;
    // Run from the wrong folder, a command would otherwise seem to work.
    if let db::Location::Sqlite(path) = &storage.location
        && !path.exists()
    {
        eprintln!("Making a new database at {}", path.display());
    }
    let accounts = storage.open(settings, Clock::new(Arc::new(SystemTime)), listen_address(settings)?).await?;
    // Otherwise the choice is left to the server's first start.
    if settings.given(&settings::CATALOG).is_some() {
        seed_catalog(&accounts, settings).await?;
    }
    let result = work(&accounts).await;
    accounts.db.close().await;
    Ok(result?)
}

model::text_enum! {
    enum LogFormat {
        Text = "text",
        Json = "json",
    }
}

/// A lone word that is not a level would be taken for a module's name, and turn every log off.
fn log_filter(text: &str) -> std::result::Result<EnvFilter, String> {
    let is_whole = text.split(',').all(|part| part.contains('=') || part.trim().parse::<LevelFilter>().is_ok());
    let filter = text.parse().ok().filter(|_| is_whole);
    filter.ok_or(format!("expected a level such as info, or info,spile_delivery=debug, not {text:?}"))
}

/// Logs go to standard error, which leaves standard output to what a command prints for its user.
fn start_logging(settings: &Settings) -> Result<()> {
    let filter = settings.read(&settings::LOG, log_filter)?.unwrap_or_default();
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr);
    match settings.required(&settings::LOG_FORMAT)? {
        LogFormat::Text => logs.with_ansi(std::io::stderr().is_terminal()).init(),
        LogFormat::Json => logs.json().flatten_event(true).with_span_list(false).init(),
    }
    Ok(())
}
