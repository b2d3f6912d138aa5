//! Generates contracts like those of real servers: about 2 KB a tool, one tool in ten changed.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

/// Two files, each a bare array of tools.
pub(super) struct Pair {
    pub(super) old: PathBuf,
    pub(super) new: PathBuf,
}

impl Pair {
    /// Writes each tool as it is made. A child's peak memory is never reported below its parent's.
    pub(super) fn write(
        folder: &Path,
        name: &str,
        tools: impl IntoIterator<Item = [Value; 2]>,
    ) -> Result<Self> {
        let [old, new] = ["old", "new"].map(|side| folder.join(format!("{name}.{side}.json")));
        let mut files = [BufWriter::new(File::create(&old)?), BufWriter::new(File::create(&new)?)];
        for (index, versions) in tools.into_iter().enumerate() {
            for (file, tool) in files.iter_mut().zip(versions) {
                file.write_all(if index == 0 { b"[" } else { b"," })?;
                serde_json::to_writer(file, &tool)?;
            }
        }
        for file in &mut files {
            file.write_all(b"]")?;
            file.flush()?;
        }
        Ok(Self { old, new })
    }
}

pub(super) fn realistic(folder: &Path, count: usize) -> Result<Pair> {
    let versions = |index: usize| {
        let old = tool(index);
        let mut new = old.clone();
        if index.is_multiple_of(10) {
            EDITS[index / 10 % EDITS.len()](&mut new);
        }
        [old, new]
    };
    Pair::write(folder, &format!("tools-{count}"), (0..count).map(versions))
}

/// Breaking and harmless edits, at the top and in depth.
const EDITS: [fn(&mut Value); 10] = [
    |tool| rename_parameter(tool, "query", "search"),
    |tool| *parameter(tool, "cursor") = json!({"type": "string", "description": "The next page."}),
    |tool| parameter(tool, "state")["enum"] = json!(["open", "closed", "all"]),
    |tool| parameter(tool, "limit")["maximum"] = json!(50),
    |tool| {
        tool["description"] = json!(format!("{} Never lists drafts.", text(&tool["description"])))
    },
    |tool| parameter(tool, "filter")["properties"]["author"]["type"] = json!("integer"),
    |tool| tool["inputSchema"]["required"] = json!(["project", "query", "state"]),
    |tool| parameter(tool, "labels")["maxItems"] = json!(40),
    |tool| tool["outputSchema"]["required"] = json!(["items"]),
    |tool| parameter(tool, "since")["anyOf"] = json!([{"type": "string", "format": "date-time"}]),
];

fn parameter<'a>(tool: &'a mut Value, name: &str) -> &'a mut Value {
    &mut tool["inputSchema"]["properties"][name]
}

fn rename_parameter(tool: &mut Value, from: &str, to: &str) {
    let schema = tool["inputSchema"]["properties"].as_object_mut().and_then(|all| all.remove(from));
    *parameter(tool, to) = schema.unwrap_or_default();
    tool["inputSchema"]["required"] = json!(["project", to]);
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// No two tools have the same texts or schemas, so nothing is gained by remembering an answer.
pub(super) fn tool(index: usize) -> Value {
    let mut words = Words::new(index);
    let name = format!("{}_{}_{index}", words.word(), words.word());
    let own_parameter = format!("{}_{index}", words.word());
    let mut about = |count| words.sentences(count);
    json!({
        "name": name,
        "description": about(44),
        "annotations": {"title": about(3), "readOnlyHint": index.is_multiple_of(2)},
        "inputSchema": {
            "$schema": "http://json-schema.org/draft-07/schema#",
            "type": "object",
            "properties": {
                "project": {"type": "string", "pattern": "^[a-z0-9-]+$", "description": about(8)},
                "query": {"type": "string", "minLength": 1, "description": about(14)},
                "state": {"type": "string", "enum": ["open", "closed", "merged", "all"], "description": about(8)},
                "limit": {"type": "integer", "minimum": 1, "maximum": 100 + index, "default": 30, "description": about(8)},
                "labels": {"type": "array", "items": {"type": "string"}, "maxItems": 20, "description": about(8)},
                "since": {"anyOf": [{"type": "string", "format": "date-time"}, {"type": "null"}], "description": about(8)},
                "filter": {
                    "type": "object",
                    "properties": {"author": {"type": "string", "description": about(6)}, "draft": {"type": "boolean"}},
                    "additionalProperties": false
                },
                own_parameter: {"type": "boolean", "description": about(8)}
            },
            "required": ["project", "query"],
            "additionalProperties": false
        },
        "outputSchema": {
            "type": "object",
            "properties": {"items": {"type": "array", "items": {"type": "string"}}, "total": {"type": "integer"}},
            "required": ["items", "total"]
        }
    })
}

/// Seeded filler text.
pub(super) struct Words(u64);

const VOCABULARY: [&str; 64] = [
    "account", "archive", "author", "branch", "build", "change", "channel", "comment", "commit",
    "create", "current", "default", "deploy", "details", "document", "each", "entry", "event",
    "export", "field", "filter", "folder", "for", "from", "group", "history", "in", "issue",
    "label", "latest", "list", "matching", "member", "message", "name", "of", "order", "owner",
    "page", "project", "record", "release", "report", "request", "result", "returns", "review",
    "search", "selected", "status", "summary", "table", "task", "team", "that", "the", "thread",
    "ticket", "title", "update", "value", "version", "with", "workflow",
];

impl Words {
    pub(super) fn new(seed: usize) -> Self {
        Self((seed as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    pub(super) fn word(&mut self) -> &'static str {
        // Knuth's linear congruential generator, whose high bits are the good ones.
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        VOCABULARY[(self.0 >> 58) as usize]
    }

    pub(super) fn sentences(&mut self, words: usize) -> String {
        let mut text = String::new();
        for count in 1..=words {
            text += self.word();
            text += match count {
                _ if count == words => ".",
                _ if count.is_multiple_of(15) => ".\n",
                _ => " ",
            };
        }
        text
    }
}
