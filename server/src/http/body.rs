//! Reads a request's body within limits of size, time and the node's memory.

use std::time::Duration;

use axum::body::{Body, HttpBody};
use http_body_util::BodyExt;
use model::{
    Code, Problem,
    limits::{BATCH_BYTES, REQUEST_BYTES, bytes_in_words},
};
use tokio::{
    sync::{Semaphore, SemaphorePermit},
    time::timeout,
};

const BODY_TIMEOUT: Duration = Duration::from_secs(30);
const ROOM_TIMEOUT: Duration = Duration::from_secs(5);

/// The bytes of large bodies that the process holds at once. Others wait in their sockets.
static LARGE_BODIES: Semaphore = Semaphore::const_new(2 * BATCH_BYTES);

/// To be kept for as long as the body's content is.
pub struct Room {
    _held: Option<SemaphorePermit<'static>>,
}

pub async fn read_body(mut body: Body, limit: usize) -> Result<(Vec<u8>, Room), Problem> {
    let too_large =
        || Problem::new(Code::TooLarge, format!("The request is larger than the limit of {}.", bytes_in_words(limit)));
    let declared = body.size_hint().exact().map(|length| usize::try_from(length).unwrap_or(usize::MAX));
    if declared.is_some_and(|length| length > limit) {
        return Err(too_large());
    }
    let read = async {
        let (mut bytes, mut room) = (Vec::new(), None);
        while let Some(frame) = body.frame().await {
            let frame = frame.map_err(|_| Problem::new(Code::ValidationFailed, "The request's body was cut off."))?;
            let Some(data) = frame.data_ref() else { continue };
            let length = bytes.len() + data.len();
            if length > limit {
                return Err(too_large());
            }
            if length > REQUEST_BYTES && room.is_none() {
                let waited = timeout(ROOM_TIMEOUT, LARGE_BODIES.acquire_many(declared.unwrap_or(limit) as u32)).await;
                room = Some(
                    waited
                        .ok()
                        .and_then(Result::ok)
                        .ok_or_else(|| Problem::unavailable("Too many large requests at once."))?,
                );
                bytes.reserve_exact(declared.unwrap_or(length) - bytes.len());
            }
            bytes.extend_from_slice(data);
        }
        Ok((bytes, Room { _held: room }))
    };
    timeout(BODY_TIMEOUT, read)
        .await
        .unwrap_or_else(|_| Err(Problem::new(Code::RequestTimeout, "The request's body came too slowly.")))
}
