//! Finds a shortest string that some automata accept and others refuse, within bounds on its length.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::alphabet::Alphabet;
use super::automaton::{Automaton, StateId};
use super::lists::Lists;
use crate::schema::budget::{Budget, Metered};
use crate::schema::instance::MAX_LENGTH;
use crate::schema::term::Count;

/// An automaton, and the verdict that is wanted of it.
pub(in crate::schema) type Demand = (Rc<RefCell<Automaton>>, bool);

pub(in crate::schema) enum Word {
    None,
    Found(String),
    /// There is one, but it is too long to write.
    TooLong,
}

/// How to follow the automata that must accept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::schema) enum Walk {
    /// All threads at once: fewest states for everyday patterns.
    Together,
    /// One thread at a time: no blow-up for patterns such as `a.{30}$`.
    Apart,
}

/// One state of every automaton.
type Joint = u32;

/// A joint state, with the state before it and the character between them.
#[derive(Clone, Copy)]
struct Arrival {
    state: Joint,
    from: Joint,
    letter: char,
}

const ORIGIN: Arrival = Arrival { state: 0, from: 0, letter: '\0' };

pub(in crate::schema) fn shortest(
    demands: &[Demand],
    (min, max): (Count, Count),
    walk: Walk,
    budget: &mut Budget,
) -> Metered<Word> {
    let mut product = Product::new(demands, walk, budget)?;
    let layers = Layers::up_to(min, &mut product, budget)?;
    let mut frontier: Vec<Joint> = layers.at(min).iter().map(|arrival| arrival.state).collect();
    let mut trail: FxHashMap<Joint, Option<Arrival>> =
        frontier.iter().map(|&s| (s, None)).collect();
    let mut length = min;
    while !frontier.is_empty() && length <= max {
        if let Some(&end) = frontier.iter().find(|&&state| product.is_goal(state)) {
            if length > MAX_LENGTH as Count {
                return Ok(Word::TooLong);
            }
            return layers.spell(end, &trail, min, budget).map(Word::Found);
        }
        length += 1;
        for from in std::mem::take(&mut frontier) {
            for arrival in product.successors(from, budget)?.iter() {
                trail.entry(arrival.state).or_insert_with(|| {
                    frontier.push(arrival.state);
                    Some(*arrival)
                });
            }
        }
        if walk == Walk::Apart {
            product.drop_outdone(&mut frontier, budget)?;
        }
    }
    Ok(Word::None)
}

/// The states after exactly 0, 1, 2… characters. They come to repeat, so any length can be read off.
struct Layers {
    layers: Vec<Vec<Arrival>>,
    /// The index of an earlier layer with the same states as the last one.
    repeats: Option<usize>,
}

impl Layers {
    fn up_to(length: Count, product: &mut Product<'_>, budget: &mut Budget) -> Metered<Self> {
        let mut layers = vec![vec![ORIGIN]];
        let mut known: FxHashMap<Vec<Joint>, usize> = FxHashMap::default();
        let mut repeats = None;
        while repeats.is_none() && layers.len() as Count <= length {
            let (mut seen, mut layer) = (FxHashSet::default(), Vec::new());
            for before in &layers[layers.len() - 1] {
                let arrivals = product.successors(before.state, budget)?;
                layer.extend(arrivals.iter().filter(|arrival| seen.insert(arrival.state)));
            }
            budget.spend(12 + 2 * layer.len())?;
            let mut states = Vec::from_iter(seen);
            states.sort_unstable();
            repeats = known.insert(states, layers.len());
            layers.push(layer);
        }
        Ok(Self { layers, repeats })
    }

    fn at(&self, length: Count) -> &[Arrival] {
        let last = self.layers.len() as Count - 1;
        let index = match self.repeats.map(|first| first as Count) {
            Some(first) if length > last => first + 1 + (length - first - 1) % (last - first),
            _ => length,
        };
        &self.layers[index as usize]
    }

    /// Walks back from `state`: along `trail` to the layer at `length`, then through the layers.
    fn spell(
        &self,
        mut state: Joint,
        trail: &FxHashMap<Joint, Option<Arrival>>,
        length: Count,
        budget: &mut Budget,
    ) -> Metered<String> {
        let mut letters = Vec::new();
        while let Some(arrival) = trail[&state] {
            letters.push(arrival.letter);
            state = arrival.from;
        }
        for layer in (1..=length).rev().map(|length| self.at(length)) {
            budget.spend(1 + layer.len() / 16)?;
            let arrival = layer.iter().find(|arrival| arrival.state == state);
            let arrival = arrival.expect("each state comes from one in the layer before");
            letters.push(arrival.letter);
            state = arrival.from;
        }
        Ok(letters.into_iter().rev().collect())
    }
}

struct Product<'a> {
    demands: &'a [Demand],
    walk: Walk,
    letters: Vec<char>,
    joints: Lists<StateId>,
    successors: FxHashMap<Joint, Rc<[Arrival]>>,
    /// The states kept so far, by the states of the automata that must accept.
    rivals: FxHashMap<Vec<StateId>, Vec<Joint>>,
}

impl<'a> Product<'a> {
    fn new(demands: &'a [Demand], walk: Walk, budget: &mut Budget) -> Metered<Self> {
        let automata: Vec<_> = demands.iter().map(|(automaton, _)| automaton.borrow()).collect();
        let alphabets: Vec<&Alphabet> = automata.iter().map(|one| &one.alphabet).collect();
        let letters = Alphabet::representatives(&alphabets, budget)?;
        let joints = Lists::starting_with(&[&vec![Automaton::START; demands.len()]]);
        let (successors, rivals) = Default::default();
        Ok(Self { demands, walk, letters, joints, successors, rivals })
    }

    fn is_goal(&self, joint: Joint) -> bool {
        let mut parts = self.demands.iter().zip(self.joints.get(joint).iter());
        parts.all(|((automaton, wanted), &state)| automaton.borrow().accepts(state) == *wanted)
    }

    /// Drops each state that differs from one kept before only by more threads to shake off.
    fn drop_outdone(&mut self, frontier: &mut Vec<Joint>, budget: &mut Budget) -> Metered<()> {
        let parts = |joint| self.demands.iter().zip(self.joints.get(joint).iter().copied());
        let unwanted = |joint| parts(joint).filter(|((_, wanted), _)| !wanted);
        let burden = |joint| -> usize {
            unwanted(joint)
                .map(|((automaton, _), state)| automaton.borrow().thread_count(state))
                .sum()
        };
        frontier.sort_by_cached_key(|&joint| burden(joint));
        for joint in std::mem::take(frontier) {
            let wanted = parts(joint).filter(|((_, wanted), _)| *wanted).map(|(_, state)| state);
            let rivals = self.rivals.entry(wanted.collect()).or_default();
            budget.spend(8 + rivals.len() * (1 + burden(joint) / 4))?;
            let outdoes = |&rival: &Joint| {
                unwanted(joint).zip(unwanted(rival)).all(|(((automaton, _), ours), (_, theirs))| {
                    automaton.borrow().has_threads_of(ours, theirs)
                })
            };
            if !rivals.iter().any(outdoes) {
                rivals.push(joint);
                frontier.push(joint);
            }
        }
        Ok(())
    }

    /// Each state one character on, by the most readable character that leads there.
    fn successors(&mut self, from: Joint, budget: &mut Budget) -> Metered<Rc<[Arrival]>> {
        if let Some(known) = self.successors.get(&from) {
            budget.spend(1 + known.len())?;
            return Ok(known.clone());
        }
        let (mut seen, mut arrivals) = (FxHashSet::default(), Vec::new());
        for &letter in &self.letters {
            for states in self.step(from, letter, budget)? {
                budget.spend(6 + states.len())?;
                let state = self.joints.id(&states);
                if seen.insert(state) {
                    arrivals.push(Arrival { state, from, letter });
                }
            }
        }
        Ok(self.successors.entry(from).or_insert(arrivals.into()).clone())
    }

    fn step(&self, from: Joint, letter: char, budget: &mut Budget) -> Metered<Vec<Vec<StateId>>> {
        let mut next = Vec::new();
        for ((automaton, wanted), &state) in self.demands.iter().zip(self.joints.get(from).iter()) {
            let mut automaton = automaton.borrow_mut();
            let state = automaton.next(state, letter, budget)?;
            if automaton.settled(state) == Some(!wanted) {
                return Ok(Vec::new());
            }
            next.push(state);
        }
        let mut joints = vec![next.clone()];
        for (index, (automaton, wanted)) in self.demands.iter().enumerate() {
            if self.walk == Walk::Apart && *wanted {
                let threads = automaton.borrow_mut().threads_of(next[index]);
                budget.spend(joints.len() * threads.len() * (4 + next.len()))?;
                let with = |joint: &Vec<StateId>, thread| {
                    [&joint[..index], &[thread], &joint[index + 1..]].concat()
                };
                joints = joints.iter().flat_map(|j| threads.iter().map(|&t| with(j, t))).collect();
            }
        }
        Ok(joints)
    }
}
