//! Suspicious text, client refusals, quality and recorded calls.

mod calls;
mod quality;
mod refusals;
mod suspicious;

use sentinel_core::Rule;
use sentinel_core::compare::compare;
use sentinel_core::config::Config;
use sentinel_core::contract::{Contract, Tool};
use sentinel_core::policy::Policy;
use sentinel_core::report::Change;
use serde_json::{Value, json};

fn contract(tools: impl IntoIterator<Item = Value>) -> Contract {
    Contract::new(tools.into_iter().map(|tool| Tool::from_value(tool).unwrap()).collect())
}

fn tool(properties: Value) -> Value {
    json!({"name": "search", "description": "Search.", "inputSchema": {"type": "object", "properties": properties}})
}

/// A plain tool with some of its fields replaced.
fn tool_with(fields: Value) -> Value {
    let mut tool = tool(json!({}));
    tool.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    tool
}

fn policy(config: Value) -> Policy {
    Policy::new(&Config::read(config.to_string()).unwrap().0, None)
}

fn changes(rule: Rule, old: &Contract, new: &Contract, config: Value) -> Vec<Change> {
    let report = compare("wiki", old, new, &policy(config), Vec::new());
    report.changes.into_iter().filter(|change| change.rule == rule).collect()
}
