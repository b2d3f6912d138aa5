//! Bounds the work of validating a value before it is done, since the crate has no budget.

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::schema::decimal::Decimal;
use crate::schema::document::{Document, Link, Step, address};
use crate::schema::instance::MAX_DEPTH;

/// The most visits of a subschema to a part of the value.
pub(super) const MAX_VISITS: usize = 5_000_000;
/// Fewer when errors are wanted, as each visit may leave one in memory.
pub(super) const MAX_VISITS_WITH_ERRORS: usize = 500_000;
/// The longest chain of subschemas that one visit may go through.
const MAX_NESTING: usize = 400;
/// So few subschemas are quick on any value, unless one is visited many times.
const FEW_SUBSCHEMAS: usize = 200;

/// The part of a value that a subschema is applied to.
enum Reach {
    Whole,
    Property(String),
    Item(usize),
    Members,
    /// Every item, for `contains`.
    Searched,
}

#[derive(Default)]
struct Subschema {
    applies: Vec<(Reach, usize)>,
    /// `unevaluated*` goes through its siblings again, to judge them and to see what they cover.
    repeats: bool,
}

/// Which subschemas apply which; the first is the root.
pub(super) struct Costs(Vec<Subschema>);

impl Costs {
    /// `None` for a schema that needs no guard.
    pub(super) fn of(document: &Document<'_>) -> Option<Costs> {
        let may_revisit = document.links().next().is_some() || document.has_unevaluated;
        if !may_revisit && document.subschema_count() <= FEW_SUBSCHEMAS {
            return None;
        }
        let mut nodes = vec![document.root];
        let mut ids = FxHashMap::from_iter([(address(document.root), 0)]);
        let mut subschemas = Vec::new();
        while let Some(&node) = nodes.get(subschemas.len()) {
            let mut subschema = Subschema::default();
            for (reach, target) in applied_by(document, node) {
                let id = *ids.entry(address(target)).or_insert_with(|| {
                    nodes.push(target);
                    nodes.len() - 1
                });
                subschema.applies.push((reach, id));
            }
            subschema.repeats =
                document.keywords(node).any(|(word, ..)| word.starts_with("unevaluated"));
            subschemas.push(subschema);
        }
        Some(Costs(subschemas))
    }

    pub(super) fn allow(&self, value: &Value, most: usize) -> bool {
        self.visits(0, value, 0, &mut FxHashMap::default()).is_some_and(|visits| visits <= most)
    }

    fn visits(
        &self,
        id: usize,
        value: &Value,
        depth: usize,
        known: &mut FxHashMap<(usize, usize), usize>,
    ) -> Option<usize> {
        let subschema = &self.0[id];
        if subschema.applies.is_empty() {
            return Some(1);
        }
        if let Some(&visits) = known.get(&(id, address(value))) {
            return Some(visits);
        }
        let mut total = 1;
        for (reach, target) in &subschema.applies {
            let parts: Vec<&Value> = match (reach, value) {
                (Reach::Whole, _) => vec![value],
                (Reach::Property(name), _) => Vec::from_iter(value.get(name)),
                (Reach::Item(index), _) => Vec::from_iter(value.get(index)),
                (Reach::Members | Reach::Searched, Value::Array(items)) => items.iter().collect(),
                (Reach::Members, Value::Object(members)) => members.values().collect(),
                (Reach::Members | Reach::Searched, _) => Vec::new(),
            };
            let is_repeated = subschema.repeats && matches!(reach, Reach::Whole | Reach::Searched);
            for part in parts {
                let depth = (depth < MAX_NESTING).then_some(depth + 1)?;
                let visits = self.visits(*target, part, depth, known)?;
                total += visits * if is_repeated { 3 } else { 1 };
                (total <= MAX_VISITS).then_some(())?;
            }
        }
        known.insert((id, address(value)), total);
        Some(total)
    }
}

fn applied_by<'a>(document: &Document<'a>, node: &'a Value) -> Vec<(Reach, &'a Value)> {
    let mut applied = Vec::new();
    for (keyword, shape, value) in document.keywords(node) {
        if let Some(Link::Local { node: target, .. }) = document.link(node, keyword) {
            // A dynamic reference may be rebound; the outermost binding is the usual one.
            let anchor = value.as_str().and_then(|text| text.split_once('#')).map(|parts| parts.1);
            let rebound = document
                .dynamic_anchors()
                .find(|bound| keyword != "$ref" && Some(bound.0) == anchor);
            applied.push((Reach::Whole, rebound.map_or(*target, |bound| bound.1)));
        }
        for (step, subschema) in shape.subschemas(value) {
            let reach = match (keyword, step) {
                ("$defs" | "definitions", _) => continue,
                ("properties", Step::Name(name)) => Reach::Property(name.to_owned()),
                ("prefixItems" | "items", Step::Index(index)) => Reach::Item(index),
                ("allOf" | "anyOf" | "oneOf" | "not" | "if" | "then" | "else", _)
                | ("dependencies" | "dependentSchemas", _) => Reach::Whole,
                ("contains", _) => Reach::Searched,
                _ => Reach::Members,
            };
            applied.push((reach, subschema));
        }
    }
    applied
}

/// The crate would write out a number such as `1e999999999` digit by digit.
pub(super) fn has_sane_numbers(value: &Value) -> bool {
    fn check(value: &Value, depth: usize) -> bool {
        match value {
            _ if depth > 2 * MAX_DEPTH => false,
            Value::Number(number) => number.is_i64() || Decimal::from_json(number).is_some(),
            Value::Array(items) => items.iter().all(|item| check(item, depth + 1)),
            Value::Object(members) => members.values().all(|member| check(member, depth + 1)),
            _ => true,
        }
    }
    check(value, 0)
}
