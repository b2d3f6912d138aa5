//! Words the edits to a place's constraints: "maximum 100 → 50, pattern "^a" added".

use serde_json::Value;

use super::assumptions::is_safe_integer_bound;
use super::keywords::{self, CONDITIONS, Holds, OF_ARRAYS, OF_OBJECTS, OF_SCALARS};
use super::place::Place;
use super::sides::Sides;
use super::types::Types;
use crate::classify::sameness::{same_constraints, same_value};
use crate::classify::wording::{brief, list};

/// The edits that can bear on values of `kind`, after a colon; empty when none can be named.
pub(super) fn describe(places: &Sides<Place>, kind: Types) -> String {
    let keywords: &[&[&str]] = match kind {
        Types::OBJECT => &[OF_OBJECTS, CONDITIONS],
        Types::ARRAY => &[OF_ARRAYS, &["prefixItems"], CONDITIONS],
        _ => &[OF_SCALARS, CONDITIONS],
    };
    let mut edits: Vec<String> =
        keywords.concat().into_iter().filter_map(|keyword| edit(places, keyword)).collect();
    if edits.is_empty() {
        edits.extend(["anyOf", "oneOf"].into_iter().filter_map(|it| union_edit(places, it)));
    }
    if edits.is_empty() { String::new() } else { format!(": {}", list(edits, "and")) }
}

fn edit(places: &Sides<Place>, keyword: &str) -> Option<String> {
    let counts =
        |value: &&Value| !keywords::is_note(keyword, value) && !is_safe_integer_bound(value);
    let written: Sides<Vec<&Value>> =
        Sides::from_fn(|side| places[side].values_of(keyword).filter(counts).collect());
    let is_schema = matches!(keywords::holds(keyword), Holds::Schemas | Holds::NamedSchemas);
    let same = |a: &Value, b: &Value| same_value(a, b) || is_schema && same_constraints(a, b);
    let only = Sides::from_fn(|side| {
        let mut own = written[side].iter().take(8);
        own.find(|value| !written[side.other()].iter().any(|other| same(value, other))).copied()
    });
    let shown = |value: &Value| match value {
        Value::Bool(_) | Value::Object(_) => String::new(),
        _ if is_schema => String::new(),
        _ => format!(" {}", brief(value)),
    };
    Some(match (only.old, only.new) {
        (None, None) => return None,
        (None, Some(new)) => format!("`{keyword}`{} added", shown(new)),
        (Some(old), None) => format!("`{keyword}`{} removed", shown(old)),
        (Some(old), Some(_)) if is_schema || old.is_object() => format!("`{keyword}` changed"),
        (Some(old), Some(new)) => format!("`{keyword}` {} → {}", brief(old), brief(new)),
    })
}

fn union_edit(places: &Sides<Place>, keyword: &str) -> Option<String> {
    let branches = |place: &Place| -> usize {
        place.values_of(keyword).filter_map(Value::as_array).map(Vec::len).sum()
    };
    match (branches(&places.old), branches(&places.new)) {
        (old, new) if old == new => None,
        (0, _) => Some(format!("`{keyword}` added")),
        (_, 0) => Some(format!("`{keyword}` removed")),
        (old, new) => Some(format!("`{keyword}` went from {old} to {new} branches")),
    }
}
