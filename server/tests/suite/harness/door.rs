//! An address that stays the same while what is behind it comes and goes, as a load balancer's does.

use std::net::SocketAddr;

use tokio::net::{TcpListener, TcpStream};

use super::api::Front;

pub struct Door {
    pub url: String,
    behind: Front,
}

impl Door {
    /// It hangs up until it leads somewhere.
    pub async fn new() -> Door {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let door = Door { url: format!("http://{}", listener.local_addr().unwrap()), behind: Front::default() };
        let behind = door.behind.clone();
        tokio::spawn(async move {
            loop {
                let (mut outside, _) = listener.accept().await.unwrap();
                let Some(address) = *behind.lock() else { continue };
                tokio::spawn(async move {
                    tokio::io::copy_bidirectional(&mut outside, &mut TcpStream::connect(address).await?).await
                });
            }
        });
        door
    }

    pub fn lead_to(&self, address: impl Into<Option<SocketAddr>>) {
        *self.behind.lock() = address.into();
    }
}
