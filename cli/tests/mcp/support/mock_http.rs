//! An HTTP server on loopback whose every byte a test decides.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub verb: String,
    pub target: String,
    headers: BTreeMap<String, String>,
    pub body: String,
    pub json: Value,
    /// How many requests with the same verb, target and JSON-RPC method came before.
    pub repeats: usize,
}

impl Request {
    pub(crate) fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }

    pub(crate) fn method(&self) -> &str {
        self.json["method"].as_str().unwrap_or_default()
    }

    pub(crate) fn result(&self, result: Value) -> Value {
        json!({ "jsonrpc": "2.0", "id": self.json["id"], "result": result })
    }

    pub(crate) fn error(&self, code: i64, message: &str) -> Value {
        let error = json!({ "code": code, "message": message });
        json!({ "jsonrpc": "2.0", "id": self.json["id"], "error": error })
    }

    /// What a handshake-era server with the one tool `a` answers.
    pub(crate) fn usual_answer(&self) -> Value {
        match self.method() {
            "initialize" => self.result(
                json!({ "protocolVersion": "2025-06-18", "capabilities": { "tools": {} } }),
            ),
            "tools/list" => self.result(json!({ "tools": [{ "name": "a", "inputSchema": {} }] })),
            _ => self.error(-32601, "Method not found"),
        }
    }

    fn read(stream: &TcpStream) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let head: Vec<String> =
            (&mut reader).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
        let mut words = head.first()?.split(' ').map(str::to_owned);
        let pairs = head[1..].iter().filter_map(|line| line.split_once(": "));
        let headers: BTreeMap<_, _> = pairs.map(|(k, v)| (k.to_lowercase(), v.into())).collect();
        let length = headers.get("content-length").map_or(0, |it: &String| it.parse().unwrap());
        let body = std::io::read_to_string(reader.take(length)).ok()?;
        let json = serde_json::from_str(&body).unwrap_or_default();
        Some(Self { verb: words.next()?, target: words.next()?, headers, body, json, repeats: 0 })
    }
}

pub(crate) struct Reply {
    head: String,
    chunks: Box<dyn Iterator<Item = Vec<u8>>>,
}

impl Reply {
    pub(crate) fn status(status: u16) -> Self {
        let head = format!("HTTP/1.1 {status} Mock\r\nConnection: close\r\n");
        Self { head, chunks: Box::new(std::iter::empty()) }
    }

    pub(crate) fn json(status: u16, body: Value) -> Self {
        Self::status(status).body("application/json", [body.to_string()])
    }

    pub(crate) fn events<T: Into<Vec<u8>> + 'static>(
        chunks: impl IntoIterator<Item = T> + 'static,
    ) -> Self {
        Self::status(200).body("text/event-stream", chunks)
    }

    pub(crate) fn header(mut self, name: &str, value: &str) -> Self {
        self.head += &format!("{name}: {value}\r\n");
        self
    }

    /// Each chunk is written as soon as it is made.
    pub(crate) fn body<T: Into<Vec<u8>> + 'static>(
        self,
        content_type: &str,
        chunks: impl IntoIterator<Item = T> + 'static,
    ) -> Self {
        let chunks = Box::new(chunks.into_iter().map(Into::into));
        Self { chunks, ..self.header("Content-Type", content_type) }
    }

    fn write(mut self, mut stream: &TcpStream) -> std::io::Result<()> {
        stream.set_nodelay(true)?;
        stream.write_all(format!("{}\r\n", self.head).as_bytes())?;
        self.chunks.try_for_each(|chunk| stream.write_all(&chunk))
    }
}

/// A well-behaved Streamable HTTP server of the handshake era.
pub(crate) fn legacy(request: &Request) -> Reply {
    match request.method() {
        _ if request.verb != "POST" => Reply::status(405),
        _ if request.json["id"].is_null() => Reply::status(202),
        "server/discover" => Reply::json(400, request.error(-32000, "No session")),
        _ => Reply::json(200, request.usual_answer())
            .header("Mcp-Session-Id", &format!("session-{}", request.repeats)),
    }
}

pub(crate) struct MockHttp {
    pub port: u16,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl MockHttp {
    pub(crate) fn start(handler: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { port: listener.local_addr().unwrap().port(), requests: Arc::default() };
        let shared = Arc::new((handler, mock.requests.clone()));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = shared.clone();
                thread::spawn(move || {
                    let (handler, requests) = &*shared;
                    let request = record(Request::read(&stream)?, requests);
                    handler(&request).write(&stream).ok()
                });
            }
        });
        mock
    }

    pub(crate) fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    pub(crate) fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub(crate) fn calls(&self, method: &str) -> Vec<Request> {
        self.requests().into_iter().filter(|request| request.method() == method).collect()
    }
}

fn record(mut request: Request, requests: &Mutex<Vec<Request>>) -> Request {
    let key = |it: &Request| (it.verb.clone(), it.target.clone(), it.method().to_owned());
    let mut requests = requests.lock().unwrap();
    request.repeats = requests.iter().filter(|earlier| key(earlier) == key(&request)).count();
    requests.push(request.clone());
    request
}
