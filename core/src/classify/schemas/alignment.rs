//! Pairs the places of two schemas, breadth first, so that a shared or recursive definition is
//! met once and at its shortest path.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::keywords::{allows_nothing, refers_outside};
use super::kinship::Share;
use super::members::{Members, Roster};
use super::node::Node;
use super::outline::Outline;
use super::place::{Declaration, Place};
use super::sides::{Side, Sides};
use super::solver::Solver;
use super::types::Types;
use super::unions::{self, Unions};
use crate::classify::wording::field_of;
use crate::schema::Term;

/// Past these the walk stops, and only the questions about the whole schema are left.
const DEPTH_AT_MOST: usize = 100;
const SUBSCHEMAS_READ_AT_MOST: usize = 1_000_000;

pub(super) type SpotId = usize;
pub(super) const ROOT: SpotId = 0;

/// The way from a value to a part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step<'a> {
    Member(&'a str),
    /// The members that neither side declares, and whose names match this pattern.
    Matching(&'a str),
    /// The members that neither side declares, and that no pattern matches.
    OtherMembers,
    Item(usize),
    ItemsFrom(usize),
    /// The same value, as one branch of a union describes it.
    Branch(Types),
}

impl Step<'_> {
    pub(super) fn is_to_undeclared_members(self) -> bool {
        matches!(self, Self::Matching(_) | Self::OtherMembers)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Edge<'a> {
    pub(super) step: Step<'a>,
    pub(super) spot: SpotId,
    /// Whether what the child refuses, its parent refuses too.
    pub(super) decisive: bool,
}

/// One position in a value, as the two schemas describe it.
pub(super) struct Spot<'a> {
    pub(super) places: Sides<Place<'a>>,
    pub(super) parent: Option<(SpotId, Step<'a>)>,
    pub(super) children: Vec<Edge<'a>>,
    pub(super) field: String,
    /// Whether what is refused here is refused at the root.
    pub(super) decisive: bool,
    /// The types that a value here can have, whatever the schemas say.
    pub(super) scope: Types,
    /// The containers whose insides are compared.
    pub(super) opened: Types,
    /// Of those, the ones with constraints that no member or item accounts for.
    pub(super) intricate: Types,
    pub(super) members: Option<Members<'a>>,
    /// For a branch that was split or merged, the part of it that is compared here.
    pub(super) share: Option<Share<'a>>,
    depth: usize,
}

impl Spot<'_> {
    pub(super) fn is_branch(&self) -> bool {
        matches!(self.parent, Some((_, Step::Branch(_))))
    }

    /// Whether a name that this branch lacks on `side` is in a variant that was split from it.
    pub(super) fn has_in_sibling(&self, side: Side, name: &str) -> bool {
        self.share.as_ref().is_some_and(|share| share.names[side].contains(name))
    }

    pub(super) fn differs(&self) -> bool {
        self.places.old.term != self.places.new.term
    }
}

pub(super) fn align<'a>(
    solver: &mut Solver<'a>,
    roots: Sides<Node<'a>>,
    scope: Types,
) -> Vec<Spot<'a>> {
    let mut aligner =
        Aligner { solver, spots: Vec::new(), known: FxHashMap::default(), subschemas_read: 0 };
    let roots = Sides { old: roots.old.into(), new: roots.new.into() };
    aligner.add_spot(roots, None, String::new(), true);
    aligner.spots[ROOT].scope = scope;
    let mut next = ROOT;
    while next < aligner.spots.len() {
        aligner.open(next);
        next += 1;
    }
    aligner.spots
}

struct Aligner<'s, 'a> {
    solver: &'s mut Solver<'a>,
    spots: Vec<Spot<'a>>,
    known: FxHashMap<[Vec<*const Value>; 2], SpotId>,
    /// Shared definitions are read once for each place that uses them, which can be quadratic.
    subschemas_read: usize,
}

impl<'a> Aligner<'_, 'a> {
    fn is_exhausted(&self) -> bool {
        self.subschemas_read >= SUBSCHEMAS_READ_AT_MOST
    }

    fn add_spot(
        &mut self,
        declarations: Sides<Declaration<'a>>,
        parent: Option<(SpotId, Step<'a>)>,
        field: String,
        decisive: bool,
    ) {
        let Sides { old, new } = declarations;
        let places = Sides { old: Place::new(self.solver, old), new: Place::new(self.solver, new) };
        self.subschemas_read += places.old.nodes.len() + places.new.nodes.len();
        self.spots.push(Spot {
            places,
            parent,
            children: Vec::new(),
            field,
            decisive,
            scope: if let Some((_, Step::Branch(kind))) = parent { kind } else { Types::ALL },
            opened: Types::NONE,
            intricate: Types::NONE,
            members: None,
            share: None,
            depth: parent.map_or(0, |(id, _)| self.spots[id].depth + 1),
        });
    }

    fn link(&mut self, id: SpotId, step: Step<'a>, sides: Sides<&Declaration<'a>>, paired: bool) {
        if self.is_exhausted() || written_alike(sides) {
            return;
        }
        let decisive = paired && sides.both(|it| !it.conditional);
        let key = [sides.old, sides.new].map(|it| it.nodes.iter().map(Node::address).collect());
        let spot = *self.known.entry(key).or_insert(self.spots.len());
        if spot == self.spots.len() {
            let parent = &self.spots[id];
            let field = match step {
                Step::Member(name) => field_of(&parent.field, name),
                Step::Matching(_) | Step::OtherMembers => field_of(&parent.field, "*"),
                Step::Item(index) => format!("{}[{index}]", parent.field),
                Step::ItemsFrom(_) => format!("{}[]", parent.field),
                Step::Branch(_) => parent.field.clone(),
            };
            let declarations = Sides::from_fn(|side| sides[side].clone());
            self.add_spot(declarations, Some((id, step)), field, decisive && parent.decisive);
        }
        self.spots[id].children.push(Edge { step, spot, decisive });
    }

    fn open(&mut self, id: SpotId) {
        let spot = &self.spots[id];
        // Against "any value" there is one change to tell, not one for each member.
        let unconstrained =
            id != ROOT && spot.differs() && !spot.places.both(|place| place.term != Term::ANY);
        if unconstrained || spot.depth >= DEPTH_AT_MOST || self.is_exhausted() {
            return;
        }
        let shared = spot.scope & spot.places.old.types & spot.places.new.types;
        for kind in [Types::OBJECT, Types::ARRAY].into_iter().filter(|kind| shared.meets(*kind)) {
            let spot = &mut self.spots[id];
            let Unions { outlines, pairs } = unions::resolve(self.solver, &mut spot.places, kind);
            spot.opened = spot.opened | kind;
            let places = &spot.places;
            if !(outlines.old.is_simple(&places.old) && outlines.new.is_simple(&places.new)) {
                spot.intricate = spot.intricate | kind;
            }
            if kind == Types::OBJECT {
                self.open_object(id, &outlines);
            } else {
                self.open_array(id, &outlines);
            }
            for pair in pairs {
                let Sides { old, new } = pair.branches;
                let sides = Sides { old: &old.into(), new: &new.into() };
                let next = self.spots.len();
                self.link(id, Step::Branch(kind), sides, pair.tagged);
                if let Some((branch, share)) = self.spots.get_mut(next).zip(pair.share) {
                    for place in [&mut branch.places.old, &mut branch.places.new] {
                        place.term = self.solver.all([place.term, share.objects]);
                    }
                    branch.share = Some(share);
                }
            }
        }
    }

    fn open_object(&mut self, id: SpotId, outlines: &Sides<Outline<'a>>) {
        let spot = &self.spots[id];
        let around = spot.parent.filter(|_| spot.is_branch());
        let around = around.and_then(|(parent, _)| self.spots[parent].members.as_ref());
        let rosters = Sides::from_fn(|side| {
            let around = around.map(|members| &members.rosters[side]);
            Roster::new(self.solver, &outlines[side], around, spot.field.is_empty())
        });
        self.subschemas_read += rosters.old.declared.len() + rosters.new.declared.len();
        let shared_tag = spot.share.as_ref().map(|share| share.tag);
        for (name, old) in rosters.old.members.iter().filter(|it| Some(*it.0) != shared_tag) {
            if let Some(new) = rosters.new.members.get(name) {
                self.link(id, Step::Member(name), Sides { old, new }, true);
            }
        }
        // Other patterns sort the names anew, which only the engine can follow.
        if rosters.old.patterns.keys().eq(rosters.new.patterns.keys()) {
            for ((pattern, old), new) in
                rosters.old.patterns.iter().zip(rosters.new.patterns.values())
            {
                self.link(id, Step::Matching(pattern), Sides { old, new }, true);
            }
            if rosters.both(|roster| !roster.is_closed()) {
                let others = Sides::from_fn(|side| &rosters[side].others);
                self.link(id, Step::OtherMembers, others, true);
            }
        }
        self.spots[id].members = Some(Members::new(self.solver, rosters));
    }

    fn open_array(&mut self, id: SpotId, outlines: &Sides<Outline<'a>>) {
        let length = outlines.old.tuple_length().max(outlines.new.tuple_length());
        for index in 0..=length {
            let items = Sides::from_fn(|side| outlines[side].item(index));
            // An item that is forbidden is a change of length, which is the array's own.
            if items.both(|item| item.nodes.iter().all(|node| !allows_nothing(node.schema)))
                && outlines.both(|outline| outline.has_room_for(index))
            {
                let step = if index < length { Step::Item(index) } else { Step::ItemsFrom(index) };
                self.link(id, step, Sides::from_fn(|side| &items[side]), true);
            } else {
                self.spots[id].intricate = self.spots[id].intricate | Types::ARRAY;
            }
        }
    }
}

fn written_alike(sides: Sides<&Declaration>) -> bool {
    let (old, new) = (&sides.old.nodes, &sides.new.nodes);
    old.len() == new.len()
        && old
            .iter()
            .zip(new)
            .all(|(old, new)| old.schema == new.schema && !refers_outside(old.schema))
}
