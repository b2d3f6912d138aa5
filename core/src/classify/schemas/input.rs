//! The rules for input schemas: a break is an old call that the new schema refuses.

use serde_json::Value;

use super::alignment::{ROOT, SpotId};
use super::comparison::Comparison;
use super::evidence::Gap;
use super::sides::Side::{New, Old};
use super::types::Types;
use super::{constraint_edits, parameters};
use crate::classify::wording::{brief, list};
use crate::schema::Search;
use crate::{Finding, Rule};

const WIDENED: &str = "takes more values";
const NARROWED: &str = "takes fewer values";

pub(super) fn judge(comparison: &mut Comparison) {
    if let Some(finding) = emptied(comparison) {
        return comparison.ledger.add(ROOT, finding);
    }
    for id in (0..comparison.spots.len()).rev() {
        judge_value(comparison, id);
        parameters::judge(comparison, id);
    }
    // Containers come last, to tell only what nothing inside them has told.
    for id in (0..comparison.spots.len()).rev() {
        judge_containers(comparison, id);
    }
    judge_whole(comparison);
}

fn emptied(comparison: &mut Comparison) -> Option<Finding> {
    let rosters = &comparison.spots[ROOT].members.as_ref()?.rosters;
    if rosters.old.declared.is_empty() || !rosters.new.declared.is_empty() {
        return None;
    }
    // Dropping the one optional parameter is an edit, where a bad dependency drops everything.
    let lists_none = comparison.schemas.new.get("properties").is_some();
    if lists_none && rosters.old.declared.len() == 1 && rosters.old.required.is_empty() {
        return None;
    }
    let objects = comparison.solver.of_types(Types::OBJECT);
    let refused = comparison.solver.minus(objects, comparison.spots[ROOT].places.new.term);
    if comparison.solver.find(refused) != Search::Empty {
        return None;
    }
    let detail = "The model can no longer learn what to send. A mismatched dependency of the \
                  server is the usual cause.";
    let finding = comparison.role.finding(Rule::SchemaEmptied, "lost all its parameters");
    let schemas = comparison.schemas;
    Some(
        finding
            .with_detail(detail)
            .with_values(Some(schemas.old.clone()), Some(schemas.new.clone())),
    )
}

fn judge_value(comparison: &mut Comparison, id: SpotId) {
    let (lost, gained) = (comparison.value_gaps(id, Old), comparison.value_gaps(id, New));
    let places = &comparison.spots[id].places;
    let (before, after) = (places.old.types.describe(), places.new.types.describe());
    let edits = || constraint_edits::describe(places, Types::ALL);
    let values =
        |values: &[&Value], conjunction| list(values.iter().map(|it| brief(it)), conjunction);

    let mut told: Vec<(Rule, String, Gap)> = Vec::new();
    let narrowed = lost.constraints.is_some();
    let retyped = lost.types.is_some();
    if let Some(gap) = lost.types {
        told.push((Rule::ParamTypeChanged, format!("changed from {before} to {after}"), gap));
    }
    if let Some((removed, gap)) = lost.listed {
        let predicate = format!("no longer takes {}", values(&removed, "or"));
        told.push((Rule::EnumValueRemoved, predicate, gap));
    }
    if let Some(gap) = lost.constraints {
        told.push((Rule::ParamConstraintTightened, format!("{NARROWED}{}", edits()), gap));
    }
    if let Some((added, gap)) = gained.listed {
        told.push((Rule::EnumValueAdded, format!("also takes {}", values(&added, "and")), gap));
    }
    // An edit that both narrows and widens is told as the break that it is.
    let more_values = gained.constraints.filter(|_| !narrowed && !retyped);
    if let Some(gap) = gained.types.filter(|_| !retyped) {
        let edits = more_values.map(|_| edits()).unwrap_or_default();
        let predicate = format!("widened from {before} to {after}{edits}");
        told.push((Rule::ParamConstraintLoosened, predicate, gap));
    } else if let Some(gap) = more_values {
        told.push((Rule::ParamConstraintLoosened, format!("{WIDENED}{}", edits()), gap));
    }
    for (rule, predicate, gap) in told {
        comparison.tell(id, rule, &predicate, gap);
    }
}

fn judge_containers(comparison: &mut Comparison, id: SpotId) {
    if let Some(gap) = comparison.closure_gap(id, Old) {
        let predicate = "no longer takes undeclared properties";
        comparison.tell_closure(id, Rule::AdditionalPropertiesForbidden, predicate, gap);
    } else if let Some(gap) = comparison.closure_gap(id, New) {
        let predicate = "now takes undeclared properties";
        comparison.tell_closure(id, Rule::ParamConstraintLoosened, predicate, gap);
    }
    for kind in [Types::OBJECT, Types::ARRAY] {
        if let Some(gap) = comparison.remaining_gap(id, Old, kind) {
            comparison.tell_remainder(id, kind, Rule::ParamConstraintTightened, NARROWED, gap);
        } else if let Some(gap) = comparison.remaining_gap(id, New, kind) {
            comparison.tell_remainder(id, kind, Rule::ParamConstraintLoosened, WIDENED, gap);
        }
    }
}

/// The last word is the engine's, on the two schemas as they stand.
fn judge_whole(comparison: &mut Comparison) {
    if !comparison.ledger.shows_a_break() {
        let refused = comparison.refused_values(ROOT, Old);
        if let Some(gap) = comparison.settle(refused) {
            let rule = Rule::ParamConstraintTightened;
            comparison.tell_remainder(ROOT, Types::OBJECT, rule, NARROWED, gap);
        }
    }
    comparison.tell_undecided();
    if !comparison.ledger.explains(ROOT) {
        let gained = comparison.refused_values(ROOT, New);
        let (rule, predicate) = match comparison.solver.find(gained) {
            Search::Empty => (Rule::SchemaRespelled, "is written differently, and means the same"),
            Search::Found(_) => (Rule::ParamConstraintLoosened, "takes more calls"),
            Search::Unknown(_) => {
                (Rule::ParamConstraintLoosened, "takes every old call, and perhaps more")
            }
        };
        comparison.ledger.add(ROOT, comparison.role.finding(rule, predicate));
    }
}
