//! The choices that a search has made, and the order in which it goes back on them.

use std::vec::IntoIter;

use rustc_hash::FxHashMap;

use super::facts::{Facts, Mark};
use crate::schema::term::Term;

/// After so many failed splits a deep search starts over, now with the failing choices first.
/// Otherwise it would try them under every combination of the choices that it happened to make.
const RESTARTS: [usize; 3] = [1, 16, 256];
const SHALLOW: usize = 6;

/// Terms of which `choice` needs one to hold.
pub(super) struct Split {
    pub choice: Term,
    pub alternatives: Vec<Term>,
}

struct Fork {
    choice: Term,
    mark: Mark,
    alternatives: IntoIter<Term>,
    current: Option<Term>,
}

#[derive(Default)]
pub(super) struct Forks {
    open: Vec<Fork>,
    failures: FxHashMap<Term, usize>,
    failed_splits: usize,
    restarts: usize,
}

impl Forks {
    pub(super) fn open(&mut self, Split { choice, alternatives }: Split, facts: &Facts) {
        let alternatives = alternatives.into_iter();
        self.open.push(Fork { choice, mark: facts.mark(), alternatives, current: None });
    }

    /// How often `choice` was the last split of a branch that failed.
    pub(super) fn failures(&self, choice: Term) -> usize {
        self.failures.get(&choice).copied().unwrap_or(0)
    }

    /// The next term to assume, with `facts` put back to where it belongs.
    pub(super) fn next(&mut self, goal: Term, facts: &mut Facts) -> Option<Term> {
        let mut is_deepest = true;
        while let Some(fork) = self.open.last_mut() {
            facts.rewind(fork.mark);
            // Whatever meets the alternative before has been covered, so it need not be again.
            if let Some(covered) = fork.current {
                facts.imply(!covered);
                fork.mark = facts.mark();
            }
            fork.current = fork.alternatives.next();
            if fork.current.is_some() {
                return fork.current;
            }
            if std::mem::take(&mut is_deepest) {
                *self.failures.entry(fork.choice).or_default() += 1;
                self.failed_splits += 1;
            }
            self.open.pop();
            let is_due = RESTARTS.get(self.restarts).is_some_and(|&due| self.failed_splits >= due);
            if is_due && self.open.len() > SHALLOW {
                self.restarts += 1;
                self.open.clear();
                facts.rewind(Mark::default());
                return Some(goal);
            }
        }
        None
    }
}
