//! Fills a database with a month of history for the wide benchmark, prunes it, or plays its receiver.
//!
//! The history comes through the real pipeline: a node runs in this process, on a clock that starts
//! 30 days ago and jumps forward.

mod fill;
mod prune;

use std::net::Ipv4Addr;

use anyhow::Result;
use axum::{Router, http::StatusCode, routing::post};
use clap::Parser;
use tokio::net::TcpListener;

#[derive(Parser)]
enum Command {
    /// Fill the database that the SPILE_ variables name, and print what is in it as JSON
    Fill(fill::Size),
    /// Run a node two months from now, until its retention has deleted every event that is not pending
    Prune,
    /// Answer on loopback until killed: /ok with 200, /flaky sometimes with 500, /down with 503, /gone with 410
    Receive { port: u16 },
}

async fn receive(listener: TcpListener) -> Result<()> {
    let flaky = async || if rand::random_bool(0.25) { StatusCode::INTERNAL_SERVER_ERROR } else { StatusCode::OK };
    let router = Router::new()
        .route("/ok", post(async |_: String| StatusCode::OK))
        .route("/flaky", post(flaky))
        .route("/gone", post(async || StatusCode::GONE))
        .route("/down", post(async || StatusCode::SERVICE_UNAVAILABLE));
    Ok(axum::serve(listener, router).await?)
}

#[tokio::main]
async fn main() -> Result<()> {
    match Command::parse() {
        Command::Receive { port } => receive(TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?).await,
        Command::Prune => prune::prune().await,
        Command::Fill(size) => {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
            let receiver = listener.local_addr()?;
            tokio::spawn(receive(listener));
            println!("{}", fill::fill(size, receiver).await?);
            Ok(())
        }
    }
}
