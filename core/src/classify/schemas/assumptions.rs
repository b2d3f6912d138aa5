//! What a tool's values never do, although its schema would let them. Without these, ordinary
//! releases would all break:
//!
//! - A value written for one schema has no member that only the other declares.
//! - Integers stay within ±(2^53 − 1) unless their own schema says otherwise.

use serde_json::{Value, json};

use super::alignment::{Edge, Spot, Step};
use super::keywords::BOUNDS;
use super::sides::Side;
use super::solver::Solver;
use super::types::Types;
use crate::schema::Term;

const LARGEST_SAFE_INTEGER: i64 = (1 << 53) - 1;

/// For each spot, what is assumed of the values that are written for `source`.
pub(super) fn of_each_spot<'a>(
    solver: &mut Solver<'a>,
    spots: &[Spot<'a>],
    source: Side,
) -> Vec<Term> {
    let mut terms: Vec<Option<Term>> = vec![None; spots.len()];
    for (id, spot) in spots.iter().enumerate().rev() {
        let mut assumed = unused_names(solver, spot, source);
        assumed.extend(safe_integers(solver, spot, source));
        for edge in distinct_edges(spots, spot) {
            // A child that is not done yet is shared or recursive, and is defined in its turn.
            let inner = *terms[edge.spot].get_or_insert_with(|| solver.reserve());
            if inner != Term::ANY {
                let child = spots[edge.spot].places[source].term;
                assumed.push(wherever(solver, spot, edge.step, child, inner));
            }
        }
        let mut assumed = solver.all(assumed);
        if let Some(members) = spot.members.as_ref().filter(|it| !it.rosters[source].is_map) {
            // What is written for a map may use any name.
            assumed = solver.any([assumed, members.rosters[source].map_branches]);
        }
        match terms[id] {
            Some(reserved) => solver.define(reserved, assumed),
            None => terms[id] = Some(assumed),
        }
    }
    terms.into_iter().flatten().collect()
}

/// A member may match two patterns, or fit the schemas of a pattern and of the other members. What
/// is assumed under one could then hide a break under the other, so nothing is.
fn distinct_edges<'s, 'a>(
    spots: &[Spot<'a>],
    spot: &'s Spot<'a>,
) -> impl Iterator<Item = &'s Edge<'a>> + use<'s, 'a> {
    let undeclared = spot.children.iter().filter(|edge| edge.step.is_to_undeclared_members());
    let overlap = undeclared.filter(|edge| spots[edge.spot].differs()).count() > 1
        || spot.members.as_ref().is_some_and(|it| it.rosters.old.patterns.len() > 1);
    spot.children.iter().filter(move |edge| !(overlap && edge.step.is_to_undeclared_members()))
}

/// The values whose parts at `step` are all among `values`. A branch, or a member under a pattern,
/// is known by fitting `child`, the term written for it.
pub(super) fn wherever<'a>(
    solver: &mut Solver<'a>,
    spot: &Spot<'a>,
    step: Step<'a>,
    child: Term,
    values: Term,
) -> Term {
    let if_it_fits = |solver: &mut Solver| {
        let elsewhere = solver.not(child);
        solver.any([elsewhere, values])
    };
    match step {
        Step::Member(name) => solver.property(name, values),
        Step::Matching(_) | Step::OtherMembers => {
            let Some(members) = &spot.members else { return Term::ANY };
            let has_patterns = !members.rosters.old.patterns.is_empty();
            let values = if has_patterns { if_it_fits(solver) } else { values };
            solver.other_properties(&members.names(), values)
        }
        Step::Item(index) => solver.item(index, values),
        Step::ItemsFrom(index) => solver.items_from(index, values),
        Step::Branch(_) => if_it_fits(solver),
    }
}

fn unused_names<'a>(solver: &mut Solver<'a>, spot: &Spot<'a>, source: Side) -> Vec<Term> {
    let Some(members) = &spot.members else { return Vec::new() };
    let declared = members.rosters[source.other()].declared.iter().copied();
    let mut unused: Vec<&str> =
        declared.filter(|it| !members.rosters[source].may_use(it)).collect();
    unused.sort_unstable();
    unused.into_iter().map(|name| solver.without_member(name)).collect()
}

fn safe_integers<'a>(solver: &mut Solver<'a>, spot: &Spot<'a>, source: Side) -> Option<Term> {
    let (own, other) = (&spot.places[source], &spot.places[source.other()]);
    let limit = LARGEST_SAFE_INTEGER as f64;
    let other_bounds = BOUNDS.iter().flat_map(|keyword| other.values_of(keyword));
    let own_bounds = BOUNDS.iter().flat_map(|keyword| own.values_of(keyword));
    let applies = other_bounds.map(magnitude).any(|size| size >= limit)
        && !own_bounds.chain(own.listed_values()).map(magnitude).any(|size| size > limit)
        && !(own.types & other.types).meets(Types::FRACTION);
    let range = || json!({ "minimum": -LARGEST_SAFE_INTEGER, "maximum": LARGEST_SAFE_INTEGER });
    applies.then(|| solver.fragment(&range()))
}

/// Whether a bound only spells out the range that is assumed anyway.
pub(super) fn is_safe_integer_bound(bound: &Value) -> bool {
    bound.as_i64().is_some_and(|it| it.unsigned_abs() == LARGEST_SAFE_INTEGER.unsigned_abs())
}

fn magnitude(value: &Value) -> f64 {
    value.as_number().map_or(0.0, |number| number.as_f64().map_or(f64::INFINITY, f64::abs))
}
