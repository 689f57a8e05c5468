//! A database that lasts for one test.

use std::{collections::BTreeMap, path::PathBuf, thread};

use sqlx::{AssertSqlSafe, Connection, PgConnection, Row, SqliteConnection};
use tempfile::TempDir;
use url::Url;

const SERVER_VARIABLE: &str = "SPILE_TEST_POSTGRES_URL";

#[derive(Clone, Copy, PartialEq)]
pub enum Engine {
    Sqlite,
    Postgres,
}

/// Dropping it removes the database and the folder.
pub struct Scratch {
    folder: TempDir,
    /// The server's URL and the database's name.
    postgres: Option<(String, String)>,
}

impl Scratch {
    pub fn new(engine: Engine) -> Self {
        let postgres = (engine == Engine::Postgres).then(|| {
            let server = std::env::var(SERVER_VARIABLE).unwrap_or_else(|_| {
                panic!("{SERVER_VARIABLE} is not set. Run scripts/test, which starts a Postgres for the tests.")
            });
            let name = format!("spile_test_{:016x}", rand::random::<u64>());
            administer(&server, format!("CREATE DATABASE {name}")).expect("a new Postgres database");
            (server, name)
        });
        Scratch { folder: TempDir::new().unwrap(), postgres }
    }

    pub fn folder(&self) -> PathBuf {
        self.folder.path().into()
    }

    pub fn database(&self) -> Database {
        match &self.postgres {
            None => {
                let url = format!("sqlite://{}", self.folder().join("data/spile.db").display());
                Database { engine: Engine::Sqlite, url }
            }
            Some((server, name)) => {
                let mut url = Url::parse(server).unwrap();
                url.set_path(name);
                Database { engine: Engine::Postgres, url: url.into() }
            }
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if let Some((server, name)) = &self.postgres {
            let dropped = administer(server, format!("DROP DATABASE {name} WITH (FORCE)"));
            assert!(dropped.is_ok() || thread::panicking(), "cannot drop {name}: {dropped:?}");
        }
    }
}

fn administer(server: &str, sql: String) -> sqlx::Result<()> {
    let work = async {
        let mut connection = PgConnection::connect(server).await?;
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await?;
        connection.close().await
    };
    // On a thread of its own, so that it works inside a test's runtime too.
    let run = || tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(work);
    thread::scope(|scope| scope.spawn(run).join().unwrap())
}

/// A way past the APIs, for what they cannot show or cause.
pub struct Database {
    pub engine: Engine,
    pub url: String,
}

impl Database {
    /// Runs a statement, and answers the first column of its rows.
    pub async fn sql(&self, sql: &str) -> Vec<i64> {
        let text = AssertSqlSafe(sql.to_owned());
        let rows = match self.engine {
            Engine::Sqlite => {
                sqlx::query_scalar(text).fetch_all(&mut SqliteConnection::connect(&self.url).await.unwrap()).await
            }
            Engine::Postgres => {
                sqlx::query_scalar(text).fetch_all(&mut PgConnection::connect(&self.url).await.unwrap()).await
            }
        };
        rows.unwrap_or_else(|error| panic!("{sql}: {error}"))
    }

    /// Runs a dump's statements.
    pub async fn load(&self, dump: String) {
        let (statements, url) = (sqlx::raw_sql(AssertSqlSafe(dump)), &self.url);
        if self.engine == Engine::Sqlite {
            statements
                .execute(&mut SqliteConnection::connect(&format!("{url}?mode=rwc")).await.unwrap())
                .await
                .unwrap();
        } else {
            statements.execute(&mut PgConnection::connect(url).await.unwrap()).await.unwrap();
        }
    }

    /// Every row of a statement, as the bytes of its values.
    async fn rows(&self, sql: &str) -> Vec<String> {
        let text = AssertSqlSafe(sql.to_owned());
        let joined = |values: Vec<Option<Vec<u8>>>| {
            String::from_utf8_lossy(&values.into_iter().flatten().collect::<Vec<_>>().join(&b' ')).into_owned()
        };
        match self.engine {
            Engine::Sqlite => {
                let rows = sqlx::query(text).fetch_all(&mut SqliteConnection::connect(&self.url).await.unwrap()).await;
                rows.unwrap()
                    .iter()
                    .map(|row| joined((0..row.len()).map(|at| row.get_unchecked(at)).collect()))
                    .collect()
            }
            Engine::Postgres => {
                let rows = sqlx::query(text).fetch_all(&mut PgConnection::connect(&self.url).await.unwrap()).await;
                rows.unwrap()
                    .iter()
                    .map(|row| joined((0..row.len()).map(|at| row.get_unchecked(at)).collect()))
                    .collect()
            }
        }
    }

    /// Every table's rows.
    pub async fn dump(&self) -> BTreeMap<String, Vec<String>> {
        let tables = match self.engine {
            Engine::Sqlite => "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'",
            Engine::Postgres => "SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'",
        };
        let mut dump = BTreeMap::new();
        for table in self.rows(tables).await {
            let rows = self.rows(&format!("SELECT * FROM {table}")).await;
            dump.insert(table, rows);
        }
        dump
    }

    pub async fn tables_holding(&self, text: &str) -> Vec<String> {
        let dump = self.dump().await.into_iter();
        dump.filter(|(_, rows)| rows.iter().any(|row| row.contains(text))).map(|(table, _)| table).collect()
    }

    pub async fn comes_to(&self, rows: &str, expected: i64) {
        super::eventually(async || {
            let count = self.count(rows).await;
            (count == expected).then_some(()).ok_or(format!("{count} of {rows}, not {expected}"))
        })
        .await;
    }

    /// Cuts every connection to this one Postgres database and refuses new ones, or lets them in again.
    pub async fn set_reachable(&self, reachable: bool) {
        let name = Url::parse(&self.url).unwrap().path()[1..].to_owned();
        let server = Database { engine: Engine::Postgres, url: std::env::var(SERVER_VARIABLE).unwrap() };
        server.sql(&format!("ALTER DATABASE {name} ALLOW_CONNECTIONS {reachable}")).await;
        if !reachable {
            let ended = "SELECT count(pg_terminate_backend(pid, 5000)) FROM pg_stat_activity";
            server.sql(&format!("{ended} WHERE datname = '{name}'")).await;
        }
    }

    /// `rows` is a table's name, with a `WHERE` if need be.
    pub async fn count(&self, rows: &str) -> i64 {
        self.sql(&format!("SELECT count(*) FROM {rows}")).await[0]
    }
}
