//! The rules for output schemas: a break is a new result that the old schema did not allow. One of
//! the same type and shape, with a new enum value or a wider range, is only MINOR.

use serde_json::Value;

use super::alignment::{ROOT, SpotId};
use super::comparison::Comparison;
use super::constraint_edits;
use super::evidence::Gap;
use super::members::Member;
use super::sides::Side::{New, Old};
use super::sides::Sides;
use super::types::Types;
use crate::classify::wording::{brief, list};
use crate::schema::Search;
use crate::{Finding, Rule};

const RESHAPED: &str = "may have a new shape";
const WIDENED: &str = "may hold more values";
const NARROWED: &str = "holds fewer values";

pub(super) fn judge(comparison: &mut Comparison) {
    for id in (0..comparison.spots.len()).rev() {
        judge_value(comparison, id);
        judge_fields(comparison, id);
    }
    // Containers come last, to tell only what nothing inside them has told.
    for id in (0..comparison.spots.len()).rev() {
        judge_containers(comparison, id);
    }
    judge_whole(comparison);
}

fn judge_value(comparison: &mut Comparison, id: SpotId) {
    let (gained, lost) = (comparison.value_gaps(id, New), comparison.value_gaps(id, Old));
    let places = &comparison.spots[id].places;
    let retyped =
        format!("changed from {} to {}", places.old.types.describe(), places.new.types.describe());
    let edits = || constraint_edits::describe(places, Types::ALL);
    let values = |values: &[&Value]| list(values.iter().map(|it| brief(it)), "or");

    let mut told: Vec<(Rule, String, Gap)> = Vec::new();
    let narrowing = match (lost.types, lost.listed, lost.constraints) {
        _ if gained.types.is_some() || gained.constraints.is_some() => None,
        (Some(gap), ..) => Some((retyped.clone(), gap)),
        (_, Some((removed, gap)), _) => Some((format!("is never {} now", values(&removed)), gap)),
        (.., gap) => gap.map(|gap| (format!("{NARROWED}{}", edits()), gap)),
    };
    told.extend(gained.types.map(|gap| (Rule::OutputTypeChanged, retyped, gap)));
    if let Some((added, gap)) = gained.listed {
        let rule = match places.old.listed_values().is_empty() {
            true => Rule::OutputConstraintLoosened,
            false => Rule::OutputEnumValueAdded,
        };
        told.push((rule, format!("may now be {}", values(&added)), gap));
    }
    if let Some(gap) = gained.constraints {
        told.push((Rule::OutputConstraintLoosened, format!("{WIDENED}{}", edits()), gap));
    }
    told.extend(
        narrowing.map(|(predicate, gap)| (Rule::OutputConstraintTightened, predicate, gap)),
    );
    for (rule, predicate, gap) in told {
        comparison.tell(id, rule, &predicate, gap);
    }
}

fn judge_fields(comparison: &mut Comparison, id: SpotId) {
    let Some(members) = &comparison.spots[id].members else { return };
    let strays: Sides<Vec<Member>> =
        Sides::from_fn(|side| members.strays[side].iter().map(Member::from).collect());
    let requirements = Sides::from_fn(|side| members.duties_beyond(side));
    let was_map = members.rosters.old.is_map && !members.rosters.old.is_closed();
    for Member { name, required, .. } in strays.old {
        if !required && comparison.spots[id].has_in_sibling(New, name) {
            let (rule, predicate) = (Rule::OutputConstraintTightened, "is now in fewer variants");
            comparison.tell_member(id, name, rule, predicate, Gap::default());
            continue;
        }
        let gap = required.then(|| comparison.absence_gap(id, New, name)).flatten();
        let gap = gap.unwrap_or_default();
        comparison.tell_member(id, name, Rule::OutputFieldRemoved, "was removed", gap);
    }
    for field in &strays.new {
        let (rule, predicate, gap) =
            match was_map.then(|| unlike_entry(comparison, id, field)).flatten() {
                Some((rule, gap)) => (rule, "is new, and unlike the map's other values", gap),
                None if field.required => {
                    (Rule::OutputFieldAddedRequired, "is new, and always present", Gap::default())
                }
                None if comparison.spots[id].has_in_sibling(Old, field.name) => {
                    (Rule::OutputFieldAddedOptional, "is now in more variants", Gap::default())
                }
                None => (Rule::OutputFieldAddedOptional, "is new and optional", Gap::default()),
            };
        comparison.tell_member(id, field.name, rule, predicate, gap);
    }
    // A new branch of a union lacks several of the old fields at once, which is one cause.
    let places = &comparison.spots[id].places;
    let habit = (places.old.branch_count() != places.new.branch_count()).then_some("branch");
    for (source, rule, predicate) in [
        (New, Rule::OutputFieldMadeOptional, "may now be absent"),
        (Old, Rule::OutputConstraintTightened, "is now always present"),
    ] {
        for name in &requirements[source] {
            if let Some(gap) = comparison.absence_gap(id, source, name) {
                let finding = comparison.about_member(id, name, rule, predicate);
                comparison.ledger.add_as(id, Finding { witness: gap.witness, ..finding }, habit);
            }
        }
    }
}

/// A map's readers take every entry, so they cannot ignore a new key with values of another kind.
fn unlike_entry(comparison: &mut Comparison, id: SpotId, key: &Member) -> Option<(Rule, Gap)> {
    let allowed = comparison.allowed_undeclared(id, Old, key.name);
    let refused = comparison.solver.minus(key.values, allowed);
    let gap = comparison.presence_gap(id, New, (key.name, refused, &key.suggestions), key.name)?;
    Some((widening(comparison, &gap).0, gap))
}

/// What it means that a result is new: more values of the old shape, or another shape.
fn widening(comparison: &mut Comparison, gap: &Gap) -> (Rule, &'static str) {
    let old_shape = comparison.old_shape();
    match gap.witness.as_ref().is_some_and(|it| comparison.solver.allows(old_shape, &it.value)) {
        true => (Rule::OutputConstraintLoosened, WIDENED),
        false => (Rule::OutputTypeChanged, RESHAPED),
    }
}

fn judge_containers(comparison: &mut Comparison, id: SpotId) {
    if let Some(gap) = comparison.closure_gap(id, New) {
        let predicate = "may now have undeclared fields";
        comparison.tell_closure(id, Rule::OutputConstraintLoosened, predicate, gap);
    } else if let Some(gap) = comparison.closure_gap(id, Old) {
        let predicate = "no longer has undeclared fields";
        comparison.tell_closure(id, Rule::OutputConstraintTightened, predicate, gap);
    }
    for kind in [Types::OBJECT, Types::ARRAY] {
        if let Some(gap) = comparison.remaining_gap(id, New, kind) {
            let tuples = Sides::from_fn(|side| comparison.spots[id].places[side].tuple_length());
            let (rule, predicate) =
                match kind == Types::ARRAY && (1..tuples.old).contains(&tuples.new) {
                    true => (Rule::OutputTypeChanged, "has lost an item"),
                    false => widening(comparison, &gap),
                };
            comparison.tell_remainder(id, kind, rule, predicate, gap);
        } else if let Some(gap) = comparison.remaining_gap(id, Old, kind) {
            comparison.tell_remainder(id, kind, Rule::OutputConstraintTightened, NARROWED, gap);
        }
    }
}

/// The last word is the engine's: first on the results' shape, then on their values.
fn judge_whole(comparison: &mut Comparison) {
    let refused = comparison.refused_values(ROOT, New);
    if !comparison.ledger.shows_a_break() && comparison.solver.find(refused) != Search::Empty {
        let old_shape = comparison.old_shape();
        let open_questions = comparison.ledger.undecided.clone();
        let reshaped = comparison.solver.minus(refused, old_shape);
        if let Some(gap) = comparison.settle(reshaped) {
            comparison.tell_remainder(ROOT, Types::OBJECT, Rule::OutputTypeChanged, RESHAPED, gap);
        }
        // A proof about the shape leaves the questions about values open.
        comparison.ledger.undecided.extend(open_questions);
    }
    let gains_a_field = [Rule::OutputFieldAddedOptional, Rule::OutputFieldAddedRequired]
        .into_iter()
        .any(|rule| comparison.ledger.has_rule(rule));
    if !gains_a_field
        && !comparison.ledger.has(|finding| finding.witness.is_some())
        && let Some(gap) = comparison.settle(refused)
    {
        let rule = Rule::OutputConstraintLoosened;
        comparison.tell_remainder(ROOT, Types::OBJECT, rule, WIDENED, gap);
    }
    comparison.tell_undecided();
    if !comparison.ledger.explains(ROOT) {
        let lost = comparison.refused_values(ROOT, Old);
        let (rule, predicate) = match comparison.solver.find(lost) {
            Search::Empty => (Rule::SchemaRespelled, "is written differently, and means the same"),
            _ => (Rule::OutputConstraintTightened, "changed, and allows no new result"),
        };
        comparison.ledger.add(ROOT, comparison.role.finding(rule, predicate));
    }
}
