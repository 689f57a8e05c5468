//! `spile serve`.

use accounts::Operator;
use anyhow::Result;
use tokio::signal::unix::{SignalKind, signal};

use crate::{Node, Surroundings, settings::Settings};

/// Each attempt in flight, and each connection kept alive, takes a file descriptor.
const WANTED_FILE_DESCRIPTORS: u64 = 65_536;

pub async fn run(settings: Settings) -> Result<()> {
    let told_to_stop = told_to_stop()?;
    let node = start(&settings).await?;
    let accounts = &node.webhooks.accounts;
    println!("Spile is listening on http://{}", node.address);
    if !accounts.has_operator().await? {
        let link = accounts.operator_link(&Operator::command_line()).await?;
        println!("Create the first operator with this link, which is good once, for an hour:\n{link}");
    }
    told_to_stop.await;
    node.stop().await;
    Ok(())
}

pub(super) async fn start(settings: &Settings) -> Result<Node> {
    super::start_logging(settings)?;
    rlimit::increase_nofile_limit(WANTED_FILE_DESCRIPTORS)?;
    Node::start(settings, Surroundings::real()?).await
}

/// Ends at the first SIGTERM or Ctrl-C after this call. A second Ctrl-C ends the process at once.
pub fn told_to_stop() -> Result<impl Future<Output = ()>> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
        tracing::info!("stopping: finishing what is in flight");
        tokio::spawn(async move {
            interrupt.recv().await;
            std::process::exit(130);
        });
    })
}
