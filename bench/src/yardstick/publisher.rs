//! The platform's side: one event a request, over a fixed number of kept-alive connections.

use std::{
    cell::Cell,
    net::SocketAddr,
    rc::Rc,
    time::{Duration, Instant, UNIX_EPOCH},
};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use signature::{Key, Scheme};
use tokio::{io::AsyncWriteExt, net::TcpStream, task::JoinSet, time};

use crate::{tally::Tally, wire};

#[derive(Deserialize)]
pub struct Load {
    pub events: usize,
    connections: usize,
    /// Events a second. Without it, each connection sends as fast as it is answered.
    rate: Option<f64>,
    token: String,
    /// Signs each request as Sayren does, for a gate.
    secret: Option<String>,
    /// For requests that deliver nothing: the answer is what is timed.
    #[serde(default)]
    ends_with_the_answer: bool,
    /// Taken in turn.
    requests: Vec<Request>,
}

/// The body is `before`, the event's sequence number, then `after`.
#[derive(Deserialize)]
struct Request {
    path: String,
    before: String,
    after: String,
}

pub async fn publish(server: SocketAddr, load: Load, tally: Rc<Tally>) -> Result<()> {
    let (load, next, start) = (Rc::new(load), Rc::new(Cell::new(0)), Instant::now());
    let mut connections = JoinSet::new();
    for _ in 0..load.connections {
        connections.spawn_local(send(server, load.clone(), next.clone(), start, tally.clone()));
    }
    while let Some(outcome) = connections.join_next().await {
        outcome??;
    }
    Ok(())
}

async fn send(
    server: SocketAddr,
    load: Rc<Load>,
    next: Rc<Cell<usize>>,
    start: Instant,
    tally: Rc<Tally>,
) -> Result<()> {
    let mut stream = TcpStream::connect(server).await?;
    stream.set_nodelay(true)?;
    let mut buffer = Vec::with_capacity(8192);
    while next.get() < load.events {
        let sequence = next.replace(next.get() + 1);
        let mut published = Instant::now();
        if let Some(rate) = load.rate {
            let due = start + Duration::from_secs_f64(sequence as f64 / rate);
            // An event that waited for a free connection is timed from when it was due.
            published = if due < published {
                due
            } else {
                time::sleep_until(due.into()).await;
                Instant::now()
            };
        }
        let Request { path, before, after } = &load.requests[sequence % load.requests.len()];
        let body = format!("{before}{sequence}{after}");
        let now = UNIX_EPOCH.elapsed()?.as_secs() as i64;
        let sign = |key| format!("sayren-signature: {}\r\n", Scheme::Sayren.sign(&[key], now, body.as_bytes()));
        let signature = load.secret.as_deref().and_then(Key::whole).map(sign).unwrap_or_default();
        let request = format!(
            "POST {path} HTTP/1.1\r\nhost: {server}\r\nauthorization: Bearer {}\r\n{signature}\
             content-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
            load.token,
            body.len()
        );
        tally.published(sequence, published);
        stream.write_all(request.as_bytes()).await?;
        let reply = wire::read(&mut stream, &mut buffer).await?.context("the server hung up")?;
        ensure!(
            reply.subject.starts_with('2'),
            "publish answered {}: {}",
            reply.subject,
            String::from_utf8_lossy(reply.body)
        );
        if load.ends_with_the_answer {
            tally.arrived(sequence, 0);
        }
    }
    Ok(())
}
