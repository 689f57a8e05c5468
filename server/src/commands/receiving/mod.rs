//! The receiver's commands, and what they share.

pub mod check;
pub mod gate;
pub mod listen;
mod review;
pub mod verify;

use anyhow::{Context, Result, bail};
use model::Profile;
use url::Url;

const SIGNING_SECRET: &str = "SPILE_SIGNING_SECRET";

/// Secrets come from the environment only: a flag would show in the list of processes.
fn secret_from(variable: &str) -> Result<String> {
    let secret = std::env::var(variable).unwrap_or_default().trim().to_owned();
    if secret.is_empty() {
        bail!("{variable} is empty or not set");
    }
    Ok(secret)
}

/// A URL as people type one for their own machine: `localhost:3000/hook` means `http://`.
fn http_url(text: &str) -> Result<Url, String> {
    let text = text.trim();
    let url = Url::parse(&if text.contains("://") { text.to_owned() } else { format!("http://{text}") });
    url.ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or("expected a URL such as http://localhost:3000/hook".into())
}

/// For a handler that the user named. A redirect is an answer, as it is to the sender.
pub fn handler_client() -> reqwest::ClientBuilder {
    reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none())
}

/// What `maple` signs beside the time and the body.
#[derive(clap::Args)]
struct Registration {
    /// For maple: the endpoint's id (dws_…)
    #[arg(long, value_name = "ID")]
    subscription_id: Option<String>,
    /// For maple: the endpoint's URL, exactly as it was registered
    #[arg(long, value_name = "URL")]
    notification_url: Option<String>,
}

impl Registration {
    /// `likely_url` stands in for a URL that was not given.
    fn format(&self, profile: Profile, likely_url: Option<&str>) -> Result<signature::Profile> {
        Ok(match profile {
            Profile::Sayren => signature::Profile::Sayren,
            Profile::Standard => signature::Profile::Standard,
            Profile::Maple => signature::Profile::Maple {
                subscription_id: self
                    .subscription_id
                    .as_deref()
                    .context("maple signs the endpoint's id: give --subscription-id")?
                    .trim()
                    .into(),
                notification_url: self
                    .notification_url
                    .as_deref()
                    .or(likely_url)
                    .context("maple signs the endpoint's URL: give --notification-url")?
                    .trim()
                    .into(),
            },
        })
    }
}
