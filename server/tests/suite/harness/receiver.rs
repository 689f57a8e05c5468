//! A receiver on loopback that answers as the test tells it to, well or badly.

use std::{
    collections::{HashMap, VecDeque},
    io,
    net::SocketAddr,
    sync::Arc,
};

use parking_lot::Mutex;
use serde_json::Value;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    sync::watch,
};

use super::eventually;

#[derive(Clone)]
pub enum Reply {
    Status(u16),
    /// Nothing until [`Receiver::release`].
    Hang,
    /// These bytes in place of an HTTP response.
    Raw(Vec<u8>),
    /// 200, and then this many bytes of body every millisecond for ever.
    Endless(usize),
    /// Closes the connection without a word.
    HangUp,
}

impl Reply {
    /// Each of `headers` ends with CRLF.
    pub fn with_body(status: u16, headers: &str, body: &[u8]) -> Reply {
        let head = format!("HTTP/1.1 {status} Reply\r\n{headers}Content-Length: {}\r\n\r\n", body.len());
        Reply::Raw([head.as_bytes(), body].concat())
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    /// Such as `POST /hook HTTP/1.1`.
    pub line: String,
    /// By names in lower case.
    pub headers: HashMap<String, String>,
    pub body: String,
}

impl Request {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}

struct State {
    script: VecDeque<Reply>,
    otherwise: Reply,
    requests: Vec<Request>,
}

/// It keeps its port until the test ends, so that no retry can reach a stranger.
#[derive(Clone)]
pub struct Receiver {
    pub address: SocketAddr,
    state: Arc<Mutex<State>>,
    released: watch::Sender<Option<u16>>,
}

impl Receiver {
    pub async fn answering(reply: Reply) -> Receiver {
        Receiver::on(TcpListener::bind("127.0.0.1:0").await.unwrap(), reply)
    }

    pub fn on(listener: TcpListener, otherwise: Reply) -> Receiver {
        let state = Arc::new(Mutex::new(State { script: VecDeque::new(), otherwise, requests: Vec::new() }));
        let receiver = Receiver { address: listener.local_addr().unwrap(), state, released: Default::default() };
        let serving = receiver.clone();
        tokio::spawn(async move {
            loop {
                tokio::spawn(serving.clone().converse(listener.accept().await.unwrap().0));
            }
        });
        receiver
    }

    pub fn url(&self) -> String {
        format!("http://{}/hook", self.address)
    }

    /// The replies to the next requests, before it goes back to its usual one.
    pub fn next(&self, replies: impl IntoIterator<Item = Reply>) {
        self.state.lock().script.extend(replies);
    }

    pub fn keep_answering(&self, reply: Reply) {
        self.state.lock().otherwise = reply;
    }

    /// What hangs, now or later, answers with `status`.
    pub fn release(&self, status: u16) {
        self.released.send_replace(Some(status));
    }

    pub fn count(&self) -> usize {
        self.state.lock().requests.len()
    }

    /// Waits for at least `count` requests, and answers all that have come.
    pub async fn received(&self, count: usize) -> Vec<Request> {
        eventually(async || {
            (self.count() >= count).then_some(()).ok_or(format!("{} of {count} requests", self.count()))
        })
        .await;
        self.state.lock().requests.clone()
    }

    /// One for each request, in the order of arrival.
    pub fn event_ids(&self) -> Vec<String> {
        self.state.lock().requests.iter().map(|request| request.json()["id"].as_str().unwrap().into()).collect()
    }

    async fn converse(self, stream: TcpStream) -> io::Result<()> {
        let mut stream = BufReader::new(stream);
        loop {
            let request = read_request(&mut stream).await?;
            let mut reply = {
                let mut state = self.state.lock();
                state.requests.push(request);
                state.script.pop_front().unwrap_or_else(|| state.otherwise.clone())
            };
            loop {
                reply = match reply {
                    Reply::Hang => {
                        Reply::Status(self.released.subscribe().wait_for(Option::is_some).await.unwrap().unwrap())
                    }
                    Reply::Status(status) => Reply::with_body(status, "", b""),
                    Reply::Raw(bytes) => break stream.write_all(&bytes).await?,
                    Reply::Endless(bytes) => {
                        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
                        loop {
                            stream.write_all(&vec![b'x'; bytes]).await?;
                            tokio::time::sleep(std::time::Duration::from_millis(1)).await;
                        }
                    }
                    Reply::HangUp => return Ok(()),
                }
            }
        }
    }
}

async fn read_request(stream: &mut BufReader<TcpStream>) -> io::Result<Request> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        if stream.read_line(&mut head).await? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let fields = head.lines().skip(1).filter_map(|line| line.split_once(':'));
    let headers: HashMap<_, _> = fields.map(|(name, value)| (name.to_lowercase(), value.trim().to_owned())).collect();
    let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
    stream.read_exact(&mut body).await?;
    Ok(Request { line: head.lines().next().unwrap().into(), headers, body: String::from_utf8(body).unwrap() })
}
