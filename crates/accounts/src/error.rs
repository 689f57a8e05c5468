//! Why an operation failed, and what its caller is told.

use model::{Code, Problem};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The caller's own doing, in words for the caller.
    #[error(transparent)]
    Refused(#[from] Problem),
    #[error(transparent)]
    Db(#[from] db::Error),
    #[error("the secret key is not the one that this database was made with")]
    WrongSecretKey,
    #[error("cannot hash a password: {0}")]
    Password(#[from] argon2::password_hash::Error),
    #[error("stored JSON cannot be read or written: {0}")]
    Json(#[from] serde_json::Error),
    #[error("cannot send mail: {0}")]
    Mail(#[source] Box<dyn std::error::Error + Send + Sync>),
    #[error("a task ended before its work did: {0}")]
    Task(#[from] tokio::task::JoinError),
}

/// The one place that decides what a caller learns of a failure. The details go to the log.
impl From<Error> for Problem {
    fn from(error: Error) -> Problem {
        match error {
            Error::Refused(problem) => problem,
            Error::Db(error) if error.is_unavailable() => {
                tracing::warn!(%error, "the database is unavailable");
                Problem::unavailable("The database is unavailable. Try again in a moment.")
            }
            Error::Mail(error) => {
                tracing::warn!(%error, "cannot send mail");
                Problem::unavailable("The e-mail could not be sent. Try again, or tell the platform's operator.")
            }
            error => {
                tracing::error!(%error, "an operation failed");
                Problem::new(Code::Internal, "Something went wrong on the server. Its log has the cause.")
            }
        }
    }
}

impl db::Failure for Error {
    fn of_database(&self) -> Option<&db::Error> {
        if let Error::Db(error) = self { Some(error) } else { None }
    }
}
