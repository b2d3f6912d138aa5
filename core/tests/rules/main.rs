//! What each change is called, and how severe it is, through the public API.

mod fixtures;
mod inputs;
mod modes;
mod notes;
mod outputs;
mod properties;
mod tools;

use sentinel_core::Compatibility;
use sentinel_core::compare::compare_sources;
use sentinel_core::config::Config;
use sentinel_core::policy::Policy;
use sentinel_core::report::Change;
use sentinel_core::source::Source;
use serde_json::{Value, json};

/// The changes from one saved form to another, without client refusals, which have their own tests.
fn changes_under(mode: Compatibility, old: &Value, new: &Value) -> Vec<Change> {
    let (config, _) = Config::read(br#"{"rules": {"CLIENT_REFUSAL_INTRODUCED": "OFF"}}"#).unwrap();
    let policy = Policy::new(&config, None).with_compatibility(mode);
    let [old, new] = [old, new].map(|source| Source::read(source.to_string()).unwrap());
    let report = compare_sources(&old, &new, &policy);
    report.servers.into_iter().flat_map(|server| server.changes).collect()
}

fn changes(old: &Value, new: &Value) -> Vec<Change> {
    changes_under(Compatibility::Backward, old, new)
}

fn taking(schema: &Value) -> Value {
    json!({ "name": "run", "inputSchema": schema })
}

fn giving(schema: &Value) -> Value {
    json!({ "name": "run", "inputSchema": { "type": "object" }, "outputSchema": schema })
}

fn object(properties: Value) -> Value {
    json!({ "type": "object", "properties": properties })
}

/// `schema` with more keywords.
fn with(mut schema: Value, more: Value) -> Value {
    schema.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    schema
}

/// Each change as "RULE field", sorted.
fn told(changes: &[Change]) -> Vec<String> {
    let line = |it: &Change| format!("{} {}", it.rule, it.field).trim_end().to_owned();
    let mut lines: Vec<String> = changes.iter().map(line).collect();
    lines.sort();
    lines
}

#[track_caller]
fn expect(old: &Value, new: &Value, expected: &[&str]) -> Vec<Change> {
    let changes = changes(old, new);
    assert_eq!(told(&changes), expected, "{changes:#?}");
    changes
}

#[track_caller]
fn witness(change: &Change) -> &Value {
    &change.witness.as_ref().expect("a witness").value
}
