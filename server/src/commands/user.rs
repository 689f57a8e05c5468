//! `spile user`.

use accounts::Operator;
use anyhow::{Result, ensure};

use super::with_accounts;
use crate::settings::Settings;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a link that sets a new password, for each account that has this address
    ResetLink {
        email: String,
        #[command(flatten)]
        settings: Settings,
    },
    /// Print a link that makes whoever follows it an operator
    OperatorLink(Settings),
    /// Take an operator's rights away, and sign them out
    RemoveOperator {
        email: String,
        #[command(flatten)]
        settings: Settings,
    },
}

impl Command {
    pub async fn run(self) -> Result<()> {
        let operator = Operator::command_line();
        match self {
            Command::ResetLink { email, settings } => {
                let links =
                    with_accounts(&settings, async |accounts| accounts.reset_links(&operator, &email).await).await?;
                ensure!(!links.is_empty(), "no account has the address {email}");
                for (account, url) in links {
                    eprintln!("{account}; good once, for an hour:");
                    println!("{url}");
                }
            }
            Command::RemoveOperator { email, settings } => {
                with_accounts(&settings, async |accounts| accounts.remove_operator(&operator, &email).await).await?;
                println!("{email} is no longer an operator. The platform keys that they made still work.");
            }
            Command::OperatorLink(settings) => {
                println!(
                    "{}",
                    with_accounts(&settings, async |accounts| accounts.operator_link(&operator).await).await?
                );
            }
        }
        Ok(())
    }
}
