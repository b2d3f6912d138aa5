//! All that one schema says about one position in a value, through `$ref` and wrappers.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::node::Node;
use super::solver::Solver;
use super::types::Types;
use crate::schema::Term;

const ASIDES: &[&str] = &["propertyNames", "contains", "not", "if", "then", "else"];

/// The subschemas written for a position.
#[derive(Clone, Default)]
pub(super) struct Declaration<'a> {
    pub(super) nodes: Vec<Node<'a>>,
    /// They apply only on some condition, and are alternatives. Otherwise all of them apply.
    pub(super) conditional: bool,
}

impl<'a> From<Node<'a>> for Declaration<'a> {
    fn from(node: Node<'a>) -> Self {
        Self { nodes: vec![node], conditional: false }
    }
}

pub(super) struct Place<'a> {
    pub(super) declaration: Declaration<'a>,
    /// The declaration and all that it wraps, union branches included, outermost first.
    pub(super) nodes: Vec<Node<'a>>,
    /// The tests and conditions written on those. No other place stands for them.
    pub(super) asides: Vec<Node<'a>>,
    /// Of the nodes, those in branches that are compared by themselves, or that came or went.
    apart: FxHashSet<*const Value>,
    pub(super) term: Term,
    pub(super) types: Types,
}

impl<'a> Place<'a> {
    pub(super) fn new(solver: &mut Solver<'a>, declaration: Declaration<'a>) -> Self {
        let terms: Vec<Term> = declaration.nodes.iter().map(|it| solver.term_of(it)).collect();
        let types = declaration.nodes.iter().map(|it| solver.types_of(it));
        let (types, term) = match declaration.conditional {
            true => (types.fold(Types::NONE, |all, more| all | more), solver.any(terms)),
            false => (types.fold(Types::ALL, |all, more| all & more), solver.all(terms)),
        };
        let nodes = unwrap_all(solver, declaration.nodes.clone());
        Self {
            declaration,
            asides: asides_of(&nodes),
            apart: FxHashSet::default(),
            nodes,
            term,
            types,
        }
    }

    pub(super) fn entry(&self) -> Option<&Node<'a>> {
        self.declaration.nodes.first()
    }

    pub(super) fn set_apart(&mut self, nodes: Vec<Node<'a>>) {
        self.apart.extend(nodes.iter().map(Node::address));
        let own = self.nodes.iter().filter(|it| !self.apart.contains(&it.address()));
        self.asides = asides_of(own);
    }

    pub(super) fn is_apart_in(&self, union: &Self) -> bool {
        self.entry().is_some_and(|node| union.apart.contains(&node.address()))
    }

    /// The nodes whose notes describe this place.
    pub(super) fn own_nodes(&self) -> impl Iterator<Item = &Node<'a>> {
        self.nodes.iter().filter(|node| !self.apart.contains(&node.address()))
    }

    /// The length of the longest tuple.
    pub(super) fn tuple_length(&self) -> usize {
        let tuples = self.values_of("prefixItems").chain(self.values_of("items"));
        tuples.filter_map(Value::as_array).map(Vec::len).max().unwrap_or(0)
    }

    /// Every value written for `keyword`, outermost first.
    pub(super) fn values_of<'p>(
        &'p self,
        keyword: &'p str,
    ) -> impl Iterator<Item = &'a Value> + 'p {
        self.nodes.iter().filter_map(move |node| node.schema.get(keyword))
    }

    pub(super) fn has(&self, keyword: &str) -> bool {
        self.values_of(keyword).next().is_some()
    }

    /// The values named in `enum` and `const`.
    pub(super) fn listed_values(&self) -> Vec<&'a Value> {
        let listed = self.values_of("enum").filter_map(Value::as_array).flatten();
        listed.chain(self.values_of("const")).collect()
    }

    /// The values that the schema's author suggests. They may be invalid.
    pub(super) fn suggestions(&self) -> impl Iterator<Item = &'a Value> + '_ {
        let examples = self.values_of("examples").filter_map(Value::as_array).flatten();
        let all = self.values_of("default").chain(examples).chain(self.values_of("example"));
        all.filter(|value| !value.is_null())
    }

    pub(super) fn branch_count(&self) -> usize {
        let unions = self.values_of("anyOf").chain(self.values_of("oneOf"));
        unions.filter_map(Value::as_array).map(Vec::len).sum()
    }
}

fn asides_of<'n, 'a: 'n>(nodes: impl IntoIterator<Item = &'n Node<'a>>) -> Vec<Node<'a>> {
    nodes.into_iter().flat_map(|node| ASIDES.iter().filter_map(|it| node.child(it))).collect()
}

/// `nodes` and all that they wrap through `$ref`, `allOf`, `anyOf` and `oneOf`, each once.
pub(super) fn unwrap_all<'a>(solver: &Solver<'a>, nodes: Vec<Node<'a>>) -> Vec<Node<'a>> {
    let mut waiting = VecDeque::from(nodes);
    let mut seen = FxHashSet::default();
    let mut unwrapped = Vec::new();
    while let Some(node) = waiting.pop_front() {
        if !seen.insert(node.address()) {
            continue;
        }
        waiting.extend(solver.target_of(&node));
        if !solver.is_silenced(&node) {
            waiting.extend(["allOf", "anyOf", "oneOf"].iter().flat_map(|it| node.list(it)));
        }
        unwrapped.push(node);
    }
    unwrapped
}
