use std::io::{self, Read};

use sentinel_core::calls::{CallChecker, CallsError, Replay};
use serde_json::json;

use crate::{contract, tool, tool_with};

const FINE: &str = r#"{"name": "search", "arguments": {"limit": 5}}"#;
const REFUSED: &str = r#"{"name": "search", "arguments": {"limit": 777}}"#;

fn replay_from(log: impl Read) -> Result<Replay, CallsError> {
    let old = json!({"limit": {"type": "integer"}, "tags": {"type": "object"}});
    let new = json!({"limit": {"type": "integer", "maximum": 100}, "tags": {"additionalProperties": {"maxLength": 1}}});
    let old = contract([tool(old), tool_with(json!({"name": "list_pages"}))]);
    let new = contract([tool(new)]);
    let mut checker = CallChecker::new("team-wiki", &old, &new);
    checker.read("calls.jsonl", log)?;
    Ok(checker.finish())
}

fn replay(lines: &[&str]) -> Replay {
    replay_from(lines.join("\n").as_bytes()).unwrap()
}

fn summaries(replay: &Replay) -> Vec<String> {
    replay.findings.iter().map(|it| format!("{}: {}", it.tool, it.summary)).collect()
}

#[test]
fn refused_calls_are_counted_by_tool() {
    let never_taken = r#"{"name": "search", "arguments": {"limit": "many"}}"#;
    let replay = replay(&[FINE, never_taken, REFUSED, r#"{"name": "list_pages"}"#, REFUSED]);
    let expected = [
        "search: 2 recorded calls would now be refused, the first on line 3 of calls.jsonl",
        "list_pages: 1 recorded call would now be refused, on line 4 of calls.jsonl",
    ];
    assert_eq!(summaries(&replay), expected);
    assert_eq!(replay.findings[0].field, "limit");
}

#[test]
fn no_value_or_key_of_a_call_is_repeated() {
    let private = r#"{"name": "search", "arguments": {"tags": {"tiger": "tiger"}}}"#;
    let replay = replay(&[private, REFUSED, r#"{"name": "tiger"}"#, "tiger"]);
    assert_eq!(replay.findings[0].detail, "The first fails `maxLength` at `tags.*`.");
    let everything = format!("{replay:?}");
    assert!(!everything.contains("tiger") && !everything.contains("777"), "{everything}");
    assert_eq!(replay.warnings.len(), 2);
}

#[test]
fn every_form_of_log_is_read() {
    let (arguments, text) = (json!({"limit": 777}), r#"{"limit": 777}"#);
    let openai =
        json!({"id": "c", "type": "function", "function": {"name": "search", "arguments": text}});
    let anthropic = json!({"type": "tool_use", "id": "c", "name": "mcp__team_wiki__search", "input": arguments});
    let gemini = json!({"functionCall": {"name": "team-wiki_search", "args": arguments}});
    for record in [
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "search", "arguments": arguments}}),
        json!({"choices": [{"message": {"role": "assistant", "tool_calls": [openai]}}]}),
        json!({"output": [{"type": "function_call", "name": "mcp_docs_search", "arguments": text}]}),
        json!({"type": "assistant", "message": {"content": [{"type": "text", "text": "Hm."}, anthropic]}}),
        json!({"candidates": [{"content": {"parts": [gemini]}}]}),
        json!({"name": "logger", "call": {"toolName": "docs.search", "input": arguments}}),
        openai,
        anthropic,
        gemini,
    ] {
        assert_eq!(replay(&[&record.to_string()]).findings.len(), 1, "{record}");
    }
}

#[test]
fn what_only_looks_like_a_call_of_ours_is_not_one() {
    let call = |name: &str| REFUSED.replace("search", name);
    let prompt = format!(r#"{{"method": "prompts/get", "params": {REFUSED}}}"#);
    let ours = FINE.replace("search", "mcp__team-wiki__search");
    let lines = [&prompt, &call("web_search"), &call("mcp__jira__search"), &ours];
    assert_eq!(replay(&lines.map(String::as_str)).findings, []);
}

#[test]
fn a_log_reads_the_same_however_it_was_saved() {
    let clean = format!("{FINE}\n\n{REFUSED}\n");
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{}", clean.replace('\n', "\r\n")).encode_utf16().flat_map(order).collect()
    };
    let logs: [Vec<u8>; 8] = [
        format!("\u{FEFF}{}", clean.replace('\n', "\r\n")).into(),
        clean.replace('\n', "\r").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        format!("[\n  {FINE},\n  {REFUSED}\n]").into(),
        format!("```json\n// Calls.\n{REFUSED} // Too many.\n```").into(),
        format!("[info] started\n12:00 sent {FINE}\n[info] sent {REFUSED} in 3 ms").into(),
        format!("{FINE}\n\n{}", REFUSED.replace('{', "{\n  ").replace("777", "777,")).into(),
    ];
    let expected = summaries(&replay(&[&clean]));
    assert!(expected[0].contains("line 3"));
    for log in logs {
        let replay = replay_from(&log[..]).unwrap();
        assert_eq!(summaries(&replay), expected, "{}", String::from_utf8_lossy(&log));
    }
}

#[test]
fn a_log_that_cannot_be_checked_is_an_error() {
    let error = |log: String| replay_from(log.as_bytes()).unwrap_err().to_string();
    assert!(
        error(format!("{FINE}\n{}\n{FINE}", &REFUSED[..30])).contains("line 2: not valid JSON")
    );
    assert!(
        error(format!("{FINE}\n{}\n{FINE}", &REFUSED[..18])).contains("line 2: not valid JSON")
    );
    assert!(error(r#"{"tools": [{"name": "search"}]}"#.into()).contains("holds no tool call"));
    assert!(matches!(replay_from(io::repeat(b'x')), Err(CallsError::TooLong { line: 1, .. })));
}
