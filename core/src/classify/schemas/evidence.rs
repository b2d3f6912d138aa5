//! Grows a value found at one spot into a whole call or result, and has a validator confirm it.

use serde_json::{Value, json};

use super::alignment::{ROOT, SpotId, Step};
use super::assumptions::wherever;
use super::comparison::Comparison;
use super::place::Place;
use super::referee::{Referee, Ruling};
use super::sides::Side;
use super::types::Types;
use crate::classify::wording::pointer_to;
use crate::schema::{Search, Term};
use crate::{Direction, Witness};

const SUGGESTIONS_TRIED: usize = 4;

/// A suspected gap: values at a spot that `source` allows and the other side should refuse.
pub(super) struct Lead<'n> {
    pub(super) id: SpotId,
    pub(super) source: Side,
    pub(super) values: Term,
    pub(super) sample: Value,
    /// The member of the sample that is at fault, present or not.
    pub(super) member: Option<&'n str>,
}

/// A confirmed gap. It has a witness when it runs in the direction that breaks.
#[derive(Default)]
pub(super) struct Gap {
    pub(super) witness: Option<Witness>,
    /// The field at which the validator refuses the witness.
    pub(super) refused_field: String,
}

impl Comparison<'_> {
    /// The gap that `values` make at a spot, if there are any and they matter at the root.
    pub(super) fn gap(&mut self, id: SpotId, source: Side, values: Term) -> Option<Gap> {
        let suggestions: Vec<&Value> = self.spots[id].places[source].suggestions().collect();
        let sample = self.suggested_sample(id, source, values, &suggestions)?;
        self.confirm(Lead { id, source, values, sample, member: None })
    }

    pub(super) fn sample(&mut self, id: SpotId, source: Side, values: Term) -> Option<Value> {
        match self.solver.find(values) {
            Search::Found(value) => Some(value),
            Search::Empty => None,
            Search::Unknown(reason) => self.give_up(id, source, reason),
        }
    }

    /// One of `values`: the author's own default or example, where one serves.
    pub(super) fn suggested_sample(
        &mut self,
        id: SpotId,
        source: Side,
        values: Term,
        suggestions: &[&Value],
    ) -> Option<Value> {
        let found = self.sample(id, source, values)?;
        let mut suggestions = suggestions.iter().take(SUGGESTIONS_TRIED);
        let suggested = suggestions.find(|value| self.solver.allows(values, value));
        Some(suggested.map_or(found, |value| (*value).clone()))
    }

    fn give_up<T>(&mut self, id: SpotId, source: Side, reason: String) -> Option<T> {
        if source == self.role.sender() {
            self.ledger.undecided.push((id, reason));
        }
        None
    }

    pub(super) fn confirm(&mut self, lead: Lead) -> Option<Gap> {
        let Lead { id, source, .. } = lead;
        if !(self.spots[id].decisive
            || self.is_refused_plainly(&lead)
            || self.is_refused_everywhere(&lead))
        {
            return None;
        }
        if source != self.role.sender() {
            return Some(Gap::default());
        }
        let grown = self.grow(id, source, lead.sample.clone());
        let (whole, pointer) = grown.map_or((None, String::new()), |(it, at)| (Some(it), at));
        if let Some(gap) = whole.and_then(|whole| self.validated(whole, &pointer, lead.member)) {
            return Some(gap);
        }
        let terms = [self.refused_values(ROOT, source), self.reaching(&lead)];
        let goal = self.solver.all(terms);
        let whole = self.sample(id, source, goal)?;
        self.validated(whole, &pointer, lead.member).or_else(|| {
            self.give_up(
                id,
                source,
                "the validator did not confirm the value that was found".into(),
            )
        })
    }

    /// Under a condition or in an untagged union, another subschema may take what this one refuses.
    /// It counts as refused when the sample is, in the plainest whole value that holds it.
    fn is_refused_plainly(&mut self, lead: &Lead) -> bool {
        let refused = self.refused_values(ROOT, lead.source);
        let whole = self.grow(lead.id, lead.source, lead.sample.clone());
        whole.is_some_and(|(whole, _)| self.solver.allows(refused, &whole))
    }

    /// Whether the other side refuses every whole value that holds one of the lead's values.
    fn is_refused_everywhere(&mut self, lead: &Lead) -> bool {
        let (own, reaching) = (self.values(ROOT, lead.source), self.reaching(lead));
        let other = self.spots[ROOT].places[lead.source.other()].term;
        matches!(self.solver.find_in_all([own, reaching]), Search::Found(_))
            && self.solver.find_in_all([own, reaching, other]) == Search::Empty
    }

    /// The whole values that hold one of the lead's values at its spot.
    fn reaching(&mut self, lead: &Lead) -> Term {
        let (mut id, mut values) = (lead.id, lead.values);
        while let Some((parent, step)) = self.spots[id].parent {
            let (branch, others) =
                (self.spots[id].places[lead.source].term, self.solver.not(values));
            let nowhere = wherever(&mut self.solver, &self.spots[parent], step, branch, others);
            (id, values) = (parent, self.solver.not(nowhere));
        }
        values
    }

    /// Puts `value` into plain containers, up to the root. Also gives its pointer there.
    fn grow(&mut self, mut id: SpotId, source: Side, mut value: Value) -> Option<(Value, String)> {
        let mut pointer = String::new();
        while let Some((parent, step)) = self.spots[id].parent {
            id = parent;
            let name = match step {
                Step::Branch(_) => continue,
                Step::Member(name) => name.to_owned(),
                Step::Matching(pattern) => self.undeclared_name(id, source, Some(pattern))?,
                Step::OtherMembers => self.undeclared_name(id, source, None)?,
                Step::Item(index) | Step::ItemsFrom(index) => {
                    let mut array = self.container(id, source, Types::ARRAY)?;
                    let items = array.as_array_mut().filter(|items| items.len() >= index)?;
                    items.splice(index..items.len().min(index + 1), [value]);
                    (value, pointer) = (array, format!("/{index}{pointer}"));
                    continue;
                }
            };
            let mut object = self.container(id, source, Types::OBJECT)?;
            pointer = pointer_to("", &name) + &pointer;
            object.as_object_mut()?.insert(name, value);
            value = object;
        }
        Some((value, pointer))
    }

    /// A name that neither side declares, and that `wanted` matches, or else no pattern does.
    fn undeclared_name(
        &mut self,
        id: SpotId,
        source: Side,
        wanted: Option<&str>,
    ) -> Option<String> {
        let members = self.spots[id].members.as_ref()?;
        let (roster, plain) = (&members.rosters[source], members.fresh_name());
        if roster.patterns.is_empty() {
            return Some(plain);
        }
        let mut parts = vec![json!({ "type": "string", "not": { "enum": members.names() } })];
        match wanted {
            Some(pattern) => parts.push(json!({ "pattern": pattern })),
            None => {
                parts.extend(roster.patterns.keys().map(|it| json!({ "not": { "pattern": it } })))
            }
        }
        let names = self.solver.fragment(&json!({ "allOf": parts }));
        if self.solver.allows(names, &plain.as_str().into()) {
            return Some(plain);
        }
        match self.solver.find(names) {
            Search::Found(Value::String(name)) => Some(name),
            _ => None,
        }
    }

    /// A small container for a spot. It suits both sides where it can, so that a witness built in
    /// it fails for one reason only.
    pub(super) fn container(&mut self, id: SpotId, source: Side, kind: Types) -> Option<Value> {
        if let Some(known) = self.containers.get(&(id, source, kind)) {
            return known.clone();
        }
        let terms = [self.values(id, source), self.solver.of_types(kind)];
        let own = self.solver.all(terms);
        let shared = self.solver.all([own, self.spots[id].places[source.other()].term]);
        let found = match self.solver.find(shared) {
            Search::Found(value) => Some((shared, value)),
            _ => self.sample(id, source, own).map(|value| (own, value)),
        };
        let container = found.map(|(goal, value)| self.with_suggestions(id, source, goal, value));
        self.containers.insert((id, source, kind), container.clone());
        container
    }

    fn with_suggestions(&mut self, id: SpotId, source: Side, goal: Term, plain: Value) -> Value {
        let (Some(members), Value::Object(object)) = (&self.spots[id].members, &plain) else {
            return plain;
        };
        let mut natural = object.clone();
        for (name, value) in &mut natural {
            let Some(member) = members.rosters[source].members.get(name.as_str()) else { continue };
            let place = Place::new(&mut self.solver, member.clone());
            let mut suggestions = place.suggestions().take(SUGGESTIONS_TRIED);
            if let Some(suggested) = suggestions.find(|it| self.solver.allows(place.term, it)) {
                value.clone_from(suggested);
            }
        }
        let natural = Value::Object(natural);
        if natural != plain && self.solver.allows(goal, &natural) { natural } else { plain }
    }

    fn validated(&mut self, value: Value, pointer: &str, member: Option<&str>) -> Option<Gap> {
        let (source, schemas) = (self.role.sender(), self.schemas);
        let referee = self
            .referee
            .get_or_insert_with(|| Referee::new(schemas[source], schemas[source.other()]));
        let Ruling { error, refused_field } = referee.rule(&value, pointer, member)?;
        let kind = self.role.witness_kind();
        let witness = Witness { kind, value, error, direction: Direction::Backward };
        Some(Gap { witness: Some(witness), refused_field })
    }
}
