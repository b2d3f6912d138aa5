//! The HTTP+SSE transport of revision 2024-11-05: one event stream in, and POSTs to a second URL out.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use reqwest::Method;
use reqwest::header::{ACCEPT, HeaderMap, HeaderValue};
use tokio::task::JoinSet;
use tokio::time::timeout;
use url::Url;

use super::diagnosis::{self, show_url};
use super::http::{EVENT_STREAM, Events, Http, Request, has_content_type};
use super::{Incoming, Outgoing, Transport};
use crate::mcp::error::Failure;
use crate::mcp::wire::{Message, read_messages};

/// The stream's first event. A Streamable HTTP server's GET stream never has one.
const ENDPOINT_WAIT: Duration = Duration::from_secs(10);

pub(super) struct LegacySse {
    http: Arc<Http>,
    post_url: Url,
    events: Events,
    ready: VecDeque<Message>,
    /// Some servers finish a POST only once its answer is read from the stream.
    posts: JoinSet<Option<Incoming>>,
}

impl LegacySse {
    pub(super) async fn connect(http: Arc<Http>) -> Result<Self, Failure> {
        let headers = HeaderMap::from_iter([(ACCEPT, HeaderValue::from_static(EVENT_STREAM))]);
        let request = Request { method: Method::GET, url: http.url.clone(), headers, body: None };
        let response = http.send(&request).await.map_err(|failure| match failure.status() {
            Some(400 | 405 | 406) => failure
                .with_hint("If the server speaks Streamable HTTP, set \"transport\": \"http\"."),
            _ => failure,
        })?;
        if !has_content_type(&response, EVENT_STREAM) {
            return Err(diagnosis::not_an_event_stream(&response, &http.observer));
        }
        let stream_url = response.url().clone();
        let mut events = Events::new(response);
        let endpoint = timeout(ENDPOINT_WAIT, endpoint_event(&mut events)).await;
        let Some(endpoint) = endpoint.unwrap_or(Ok(None))? else {
            let message =
                format!("the event stream at {} names no endpoint", show_url(&stream_url));
            return Err(Failure::refused(None, None, message).with_hint(
                "Check that the server speaks legacy SSE, and that no proxy buffers the stream.",
            ));
        };
        let post_url = resolve_endpoint(&stream_url, &endpoint)?;
        Ok(Self { http, post_url, events, ready: VecDeque::new(), posts: JoinSet::new() })
    }
}

async fn endpoint_event(events: &mut Events) -> Result<Option<Vec<u8>>, Failure> {
    while let Some(event) = events.next().await? {
        if event.name == "endpoint" {
            return Ok(Some(event.data));
        }
    }
    Ok(None)
}

fn resolve_endpoint(stream_url: &Url, data: &[u8]) -> Result<Url, Failure> {
    let url = stream_url
        .join(String::from_utf8_lossy(data).trim())
        .map_err(|error| Failure::new(format!("the endpoint event holds no URL: {error}")))?;
    if url.origin() == stream_url.origin() {
        return Ok(url);
    }
    Err(Failure::new(format!(
        "the event stream at {} names the endpoint {}, which is another origin, so nothing was sent there",
        show_url(stream_url),
        show_url(&url),
    ))
    .with_hint("A server behind a proxy must name its public address, or a relative one."))
}

async fn post(http: &Http, url: Url, body: String) -> Result<(), Failure> {
    let request =
        Request { method: Method::POST, url, headers: HeaderMap::new(), body: Some(body) };
    match http.send(&request).await {
        Err(failure) if failure.status() == Some(404) => Err(failure.with_hint(format!(
            "The event stream at {} named that endpoint. \
             A server mounted under a path must include the path in it.",
            show_url(&http.url),
        ))),
        outcome => outcome.map(drop),
    }
}

#[async_trait]
impl Transport for LegacySse {
    async fn send(&mut self, message: Outgoing) -> Result<(), Failure> {
        let (http, url) = (self.http.clone(), self.post_url.clone());
        let Some(request) = message.request else { return post(&http, url, message.body).await };
        self.posts.spawn(async move {
            let failure = post(&http, url, message.body).await.err()?;
            Some(Incoming::Failed { request, failure })
        });
        Ok(())
    }

    async fn receive(&mut self) -> Result<Incoming, Failure> {
        loop {
            if let Some(message) = self.ready.pop_front() {
                return Ok(Incoming::Message(message));
            }
            tokio::select! {
                Some(Ok(posted)) = self.posts.join_next() => {
                    if let Some(failed) = posted {
                        return Ok(failed);
                    }
                }
                event = self.events.next() => {
                    let ended = || Failure::closed("the event stream ended before the answer");
                    self.ready.extend(read_messages(&event?.ok_or_else(ended)?.data));
                }
            }
        }
    }

    async fn close(&mut self) {
        self.posts.shutdown().await;
    }
}
