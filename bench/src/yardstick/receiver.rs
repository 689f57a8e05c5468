//! The partners' side. `/ok/SLOT/MILLISECONDS` answers 200 after that delay; `/hang` never answers.

use std::{path::Path, rc::Rc, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use memchr::memmem;
use tokio::{
    io::{AsyncRead, AsyncWrite, AsyncWriteExt},
    net::TcpListener,
    time,
};

use tokio_rustls::{
    TlsAcceptor,
    rustls::{
        ServerConfig,
        crypto::aws_lc_rs,
        pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    },
};

use crate::{tally::Tally, wire};

pub fn tls(pem: &Path) -> Result<TlsAcceptor> {
    let (certificate, key) = (CertificateDer::from_pem_file(pem)?, PrivateKeyDer::from_pem_file(pem)?);
    let config = ServerConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()));
    Ok(Arc::new(
        config.with_safe_default_protocol_versions()?.with_no_client_auth().with_single_cert(vec![certificate], key)?,
    )
    .into())
}

pub async fn serve(listener: TcpListener, tls: Option<TlsAcceptor>, tally: Rc<Tally>) -> Result<()> {
    loop {
        let (stream, _) = listener.accept().await?;
        tally.connected();
        stream.set_nodelay(true)?;
        let (tls, tally) = (tls.clone(), tally.clone());
        tokio::task::spawn_local(async move {
            match tls {
                Some(tls) => answer(tls.accept(stream).await?, tally).await,
                None => answer(stream, tally).await,
            }
        });
    }
}

async fn answer(mut stream: impl AsyncRead + AsyncWrite + Unpin, tally: Rc<Tally>) -> Result<()> {
    let mut buffer = Vec::with_capacity(8192);
    while let Some(request) = wire::read(&mut stream, &mut buffer).await? {
        let Some(route) = request.subject.strip_prefix("/ok/") else {
            continue;
        };
        let (slot, delay) = route.split_once('/').context("malformed path")?;
        tally.arrived(sequence(request.body)?, slot.parse()?);
        let delay = Duration::from_millis(delay.parse()?);
        if !delay.is_zero() {
            time::sleep(delay).await;
        }
        stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok").await?;
    }
    Ok(())
}

fn sequence(body: &[u8]) -> Result<usize> {
    const KEY: &[u8] = b"\"sequence\":";
    let rest = &body[memmem::find(body, KEY).context("no sequence number")? + KEY.len()..];
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    Ok(std::str::from_utf8(&rest[..digits])?.parse()?)
}
