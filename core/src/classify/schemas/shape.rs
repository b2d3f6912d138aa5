//! The shape of an output schema: its types and required fields, without the limits on values.
//! A reader breaks on a result outside the old shape, and mostly copes with one inside it.

use serde_json::{Map, Value, json};

use super::alignment::Spot;
use super::comparison::Comparison;
use super::keywords::{self, Holds, OF_ARRAYS, OF_SCALARS, allows_nothing};
use super::outline::Outline;
use super::sides::Sides;
use super::solver::Solver;
use super::tags::{self, Tags};
use super::types::Types;
use crate::schema::Term;

/// Each variant lists the tags of all the others.
const VARIANTS_AT_MOST: usize = 200;

impl Comparison<'_> {
    /// The results that have the old schema's shape. Most edits never need it.
    pub(super) fn old_shape(&mut self) -> Term {
        let Self { old_shape, solver, schemas, spots, .. } = self;
        *old_shape.get_or_insert_with(|| {
            let mut shape = with_new_fields(schemas.old, spots);
            spots.iter().for_each(|spot| keep_variants_apart(solver, spot, &mut shape));
            relax(&mut shape);
            solver.fragment(&shape)
        })
    }
}

/// `old`, in which the fields that only the new schema declares may be anything.
fn with_new_fields(old: &Value, spots: &[Spot]) -> Value {
    let mut shape = old.clone();
    let objects = spots.iter().filter_map(|spot| spot.members.as_ref());
    for members in objects.filter(|members| !members.rosters.old.is_map) {
        for others in &members.rosters.old.others.nodes {
            let owner = others.pointer.rsplit_once('/').map_or("", |(owner, _)| owner);
            let Some(Value::Object(owner)) = shape.pointer_mut(owner) else { continue };
            if let Value::Object(properties) = owner.entry("properties").or_insert(json!({})) {
                properties
                    .extend(members.strays.new.iter().map(|it| (it.name.into(), true.into())));
            }
        }
    }
    shape
}

/// Readers go by a tag. It may gain values, but not one that stands for another variant's shape.
fn keep_variants_apart<'a>(solver: &mut Solver<'a>, spot: &Spot<'a>, shape: &mut Value) {
    let variants: Sides<Vec<Tags>> = Sides::from_fn(|side| {
        let union = Outline::new(solver, &spot.places[side].declaration, Types::OBJECT);
        let tags_of = |branch| {
            let outline = Outline::of_branch(solver, branch, Types::OBJECT);
            tags::of(solver, &outline, &union)
        };
        union.choice.iter().map(tags_of).collect()
    });
    let (old, new) = (Vec::from_iter(&variants.old), Vec::from_iter(&variants.new));
    let name = tags::discriminator(&[&old, &new]).or_else(|| tags::discriminator(&[&old]));
    let Some(name) = name.filter(|_| old.len() <= VARIANTS_AT_MOST) else { return };
    let all = || old.iter().filter_map(|tags| tags.get(name));
    for own in all() {
        let values = all().flat_map(|tag| &tag.values);
        let rivals = values.filter(|(key, _)| !own.values.contains_key(*key)).map(|(_, it)| it);
        if let Some(Value::Object(keywords)) = shape.pointer_mut(&own.node.pointer) {
            // Under `if`, as relaxing drops a `not`.
            add_part(keywords, json!({ "if": { "enum": Vec::from_iter(rivals) }, "then": false }));
        }
    }
}

fn relax(schema: &mut Value) {
    let Value::Object(keywords) = schema else { return };
    let listed_types = match (keywords.get("const"), keywords.get("enum")) {
        (Some(value), _) => Some(Types::of(value)),
        (_, Some(Value::Array(values))) => Some(Types::of_all(values)),
        _ => None,
    };
    keywords.retain(|keyword, value| !limits_values(keyword, value));
    for (keyword, value) in
        keywords.iter_mut().filter(|(key, _)| !matches!(key.as_str(), "if" | "not"))
    {
        match (keywords::holds(keyword), value) {
            (Holds::Schemas, Value::Array(schemas)) => schemas.iter_mut().for_each(relax),
            (Holds::Schemas, schema) => relax(schema),
            (Holds::NamedSchemas, Value::Object(named)) => named.values_mut().for_each(relax),
            _ => {}
        }
    }
    if let Some(types) = listed_types.filter(|types| !types.is_empty()) {
        let nullable = keywords.get("nullable") == Some(&Value::Bool(true));
        add_part(keywords, json!({ "type": types.names(), "nullable": nullable }));
    }
    // Relaxed branches overlap, so "exactly one" would refuse what it should take.
    if let Some(branches) = keywords.remove("oneOf") {
        add_part(keywords, json!({ "anyOf": branches }));
    }
}

fn limits_values(keyword: &str, value: &Value) -> bool {
    match keyword {
        "minProperties" | "maxProperties" | "propertyNames" => true,
        "additionalProperties" | "unevaluatedProperties" | "items" | "additionalItems" => {
            allows_nothing(value)
        }
        "not" => !value
            .as_object()
            .into_iter()
            .flatten()
            .all(|(key, _)| key == "type" || key == "required"),
        _ => OF_SCALARS.contains(&keyword) || OF_ARRAYS.contains(&keyword),
    }
}

fn add_part(keywords: &mut Map<String, Value>, part: Value) {
    if let Value::Array(parts) = keywords.entry("allOf").or_insert(json!([])) {
        parts.push(part);
    }
}
