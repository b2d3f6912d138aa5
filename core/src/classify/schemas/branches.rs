//! Pairs the branches of two unions.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::keywords::is_constraint;
use super::node::Node;
use super::outline::Outline;
use super::place::unwrap_all;
use super::sides::Sides;
use super::solver::Solver;
use super::types::Types;
use crate::classify::sameness::canonical;
use crate::classify::similarity::{Candidate, Words, clear_matches, clue};

/// The share of their features that two branches have in common.
const SIMILAR: f32 = 0.3;
const CLOSE: f32 = 0.8;

pub(super) struct BranchPair<'a> {
    pub(super) branches: Sides<Node<'a>>,
    /// Both carry the same discriminator, so a value of one can only be meant for the other.
    pub(super) tagged: bool,
}

pub(super) fn pair<'a>(
    solver: &mut Solver<'a>,
    unions: Sides<&[Node<'a>]>,
    kind: Types,
) -> Vec<BranchPair<'a>> {
    let profiles: Sides<Vec<Profile>> = Sides::from_fn(|side| {
        unions[side].iter().map(|branch| Profile::new(solver, branch, kind)).collect()
    });
    let pair = |(old, new): (usize, usize)| BranchPair {
        branches: Sides { old: unions.old[old].clone(), new: unions.new[new].clone() },
        tagged: profiles.old[old].shares_tags(&profiles.new[new]),
    };
    let mut matches = clear_matches(&profiles.old, &profiles.new);
    matches.extend(in_place(&profiles, &matches));
    matches.into_iter().map(pair).collect()
}

/// In unions of one length, a branch with no clear match goes with the one that took its place.
fn in_place(profiles: &Sides<Vec<Profile>>, matches: &[(usize, usize)]) -> Vec<(usize, usize)> {
    if profiles.old.len() != profiles.new.len() {
        return Vec::new();
    }
    let taken: FxHashSet<usize> = matches.iter().flat_map(|&(old, new)| [old, new]).collect();
    let are_akin = |index: &usize| {
        let (old, new) = (&profiles.old[*index], &profiles.new[*index]);
        old.tags == new.tags && old.features.overlap(&new.features) > Some(0.0)
    };
    let free = (0..profiles.old.len()).filter(|index| !taken.contains(index));
    free.filter(are_akin).map(|index| (index, index)).collect()
}

/// Whether a schema that is no union is clearly one branch of `union`, which shares no members.
pub(super) fn is_one_of<'a>(
    solver: &mut Solver<'a>,
    lone: &Node<'a>,
    union: &Outline<'a>,
    kind: Types,
) -> bool {
    if union.choice.is_empty() || !union.members().is_empty() {
        return false;
    }
    let lone = [Profile::new(solver, lone, kind)];
    let branches: Vec<Profile> =
        union.choice.iter().map(|it| Profile::new(solver, it, kind)).collect();
    let is_close = |(_, index): &(usize, usize)| lone[0].score(&branches[*index]) >= Some(CLOSE);
    clear_matches(&lone, &branches).iter().any(is_close)
}

struct Profile {
    /// Its constant members with their values, such as `kind: "circle"`.
    tags: Option<u64>,
    /// The names and types of its members, and of its items or a map's values.
    features: Words,
}

impl Profile {
    fn new<'a>(solver: &mut Solver<'a>, branch: &Node<'a>, kind: Types) -> Self {
        let mut outline = Outline::new(solver, &branch.clone().into(), kind);
        outline.dissolve_choice(solver);
        let (mut tags, mut features) = (String::new(), Vec::new());
        for (name, member) in outline.members() {
            let types = solver.types_of(&member.nodes[0]);
            features.extend([name.to_owned(), format!("{name}: {types:?}")]);
            let nodes = unwrap_all(solver, member.nodes);
            let mut constants = nodes.iter().filter_map(|node| constant(node.schema));
            if let (Some(value), None) = (constants.next(), constants.next()) {
                tags += &format!("{name:?}={}", canonical(value));
            }
        }
        let values = outline.parts.iter().filter_map(|part| part.child("additionalProperties"));
        for inner in values.filter(|it| is_constraint(it.schema)).chain(outline.item(0).nodes) {
            features.push(format!("[{:?}]", solver.types_of(&inner)));
            let nodes = unwrap_all(solver, vec![inner]);
            features
                .extend(nodes.iter().flat_map(Node::declared_names).map(|it| format!("[{it}]")));
        }
        let tags = (!tags.is_empty()).then(|| clue(&tags));
        Self { tags, features: Words::of(features.iter().map(String::as_str)) }
    }

    fn shares_tags(&self, other: &Self) -> bool {
        self.tags.is_some() && self.tags == other.tags
    }
}

fn constant(schema: &Value) -> Option<&Value> {
    match schema["enum"].as_array().map(Vec::as_slice) {
        Some([only]) => Some(only),
        _ => schema.get("const"),
    }
}

impl Candidate for Profile {
    fn clues(&self) -> impl Iterator<Item = u64> {
        self.tags.into_iter().chain(self.features.clues())
    }

    fn score(&self, new: &Self) -> Option<f32> {
        let overlap = self.features.overlap(&new.features).unwrap_or(0.0);
        let grew_or_shrank =
            || self.features.is_within(&new.features) || new.features.is_within(&self.features);
        if self.shares_tags(new) {
            Some(2.0 + overlap)
        } else if self.tags == new.tags {
            Some(overlap).filter(|it| *it >= SIMILAR || grew_or_shrank())
        } else {
            Some(overlap).filter(|it| *it >= CLOSE)
        }
    }
}
