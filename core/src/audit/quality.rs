//! Faults that make a tool harder for a model to use.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::place::Place;
use crate::classify::wording::{code, list};
use crate::contract::Contract;
use crate::schema::{Doc, Engine, Reading, Search};
use crate::text::shorten;
use crate::{Finding, Rule};

/// How many `$ref`s and wrappers are followed in search of a parameter's description.
const DESCRIPTION_DEPTH: usize = 4;
const BRANCHES_SEARCHED: usize = 4;

pub(super) fn of_tool(tool: &Value) -> Vec<Finding> {
    let mut findings = Vec::new();
    if !has_description(tool) {
        let summary = "the tool has no description";
        findings.push(Finding::new(Rule::AuditMissingDescription, summary));
    }
    findings.extend(each_schema(tool, of_schema));
    findings
}

/// Only those findings of [`of_tool`] that call a schema invalid. They need no search.
pub(super) fn invalid_schemas(tool: &Value) -> Vec<Finding> {
    each_schema(tool, |key, schema| Vec::from_iter(load(&mut Engine::new(), key, schema).1))
}

fn each_schema(tool: &Value, examine: fn(&'static str, &Value) -> Vec<Finding>) -> Vec<Finding> {
    let mut findings = match tool.get("inputSchema") {
        None | Some(Value::Null) => {
            vec![Finding::new(Rule::AuditInvalidSchema, "the tool has no input schema")]
        }
        Some(schema) => examine("inputSchema", schema),
    };
    if let Some(schema) = tool.get("outputSchema").filter(|schema| !schema.is_null()) {
        findings.extend(examine("outputSchema", schema));
    }
    findings
}

/// The schema if it can be read at all, and what makes it invalid.
fn load<'a>(
    engine: &mut Engine<'a>,
    key: &str,
    schema: &'a Value,
) -> (Option<Doc>, Option<Finding>) {
    let is_input = key == "inputSchema";
    let invalid = |pointer: &str, detail: String| {
        let side = if is_input { "input" } else { "output" };
        Finding::new(Rule::AuditInvalidSchema, format!("the {side} schema is invalid"))
            .with_detail(detail)
            .at(None, Some(format!("/{key}{pointer}")))
    };
    match engine.load(schema, Reading::Tool) {
        Ok(doc) if is_input && schema["type"] != "object" => {
            (Some(doc), Some(invalid("", r#"MCP requires `"type": "object"` at its top."#.into())))
        }
        Ok(doc) => (Some(doc), None),
        Err(error) => {
            let detail = format!("At #{}: {}", error.pointer, error.message);
            (None, Some(invalid(&error.pointer, detail)))
        }
    }
}

fn of_schema(key: &'static str, schema: &Value) -> Vec<Finding> {
    let mut engine = Engine::new();
    let (doc, invalid) = load(&mut engine, key, schema);
    let mut findings = Vec::from_iter(invalid);
    let Some(doc) = doc else { return findings };
    if key == "inputSchema" {
        findings.extend(undescribed_parameters(&engine, doc, schema));
    }
    Place::of(&[key]).walk_schemas(schema, &mut |node, place| {
        findings.extend(refused_default(&mut engine, doc, node, place));
    });
    findings
}

fn refused_default<'a>(
    engine: &mut Engine<'a>,
    doc: Doc,
    node: &'a Value,
    place: &Place<'_>,
) -> Option<Finding> {
    let default = node.get("default")?;
    let terms = [engine.term(doc, node), engine.fragment(&json!({ "const": default }))];
    let both = engine.all(terms);
    (engine.find(both) == Search::Empty).then(|| {
        let text = default.to_string();
        let shown = shorten(&text, 60);
        let summary = format!("the default `{shown}` is refused by its own schema");
        Finding::new(Rule::AuditInvalidDefault, summary)
            .on_field(place.field())
            .at(None, Some(format!("{}/default", place.pointer())))
    })
}

/// One finding for all of a tool's top-level parameters that have no description.
fn undescribed_parameters<'a>(engine: &Engine<'a>, doc: Doc, schema: &'a Value) -> Option<Finding> {
    let names: Vec<&str> = (schema.get("properties")?.as_object()?.iter())
        .filter(|(_, parameter)| !is_described(engine, doc, parameter, DESCRIPTION_DEPTH))
        .map(|(name, _)| name.as_str())
        .collect();
    let rule = Rule::AuditMissingDescription;
    let pointer = Place::of(&["inputSchema", "properties", names.first()?]).pointer();
    let finding = match names[..] {
        [name] => Finding::new(rule, format!("`{name}` has no description")).on_field(name),
        _ => Finding::new(rule, format!("{} have no description", name_list(&names))),
    };
    Some(finding.at(None, Some(pointer)))
}

fn is_described<'a>(engine: &Engine<'a>, doc: Doc, node: &'a Value, depth: usize) -> bool {
    let wrapped = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|key| node[key].as_array());
    let target = engine.ref_target(doc, node).map(|(target, _)| target);
    let mut inner = target.into_iter().chain(wrapped.flatten().take(BRANCHES_SEARCHED));
    has_description(node) || depth > 0 && inner.any(|it| is_described(engine, doc, it, depth - 1))
}

fn has_description(value: &Value) -> bool {
    value["description"].as_str().is_some_and(|text| !text.trim().is_empty())
}

/// For each server, a finding for each of its tool names that is listed more than once.
pub(super) fn duplicate_names<'a>(
    servers: impl Iterator<Item = (&'a str, &'a Contract)>,
) -> BTreeMap<&'a str, Vec<Finding>> {
    let mut listings: BTreeMap<&str, BTreeMap<&str, usize>> = BTreeMap::new();
    for (server, contract) in servers {
        for tool in &contract.tools {
            *listings.entry(tool.name()).or_default().entry(server).or_default() += 1;
        }
    }
    let mut findings: BTreeMap<&str, Vec<Finding>> = BTreeMap::new();
    for (tool, counts) in &listings {
        for (&server, &count) in counts {
            let others: Vec<&str> = counts.keys().copied().filter(|&it| it != server).collect();
            let summary = match (count, others.is_empty()) {
                (1, true) => continue,
                (_, true) => format!("the server lists {count} tools of this name"),
                _ => format!("a tool of this name is also on {}", name_list(&others)),
            };
            let finding = Finding::new(Rule::AuditDuplicateToolName, summary).on_tool(*tool);
            findings.entry(server).or_default().push(finding);
        }
    }
    findings
}

fn name_list(names: &[&str]) -> String {
    list(names.iter().copied().map(code), "and")
}
