//! Finds a value in a term, or shows that there is none.
//!
//! This file holds the memo and the treatment of recursion. [`branch`] searches one goal,
//! [`solve_atoms`](Solver::solve_atoms) hands each of its cases to the solver for one kind of
//! value, and those ask for the values of properties and items as new goals.

mod array;
mod branch;
mod counting;
mod distinct;
mod evaluate;
mod facts;
mod forks;
mod guesses;
mod names;
mod number;
mod object;
mod sizes;
mod string;
mod union;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::evaluate::Evaluation;
use self::facts::Facts;
use self::union::Tags;
use super::budget::{Budget, Metered};
use super::instance::{Instance, Kind};
use super::pattern::Languages;
use super::term::{Term, Terms};

/// Deeper goals wait in a queue, to spare the stack.
const MAX_NESTING: usize = 40;

#[derive(Clone, Debug)]
pub(super) enum Outcome {
    Empty,
    Found(Instance),
    Unknown(Doubt),
}

impl Outcome {
    /// The end of a search that found nothing.
    fn failure(doubt: Option<Doubt>) -> Outcome {
        doubt.map_or(Outcome::Empty, Outcome::Unknown)
    }

    /// The value, if there is one. The first doubt met is kept in `doubt`.
    fn noting(self, doubt: &mut Option<Doubt>) -> Option<Instance> {
        match self {
            Outcome::Found(value) => return Some(value),
            Outcome::Unknown(why) => *doubt = doubt.or(Some(why)),
            Outcome::Empty => {}
        }
        None
    }
}

/// Why a goal was not decided, and the term at which that happened.
#[derive(Clone, Copy, Debug)]
pub(super) struct Doubt {
    pub cause: Cause,
    pub about: Term,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    Opaque,
    Pattern,
    ValueTooLarge,
    TooDeep,
    OutOfSteps,
}

impl Cause {
    fn at(self, about: Term) -> Doubt {
        Doubt { cause: self, about }
    }
}

/// One attempt at a goal, under the presumption that the goals met again on the way are empty.
///
/// Values are finite, so if every presumed goal does come out empty, they all are. If one does not,
/// the round is spoiled and run again with that knowledge.
#[derive(Default)]
struct Round {
    presumed: FxHashSet<Term>,
    relied_on: FxHashSet<Term>,
    reliances: usize,
    postponed: Vec<Term>,
    is_spoiled: bool,
}

#[derive(Default)]
pub(super) struct Solver {
    pub terms: Terms,
    pub languages: Languages,
    pub budget: Budget,
    decided: FxHashMap<Term, Option<Instance>>,
    /// Kept for one call only: the next has a budget of its own.
    undecided: FxHashMap<Term, Doubt>,
    tags: FxHashMap<Term, Option<Rc<Tags>>>,
    round: Round,
    evaluation: Evaluation,
    depth: usize,
    /// The goal that was being searched when the steps ran out.
    stopped_at: Option<Term>,
    /// Whether one pattern may take most of the budget, as nothing else has decided the goal.
    is_patient: bool,
    spare_facts: Vec<Facts>,
}

impl Solver {
    pub(super) fn find(&mut self, goal: Term) -> Outcome {
        match self.attempt(goal, false) {
            Outcome::Unknown(doubt) if doubt.cause == Cause::Pattern => {
                match self.attempt(goal, true) {
                    Outcome::Unknown(_) => Outcome::Unknown(doubt),
                    decided => decided,
                }
            }
            outcome => outcome,
        }
    }

    fn attempt(&mut self, goal: Term, is_patient: bool) -> Outcome {
        self.undecided.clear();
        (self.depth, self.stopped_at, self.is_patient) = (0, None, is_patient);
        self.run_rounds(goal).unwrap_or_else(|_| {
            Outcome::Unknown(Cause::OutOfSteps.at(self.stopped_at.unwrap_or(goal)))
        })
    }

    fn run_rounds(&mut self, goal: Term) -> Metered<Outcome> {
        // After a spoiled round the deepest goals go first, or a long chain would take square time.
        let mut deeper = Vec::new();
        loop {
            let root = deeper.pop().unwrap_or(goal);
            self.round = Round::default();
            let outcome = self.solve(root)?;
            let is_found = matches!(outcome, Outcome::Found(_));
            let mut visited = vec![root];
            while !is_found
                && !self.round.is_spoiled
                && let Some(postponed) = self.round.postponed.pop()
            {
                visited.push(postponed);
                self.work_out(postponed)?;
            }
            if !is_found && self.round.is_spoiled {
                deeper.append(&mut visited);
                continue;
            }
            if !is_found {
                self.decided.extend(self.round.presumed.drain().map(|goal| (goal, None)));
            }
            if root == goal {
                return Ok(outcome);
            }
        }
    }

    /// Solves the conjunction of `parts`, for a value strictly inside the one being sought.
    fn solve_all(&mut self, parts: impl IntoIterator<Item = Term>) -> Metered<Outcome> {
        let goal = self.conjunction(parts)?;
        self.solve(goal)
    }

    fn conjunction(&mut self, parts: impl IntoIterator<Item = Term>) -> Metered<Term> {
        let mut count = 0;
        let goal = self.terms.all(parts.into_iter().inspect(|_| count += 1));
        self.budget.spend(6 + count)?;
        Ok(goal)
    }

    fn is_empty(&mut self, parts: impl IntoIterator<Item = Term>) -> Metered<bool> {
        Ok(matches!(self.solve_all(parts)?, Outcome::Empty))
    }

    fn solve(&mut self, goal: Term) -> Metered<Outcome> {
        if goal == Term::NEVER {
            return Ok(Outcome::Empty);
        }
        if let Some(known) = self.decided.get(&goal) {
            return Ok(known.clone().map_or(Outcome::Empty, Outcome::Found));
        }
        if let Some(&doubt) = self.undecided.get(&goal) {
            return Ok(Outcome::Unknown(doubt));
        }
        if self.round.presumed.insert(goal) {
            if self.depth < MAX_NESTING {
                return self.work_out(goal);
            }
            self.round.postponed.push(goal);
        }
        self.round.relied_on.insert(goal);
        self.round.reliances += 1;
        Ok(Outcome::Empty)
    }

    fn work_out(&mut self, goal: Term) -> Metered<Outcome> {
        let reliances = self.round.reliances;
        self.depth += 1;
        let outcome =
            self.search(goal).inspect_err(|_| self.stopped_at = self.stopped_at.or(Some(goal)))?;
        self.depth -= 1;
        match &outcome {
            Outcome::Empty if self.round.reliances > reliances => return Ok(outcome),
            Outcome::Empty => drop(self.decided.insert(goal, None)),
            Outcome::Found(value) => drop(self.decided.insert(goal, Some(value.clone()))),
            Outcome::Unknown(doubt) => drop(self.undecided.insert(goal, *doubt)),
        }
        self.round.presumed.remove(&goal);
        let was_misjudged =
            !matches!(outcome, Outcome::Empty) && self.round.relied_on.contains(&goal);
        self.round.is_spoiled |= was_misjudged;
        Ok(outcome)
    }

    fn search(&mut self, goal: Term) -> Metered<Outcome> {
        self.budget.spend(20)?;
        if let Some(list) = self.terms.enclosing_enum(goal) {
            let outcome = self.first_listed(list, goal)?;
            if !matches!(outcome, Outcome::Unknown(_)) {
                return Ok(outcome);
            }
        }
        let mut doubt = None;
        for kind in Kind::ALL {
            if self.terms.decided_by(goal, kind) == Some(false) {
                continue;
            }
            let mut facts = self.spare_facts.pop().unwrap_or_default();
            let outcome = self.search_kind(goal, kind, &mut facts)?;
            self.spare_facts.push(facts);
            if let Some(value) = outcome.noting(&mut doubt) {
                return Ok(Outcome::Found(value));
            }
        }
        Ok(Outcome::failure(doubt))
    }

    /// A value that meets the atoms among `facts`. Unions and opaque terms are not looked at.
    fn solve_atoms(&mut self, goal: Term, facts: &Facts) -> Metered<Outcome> {
        self.budget.spend(10 + 2 * facts.atoms().len())?;
        let outcome = match facts.kind() {
            Kind::String => self.solve_string(goal, facts.atoms())?,
            Kind::Number => self.solve_number(facts.atoms())?,
            Kind::Object => self.solve_object(goal, facts)?,
            Kind::Array => self.solve_array(goal, facts.atoms())?,
            Kind::Boolean => {
                self.first_meeting(&[true, false].map(Instance::Boolean), facts.atoms())?
            }
            Kind::Null => self.first_meeting(&[Instance::Null], facts.atoms())?,
        };
        if let Outcome::Found(value) = &outcome {
            self.budget.spend(value.cost())?;
            if value.weight().is_none() {
                return Ok(Outcome::Unknown(Cause::ValueTooLarge.at(goal)));
            }
        }
        Ok(outcome)
    }
}
