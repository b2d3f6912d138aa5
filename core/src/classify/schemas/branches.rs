//! Pairs the branches of two unions.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::keywords::is_constraint;
use super::node::Node;
use super::outline::Outline;
use super::place::unwrap_all;
use super::sides::{Side, Sides};
use super::solver::Solver;
use super::tags::{self, Tags};
use super::types::Types;
use crate::classify::similarity::{Candidate, Words, clear_matches, clue};

/// The share of their features that two branches have in common.
const SIMILAR: f32 = 0.3;
const CLOSE: f32 = 0.8;
/// A match that is taken can make another one clear.
const ROUNDS: usize = 2;

pub(super) struct BranchPair<'a> {
    pub(super) branches: Sides<Node<'a>>,
    /// Both carry the same discriminator, so a value of one can only be meant for the other.
    pub(super) tagged: bool,
}

#[derive(Default)]
pub(super) struct Pairing<'a> {
    pub(super) pairs: Vec<BranchPair<'a>>,
    /// The branches whose tags were split, merged or traded.
    pub(super) regrouped: Sides<Vec<Node<'a>>>,
    /// The branches that have no counterpart, and no tag.
    pub(super) unmatched: Sides<Vec<Node<'a>>>,
}

pub(super) fn pair<'a>(
    solver: &mut Solver<'a>,
    unions: Sides<&[Node<'a>]>,
    kind: Types,
) -> Pairing<'a> {
    let profiles: Sides<Vec<Profile>> = Sides::from_fn(|side| {
        unions[side].iter().map(|branch| Profile::new(solver, branch, kind)).collect()
    });
    let kin = kin_by_tag(&profiles);
    let is_only_kin = |old: usize, new: &usize| kin.old[old].len() == 1 && kin.new[*new].len() == 1;
    let mut matches: Vec<(usize, usize)> = (0..unions.old.len())
        .filter_map(|old| Some((old, *kin.old[old].first().filter(|it| is_only_kin(old, it))?)))
        .collect();
    let left = |matches: &[(usize, usize)], has_kin: bool| {
        let (old, new) = matches.iter().copied().unzip();
        let taken: Sides<FxHashSet<usize>> = Sides { old, new };
        Sides::from_fn(|side| {
            let free = (0..unions[side].len()).filter(|index| !taken[side].contains(index));
            free.filter(|index| kin[side][*index].is_empty() != has_kin).collect::<Vec<_>>()
        })
    };
    for _ in 0..ROUNDS {
        matches.extend(by_features(&profiles, &left(&matches, false)));
    }
    matches.extend(in_place(&profiles, &left(&matches, false)));
    matches.sort_unstable();

    let (regrouped, mut unmatched) = (left(&matches, true), left(&matches, false));
    let nodes = |side: Side, indices: &[usize]| {
        indices.iter().map(|index| unions[side][*index].clone()).collect()
    };
    let pair = |(old, new): (usize, usize)| BranchPair {
        branches: Sides { old: unions.old[old].clone(), new: unions.new[new].clone() },
        tagged: profiles.old[old].shares_constants(&profiles.new[new]),
    };
    Pairing {
        pairs: matches.into_iter().map(pair).collect(),
        regrouped: Sides::from_fn(|side| nodes(side, &regrouped[side])),
        unmatched: Sides::from_fn(|side| {
            unmatched[side].retain(|index| profiles[side][*index].constants.is_none());
            nodes(side, &unmatched[side])
        }),
    }
}

/// For each branch, those of the other side that share a value of the discriminator with it.
fn kin_by_tag(profiles: &Sides<Vec<Profile>>) -> Sides<Vec<BTreeSet<usize>>> {
    let unions: Sides<Vec<&Tags>> =
        Sides::from_fn(|side| profiles[side].iter().map(|it| &it.tags).collect());
    let name = tags::discriminator(&[&unions.old, &unions.new]);
    Sides::from_fn(|side| {
        let holders = name.and_then(|it| tags::holders(&unions[side.other()], it));
        let kin = |tags: &&Tags| {
            let values = tags.get(name?)?.values.keys();
            Some(values.filter_map(|it| holders.as_ref()?.get(it.as_str()).copied()).collect())
        };
        unions[side].iter().map(|tags| kin(tags).unwrap_or_default()).collect()
    })
}

fn by_features(profiles: &Sides<Vec<Profile>>, free: &Sides<Vec<usize>>) -> Vec<(usize, usize)> {
    let candidates: Sides<Vec<&Profile>> =
        Sides::from_fn(|side| free[side].iter().map(|index| &profiles[side][*index]).collect());
    let matches = clear_matches(&candidates.old, &candidates.new).into_iter();
    matches.map(|(old, new)| (free.old[old], free.new[new])).collect()
}

/// In unions of one length, a branch with no clear match goes with the one that took its place.
fn in_place(profiles: &Sides<Vec<Profile>>, free: &Sides<Vec<usize>>) -> Vec<(usize, usize)> {
    if profiles.old.len() != profiles.new.len() {
        return Vec::new();
    }
    let are_akin = |&(old, new): &(usize, usize)| {
        let (before, after) = (&profiles.old[old], &profiles.new[new]);
        let shares_features = before.features.overlap(&after.features) > Some(0.0);
        !before.contradicts(after) && (free.old.len() == 1 || old == new && shares_features)
    };
    free.old.iter().copied().zip(free.new.iter().copied()).filter(are_akin).collect()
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
    let profiles = Sides {
        old: vec![Profile::new(solver, lone, kind)],
        new: union.choice.iter().map(|it| Profile::new(solver, it, kind)).collect(),
    };
    let kin = kin_by_tag(&profiles).old[0].len();
    if kin > 0 {
        return kin == 1;
    }
    let (lone, branches) = (&profiles.old[0], Vec::from_iter(&profiles.new));
    let borrows_from_another = |branch: &Profile| {
        let others = branches.iter().flat_map(|it| it.features.clues());
        let foreign: FxHashSet<u64> = others.filter(|it| !branch.features.has(*it)).collect();
        lone.features.clues().any(|feature| foreign.contains(&feature))
    };
    clear_matches(&[lone], &branches).into_iter().any(|(_, index)| {
        let branch = branches[index];
        lone.score(&branch) >= Some(CLOSE)
            || lone.grew_or_shrank(branch) && !borrows_from_another(branch)
    })
}

struct Profile<'a> {
    tags: Tags<'a>,
    /// A hash of the members that have one value, with those values.
    constants: Option<u64>,
    /// The names and types of its members, and of its items or a map's values.
    features: Words,
}

impl<'a> Profile<'a> {
    fn new(solver: &mut Solver<'a>, branch: &Node<'a>, kind: Types) -> Self {
        let outline = Outline::of_branch(solver, branch, kind);
        let mut features = Vec::new();
        for (name, member) in outline.members() {
            let types = solver.types_of(&member.nodes[0]);
            features.extend([name.to_owned(), format!("{name}: {types:?}")]);
        }
        let values = outline.parts.iter().filter_map(|part| part.child("additionalProperties"));
        for inner in values.filter(|it| is_constraint(it.schema)).chain(outline.item(0).nodes) {
            features.push(format!("[{:?}]", solver.types_of(&inner)));
            let nodes = unwrap_all(solver, vec![inner]);
            features
                .extend(nodes.iter().flat_map(Node::declared_names).map(|it| format!("[{it}]")));
        }
        let tags = tags::of(solver, &outline);
        let constants: String =
            tags.iter().filter_map(|(name, it)| Some(format!("{name:?}={}", it.only()?))).collect();
        Self {
            constants: (!constants.is_empty()).then(|| clue(&constants)),
            features: Words::of(features.iter().map(String::as_str)),
            tags,
        }
    }

    fn shares_constants(&self, other: &Self) -> bool {
        self.constants.is_some() && self.constants == other.constants
    }

    fn contradicts(&self, other: &Self) -> bool {
        self.tags.iter().any(|(name, tag)| {
            let theirs = other.tags.get(name).and_then(|it| it.only());
            tag.only().zip(theirs).is_some_and(|(own, theirs)| own != theirs)
        })
    }

    fn grew_or_shrank(&self, other: &Self) -> bool {
        self.features.is_within(&other.features) || other.features.is_within(&self.features)
    }
}

impl Candidate for &Profile<'_> {
    fn clues(&self) -> impl Iterator<Item = u64> {
        self.constants.into_iter().chain(self.features.clues())
    }

    fn score(&self, new: &Self) -> Option<f32> {
        let overlap = self.features.overlap(&new.features).unwrap_or(0.0);
        if self.shares_constants(new) {
            Some(2.0 + overlap)
        } else if self.contradicts(new) {
            Some(overlap).filter(|it| *it >= CLOSE)
        } else {
            Some(overlap).filter(|it| *it >= SIMILAR || self.grew_or_shrank(new))
        }
    }
}
