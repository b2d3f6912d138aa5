//! A deterministic automaton, built as it is walked, that also handles lookaround.
//!
//! A thread that passes a lookahead owes it: the lookahead's own threads run beside it until they
//! settle. A lookbehind is a second automaton that runs from the start of the string.

use rustc_hash::{FxHashMap, FxHashSet};

use super::alphabet::Alphabet;
use super::charset::contains;
use super::lists::Lists;
use super::nfa::{ACCEPT, MATCHED, Nfa, Node, NodeId};
use crate::schema::budget::{Budget, Metered};

pub(super) type StateId = u32;
type SetId = u32;
type DebtsId = u32;

const FAILED: SetId = 0;
const SUCCEEDED: SetId = 1;
const NO_DEBTS: DebtsId = 0;
const SUCCESS: Thread = Thread { node: ACCEPT, debts: NO_DEBTS };

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Thread {
    node: NodeId,
    debts: DebtsId,
}

/// Threads that must come to accept, or must not.
type Debt = (SetId, bool);

/// What is known at one position of the string.
#[derive(Default)]
struct Position {
    is_start: bool,
    lookbehinds: u64,
    stepped: FxHashMap<SetId, SetId>,
}

pub(in crate::schema) struct Automaton {
    nfa: Nfa,
    pub(super) alphabet: Alphabet,
    sets: Lists<Thread>,
    /// For each set, whether it accepts a string that ends there.
    accepting: Vec<bool>,
    debts: Lists<Debt>,
    /// A state is the set of each lookbehind, then the set of the pattern itself.
    states: Lists<SetId>,
    transitions: FxHashMap<(StateId, u32), StateId>,
}

impl Automaton {
    pub(super) const START: StateId = 0;

    pub(super) fn new(nfa: Nfa, budget: &mut Budget) -> Metered<Self> {
        let starts: Vec<NodeId> = nfa.lookbehinds.iter().copied().chain([nfa.start]).collect();
        let mut automaton = Self {
            alphabet: Alphabet::of(&nfa.classes, budget)?,
            nfa,
            sets: Lists::starting_with(&[&[], &[SUCCESS]]),
            accepting: vec![false, true],
            debts: Lists::starting_with(&[&[]]),
            states: Lists::starting_with(&[]),
            transitions: FxHashMap::default(),
        };
        let position = Position { is_start: true, ..Position::default() };
        automaton.state(position, |this, index, at| this.begin(starts[index], at, budget))?;
        Ok(automaton)
    }

    pub(super) fn is_exact(&self) -> bool {
        self.nfa.is_exact
    }

    pub(super) fn matches(&mut self, text: &str, budget: &mut Budget) -> Metered<bool> {
        let mut state = Self::START;
        for letter in text.chars() {
            if let Some(verdict) = self.settled(state) {
                return Ok(verdict);
            }
            state = self.next(state, letter, budget)?;
        }
        Ok(self.accepts(state))
    }

    /// The verdict on every string that goes on from here, if they all get the same.
    pub(super) fn settled(&self, state: StateId) -> Option<bool> {
        let set = self.main_set(state);
        (set <= SUCCEEDED).then_some(set == SUCCEEDED)
    }

    pub(super) fn accepts(&self, state: StateId) -> bool {
        self.accepting[self.main_set(state) as usize]
    }

    pub(super) fn next(
        &mut self,
        from: StateId,
        letter: char,
        budget: &mut Budget,
    ) -> Metered<StateId> {
        budget.spend(1)?;
        let key = (from, self.alphabet.group_of(letter));
        if let Some(&known) = self.transitions.get(&key) {
            return Ok(known);
        }
        let sets = self.states.get(from).clone();
        let to = self.state(Position::default(), |this, index, at| {
            this.step(sets[index], letter, at, budget)
        })?;
        self.transitions.insert(key, to);
        Ok(to)
    }

    /// States of one thread each, which together accept what `state` does.
    pub(super) fn threads_of(&mut self, state: StateId) -> Vec<StateId> {
        let mut sets = self.states.get(state).to_vec();
        let threads = self.sets.get(self.main_set(state)).clone();
        let alone = |thread: &Thread| {
            sets[self.nfa.lookbehinds.len()] = self.set_of(&[*thread]);
            self.states.id(&sets)
        };
        threads.iter().map(alone).collect()
    }

    pub(super) fn thread_count(&self, state: StateId) -> usize {
        self.sets.get(self.main_set(state)).len()
    }

    /// Whether `outer` has every thread of `inner`, and so accepts all that it does.
    pub(super) fn has_threads_of(&self, outer: StateId, inner: StateId) -> bool {
        let lookbehinds = |state| &self.states.get(state)[..self.nfa.lookbehinds.len()];
        let threads = |state| self.sets.get(self.main_set(state));
        lookbehinds(outer) == lookbehinds(inner)
            && threads(inner).iter().all(|thread| threads(outer).binary_search(thread).is_ok())
    }

    fn main_set(&self, state: StateId) -> SetId {
        self.states.get(state)[self.nfa.lookbehinds.len()]
    }

    fn set_of(&mut self, threads: &[Thread]) -> SetId {
        let set = self.sets.id(threads);
        if set as usize == self.accepting.len() {
            let is_paid = |&(set, positive): &Debt| self.accepting[set as usize] == positive;
            let mut arrived = threads.iter().take_while(|thread| thread.node == ACCEPT);
            let accepts = arrived.any(|thread| self.debts.get(thread.debts).iter().all(is_paid));
            self.accepting.push(accepts);
        }
        set
    }

    /// Builds a state set by set, so that each one sees the lookbehinds before it.
    fn state(
        &mut self,
        mut at: Position,
        mut set_at: impl FnMut(&mut Self, usize, &mut Position) -> Metered<SetId>,
    ) -> Metered<StateId> {
        let mut sets = Vec::new();
        for index in 0..=self.nfa.lookbehinds.len() {
            let set = set_at(self, index, &mut at)?;
            if self.sets.get(set).first().is_some_and(|thread| thread.node == MATCHED) {
                at.lookbehinds |= 1 << index;
            }
            sets.push(set);
        }
        Ok(self.states.id(&sets))
    }

    fn step(
        &mut self,
        set: SetId,
        letter: char,
        at: &mut Position,
        budget: &mut Budget,
    ) -> Metered<SetId> {
        if let Some(&known) = at.stepped.get(&set) {
            return Ok(known);
        }
        let threads = self.sets.get(set).clone();
        budget.spend(4 + threads.len() / 2)?;
        let mut moved = Vec::new();
        for thread in threads.iter() {
            let node = match &self.nfa.nodes[thread.node as usize] {
                Node::Accept => ACCEPT,
                Node::Char(class, next) if contains(class, letter) => *next,
                _ => continue,
            };
            let mut debts = Some(NO_DEBTS);
            for &(owed, positive) in self.debts.get(thread.debts).clone().iter() {
                let Some(earlier) = debts else { break };
                let owed = self.step(owed, letter, at, budget)?;
                debts = self.add_debt(earlier, (owed, positive), budget)?;
            }
            moved.extend(debts.map(|debts| Thread { node, debts }));
        }
        let stepped = self.close(moved, at, budget)?;
        at.stepped.insert(set, stepped);
        Ok(stepped)
    }

    fn begin(&mut self, node: NodeId, at: &Position, budget: &mut Budget) -> Metered<SetId> {
        self.close(vec![Thread { node, debts: NO_DEBTS }], at, budget)
    }

    /// Runs the threads up to where they need a character.
    fn close(
        &mut self,
        mut running: Vec<Thread>,
        at: &Position,
        budget: &mut Budget,
    ) -> Metered<SetId> {
        let (mut seen, mut waiting) = (FxHashSet::default(), Vec::new());
        while let Some(thread) = running.pop() {
            budget.spend(2)?;
            if thread == SUCCESS {
                return Ok(SUCCEEDED);
            }
            if !seen.insert(thread) {
                continue;
            }
            let go = |node| Thread { node, debts: thread.debts };
            match self.nfa.nodes[thread.node as usize] {
                Node::Accept | Node::Matched | Node::Char(..) => waiting.push(thread),
                Node::Fork(ref ways) => running.extend(ways.iter().copied().map(go)),
                Node::Start(next) => running.extend(at.is_start.then_some(go(next))),
                Node::Behind { positive, index, next } => {
                    let holds = at.lookbehinds >> index & 1 == 1;
                    running.extend((holds == positive).then_some(go(next)));
                }
                Node::Ahead { positive, body, next } => {
                    let owed = self.begin(body, at, budget)?;
                    let debts = self.add_debt(thread.debts, (owed, positive), budget)?;
                    running.extend(debts.map(|debts| Thread { node: next, debts }));
                }
            }
        }
        waiting.sort_unstable();
        Ok(self.set_of(&waiting))
    }

    /// `None` if the debt can never be paid.
    fn add_debt(
        &mut self,
        debts: DebtsId,
        debt: Debt,
        budget: &mut Budget,
    ) -> Metered<Option<DebtsId>> {
        if let (FAILED | SUCCEEDED, positive) = debt {
            return Ok(((debt.0 == SUCCEEDED) == positive).then_some(debts));
        }
        let mut list = self.debts.get(debts).to_vec();
        budget.spend(4 + list.len())?;
        if let Err(place) = list.binary_search(&debt) {
            list.insert(place, debt);
        }
        Ok(Some(self.debts.id(&list)))
    }
}
