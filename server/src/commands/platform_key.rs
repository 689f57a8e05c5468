//! `spile platform-key`.

use accounts::Operator;
use anyhow::Result;

use crate::settings::Settings;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a new key, alone on standard output
    Create {
        /// What to call it in the console and the audit log
        #[arg(long)]
        name: Option<String>,
        #[command(flatten)]
        settings: Settings,
    },
}

impl Command {
    pub async fn run(self) -> Result<()> {
        let Command::Create { name, settings } = self;
        let operator = Operator::command_line();
        let key = super::with_accounts(&settings, async |accounts| {
            accounts.create_platform_key(&operator, name.as_deref()).await
        });
        println!("{}", key.await?.secret);
        Ok(())
    }
}
