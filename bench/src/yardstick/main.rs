//! Reads a [`Plan`] as JSON on standard input, runs it, and prints one JSON report.
//!
//! One thread plays both the publishing platform and every receiver, so that one clock times an
//! event from publish to arrival and as much CPU as possible is left to the server under test.

mod publisher;
mod receiver;
mod tally;
mod wire;

use std::{net::SocketAddr, path::PathBuf, rc::Rc, time::Duration};

use anyhow::{Result, ensure};
use serde::Deserialize;
use tokio::{net::TcpSocket, task::LocalSet, time};

use crate::{publisher::Load, tally::Tally};

#[derive(Deserialize)]
struct Plan {
    server: SocketAddr,
    receiver: SocketAddr,
    /// Published first and not timed: a neighbour's backlog.
    backlog: Option<Load>,
    load: Load,
    /// Deliveries expected for each event of `load`.
    fanout: usize,
    deadline_seconds: u64,
    /// A PEM file with a certificate and its key: the receiver then speaks HTTPS.
    tls: Option<PathBuf>,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let plan: Plan = serde_json::from_reader(std::io::stdin())?;
    ensure!(
        plan.server.ip().is_loopback() && plan.receiver.ip().is_loopback(),
        "the server and the receiver must be loopback addresses"
    );
    LocalSet::new().run_until(run(plan)).await
}

async fn run(plan: Plan) -> Result<()> {
    let socket = TcpSocket::new_v4()?;
    socket.set_reuseaddr(true)?;
    socket.bind(plan.receiver)?;
    let tally = Rc::new(Tally::new(plan.load.events, plan.fanout));
    tokio::task::spawn_local(receiver::serve(
        socket.listen(4096)?,
        plan.tls.as_deref().map(receiver::tls).transpose()?,
        tally.clone(),
    ));

    let work = async {
        if let Some(backlog) = plan.backlog {
            let untimed = Rc::new(Tally::new(backlog.events, 1));
            publisher::publish(plan.server, backlog, untimed).await?;
        }
        publisher::publish(plan.server, plan.load, tally.clone()).await?;
        while tally.missing() > 0 {
            time::sleep(Duration::from_millis(20)).await;
        }
        anyhow::Ok(())
    };
    // Past the deadline, what has not arrived is reported as missing.
    if let Ok(outcome) = time::timeout(Duration::from_secs(plan.deadline_seconds), work).await {
        outcome?;
    }
    // Keep answering for a moment: a delivery cut off here would be retried during the next workload.
    time::sleep(Duration::from_secs(1)).await;
    println!("{}", serde_json::to_string(&tally.report())?);
    Ok(())
}
