//! Descriptions and defaults where no places are paired. The model reads those too.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::alignment::ROOT;
use super::comparison::Comparison;
use super::keywords::subschemas;
use super::node::Node;
use super::place::Place;
use super::sides::Sides;
use crate::classify::prose::description_finding;
use crate::classify::sameness::note_key;
use crate::{Finding, Rule};

/// The notes that no field owns, such as those in unused `$defs`.
pub(super) fn compare_whole(comparison: &mut Comparison) {
    let Comparison { role, schemas, ledger, .. } = comparison;
    let whole = role.finding(Rule::MetadataChanged, "has other notes");
    let subject = format!("the {}", role.noun());
    for finding in edits(&Sides::from_fn(|side| vec![schemas[side]]), &subject) {
        ledger.add(ROOT, finding.at(whole.pointer.clone(), whole.new_pointer.clone()));
    }
    if !ledger.explains(ROOT) {
        ledger.add(ROOT, whole);
    }
}

/// The notes on the members and items of a renamed parameter.
pub(super) fn inside(places: Sides<&Place>, subject: &str) -> Vec<Finding> {
    let inner = Sides::from_fn(|side| {
        let nodes = &places[side].nodes;
        let own: FxHashSet<_> = nodes.iter().map(Node::address).collect();
        let inner = nodes.iter().flat_map(|node| subschemas(node.schema));
        inner.filter(|schema| !own.contains(&std::ptr::from_ref(*schema))).collect()
    });
    edits(&inner, subject)
}

/// A description and a default that gave way to another, anywhere in `schemas`.
fn edits(schemas: &Sides<Vec<&Value>>, subject: &str) -> Vec<Finding> {
    let replaced = |keyword| {
        let all = Sides::from_fn(|side| every_note(schemas[side].clone(), keyword));
        let only = Sides::from_fn(|side| {
            all[side].iter().find(|(key, _)| !all[side.other()].contains_key(*key)).map(|it| *it.1)
        });
        only.old.zip(only.new)
    };
    let description = replaced("description").and_then(|(old, new)| {
        description_finding(&format!("a description in {subject}"), old.as_str()?, new.as_str()?)
    });
    let default = replaced("default").map(|(old, new)| {
        Finding::new(Rule::DefaultValueChanged, format!("a default in {subject} changed"))
            .with_values(Some(old.clone()), Some(new.clone()))
    });
    description.into_iter().chain(default).collect()
}

fn every_note<'v>(mut waiting: Vec<&'v Value>, keyword: &str) -> BTreeMap<String, &'v Value> {
    let mut notes = BTreeMap::new();
    while let Some(schema) = waiting.pop() {
        notes.extend(schema.get(keyword).map(|value| (note_key(value), value)));
        waiting.extend(subschemas(schema));
    }
    notes
}
