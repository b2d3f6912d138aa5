//! Streamable HTTP in both eras: each message is a POST, answered with JSON or with events.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use async_trait::async_trait;
use reqwest::header::{ACCEPT, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Method, Response, StatusCode};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::http::{EVENT_STREAM, Events, Http, Request, has_content_type, read_body};
use super::{
    Dialect, INBOX_SIZE, INITIALIZED, Incoming, MODERN_VERSION, Outgoing, Transport, diagnosis,
};
use crate::mcp::error::Failure;
use crate::mcp::wire::{Message, read_messages};

const SESSION_ID: HeaderName = HeaderName::from_static("mcp-session-id");
const FAREWELL: Duration = Duration::from_secs(1);
const DEFAULT_RESUME_PAUSE: Duration = Duration::from_secs(1);

pub(super) struct Streamable {
    endpoint: Arc<Endpoint>,
    inbox: mpsc::Receiver<Incoming>,
    exchanges: JoinSet<()>,
    dialect: Dialect,
}

struct Endpoint {
    http: Arc<Http>,
    session: OnceLock<HeaderValue>,
    inbox: mpsc::Sender<Incoming>,
}

impl Streamable {
    pub(super) fn new(http: Arc<Http>) -> Self {
        let (sender, inbox) = mpsc::channel(INBOX_SIZE);
        let endpoint = Arc::new(Endpoint { http, session: OnceLock::new(), inbox: sender });
        Self { endpoint, inbox, exchanges: JoinSet::new(), dialect: Dialect::Legacy(None) }
    }
}

#[async_trait]
impl Transport for Streamable {
    async fn send(&mut self, message: Outgoing) -> Result<(), Failure> {
        while self.exchanges.try_join_next().is_some() {}
        self.dialect = message.dialect.clone();
        let endpoint = self.endpoint.clone();
        if let Some(request) = message.request {
            self.exchanges.spawn(async move {
                if let Err(failure) = endpoint.exchange(request, message).await {
                    let _ = endpoint.inbox.send(Incoming::Failed { request, failure }).await;
                }
            });
            return Ok(());
        }
        let status = endpoint.post(&message).await?.status();
        if status != StatusCode::ACCEPTED {
            endpoint.http.observer.quirk(format!(
                "a notification got HTTP {} instead of 202, which some clients reject",
                status.as_u16()
            ));
        }
        if message.method == Some(INITIALIZED) {
            self.exchanges.spawn(async move { endpoint.listen(&message.dialect).await });
        }
        Ok(())
    }

    async fn receive(&mut self) -> Result<Incoming, Failure> {
        self.inbox.recv().await.ok_or_else(|| Failure::closed("the connection is closed"))
    }

    async fn close(&mut self) {
        self.exchanges.shutdown().await;
        if self.endpoint.session.get().is_some() {
            let request = self.endpoint.request(Method::DELETE, &self.dialect);
            let _ = timeout(FAREWELL, self.endpoint.http.send_optional(&request)).await;
        }
    }
}

impl Endpoint {
    fn request(&self, method: Method, dialect: &Dialect) -> Request {
        let mut headers = HeaderMap::new();
        let accepted = if method == Method::GET {
            EVENT_STREAM
        } else {
            "application/json, text/event-stream"
        };
        headers.insert(ACCEPT, HeaderValue::from_static(accepted));
        let (version, session) = match dialect {
            Dialect::Modern => (Some(MODERN_VERSION), None),
            Dialect::Legacy(None) => (None, None),
            Dialect::Legacy(Some(version)) => (Some(&**version), self.session.get()),
        };
        if let Some(Ok(version)) = version.map(HeaderValue::from_str) {
            headers.insert("mcp-protocol-version", version);
        }
        if let Some(session) = session {
            headers.insert(SESSION_ID, session.clone());
        }
        Request { method, url: self.http.url.clone(), headers, body: None }
    }

    async fn post(&self, message: &Outgoing) -> Result<Response, Failure> {
        let mut request = self.request(Method::POST, &message.dialect);
        if let (Dialect::Modern, Some(method)) = (&message.dialect, message.method) {
            request.headers.insert("mcp-method", HeaderValue::from_static(method));
        }
        request.body = Some(message.body.clone());
        self.http.send(&request).await
    }

    /// Posts a request, and delivers what comes back up to its answer.
    async fn exchange(&self, id: u64, message: Outgoing) -> Result<(), Failure> {
        let response = self.post(&message).await?;
        if let (Dialect::Legacy(None), Some(session)) =
            (&message.dialect, response.headers().get(SESSION_ID))
        {
            let _ = self.session.set(session.clone());
        }
        if has_content_type(&response, EVENT_STREAM) {
            return self.follow_stream(id, response, &message.dialect).await;
        }
        let url = response.url().clone();
        let body = read_body(response).await?;
        if self.deliver(&body, Some(id)).await {
            return Ok(());
        }
        Err(diagnosis::not_json_rpc(&url, &body, &self.http.observer))
    }

    async fn follow_stream(
        &self,
        id: u64,
        mut response: Response,
        dialect: &Dialect,
    ) -> Result<(), Failure> {
        let mut pause = DEFAULT_RESUME_PAUSE;
        loop {
            let mut events = Events::new(response);
            let failure = match self.deliver_events(&mut events, Some(id)).await {
                Ok(true) => return Ok(()),
                Ok(false) => Failure::closed("the event stream ended before the answer"),
                Err(failure) if failure.is_closed() => failure,
                Err(failure) => return Err(failure),
            };
            // Before 2026-07-28, a server may close a stream and have the client come back for the rest.
            let last_id = events.reader.last_id.and_then(|it| HeaderValue::try_from(it).ok());
            let (Dialect::Legacy(_), Some(last_id)) = (dialect, last_id) else {
                return Err(failure);
            };
            pause = events.reader.retry.unwrap_or(pause);
            sleep(pause).await;
            let mut request = self.request(Method::GET, dialect);
            request.headers.insert("last-event-id", last_id);
            request.headers.extend(self.session.get().map(|it| (SESSION_ID, it.clone())));
            response = self.http.send_optional(&request).await.ok_or(failure)?;
        }
    }

    /// The optional stream on which an older server says that its lists changed.
    async fn listen(&self, dialect: &Dialect) {
        let response = self.http.send_optional(&self.request(Method::GET, dialect)).await;
        if let Some(response) = response.filter(|it| has_content_type(it, EVENT_STREAM)) {
            let _ = self.deliver_events(&mut Events::new(response), None).await;
        }
    }

    /// Whether the answer to `awaited` came before the stream ended.
    async fn deliver_events(
        &self,
        events: &mut Events,
        awaited: Option<u64>,
    ) -> Result<bool, Failure> {
        while let Some(event) = events.next().await? {
            if event.name == "endpoint" {
                // Some legacy SSE servers open their stream for any method, where others say 405.
                let message = "the URL opens a legacy SSE stream".to_owned();
                return Err(Failure::refused(Some(405), None, message));
            }
            if self.deliver(&event.data, awaited).await {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `text` held the answer to `awaited`.
    async fn deliver(&self, text: &[u8], awaited: Option<u64>) -> bool {
        let mut is_answered = false;
        for mut message in read_messages(text) {
            if let Message::Answer { id, outcome } = &mut message {
                // Whatever id an error bears, it came back on this request.
                if outcome.is_err() {
                    *id = awaited.or(*id);
                }
                if id.is_none() {
                    continue;
                }
                is_answered |= *id == awaited;
            }
            let _ = self.inbox.send(Incoming::Message(message)).await;
        }
        is_answered
    }
}
