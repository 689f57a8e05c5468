//! `spile listen`: fetches a sandbox's signed requests and forwards them to a local handler, so that no tunnel is needed.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use delivery::{Listen, RelayedOutcome, RelayedRequest};
use model::{Problem, Profile};
use reqwest::{Client, Method};
use serde::Serialize;
use serde_json::Value;
use url::Url;

use super::{handler_client, http_url, secret_from};
use crate::commands::serve::told_to_stop;

const RECONNECT_AFTER: Duration = Duration::from_secs(1);
const CALL_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
#[command(after_help = "SPILE_API_KEY holds a sandbox key (mpk_test_…).")]
pub struct Command {
    /// Any node of the Spile to listen to
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080", value_parser = http_url)]
    server: Url,
    /// Your handler
    #[arg(long, value_name = "URL", value_parser = http_url)]
    forward_to: Url,
    /// maple, sayren or standard [default: as last time]
    #[arg(long, value_name = "NAME")]
    profile: Option<Profile>,
    /// The event types, separated by commas [default: as last time; at first, *]
    #[arg(long, value_name = "TYPES", value_delimiter = ',')]
    events: Vec<String>,
}

#[derive(Clone)]
struct Server {
    client: Client,
    url: Url,
    key: String,
}

enum CallError {
    /// It may well work in a moment.
    Unreachable,
    Refused(String),
}

impl Server {
    async fn call(&self, method: Method, path: &str, body: &impl Serialize) -> Result<Value, CallError> {
        let url = format!("{}/v1/listener{path}", self.url.origin().ascii_serialization());
        let request =
            self.client.request(method, url).bearer_auth(&self.key).body(serde_json::to_vec(body).unwrap_or_default());
        let answer = request.send().await.map_err(|_| CallError::Unreachable)?;
        let (status, json) = (answer.status(), answer.bytes().await.map_err(|_| CallError::Unreachable)?);
        match status.as_u16() {
            200..300 => Ok(serde_json::from_slice(&json).unwrap_or_default()),
            408 | 429 | 500.. => Err(CallError::Unreachable),
            _ => Err(CallError::Refused(
                serde_json::from_slice(&json)
                    .map_or(format!("the server answered {status}"), |problem: Problem| problem.message),
            )),
        }
    }
}

impl Command {
    pub async fn run(self) -> Result<()> {
        let told_to_stop = told_to_stop()?;
        let server = Server {
            client: Client::builder().timeout(CALL_TIMEOUT).build()?,
            url: self.server,
            key: secret_from("SPILE_API_KEY")?,
        };
        let event_types =
            (!self.events.is_empty()).then(|| self.events.iter().filter(|name| !name.trim().is_empty()).collect());
        let created =
            server.call(Method::PUT, "", &Listen { profile: self.profile, event_types }).await.map_err(|error| {
                match error {
                    CallError::Unreachable => anyhow!("cannot reach Spile at {}", server.url),
                    CallError::Refused(why) => anyhow!("{why}"),
                }
            })?;
        let (endpoint, text) =
            (&created["subscription"], |value: &Value| value.as_str().unwrap_or_default().to_owned());
        println!(
            "Verify with the {} profile and these, which stay the same while the profile does:",
            text(&endpoint["profile"])
        );
        println!("  secret       {}", text(&created["signing_secret"]));
        println!("  endpoint id  {}", text(&endpoint["id"]));
        println!("  URL          {}", text(&endpoint["notification_url"]));
        println!("Forwarding {} to {}. Press Ctrl-C to stop.", endpoint["event_types"], self.forward_to);

        tokio::select! {
            ended = keep_forwarding(&server, &self.forward_to) => ended,
            () = told_to_stop => {
                // If this does not arrive, the server stops routing by itself in a few seconds.
                let _ = tokio::time::timeout(RECONNECT_AFTER, server.call(Method::DELETE, "", &())).await;
                Ok(())
            }
        }
    }
}

async fn keep_forwarding(server: &Server, handler: &Url) -> Result<()> {
    // A handler under development restarts often, so no connection to it is kept.
    let (client, mut connected) = (handler_client().pool_max_idle_per_host(0).build()?, true);
    loop {
        let polled = server.call(Method::POST, "/requests", &serde_json::json!({})).await;
        if std::mem::replace(&mut connected, !matches!(polled, Err(CallError::Unreachable))) != connected {
            eprintln!("{}", if connected { "Connected again." } else { "Lost the server. Trying again…" });
        }
        match polled {
            Ok(mut list) => {
                for request in serde_json::from_value::<Vec<RelayedRequest>>(list["data"].take())? {
                    tokio::spawn(forward(server.clone(), client.clone(), handler.clone(), request));
                }
            }
            Err(CallError::Unreachable) => tokio::time::sleep(RECONNECT_AFTER).await,
            Err(CallError::Refused(why)) => bail!("{why}"),
        }
    }
}

async fn forward(server: Server, client: Client, handler: Url, request: RelayedRequest) {
    #[derive(Default, serde::Deserialize)]
    #[serde(default)]
    struct Envelope {
        id: String,
        r#type: String,
    }
    let Envelope { id, r#type } = serde_json::from_str(&request.body).unwrap_or_default();
    let (began, limit) = (Instant::now(), Duration::from_millis(request.timeout_ms));
    let post = request.headers.iter().fold(client.post(handler), |post, (name, value)| post.header(name, value));
    let (outcome, said) = match post.body(request.body).timeout(limit).send().await {
        Ok(answer) => {
            let (status, took) = (answer.status(), began.elapsed().as_millis());
            let excerpt = delivery::excerpt(answer, (began + limit).into()).await;
            (
                RelayedOutcome { response_status: Some(status.as_u16()), response_excerpt: Some(excerpt) },
                format!("{status} in {took} ms"),
            )
        }
        Err(error) => (
            RelayedOutcome::default(),
            if error.is_timeout() { "the handler timed out" } else { "cannot reach the handler" }.into(),
        ),
    };
    println!("{id}  {type}  {said}");
    let path = format!("/requests/{}", request.id);
    while matches!(server.call(Method::PUT, &path, &outcome).await, Err(CallError::Unreachable))
        && began.elapsed() < limit
    {
        tokio::time::sleep(RECONNECT_AFTER).await;
    }
}
