//! Compares two versions of a tool's input or output schema.
//!
//! The engine decides what breaks; this module finds where, and words it:
//!
//! 1. `alignment` pairs the places of the two schemas: `filters[].from` with `filters[].from`.
//! 2. `gaps` and `remainder` ask the engine, place by place, for a value that one side allows and
//!    the other refuses; `evidence` grows it into a whole call or result that a validator confirms.
//! 3. `input` and `output` give each gap its rule. Then they ask about the schemas as a whole, so
//!    that what the alignment got wrong can blur a finding but cannot hide a break.

mod alignment;
mod assumptions;
mod branches;
mod comparison;
mod constraint_edits;
mod evidence;
mod gaps;
mod input;
pub(super) mod keywords;
mod kinship;
mod ledger;
mod loose_notes;
mod members;
mod node;
mod notes;
mod outline;
mod output;
mod parameters;
mod place;
mod profile;
mod referee;
mod remainder;
mod shape;
mod sides;
mod solver;
mod tags;
mod telling;
mod trim;
mod types;
mod unions;
mod validity;

use serde_json::{Map, Value};

use super::metadata::member;
use super::sameness::same_schema;
use crate::{Finding, Rule, WitnessKind};
use comparison::Comparison;
use sides::{Side, Sides};
pub(super) use trim::blank_shared_properties;
pub(super) use validity::flaws;

/// Which of a tool's schemas is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Input,
    Output,
}

impl Role {
    fn key(self) -> &'static str {
        match self {
            Self::Input => "inputSchema",
            Self::Output => "outputSchema",
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Input => "input schema",
            Self::Output => "output schema",
        }
    }

    /// The side whose values must fit the other: old calls, and new results.
    fn sender(self) -> Side {
        match self {
            Self::Input => Side::Old,
            Self::Output => Side::New,
        }
    }

    fn witness_kind(self) -> WitnessKind {
        match self {
            Self::Input => WitnessKind::Call,
            Self::Output => WitnessKind::Result,
        }
    }

    /// A finding about this schema as a whole.
    fn finding(self, rule: Rule, predicate: &str) -> Finding {
        let pointer = Some(format!("/{}", self.key()));
        Finding::new(rule, format!("the {} {predicate}", self.noun())).at(pointer.clone(), pointer)
    }
}

/// Compares the schemas that play `role` in two versions of a tool.
pub(super) fn compare(
    role: Role,
    old: &Value,
    new: &Value,
    warnings: &mut Vec<String>,
) -> Vec<Finding> {
    let anything = Value::Object(Map::new());
    let schemas = match (role, member(old, role.key()), member(new, role.key())) {
        (_, None, None) => return Vec::new(),
        (_, Some(old), Some(new)) => Sides { old, new },
        (Role::Input, None, Some(new)) => Sides { old: &anything, new },
        (Role::Output, None, Some(new)) => return vec![output_added(new)],
        (_, Some(old), None) => return vec![removed(role, old)],
    };
    compare_valid(role, schemas).unwrap_or_else(|| validity::compare(role, schemas, warnings))
}

/// `None` when the schemas differ and either is invalid.
fn compare_valid(role: Role, schemas: Sides<&Value>) -> Option<Vec<Finding>> {
    if same_schema(schemas.old, schemas.new) {
        return Some(Vec::new());
    }
    let mut comparison = Comparison::new(role, schemas)?;
    match role {
        _ if !comparison.constraints_differ() => {}
        Role::Input => input::judge(&mut comparison),
        Role::Output => output::judge(&mut comparison),
    }
    notes::compare(&mut comparison);
    Some(comparison.ledger.into_findings())
}

fn output_added(schema: &Value) -> Finding {
    let finding = validity::newly_invalid(Role::Output, schema).unwrap_or_else(|| {
        Role::Output
            .finding(Rule::OutputSchemaAdded, "was added")
            .with_detail("Clients now refuse a result that does not match it.")
            .with_values(None, Some(schema.clone()))
    });
    Finding { pointer: None, ..finding }
}

fn removed(role: Role, schema: &Value) -> Finding {
    let (rule, detail) = match role {
        Role::Input => (Rule::SchemaInvalid, "MCP requires one, so clients may refuse the tool."),
        Role::Output => (Rule::OutputSchemaRemoved, "A structured result is no longer promised."),
    };
    let finding = role.finding(rule, "was removed").with_detail(detail);
    Finding { new_pointer: None, ..finding.with_values(Some(schema.clone()), None) }
}
