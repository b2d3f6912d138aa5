//! The state of one comparison of two schemas, and how its findings name their place.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::alignment::{self, ROOT, Spot, SpotId};
use super::ledger::Ledger;
use super::node::Node;
use super::place::Place;
use super::referee::Referee;
use super::sides::{Side, Sides};
use super::solver::Solver;
use super::types::Types;
use super::{Role, assumptions};
use crate::classify::sameness::same_constraints;
use crate::classify::wording::{code, field_of};
use crate::schema::{Reading, Term};
use crate::{Finding, Rule};

pub(super) struct Comparison<'a> {
    pub(super) role: Role,
    pub(super) schemas: Sides<&'a Value>,
    pub(super) solver: Solver<'a>,
    pub(super) spots: Vec<Spot<'a>>,
    pub(super) ledger: Ledger,
    /// Plain containers to put a sample in, by spot, side and kind.
    pub(super) containers: FxHashMap<(SpotId, Side, Types), Option<Value>>,
    pub(super) referee: Option<Referee>,
    pub(super) old_shape: Option<Term>,
    assumptions: Sides<Option<Vec<Term>>>,
}

impl<'a> Comparison<'a> {
    /// `None` when either schema is invalid.
    pub(super) fn new(role: Role, schemas: Sides<&'a Value>) -> Option<Self> {
        let mut solver = Solver::default();
        let mut root = |schema: &'a Value| {
            let doc = solver.load(schema, Reading::Tool).ok().filter(|_| schema.is_object())?;
            Some(Node { schema, pointer: String::new(), doc })
        };
        let roots = Sides { old: root(schemas.old)?, new: root(schemas.new)? };
        // Arguments are an object, whatever the schema says.
        let scope = if role == Role::Input { Types::OBJECT } else { Types::ALL };
        let spots = alignment::align(&mut solver, roots, scope);
        Some(Self {
            role,
            schemas,
            solver,
            ledger: Ledger::new(&spots),
            spots,
            containers: FxHashMap::default(),
            referee: None,
            old_shape: None,
            assumptions: Sides::default(),
        })
    }

    /// The values at a spot that are written for `source`.
    pub(super) fn values(&mut self, id: SpotId, source: Side) -> Term {
        let assumed = self.assumptions[source].get_or_insert_with(|| {
            assumptions::of_each_spot(&mut self.solver, &self.spots, source)
        })[id];
        let spot = &self.spots[id];
        let scope = self.solver.of_types(spot.scope);
        self.solver.all([spot.places[source].term, scope, assumed])
    }

    /// The values at a spot that are written for `source`, and that the other side refuses.
    pub(super) fn refused_values(&mut self, id: SpotId, source: Side) -> Term {
        let values = self.values(id, source);
        self.solver.minus(values, self.spots[id].places[source.other()].term)
    }

    pub(super) fn constraints_differ(&self) -> bool {
        self.spots[ROOT].differs() || !same_constraints(self.schemas.old, self.schemas.new)
    }

    /// How a sentence names a field: "`city`", "the result's `city`", "the input".
    pub(super) fn subject(&self, field: &str) -> String {
        match (self.role, field) {
            (Role::Input, "") => "the input".into(),
            (Role::Input, _) => code(field),
            (Role::Output, "") => "the result".into(),
            (Role::Output, _) => format!("the result's {}", code(field)),
        }
    }

    pub(super) fn pointer(&self, node: &Node) -> String {
        format!("/{}{}", self.role.key(), node.pointer)
    }

    /// A finding about the value at a spot.
    pub(super) fn about_spot(&self, id: SpotId, rule: Rule, predicate: &str) -> Finding {
        let spot = &self.spots[id];
        let nodes = changed_nodes(&spot.places, &self.solver);
        self.about(&spot.field, Sides::from_fn(|side| nodes[side].as_ref()), rule, predicate)
    }

    /// A finding about a member of the object at a spot, which either side may lack.
    pub(super) fn about_member(
        &self,
        id: SpotId,
        name: &str,
        rule: Rule,
        predicate: &str,
    ) -> Finding {
        let spot = &self.spots[id];
        let nodes = Sides::from_fn(|side| {
            spot.members.as_ref()?.rosters[side].members.get(name)?.nodes.first()
        });
        self.about(&field_of(&spot.field, name), nodes, rule, predicate)
    }

    pub(super) fn about(
        &self,
        field: &str,
        nodes: Sides<Option<&Node>>,
        rule: Rule,
        predicate: &str,
    ) -> Finding {
        let shown = |node: Option<&Node>| Some(node.filter(|_| !field.is_empty())?.schema.clone());
        Finding::new(rule, format!("{} {predicate}", self.subject(field)))
            .on_field(field)
            .with_values(shown(nodes.old), shown(nodes.new))
            .at(nodes.old.map(|it| self.pointer(it)), nodes.new.map(|it| self.pointer(it)))
    }
}

/// Where a change was made: behind the `$ref`, when the places themselves read the same.
fn changed_nodes<'a>(places: &Sides<Place<'a>>, solver: &Solver<'a>) -> Sides<Option<Node<'a>>> {
    let entries = Sides::from_fn(|side| places[side].entry().cloned());
    let (Some(old), Some(new)) = (&entries.old, &entries.new) else { return entries };
    let targets =
        Sides::from_fn(|side| places[side].nodes.iter().find_map(|it| solver.target_of(it)));
    let behind = targets.both(Option::is_some) && same_constraints(old.schema, new.schema);
    if behind { targets } else { entries }
}
