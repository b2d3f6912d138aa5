//! Decides how the unions at one place are compared: branch with branch, or member with member.

use super::branches::{self, BranchPair};
use super::node::Node;
use super::outline::Outline;
use super::place::{Place, unwrap_all};
use super::sides::{Side, Sides};
use super::solver::Solver;
use super::types::Types;
use crate::schema::{Search, Term};

/// Each costs a search through the other side's whole union.
const UNMATCHED_TRIED: usize = 16;

pub(super) struct Unions<'a> {
    pub(super) outlines: Sides<Outline<'a>>,
    pub(super) pairs: Vec<BranchPair<'a>>,
}

/// Also sets apart, in `places`, the branches whose notes are not the place's own.
pub(super) fn resolve<'a>(
    solver: &mut Solver<'a>,
    places: &mut Sides<Place<'a>>,
    kind: Types,
) -> Unions<'a> {
    let mut outlines = Sides::from_fn(|side| Outline::new(solver, &places[side].declaration, kind));
    let lone = [Side::Old, Side::New].into_iter().find(|&side| {
        let [node] = places[side].declaration.nodes.as_slice() else { return false };
        outlines[side].choice.is_empty()
            && branches::is_part_of(solver, node, &outlines[side.other()], kind)
    });
    if let Some(side) = lone {
        let choice = places[side].declaration.nodes.clone();
        outlines[side] = Outline { choice, ..Outline::default() };
    }
    if !outlines.both(|outline| !outline.choice.is_empty()) {
        outlines.old.dissolve(solver, |_| true);
        outlines.new.dissolve(solver, |_| true);
        return Unions { outlines, pairs: Vec::new() };
    }

    let pairing = branches::pair(solver, &outlines, kind);
    for side in [Side::Old, Side::New] {
        let terms = (places[side].term, places[side.other()].term);
        let unmatched = pairing.unmatched[side].iter().take(UNMATCHED_TRIED);
        let absorbed = unmatched.filter(|it| is_absorbed(solver, it, &outlines[side], terms, kind));
        let absorbed: Vec<_> = absorbed.map(Node::address).collect();
        outlines[side].dissolve(solver, |branch| absorbed.contains(&branch.address()));

        let mut apart = outlines[side].choice.clone();
        if lone.is_some() {
            // A lone object's notes are those of its place, so its counterparts' are too.
            let paired = pairing.pairs.iter().map(|pair| pair.branches[side].address());
            apart.retain(|branch| !paired.clone().any(|it| it == branch.address()));
        }
        places[side].set_apart(unwrap_all(solver, apart));
    }
    Unions { outlines, pairs: pairing.pairs }
}

/// Whether another branch takes what is written for one that came or went. No value then shows
/// that change, so it is told by the members that came or went with it.
fn is_absorbed<'a>(
    solver: &mut Solver<'a>,
    branch: &Node<'a>,
    union: &Outline<'a>,
    (own, other): (Term, Term),
    kind: Types,
) -> bool {
    if kind != Types::OBJECT {
        return false;
    }
    let mut members = Outline::of_branch(solver, branch, kind).members();
    members.append(&mut union.members());
    let declared_only = solver.other_properties(&Vec::from_iter(members.into_keys()), Term::NEVER);
    let terms = [solver.term_of(branch), solver.of_types(kind), solver.not(other)];
    solver.find_in_all(terms.into_iter().chain([own, declared_only])) == Search::Empty
}
