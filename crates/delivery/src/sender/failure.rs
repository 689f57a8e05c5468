//! Sorts the HTTP client's errors into Spile's error codes.

use std::{error::Error, io, iter::successors};

use model::ErrorCode;

use super::resolver::Unreachable;

/// An `io::Error` leaves the error that it wraps out of its chain of sources.
fn causes<'e>(error: &'e (dyn Error + 'static)) -> impl Iterator<Item = &'e (dyn Error + 'static)> {
    successors(Some(error), |error| match error.downcast_ref::<io::Error>() {
        Some(wrapper) => wrapper.get_ref().map(|inner| inner as _),
        None => (*error).source(),
    })
}

pub fn code_of(error: &reqwest::Error) -> ErrorCode {
    let known = causes(error).find_map(|cause| match cause.downcast_ref::<Unreachable>() {
        Some(unreachable) => Some(unreachable.code()),
        None => cause.is::<rustls::Error>().then_some(ErrorCode::TlsFailed),
    });
    known.unwrap_or(if error.is_timeout() { ErrorCode::Timeout } else { ErrorCode::ConnectionFailed })
}

/// Whether the connection closed or broke, as opposed to carrying an answer that is not HTTP.
pub fn connection_broke(error: &reqwest::Error) -> bool {
    !error.is_connect() && !causes(error).any(|cause| cause.downcast_ref().is_some_and(hyper::Error::is_parse))
}

/// For the log only: it can name internal addresses.
pub fn detail(error: &reqwest::Error) -> String {
    // The outermost message repeats the URL, whose query can hold a receiver's token.
    causes(error).skip(1).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
