//! Finds the database and the secret key that the settings name, and opens them.

use std::{
    fs::{self, DirBuilder, File, OpenOptions, TryLockError},
    io::Write,
    net::SocketAddr,
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{Path, PathBuf},
};

use accounts::{Accounts, Clock, Mailer, SecretKey};
use anyhow::{Context, Result, anyhow, bail};
use db::{Db, Location};
use delivery::{Catalog, CatalogSource};
use url::Url;

use crate::settings::{self, Settings};

const DATABASE_FILE: &str = "spile.db";
const KEY_FILE: &str = "secret.key";

pub fn migrations() -> db::Migrations {
    db::Migrations {
        sqlite: sqlx::migrate!("../migrations/sqlite"),
        postgres: sqlx::migrate!("../migrations/postgres"),
    }
}

pub struct Storage {
    pub location: Location,
    data_dir: PathBuf,
    given_key: Option<SecretKey>,
}

impl Storage {
    pub fn locate(settings: &Settings) -> Result<Self> {
        let data_dir: PathBuf = settings.required(&settings::DATA_DIR)?;
        let location = settings
            .optional(&settings::DATABASE_URL)?
            .unwrap_or_else(|| Location::Sqlite(data_dir.join(DATABASE_FILE)));
        Ok(Storage { location, data_dir, given_key: settings.optional(&settings::SECRET_KEY)? })
    }

    fn database_file(&self, path: &Path) -> Result<PathBuf> {
        let chosen_by = if path.starts_with(&self.data_dir) { settings::DATA_DIR } else { settings::DATABASE_URL };
        create_database_file(path).context(chosen_by.name)
    }

    /// Makes sure that no other process serves the same SQLite file, for as long as the answer is kept.
    pub fn claim(&self) -> Result<Option<File>> {
        let Location::Sqlite(path) = &self.location else { return Ok(None) };
        let lock = private_file(&self.database_file(path)?.with_added_extension("lock"))?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(lock)),
            Err(TryLockError::WouldBlock) => {
                bail!(
                    "another Spile is serving {}. One process serves a SQLite file; use Postgres for several",
                    path.display()
                )
            }
            Err(TryLockError::Error(error)) => Err(error).with_context(|| format!("cannot lock {}", path.display())),
        }
    }

    /// Migrates the database. Links point at `listening`, unless a URL is set.
    pub async fn open(&self, settings: &Settings, clock: Clock, listening: SocketAddr) -> Result<Accounts> {
        let (public_url, mailer) = (public_url(settings, listening)?, mailer(settings)?);
        let (db, secret_key) = self.open_database().await?;
        let accounts = Accounts::open(db, clock, accounts::Settings { secret_key, public_url, mailer }).await.map_err(
            |error| match error {
                accounts::Error::WrongSecretKey if self.next_key_file().is_some_and(|file| file.exists()) => {
                    anyhow!("a change of the secret key was interrupted. Run `spile secret-key change` again")
                }
                accounts::Error::WrongSecretKey => anyhow!("{}: {error}", settings::SECRET_KEY.name),
                other => anyhow!("{other}"),
            },
        )?;
        Ok(accounts)
    }

    /// With a key that has not been checked against it.
    pub async fn open_database(&self) -> Result<(Db, SecretKey)> {
        let _turn = self.wait_for_other_openers()?;
        let secret_key = self.secret_key()?;
        let db = Db::open(&self.location, migrations()).await;
        Ok((db.map_err(|error| anyhow!("cannot open {}: {error}", self.location))?, secret_key))
    }

    /// For a command that has nothing to do with a new database.
    pub fn locate_existing(settings: &Settings) -> Result<Self> {
        let storage = Storage::locate(settings)?;
        match &storage.location {
            Location::Sqlite(path) if !path.exists() => {
                bail!("there is no database at {}. Set {}", path.display(), settings::DATA_DIR.name)
            }
            _ => Ok(storage),
        }
    }

    /// `None` if the key is given as a setting.
    pub fn key_file(&self) -> Option<PathBuf> {
        self.given_key.is_none().then(|| self.data_dir.join(KEY_FILE))
    }

    /// Where a new key waits until the database has been changed to it.
    pub fn next_key_file(&self) -> Option<PathBuf> {
        self.key_file().map(|file| file.with_added_extension("next"))
    }

    /// Where its owner finds the secret key, in words.
    pub fn key_place(&self) -> String {
        self.key_file().map_or(settings::SECRET_KEY.name.into(), |file| file.display().to_string())
    }

    /// SQLite has no lock for migrations, and a command may start together with the server.
    fn wait_for_other_openers(&self) -> Result<Option<File>> {
        let Location::Sqlite(path) = &self.location else { return Ok(None) };
        let folder = File::open(self.database_file(path)?.with_file_name(""))?;
        folder.lock()?;
        Ok(Some(folder))
    }

    fn secret_key(&self) -> Result<SecretKey> {
        let (name, path) = (settings::SECRET_KEY.name, self.data_dir.join(KEY_FILE));
        let database = match (&self.given_key, &self.location) {
            (Some(key), _) => return Ok(key.clone()),
            (None, Location::Sqlite(database)) => database,
            (None, Location::Postgres(_)) => {
                bail!("{name} is required with Postgres: 32 bytes in base64, such as `openssl rand -base64 32` prints")
            }
        };
        if !path.exists() {
            if fs::metadata(database)?.len() > 0 {
                bail!(
                    "{} is missing. Put it back, or set {name} to the key that this database was made with",
                    path.display()
                );
            }
            private_folder(&self.data_dir).context(settings::DATA_DIR.name)?;
            write_whole(&path, &SecretKey::generate().to_base64())?;
        }
        read_key(&path)
    }
}

/// Gives a new database its catalogue, and leaves any other alone.
pub async fn seed_catalog(accounts: &Accounts, settings: &Settings) -> Result<()> {
    let source: CatalogSource = settings.required(&settings::CATALOG)?;
    Catalog::new(accounts.clone()).seed(&source).await.map_err(|error| anyhow!("{}: {error}", settings::CATALOG.name))
}

pub fn read_key(path: &Path) -> Result<SecretKey> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    text.parse().map_err(|error| anyhow!("{}: {error}", path.display()))
}

/// The file is either absent or complete, whatever crashes.
pub fn write_whole(path: &Path, line: &str) -> Result<()> {
    let folder = path.with_file_name(".");
    let mut file = tempfile::NamedTempFile::new_in(&folder)?;
    writeln!(file, "{line}")?;
    file.as_file().sync_all()?;
    file.persist(path).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(File::open(folder)?.sync_all()?)
}

fn private_folder(path: &Path) -> Result<()> {
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(path)
        .with_context(|| format!("cannot make the folder {}", path.display()))
}

fn private_file(path: &Path) -> Result<File> {
    OpenOptions::new()
        .create(true)
        .append(true)
        .mode(0o600)
        .open(path)
        .with_context(|| format!("cannot open {}", path.display()))
}

/// Answers its real path, however it was named.
fn create_database_file(path: &Path) -> Result<PathBuf> {
    // Closing any handle on a file drops SQLite's locks on it, so one that exists is left alone.
    if !path.exists() {
        private_folder(path.parent().unwrap_or(Path::new("")))?;
        private_file(path)?;
    }
    Ok(path.canonicalize()?)
}

fn public_url(settings: &Settings, listening: SocketAddr) -> Result<String> {
    let origin = |text: &str| {
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/");
        url.map(|url| url.origin().ascii_serialization())
            .ok_or("expected a URL with no path, such as https://webhooks.example.com")
    };
    let host =
        if listening.ip().is_unspecified() { format!("localhost:{}", listening.port()) } else { listening.to_string() };
    Ok(settings.read(&settings::PUBLIC_URL, origin)?.unwrap_or(format!("http://{host}")))
}

fn mailer(settings: &Settings) -> Result<Option<Mailer>> {
    let sender =
        |text: &str| text.parse().map_err(|_| "expected an address, such as `Webhooks <webhooks@example.com>`");
    let from = settings.read(&settings::MAIL_FROM, sender)?;
    settings.read(&settings::SMTP_URL, |url| {
        let from = from.ok_or(format!("{} is required with it", settings::MAIL_FROM.name))?;
        Mailer::new(url, from).ok_or("expected smtps://USER:PASSWORD@HOST or smtp://HOST:PORT".to_owned())
    })
}
