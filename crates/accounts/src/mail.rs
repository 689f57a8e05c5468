//! Sends plain-text mail over SMTP.

use std::time::Duration;

use lettre::{
    AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor,
    message::{Mailbox, header::ContentType},
};

use crate::{Error, Result};

const SEND_TIMEOUT: Duration = Duration::from_secs(20);

pub struct Letter {
    pub to: String,
    pub subject: String,
    pub body: String,
}

pub struct Mailer {
    transport: AsyncSmtpTransport<Tokio1Executor>,
    from: Mailbox,
}

fn failed(error: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::Mail(Box::new(error))
}

impl Mailer {
    /// `None` if `url` is not an SMTP URL. It may hold a password, so no error repeats it.
    pub fn new(url: &str, from: Mailbox) -> Option<Self> {
        let transport = AsyncSmtpTransport::<Tokio1Executor>::from_url(url.trim()).ok()?.build();
        Some(Mailer { transport, from })
    }

    pub async fn send(&self, letter: Letter) -> Result<()> {
        let to = Mailbox::new(None, letter.to.parse().map_err(failed)?);
        let message = Message::builder().from(self.from.clone()).to(to).subject(letter.subject).message_id(None);
        let message = message.header(ContentType::TEXT_PLAIN).body(letter.body).map_err(failed)?;
        tokio::time::timeout(SEND_TIMEOUT, self.transport.send(message)).await.map_err(failed)?.map_err(failed)?;
        Ok(())
    }
}
