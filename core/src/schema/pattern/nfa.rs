//! Compiles a pattern to a nondeterministic automaton over code points.

use std::rc::Rc;

use regex_syntax::hir::ClassUnicode;
use rustc_hash::FxHashMap;

use super::ast::Ast;
use super::charset::any_char;
use crate::schema::budget::{Budget, Exhausted, Metered};

/// Whether each lookbehind holds is kept in one bit.
const MAX_LOOKBEHINDS: usize = 64;

pub(super) type NodeId = u32;

/// The pattern has matched, whatever follows.
pub(super) const ACCEPT: NodeId = 0;
/// The body of a lookbehind has matched, up to here.
pub(super) const MATCHED: NodeId = 1;

pub(super) enum Node {
    Accept,
    Matched,
    Char(Rc<ClassUnicode>, NodeId),
    Fork(Vec<NodeId>),
    Start(NodeId),
    Ahead { positive: bool, body: NodeId, next: NodeId },
    Behind { positive: bool, index: usize, next: NodeId },
}

pub(super) struct Nfa {
    pub nodes: Vec<Node>,
    pub start: NodeId,
    /// The start of each lookbehind, inner ones first.
    pub lookbehinds: Vec<NodeId>,
    pub classes: Vec<Rc<ClassUnicode>>,
    /// False where something was approximated.
    pub is_exact: bool,
}

/// Which way to err on what no automaton can match.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Bias {
    Wide,
    Narrow,
}

impl Bias {
    pub(super) fn flipped_if(self, flip: bool) -> Bias {
        if (self == Bias::Wide) == flip { Bias::Narrow } else { Bias::Wide }
    }
}

/// The automaton of the strings that hold a match of `ast`.
pub(super) fn compile(ast: &Ast, bias: Bias, budget: &mut Budget) -> Metered<Nfa> {
    let nodes = vec![Node::Accept, Node::Matched];
    let (lookbehinds, classes, known_classes, looks) = Default::default();
    let nfa = Nfa { nodes, start: ACCEPT, lookbehinds, classes, is_exact: true };
    let mut compiler = Compiler { nfa, known_classes, looks, budget };
    let body = compiler.compile(ast, ACCEPT, bias)?;
    compiler.nfa.start = if is_anchored(ast) { body } else { compiler.after_anything(body)? };
    Ok(compiler.nfa)
}

fn is_anchored(ast: &Ast) -> bool {
    match ast {
        Ast::Start => true,
        Ast::Sequence(parts) => parts.first().is_some_and(is_anchored),
        Ast::Choice(branches) => branches.iter().all(is_anchored),
        _ => false,
    }
}

fn looks_ahead(ast: &Ast) -> bool {
    ast.has(|node| matches!(node, Ast::Look { behind: false, .. }))
}

struct Compiler<'a> {
    nfa: Nfa,
    /// Repetitions compile one piece of syntax many times; these are keyed by its address.
    known_classes: FxHashMap<*const ClassUnicode, Rc<ClassUnicode>>,
    looks: FxHashMap<*const Ast, u32>,
    budget: &'a mut Budget,
}

impl Compiler<'_> {
    fn add(&mut self, node: Node) -> Metered<NodeId> {
        self.budget.spend(4)?;
        self.nfa.nodes.push(node);
        Ok(self.nfa.nodes.len() as NodeId - 1)
    }

    /// Compiles back to front: `next` is where a match of `ast` goes on.
    fn compile(&mut self, ast: &Ast, next: NodeId, bias: Bias) -> Metered<NodeId> {
        self.budget.spend(1)?;
        let node = match ast {
            Ast::Sequence(parts) => {
                return parts
                    .iter()
                    .rev()
                    .try_fold(next, |next, part| self.compile(part, next, bias));
            }
            Ast::Repeat { body, min, max } => return self.repeat(body, (*min, *max), next, bias),
            Ast::Set(class) => Node::Char(self.class(class), next),
            Ast::Start => Node::Start(next),
            Ast::Choice(branches) => Node::Fork(
                branches.iter().map(|way| self.compile(way, next, bias)).collect::<Metered<_>>()?,
            ),
            Ast::Look { behind: true, body, .. } if looks_ahead(body) => {
                self.approximate(next, bias)
            }
            &Ast::Look { behind, positive, ref body } => {
                let body = self.look(behind, body, bias.flipped_if(!positive))?;
                match behind {
                    true => Node::Behind { positive, index: body as usize, next },
                    false => Node::Ahead { positive, body, next },
                }
            }
            Ast::Backreference => {
                let skipping = self.after_anything(next)?;
                self.approximate(skipping, bias)
            }
        };
        self.add(node)
    }

    /// Always or never goes on to `next`.
    fn approximate(&mut self, next: NodeId, bias: Bias) -> Node {
        self.nfa.is_exact = false;
        Node::Fork(Vec::from_iter((bias == Bias::Wide).then_some(next)))
    }

    fn class(&mut self, class: &ClassUnicode) -> Rc<ClassUnicode> {
        let shared = self.known_classes.entry(class).or_insert_with(|| {
            let shared = Rc::new(class.clone());
            self.nfa.classes.push(shared.clone());
            shared
        });
        shared.clone()
    }

    /// The start of a lookahead's body, or the index of a lookbehind.
    fn look(&mut self, behind: bool, body: &Ast, bias: Bias) -> Metered<u32> {
        if let Some(&known) = self.looks.get(&std::ptr::from_ref(body)) {
            return Ok(known);
        }
        let mut id = self.compile(body, if behind { MATCHED } else { ACCEPT }, bias)?;
        if behind {
            if self.nfa.lookbehinds.len() == MAX_LOOKBEHINDS {
                return Err(Exhausted);
            }
            let start = self.after_anything(id)?;
            id = self.nfa.lookbehinds.len() as u32;
            self.nfa.lookbehinds.push(start);
        }
        self.looks.insert(body, id);
        Ok(id)
    }

    fn repeat(
        &mut self,
        body: &Ast,
        (min, max): (u32, Option<u32>),
        next: NodeId,
        bias: Bias,
    ) -> Metered<NodeId> {
        let mut start = next;
        if max.is_none() {
            start = self.add(Node::Fork(Vec::new()))?;
            let again = self.compile(body, start, bias)?;
            self.nfa.nodes[start as usize] = Node::Fork(vec![again, next]);
        }
        for _ in min..max.unwrap_or(min) {
            let once_more = self.compile(body, start, bias)?;
            start = self.add(Node::Fork(vec![once_more, next]))?;
        }
        (0..min).try_fold(start, |next, _| self.compile(body, next, bias))
    }

    fn after_anything(&mut self, next: NodeId) -> Metered<NodeId> {
        let fork = self.nfa.nodes.len() as NodeId;
        self.add(Node::Fork(vec![next, fork + 1]))?;
        self.add(Node::Char(Rc::new(any_char()), fork))?;
        Ok(fork)
    }
}
