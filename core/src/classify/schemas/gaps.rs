//! Finds the values that one side allows at a spot and the other refuses, sorted by cause.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::Role;
use super::alignment::SpotId;
use super::comparison::Comparison;
use super::evidence::{Gap, Lead};
use super::place::Place;
use super::sides::Side;
use super::types::Types;
use crate::classify::sameness::canonical;
use crate::schema::{Search, Term};

/// The gaps in the value at a spot itself, as opposed to its members and items.
pub(super) struct ValueGaps<'a> {
    /// The other side does not declare these types.
    pub(super) types: Option<Gap>,
    /// The other side refuses these values of an `enum`.
    pub(super) listed: Option<(Vec<&'a Value>, Gap)>,
    /// A bound, length, pattern or the like.
    pub(super) constraints: Option<Gap>,
}

impl<'a> Comparison<'a> {
    pub(super) fn value_gaps(&mut self, id: SpotId, source: Side) -> ValueGaps<'a> {
        let mut gaps = ValueGaps { types: None, listed: None, constraints: None };
        let spot = &self.spots[id];
        if !spot.differs() || spot.is_branch() {
            return gaps;
        }
        let (own, other) = (&spot.places[source], &spot.places[source.other()]);
        let (own_types, opened, is_anything) =
            (own.types & spot.scope, spot.opened, own.term == Term::ANY);
        // A parameter whose types follow from its `enum` alone has lost values, not a type.
        let only_lists =
            self.role == Role::Input && !other.has("type") && own.types.meets(other.types);
        let lost = if only_lists { Types::NONE } else { own_types - other.types };
        let refused = self.refused_values(id, source);

        gaps.types = self.gap_among(id, source, refused, lost);
        if gaps.types.is_some() && is_anything {
            return gaps;
        }
        let kept = own_types - lost;
        let listed = self.refused_listed_values(id, source, kept);
        let listed_term = self.solver.among(&listed);
        if !listed.is_empty() {
            let values = self.solver.all([refused, listed_term]);
            gaps.listed = self.gap(id, source, values).map(|gap| (listed, gap));
        }
        let unlisted = self.solver.minus(refused, listed_term);
        gaps.constraints = self.gap_among(id, source, unlisted, kept - opened);
        gaps
    }

    pub(super) fn gap_among(
        &mut self,
        id: SpotId,
        source: Side,
        values: Term,
        types: Types,
    ) -> Option<Gap> {
        if types.is_empty() {
            return None;
        }
        let types = self.solver.of_types(types);
        let values = self.solver.all([values, types]);
        self.gap(id, source, values)
    }

    fn refused_listed_values(&mut self, id: SpotId, source: Side, types: Types) -> Vec<&'a Value> {
        let places = &self.spots[id].places;
        let (own, other) = (&places[source], &places[source.other()]);
        let mut values = own.listed_values();
        if values.is_empty() {
            return values;
        }
        let mut seen: FxHashSet<String> =
            other.listed_values().into_iter().map(canonical).collect();
        values.retain(|value| types.meets(Types::of(value)) && seen.insert(canonical(value)));
        let (all, refused) = (self.solver.among(&values), self.solver.minus(own.term, other.term));
        let accepted = self.solver.minus(all, refused);
        if self.solver.find(accepted) != Search::Empty {
            values.retain(|value| self.solver.allows(refused, value));
        }
        values
    }

    /// An object that lacks a member which the other side requires.
    pub(super) fn absence_gap(&mut self, id: SpotId, source: Side, name: &str) -> Option<Gap> {
        let terms = [
            self.values(id, source),
            self.solver.of_types(Types::OBJECT),
            self.solver.without_member(name),
        ];
        let values = self.solver.all(terms);
        if self.spots[id].intricate.meets(Types::OBJECT) {
            let sample = self.sample(id, source, values)?;
            return self.confirm(Lead { id, source, values, sample, member: Some(name) });
        }
        let mut sample = self.container(id, source, Types::OBJECT)?;
        sample.as_object_mut()?.remove(name);
        self.confirm(Lead { id, source, values, sample, member: Some(name) })
    }

    /// An object whose member `name` is among `member_values`. The refusal is about `blamed`.
    pub(super) fn presence_gap(
        &mut self,
        id: SpotId,
        source: Side,
        (name, member_values, suggestions): (&str, Term, &[&Value]),
        blamed: &str,
    ) -> Option<Gap> {
        let member = self.suggested_sample(id, source, member_values, suggestions)?;
        let terms = [self.values(id, source), self.solver.with_member(name, member_values)];
        let values = self.solver.all(terms);
        let is_intricate = self.spots[id].intricate.meets(Types::OBJECT);
        if is_intricate && self.solver.find(values) == Search::Empty {
            return None;
        }
        let mut sample = self.container(id, source, Types::OBJECT)?;
        sample.as_object_mut()?.insert(name.to_owned(), member);
        self.confirm(Lead { id, source, values, sample, member: Some(blamed) })
    }

    /// The values that `side` allows under a name that it does not declare. Where patterns decide,
    /// it is all or nothing here, and the question about the whole schema finds the rest.
    pub(super) fn allowed_undeclared(&mut self, id: SpotId, side: Side, name: &str) -> Term {
        let spot = &self.spots[id];
        let Some(roster) = spot.members.as_ref().map(|it| &it.rosters[side]) else {
            return Term::ANY;
        };
        if roster.has_name_rules {
            let with_name = self.solver.with_member(name, Term::ANY);
            if self.solver.find_in_all([spot.places[side].term, with_name]) == Search::Empty {
                return Term::NEVER;
            }
        }
        match roster.patterns.is_empty() {
            true => Place::new(&mut self.solver, roster.others.clone()).term,
            false => Term::ANY,
        }
    }
}
