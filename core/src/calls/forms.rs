//! Finds the tool calls in a record, in the forms that MCP, model APIs and agent frameworks log.

use std::borrow::Cow;

use serde_json::{Map, Value};

const NAME_KEYS: [&str; 4] = ["name", "toolName", "tool_name", "tool"];
/// MCP and OpenAI; Anthropic and Bedrock; Gemini and LangChain; Claude Code's hooks.
const ARGUMENT_KEYS: [&str; 4] = ["arguments", "input", "args", "tool_input"];
/// Members that hold definitions or results, where a name beside arguments is no call.
const NOT_CALLS: [&str; 7] = [
    "tools",
    "functions",
    "prompts",
    "structuredContent",
    "functionResponse",
    "function_response",
    "tool_response",
];

pub(super) struct Call<'a> {
    pub(super) name: &'a str,
    /// `None` when they are a string that is not JSON, as models sometimes write.
    pub(super) arguments: Option<Cow<'a, Value>>,
}

pub(super) fn each_call<'a>(record: &'a Value, visit: &mut impl FnMut(Call<'a>)) {
    search(record, true, visit);
}

/// Where `expects_call` is set, a name alone is a call without arguments.
fn search<'a>(value: &'a Value, expects_call: bool, visit: &mut impl FnMut(Call<'a>)) {
    let members = match value {
        Value::Object(members) => members,
        Value::Array(items) => return items.iter().for_each(|it| search(it, expects_call, visit)),
        _ => return,
    };
    // `prompts/get` has a name and arguments too.
    match members.get("method").and_then(Value::as_str) {
        Some("tools/call") => {
            return search(members.get("params").unwrap_or(&Value::Null), true, visit);
        }
        Some(_) if members.contains_key("params") => return,
        _ => {}
    }
    if let Some(call) = call_in(members, expects_call) {
        return visit(call);
    }
    for (key, member) in members.iter().filter(|(key, _)| !NOT_CALLS.contains(&key.as_str())) {
        search(member, matches!(key.as_str(), "functionCall" | "function_call"), visit);
    }
}

fn call_in(members: &Map<String, Value>, expects_call: bool) -> Option<Call<'_>> {
    let name = NAME_KEYS.iter().find_map(|&key| members.get(key)?.as_str())?;
    let none = || Some(Cow::Owned(Value::Object(Map::new())));
    let arguments = match ARGUMENT_KEYS.iter().find_map(|&key| members.get(key)) {
        Some(Value::Null) => none(),
        Some(Value::String(text)) if text.trim().is_empty() => none(),
        Some(Value::String(text)) => serde_json::from_str(text).ok().map(Cow::Owned),
        Some(arguments @ Value::Object(_)) => Some(Cow::Borrowed(arguments)),
        None if expects_call && is_bare_call(members) => none(),
        _ => return None,
    };
    Some(Call { name, arguments })
}

/// A tool's definition, a chat message and a logger's envelope have names as well.
fn is_bare_call(members: &Map<String, Value>) -> bool {
    members.iter().all(|(key, member)| {
        key == "_meta" || key != "role" && !member.is_object() && !member.is_array()
    })
}
