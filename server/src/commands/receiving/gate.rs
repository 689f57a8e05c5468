//! `spile gate`: the five gates as a proxy, in front of a handler in any language.

use std::{collections::BTreeMap, net::SocketAddr, path::PathBuf, time::Duration};

use anyhow::{Context, Result, anyhow};
use axum::{
    Router,
    http::{HeaderName, header},
};
use gate::{BoxError, Event, Gate, OpenError};
use model::Profile;
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio_util::sync::CancellationToken;
use url::Url;

use super::{Registration, handler_client, http_url, review, secret_from};
use crate::{
    commands::{serve, start_logging},
    http, node,
    settings::{Settings, duration},
};

const SECRETS: &str = "SPILE_GATE_SECRETS";
/// The steps that are finished: sent to the handler, which names more in its answer, whatever its status.
const STEPS: HeaderName = HeaderName::from_static("spile-gate-steps");
const EVENT_ID: HeaderName = HeaderName::from_static("spile-gate-event-id");
const ANSWER_BYTES: usize = 64 * 1024;

#[derive(clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    after_help = "SPILE_GATE_SECRETS holds the signing secrets, separated by commas."
)]
pub struct Command {
    #[command(subcommand)]
    review: Option<Sub>,
    /// The address and port to listen on
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8090", value_parser = node::socket_address)]
    listen: SocketAddr,
    /// The handler, which gets each event's body unchanged, and succeeds by answering 2xx
    #[arg(long, value_name = "URL", required = true, value_parser = http_url)]
    forward_to: Option<Url>,
    /// maple, sayren or standard
    #[arg(long, value_name = "NAME", default_value = "maple")]
    profile: Profile,
    #[command(flatten)]
    registration: Registration,
    /// The types to allow, separated by commas; another is kept as a dead letter [default: all]
    #[arg(long, value_delimiter = ',')]
    types: Vec<String>,
    /// A JSON file of schemas for data: an object by type, or a catalogue as the API lists it
    #[arg(long, value_name = "FILE")]
    schemas: Option<PathBuf>,
    /// A JSON pointer to the event's version, such as /data/version
    #[arg(long, value_name = "POINTER", requires = "versions")]
    version_field: Option<String>,
    /// The versions to accept, separated by commas; another is kept as a dead letter
    #[arg(long, value_delimiter = ',', requires = "version_field")]
    versions: Vec<String>,
    /// For a sender without event ids: JSON pointers, separated by commas, whose values identify an event
    #[arg(long, value_name = "POINTERS", value_delimiter = ',')]
    dedupe_key: Vec<String>,
    /// Answer 202 once an event is in the inbox, and run the handler afterwards, with retries
    #[arg(long)]
    queued: bool,
    /// The gaps between the tries of a queued event [default: 5s,30s,2m,10m,1h]
    #[arg(long, value_name = "GAPS", value_delimiter = ',', value_parser = duration)]
    retry_schedule: Vec<Duration>,
    /// How long the handler may take
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = duration)]
    handler_timeout: Duration,
    /// The largest body that is read [default: 2097152]
    #[arg(long, value_name = "BYTES")]
    max_bytes: Option<usize>,
    /// How long an event's id is remembered [default: 35d]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    retention: Option<Duration>,
    #[command(flatten)]
    inbox: review::Inbox,
}

#[derive(clap::Subcommand)]
enum Sub {
    /// List what is held or dead, and release or discard it
    Review(review::Command),
}

impl Command {
    pub async fn run(self) -> Result<()> {
        if let Some(Sub::Review(review)) = self.review {
            return review.run().await;
        }
        let told_to_stop = serve::told_to_stop()?;
        start_logging(&Settings::from_environment())?;
        let gate = self.open().await?;
        let listener = http::bind(self.listen).with_context(|| format!("cannot listen on {}", self.listen))?;
        println!("The gate is listening on http://{}", listener.local_addr()?);
        let stop = CancellationToken::new();
        let server = tokio::spawn(http::serve(listener, Router::new().fallback_service(gate.clone()), stop.clone()));
        told_to_stop.await;
        stop.cancel();
        server.await?;
        gate.shutdown().await;
        Ok(())
    }

    async fn open(&self) -> Result<Gate> {
        let trimmed = |items: &[String]| {
            items.iter().map(|item| item.trim().to_owned()).filter(|item| !item.is_empty()).collect::<Vec<_>>()
        };
        let mut gate = Gate::builder(self.registration.format(self.profile, None)?, secret_from(SECRETS)?.split(','));
        gate = gate.name(&self.inbox.name).queued(self.queued).dedupe_key(trimmed(&self.dedupe_key));
        if !self.types.is_empty() {
            gate = gate.types(trimmed(&self.types));
        }
        for (event_type, schema) in self.schemas.as_ref().map(read_schemas).transpose()?.unwrap_or_default() {
            gate = gate.schema(event_type, schema.get());
        }
        if let Some(pointer) = &self.version_field {
            gate = gate.version(pointer, trimmed(&self.versions));
        }
        if !self.retry_schedule.is_empty() {
            gate = gate.retry_gaps(self.retry_schedule.clone());
        }
        gate = self.max_bytes.into_iter().fold(gate, gate::Builder::max_bytes);
        gate = self.retention.into_iter().fold(gate, gate::Builder::retention);

        let client =
            handler_client().timeout(self.handler_timeout).pool_idle_timeout(Duration::from_secs(2)).build()?;
        let url = self.forward_to.clone().context("--forward-to is required")?;
        let opened = gate.open(&self.inbox.database, move |event| forward(client.clone(), url.clone(), event)).await;
        opened.map_err(
            |error| if matches!(error, OpenError::Secret) { anyhow!("{SECRETS}: {error}") } else { error.into() },
        )
    }
}

fn read_schemas(path: &PathBuf) -> Result<BTreeMap<String, Box<RawValue>>> {
    #[derive(Deserialize)]
    struct Listed {
        r#type: String,
        schema: Option<Box<RawValue>>,
    }
    let read = || -> Result<_> {
        let whole: Box<RawValue> = accounts::json::parse(&std::fs::read(path)?)?;
        let by_type: BTreeMap<String, Box<RawValue>> = if whole.get().starts_with('[') {
            [("data".into(), whole)].into()
        } else {
            accounts::json::parse(whole.get().as_bytes())?
        };
        let Some(list) = by_type.get("data").filter(|data| data.get().starts_with('[')) else { return Ok(by_type) };
        let listed: Vec<Listed> = accounts::json::parse(list.get().as_bytes())?;
        Ok(listed.into_iter().filter_map(|entry| Some((entry.r#type, entry.schema?))).collect())
    };
    read().with_context(|| format!("--schemas: {}", path.display()))
}

async fn forward(client: reqwest::Client, url: Url, event: Event) -> Result<(), BoxError> {
    let mut headers = event.headers().clone();
    for own in [
        header::HOST,
        header::CONNECTION,
        header::CONTENT_LENGTH,
        header::TRANSFER_ENCODING,
        header::EXPECT,
        STEPS,
        EVENT_ID,
    ] {
        headers.remove(own);
    }
    headers.insert(EVENT_ID, event.id().as_bytes().try_into()?);
    headers.insert(STEPS, event.finished_steps().await.join(",").try_into()?);
    let answer = client.post(url).headers(headers).body(event.body().clone()).send().await;
    let mut answer = answer
        .map_err(reqwest::Error::without_url)
        .inspect_err(|error| tracing::warn!(%error, "cannot reach the handler"))?;
    if answer.status().is_success() {
        // Read to its end, a short answer leaves its connection fit to use again.
        let mut read = 0;
        while read < ANSWER_BYTES
            && let Ok(Ok(Some(chunk))) = tokio::time::timeout(Duration::from_secs(1), answer.chunk()).await
        {
            read += chunk.len();
        }
        return Ok(());
    }
    let steps: Vec<String> = answer
        .headers()
        .get_all(STEPS)
        .iter()
        .flat_map(|list| list.to_str().unwrap_or_default().split(','))
        .map(|name| name.trim().to_owned())
        .collect();
    for name in steps.iter().filter(|name| !name.is_empty()) {
        event.step(name, async { Ok::<_, BoxError>(()) }).await?;
    }
    tracing::warn!(status = answer.status().as_u16(), "the handler did not answer 2xx");
    Err("the handler did not answer 2xx".into())
}
