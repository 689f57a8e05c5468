//! Just enough HTTP/1.1 to read messages that carry a `Content-Length`.

use anyhow::{Context, Result, bail};
use memchr::memmem;
use tokio::io::{AsyncRead, AsyncReadExt};

pub struct Message<'a> {
    /// The second word of the first line: a request's path or a response's status.
    pub subject: &'a str,
    pub body: &'a [u8],
}

/// Reads one message into `buffer`; `None` when the peer has closed the connection.
pub async fn read<'a>(stream: &mut (impl AsyncRead + Unpin), buffer: &'a mut Vec<u8>) -> Result<Option<Message<'a>>> {
    buffer.clear();
    let body_start = loop {
        if stream.read_buf(buffer).await? == 0 {
            return Ok(None);
        }
        if let Some(at) = memmem::find(buffer, b"\r\n\r\n") {
            break at + 4;
        }
    };
    let line_end = memmem::find(buffer, b"\r\n").context("no first line")?;
    let end = body_start + content_length(&buffer[line_end + 2..body_start])?;
    while buffer.len() < end {
        if stream.read_buf(buffer).await? == 0 {
            return Ok(None);
        }
    }
    let line = std::str::from_utf8(&buffer[..line_end])?;
    let subject = line.split(' ').nth(1).context("malformed first line")?;
    Ok(Some(Message { subject, body: &buffer[body_start..end] }))
}

fn content_length(head: &[u8]) -> Result<usize> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let httparse::Status::Complete((_, headers)) = httparse::parse_headers(head, &mut headers)? else {
        bail!("incomplete headers");
    };
    let header = headers
        .iter()
        .find(|header| header.name.eq_ignore_ascii_case("content-length"))
        .context("no Content-Length")?;
    Ok(std::str::from_utf8(header.value)?.parse()?)
}
