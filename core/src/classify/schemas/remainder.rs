//! Finds the gaps of an object or array as a whole: those that no member or item accounts for.

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::alignment::{SpotId, Step};
use super::assumptions::wherever;
use super::comparison::Comparison;
use super::evidence::Gap;
use super::keywords::{CONDITIONS, OF_OBJECTS, refers_outside};
use super::sides::Side;
use super::types::Types;
use crate::schema::Term;

impl Comparison<'_> {
    /// An undeclared member, where the other side's object is closed.
    pub(super) fn closure_gap(&mut self, id: SpotId, source: Side) -> Option<Gap> {
        let members = self.spots[id].members.as_ref().filter(|it| it.closes_against(source))?;
        let (name, names) = (members.fresh_name(), members.names());
        if members.rosters.both(|roster| !roster.has_name_rules) {
            let allowed = self.allowed_undeclared(id, source, &name);
            return self.presence_gap(id, source, (&name, allowed, &[]), &name);
        }
        let unaccounted = self.unaccounted_values(id, source, Types::OBJECT);
        let declared_only = self.solver.other_properties(&names, Term::NEVER);
        let values = self.solver.minus(unaccounted, declared_only);
        self.gap(id, source, values)
    }

    /// A container that is refused although each of its members and items is fine.
    pub(super) fn remaining_gap(&mut self, id: SpotId, source: Side, kind: Types) -> Option<Gap> {
        let spot = &self.spots[id];
        if !spot.differs() || !spot.intricate.meets(kind) {
            return None;
        }
        let listed = self.solver.among(&spot.places[source].listed_values());
        let closed = spot.members.as_ref().filter(|it| it.closes_against(source));
        let declared_only = closed.map(|it| self.solver.other_properties(&it.names(), Term::NEVER));
        let terms = [
            self.unaccounted_values(id, source, kind),
            self.solver.not(listed),
            declared_only.unwrap_or(Term::ANY),
        ];
        let values = self.solver.all(terms);
        self.gap_among(id, source, values, kind)
    }

    /// The refused values in which no member, item or branch has a gap of its own to tell.
    fn unaccounted_values(&mut self, id: SpotId, source: Side, kind: Types) -> Term {
        let spot = &self.spots[id];
        let mut terms = Vec::new();
        for edge in spot.children.iter().filter(|it| it.decisive || self.ledger.explains(it.spot)) {
            let child = &self.spots[edge.spot].places;
            let fine = match edge.step {
                Step::Branch(_) if !self.spots[edge.spot].differs() => continue,
                _ => child[source.other()].term,
            };
            terms.push(wherever(&mut self.solver, spot, edge.step, child[source].term, fine));
        }
        let mut has_required_stray = false;
        if let Some(members) = spot.members.as_ref().filter(|_| kind == Types::OBJECT) {
            let (own, other) = (&members.strays[source], &members.strays[source.other()]);
            has_required_stray = own.iter().chain(other).any(|stray| stray.required);
            let absent = own.iter().filter(|stray| !stray.required).chain(other);
            terms.extend(absent.map(|stray| self.solver.without_member(stray.name)));
            let lacking = members.required_beyond(source).into_iter();
            let strays: FxHashSet<&str> = other.iter().map(|stray| stray.name).collect();
            terms.extend(
                lacking.filter(|it| !strays.contains(it)).map(|it| self.solver.required(it)),
            );
        }
        // A required member that only one side knows may be reason to refuse every object.
        terms.push(match has_required_stray {
            true => self.failing_a_new_condition(id, source),
            false => self.refused_values(id, source),
        });
        self.solver.all(terms)
    }

    /// The objects that fail a condition across members which only the other side has.
    fn failing_a_new_condition(&mut self, id: SpotId, source: Side) -> Term {
        let Some(members) = &self.spots[id].members else { return Term::NEVER };
        let conditions =
            |side: Side| members.rosters[side].parts.iter().filter_map(|it| conditions(it));
        let known: FxHashSet<Value> = conditions(source).collect();
        let mut terms = Vec::new();
        for mut condition in conditions(source.other()).filter(|it| !known.contains(it)) {
            if let Some(dialect) = self.schemas[source.other()].get("$schema") {
                condition["$schema"] = dialect.clone();
            }
            terms.push(self.solver.fragment(&condition));
        }
        let (values, met) = (self.values(id, source), self.solver.all(terms));
        self.solver.minus(values, met)
    }
}

/// The keywords of `schema` that relate members to each other, if they can stand alone.
fn conditions(schema: &Value) -> Option<Value> {
    let relates = |(keyword, value): &(&String, &Value)| match keyword.as_str() {
        "patternProperties" | "unevaluatedProperties" => false,
        "anyOf" | "oneOf" => {
            value.as_array().into_iter().flatten().all(|it| it.get("properties").is_none())
        }
        keyword => OF_OBJECTS.contains(&keyword) || CONDITIONS.contains(&keyword),
    };
    let keywords = schema.as_object()?.iter().filter(relates);
    let keywords: Map<_, _> = keywords.map(|(key, value)| (key.clone(), value.clone())).collect();
    (!keywords.is_empty()).then_some(Value::Object(keywords)).filter(|it| !refers_outside(it))
}
