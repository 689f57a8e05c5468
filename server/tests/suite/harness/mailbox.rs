//! An SMTP server on loopback that keeps what it is sent.

use std::{collections::VecDeque, io, sync::Arc};

use parking_lot::Mutex;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};

use super::{World, eventually, settings};

/// Each unread letter's recipient and text.
#[derive(Clone, Default)]
pub struct Mailbox(Arc<Mutex<VecDeque<(String, String)>>>);

impl World {
    /// For the nodes that start from now on. It refuses any address that begins with `nobody@`.
    pub async fn mailbox(&mut self) -> Mailbox {
        let (listener, mailbox) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), Mailbox::default());
        self.set(&settings::SMTP_URL, &format!("smtp://{}", listener.local_addr().unwrap()));
        self.set(&settings::MAIL_FROM, "spile@example.com");
        let serving = mailbox.clone();
        tokio::spawn(async move {
            loop {
                tokio::spawn(serving.clone().converse(listener.accept().await.unwrap().0));
            }
        });
        mailbox
    }
}

impl Mailbox {
    /// Waits for the next letter, and answers its recipient and text.
    pub async fn next(&self) -> (String, String) {
        let (to, text) = eventually(async || self.0.lock().pop_front().ok_or("no mail".to_owned())).await;
        // Quoted-printable folds long lines.
        (to, text.replace("=\n", ""))
    }

    /// Waits for the next letter, which must be for `recipient` and hold a link, and answers the link.
    pub async fn link_for(&self, recipient: &str) -> String {
        let (to, text) = self.next().await;
        assert_eq!(to, recipient);
        text.lines().find(|line| line.contains("/links/")).expect(&text).into()
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().is_empty()
    }

    async fn converse(self, stream: TcpStream) -> io::Result<()> {
        let (reader, mut writer) = stream.into_split();
        let (mut lines, mut to) = (BufReader::new(reader).lines(), String::new());
        writer.write_all(b"220 Ready\r\n").await?;
        while let Some(command) = lines.next_line().await? {
            let mut reply = "250 OK\r\n";
            if let Some(recipient) = command.strip_prefix("RCPT TO:") {
                to = recipient.trim_matches(['<', '>']).into();
                if to.starts_with("nobody@") {
                    reply = "550 No such mailbox\r\n";
                }
            } else if command == "DATA" {
                writer.write_all(b"354 Go on\r\n").await?;
                let mut text = String::new();
                while let Some(line) = lines.next_line().await?.filter(|line| line != ".") {
                    text.extend([&line, "\n"]);
                }
                self.0.lock().push_back((to.clone(), text));
            }
            writer.write_all(reply.as_bytes()).await?;
        }
        Ok(())
    }
}
