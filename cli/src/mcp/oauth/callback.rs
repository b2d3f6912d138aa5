//! The loopback address to which the browser brings the authorization code.

use std::net::Ipv4Addr;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use url::Url;

use crate::mcp::error::Failure;

const MAX_REQUEST_BYTES: u64 = 64 << 10;

pub(super) struct Callback {
    listener: TcpListener,
    pub url: Url,
}

impl Callback {
    pub(super) async fn listen(port: Option<u16>) -> Result<Self, Failure> {
        let bind = async {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port.unwrap_or(0))).await?;
            let url = format!("http://{}/callback", listener.local_addr()?);
            Ok(Self { listener, url: Url::parse(&url).map_err(std::io::Error::other)? })
        };
        bind.await.map_err(|error: std::io::Error| {
            Failure::new(format!("cannot listen for the browser on 127.0.0.1: {error}"))
                .with_hint("If \"callbackPort\" is set under \"oauth\", free that port.")
        })
    }

    /// The URL of the first visit that carries `state`. Any other is turned away.
    pub(super) async fn wait(&self, state: &str) -> Url {
        // Browsers open spare connections and leave them idle, so none may hold up the next.
        let mut visits = JoinSet::new();
        loop {
            tokio::select! {
                Ok((stream, _)) = self.listener.accept() => {
                    visits.spawn(answer(stream, self.url.clone(), state.to_owned()));
                }
                Some(visit) = visits.join_next() => {
                    if let Ok(Some(url)) = visit {
                        return url;
                    }
                }
                else => tokio::task::yield_now().await,
            }
        }
    }
}

pub(super) fn parameter(url: &Url, name: &str) -> Option<String> {
    url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

async fn answer(mut stream: TcpStream, base: Url, state: String) -> Option<Url> {
    let mut lines = BufReader::new((&mut stream).take(MAX_REQUEST_BYTES)).lines();
    let request_line = lines.next_line().await.ok()??;
    while !lines.next_line().await.ok()??.is_empty() {}
    let url = base.join(request_line.split(' ').nth(1)?).ok()?;
    let is_ours = url.path() == base.path() && parameter(&url, "state") == Some(state);
    let (status, text) = if is_ours {
        ("200 OK", "You can close this tab. The result of the login is in the terminal.")
    } else {
        ("400 Bad Request", "This is not the login that sentinel is waiting for.")
    };
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nContent-Length: {}\r\n\
         Connection: close\r\n\r\n{text}",
        text.len(),
    );
    let _ = stream.write_all(response.as_bytes()).await;
    is_ours.then_some(url)
}
