//! Schemas that are missing or invalid. One odd keyword must not hide the changes around it.

use serde_json::{Map, Value};

use super::sides::{Side, Sides};
use super::{Role, compare_valid};
use crate::classify::metadata::member;
use crate::json::unescape_segment;
use crate::schema::{Engine, InvalidSchema, Reading};
use crate::{Finding, Rule};

const REPAIRS_AT_MOST: usize = 64;

/// What is wrong with a tool's schemas, as warnings.
pub(in crate::classify) fn flaws(tool: &Value) -> Vec<String> {
    let flaw_in = |role: Role| match member(tool, role.key()) {
        Some(schema) => flaw(schema).map(|flaw| format!("the {} is {}", role.noun(), told(&flaw))),
        None => (role == Role::Input).then(|| "it has no input schema".to_owned()),
    };
    [Role::Input, Role::Output].into_iter().filter_map(flaw_in).collect()
}

pub(super) fn newly_invalid(role: Role, schema: &Value) -> Option<Finding> {
    let flaw = flaw(schema)?;
    let mut finding = role
        .finding(Rule::SchemaInvalid, &format!("is now {}", told(&flaw)))
        .with_detail("Clients may refuse the tool, or the server's whole list.")
        .with_values(None, schema.pointer(&flaw.pointer).cloned());
    finding.new_pointer = Some(format!("/{}{}", role.key(), flaw.pointer));
    Some(finding)
}

/// Compares two schemas of which at least one is invalid.
pub(super) fn compare(
    role: Role,
    schemas: Sides<&Value>,
    warnings: &mut Vec<String>,
) -> Vec<Finding> {
    let Some(old_flaw) = flaw(schemas.old) else {
        return Vec::from_iter(newly_invalid(role, schemas.new));
    };
    let new_flaw = flaw(schemas.new);
    warnings.extend(new_flaw.iter().map(|it| format!("the {} is {}", role.noun(), told(it))));

    let mut repaired = Sides::from_fn(|side| schemas[side].clone());
    let mut flaws_differ = false;
    for side in [Side::New, Side::Old] {
        for _ in 0..REPAIRS_AT_MOST {
            let Some(flaw) = flaw(&repaired[side]) else { break };
            flaws_differ |=
                schemas.old.pointer(&flaw.pointer) != schemas.new.pointer(&flaw.pointer);
            repair(&mut repaired, side, &flaw.pointer);
        }
    }
    let findings = compare_valid(role, Sides { old: &repaired.old, new: &repaired.new });
    let verdict = match new_flaw {
        _ if findings.is_some() && !flaws_differ => None,
        None if findings.is_some() => {
            let predicate = format!("is now valid; it was {}", told(&old_flaw));
            Some(role.finding(Rule::MetadataChanged, &predicate))
        }
        flaw => {
            let detail = format!("It is {}.", told(&flaw.unwrap_or(old_flaw)));
            let finding = role.finding(Rule::UnprovenChange, "changed where it is invalid");
            Some(finding.with_detail(detail))
        }
    };
    findings.into_iter().flatten().chain(verdict).collect()
}

fn flaw(schema: &Value) -> Option<InvalidSchema> {
    if !schema.is_object() {
        let message = "a tool's schema must be an object".into();
        return Some(InvalidSchema { pointer: String::new(), message });
    }
    Engine::new().load(schema, Reading::Tool).err()
}

fn told(flaw: &InvalidSchema) -> String {
    match flaw.pointer.as_str() {
        "" => format!("invalid: {}", flaw.message),
        pointer => format!("invalid at `{pointer}`: {}", flaw.message),
    }
}

/// Takes the flawed member out of the comparison. The new side is repaired first, by removal; the
/// old side then borrows what the new one has there, so that a fix is not reported as a break.
fn repair(schemas: &mut Sides<Value>, side: Side, mut pointer: &str) {
    if side == Side::Old {
        pointer = pointer.strip_suffix("/$ref").unwrap_or(pointer);
        let fix =
            schemas.new.pointer(pointer).filter(|it| Some(*it) != schemas.old.pointer(pointer));
        if let (Some(fix), Some(flawed)) = (fix, schemas.old.pointer_mut(pointer)) {
            *flawed = fix.clone();
            return;
        }
    }
    while let Some((parent, key)) = pointer.rsplit_once('/') {
        if let Some(Value::Object(members)) = schemas[side].pointer_mut(parent) {
            members.remove(&unescape_segment(key));
            return;
        }
        pointer = parent;
    }
    schemas[side] = Value::Object(Map::new());
}
