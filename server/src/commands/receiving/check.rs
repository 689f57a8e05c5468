//! `spile check`: the handler check, from a laptop or a CI job.

use std::{process::ExitCode, sync::Arc};

use accounts::{Clock, SystemTime};
use anyhow::{Context, Result, anyhow};
use delivery::{Subject, SystemResolver};
use model::Profile;

use super::{Registration, SIGNING_SECRET, http_url, secret_from};
use crate::{
    node::delivery_settings,
    settings::{self, Settings},
};

#[derive(clap::Args)]
#[command(after_help = "SPILE_SIGNING_SECRET holds the endpoint's secret. It exits 1 unless the check passes.")]
pub struct Command {
    /// The handler. For maple it is also the URL that is signed, unless --notification-url says otherwise
    url: String,
    /// maple, sayren or standard
    #[arg(long, value_name = "NAME", default_value = "maple")]
    profile: Profile,
    #[command(flatten)]
    registration: Registration,
    /// Print the report as the API answers it
    #[arg(long)]
    json: bool,
}

impl Command {
    pub async fn run(self) -> Result<ExitCode> {
        let target = http_url(&self.url).map_err(|expected| anyhow!("{expected}"))?;
        let format = self.registration.format(self.profile, Some(&self.url))?;
        let key = format
            .key(&secret_from(SIGNING_SECRET)?)
            .with_context(|| format!("{SIGNING_SECRET} is not a secret of the {} profile", self.profile))?;
        let (endpoint_id, url) = match &format {
            signature::Profile::Maple { subscription_id, notification_url } => {
                (&**subscription_id, &**notification_url)
            }
            _ => Default::default(),
        };
        // The address guard protects a server from its users. Here the user names a handler of their own.
        let mut settings = Settings::from_environment();
        settings.set(&settings::ALLOW_TARGETS, "0.0.0.0/0,::/0");
        let settings = delivery_settings(&settings, Arc::new(SystemResolver::new()?))?;
        let subject = Subject { profile: self.profile, endpoint_id, url, keys: &[key] };
        let result = subject.check_from_here(&target, &settings, &Clock::new(Arc::new(SystemTime))).await?;

        if self.json {
            println!("{}", serde_json::to_string_pretty(&result)?);
        } else {
            for probe in &result.probes {
                let status = probe.response_status.map_or("-".into(), |status| status.to_string());
                println!("{:<13}{:<16}{status:<5}{}", probe.verdict.as_str(), probe.name.as_str(), probe.advice);
            }
            println!("\n{}", if result.passed { "The handler passed." } else { "The handler did not pass." });
        }
        Ok(if result.passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
