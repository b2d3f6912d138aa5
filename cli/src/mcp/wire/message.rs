//! Reads JSON-RPC messages, and tells them from whatever else a server prints.

use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

#[derive(Debug)]
pub(crate) enum Message {
    /// `id` is `None` where the server could not say which request it refuses.
    Answer {
        id: Option<u64>,
        outcome: Result<Box<RawValue>, RpcError>,
    },
    Request {
        id: Value,
        method: String,
    },
    Notification {
        method: String,
    },
}

#[derive(Debug)]
pub(crate) struct RpcError {
    pub code: Option<i64>,
    pub message: String,
    pub data: Value,
}

impl RpcError {
    pub(crate) const METHOD_NOT_FOUND: i64 = -32601;
    pub(crate) const UNSUPPORTED_VERSION: i64 = -32022;

    /// Whether only a server of revision 2026-07-28 or later sends this error.
    pub(crate) fn is_modern(&self) -> bool {
        matches!(self.code, Some(-32022..=-32020))
    }

    fn from_value(error: Value) -> Self {
        let message = error["message"].as_str().or(error.as_str());
        Self {
            code: error["code"].as_i64(),
            message: message.map_or_else(|| error.to_string(), str::to_owned),
            data: error["data"].clone(),
        }
    }
}

/// The messages in a text that holds nothing else: one, a batch, or none if it is not JSON-RPC.
pub(crate) fn read_bare_messages(bytes: &[u8]) -> Vec<Message> {
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}').trim_start();
    if text.starts_with('[') {
        let batch: Vec<&RawValue> = serde_json::from_str(text).unwrap_or_default();
        return batch.into_iter().filter_map(|item| read_message(item.get())).collect();
    }
    read_message(text).into_iter().collect()
}

/// The same, or else the message behind a banner or a warning that was printed ahead of it.
pub(crate) fn read_messages(bytes: &[u8]) -> Vec<Message> {
    let bare = read_bare_messages(bytes);
    if !bare.is_empty() {
        return bare;
    }
    let text = String::from_utf8_lossy(bytes);
    let starts = [text.find('{'), text.find("{\"")];
    let message = starts.into_iter().flatten().find_map(|start| read_message(&text[start..]));
    message.into_iter().collect()
}

#[derive(Deserialize)]
struct Envelope {
    jsonrpc: Option<String>,
    id: Option<Value>,
    method: Option<String>,
    #[serde(default, deserialize_with = "even_if_null")]
    result: Option<Box<RawValue>>,
    error: Option<Value>,
}

fn even_if_null<'de, D: Deserializer<'de>>(json: D) -> Result<Option<Box<RawValue>>, D::Error> {
    Box::deserialize(json).map(Some)
}

fn read_message(text: &str) -> Option<Message> {
    if !text.starts_with('{') {
        return None;
    }
    let Envelope { jsonrpc, id, method, result, error } = serde_json::from_str(text).ok()?;
    // Structured logs have keys such as `method` and `error` too.
    if jsonrpc.is_none() && (id.is_none() || result.is_none()) {
        return None;
    }
    let outcome = match (method, error, result) {
        (Some(method), None, None) => {
            return Some(match id {
                Some(id) => Message::Request { id, method },
                None => Message::Notification { method },
            });
        }
        (_, Some(error), _) => Err(RpcError::from_value(error)),
        (_, None, result) => Ok(result?),
    };
    let id = id.and_then(|id| id.as_u64().or_else(|| id.as_str()?.parse().ok()));
    Some(Message::Answer { id, outcome })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logs_are_not_messages() {
        for line in [
            "[dotenv@17.2.1] injecting env (0) { debug: true }",
            r#"{"level":"warn","id":1,"error":"no config"}"#,
            r#"{"method":"GET","id":1}"#,
            r#"[["2.0",1,null,{},null]]"#,
            r#"{"jsonrpc":"2.0","id":1,"result":"#,
        ] {
            assert!(read_messages(line.as_bytes()).is_empty(), "{line}");
        }
    }

    #[test]
    fn answers_are_read_as_servers_spell_them() {
        for line in [
            &b"\xef\xbb\xbf{\"jsonrpc\":\"2.0\",\"id\":7,\"result\":{}}\r"[..],
            b"ready {ok} \xff{\"jsonrpc\":\"2.0\",\"id\":7,\"result\":{}}",
            br#"{"jsonrpc":"2.0","id":"7","result":null,"error":null}"#,
            br#"[{"id":7,"result":{}}]"#,
        ] {
            let messages = read_messages(line);
            assert!(matches!(messages[..], [Message::Answer { id: Some(7), outcome: Ok(_) }]));
        }
    }
}
