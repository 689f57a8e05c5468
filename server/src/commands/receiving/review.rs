//! `spile gate review`.

use std::io::Write;

use anyhow::{Result, anyhow, bail, ensure};
use gate::Review;
use model::Time;

/// Which inbox.
#[derive(clap::Args)]
pub struct Inbox {
    /// The inbox: sqlite://PATH or postgres://…
    #[arg(
        long,
        value_name = "URL",
        env = "SPILE_GATE_DATABASE_URL",
        hide_env_values = true,
        default_value = "sqlite://spile-gate.db"
    )]
    pub database: String,
    /// Gates of one name share an inbox; give different receivers different names
    #[arg(long, default_value = "default")]
    pub name: String,
}

#[derive(clap::Args)]
pub struct Command {
    /// Print this event's body
    #[arg(long, value_name = "ID", group = "decision")]
    show: Option<String>,
    /// Have the running gate give this event to the handler
    #[arg(long, value_name = "ID", group = "decision")]
    release: Option<String>,
    /// Drop this event for good
    #[arg(long, value_name = "ID", group = "decision")]
    discard: Option<String>,
    #[command(flatten)]
    inbox: Inbox,
}

impl Command {
    pub async fn run(self) -> Result<()> {
        // Opening would make an empty inbox, and "nothing is waiting" would then be a lie.
        if let Ok(db::Location::Sqlite(path)) = self.inbox.database.parse() {
            ensure!(
                path.exists(),
                "there is no inbox at {}. Run this in the gate's folder, or give --database",
                path.display()
            );
        }
        let review = Review::open(&self.inbox.database, &self.inbox.name).await?;
        let failed = |error| anyhow!("{error}");
        let Some(id) = [&self.show, &self.release, &self.discard].into_iter().flatten().next().map(|id| id.trim())
        else {
            let waiting = review.list().await.map_err(failed)?;
            if waiting.is_empty() {
                println!("Nothing is held or dead.");
            }
            for event in waiting {
                let since = Time::from_millis(event.updated_at).to_field();
                println!("{}\t{}\t{}\t{since}Z\t{}", event.id, event.state, event.event_type, event.reason);
            }
            return Ok(());
        };
        let said = match (&self.show, &self.release) {
            (Some(_), _) => review.body(id).await.map_err(failed)?,
            (_, Some(_)) => review
                .release(id)
                .await
                .map_err(failed)?
                .then(|| "Released: the running gate will give it to the handler.\n".into()),
            _ => review.discard(id).await.map_err(failed)?.then(|| "Discarded.\n".into()),
        };
        let Some(said) = said else { bail!("nothing with the id {id} is held or dead") };
        Ok(std::io::stdout().write_all(&said)?)
    }
}
