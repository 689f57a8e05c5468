//! Finds whom a request came from, for the throttles on signing in.

use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
};

use axum::{
    Extension,
    extract::{ConnectInfo, Request, State},
};
use ipnet::IpNet;

#[derive(Clone, Copy)]
pub struct Client(pub IpAddr);

/// Each proxy appends the address that it heard from, so `X-Forwarded-For` is believed from its end
/// back, for as long as the one who wrote each entry is trusted.
pub async fn identify(
    State(trusted): State<Arc<[IpNet]>>,
    Extension(ConnectInfo(peer)): Extension<ConnectInfo<SocketAddr>>,
    mut request: Request,
) -> Request {
    let mut client = peer.ip();
    let headers = request.headers().get_all("x-forwarded-for");
    for entry in headers.iter().flat_map(|header| header.to_str().unwrap_or_default().split(',')).map(str::trim).rev() {
        let address = entry.parse().or_else(|_| entry.parse().map(|with_port: SocketAddr| with_port.ip()));
        match address {
            Ok(address) if trusted.iter().any(|range| range.contains(&client.to_canonical())) => client = address,
            _ => break,
        }
    }
    request.extensions_mut().insert(Client(client));
    request
}
