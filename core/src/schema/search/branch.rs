//! Searches one goal, for one kind of value, through its unions.
//!
//! All that needs no choice is assumed first. A value that meets those atoms is then tried on the
//! unions, and the search splits only on one that this value fails.

use super::facts::{Facts, about_member};
use super::forks::{Forks, Split};
use super::{Outcome, Solver};
use crate::schema::budget::Metered;
use crate::schema::instance::{Instance, Kind};
use crate::schema::term::{Count, Node, Term};

/// How many levels of a branch are opened to see whether it is already ruled out.
const LOOKAHEAD: usize = 3;
/// Splits with more live alternatives than this rank alike.
const MANY: usize = 4;

enum Progress {
    Done(Outcome),
    Split(Split),
}

impl Solver {
    pub(super) fn search_kind(
        &mut self,
        goal: Term,
        kind: Kind,
        facts: &mut Facts,
    ) -> Metered<Outcome> {
        facts.restart(kind);
        let (mut forks, mut doubt) = (Forks::default(), None);
        let mut next = Some(goal);
        while let Some(alternative) = next {
            let levels = if alternative == goal { 0 } else { LOOKAHEAD };
            if !self.is_ruled_out(alternative, facts, levels)? && self.assume(alternative, facts)? {
                match self.advance(goal, facts, &forks)? {
                    Progress::Split(split) => forks.open(split, facts),
                    Progress::Done(outcome) => {
                        if let Some(value) = outcome.noting(&mut doubt) {
                            return Ok(Outcome::Found(value));
                        }
                    }
                }
            }
            next = forks.next(goal, facts);
        }
        Ok(Outcome::failure(doubt))
    }

    /// Adds `term` and all that follows without a choice. False on a plain contradiction.
    fn assume(&mut self, term: Term, facts: &mut Facts) -> Metered<bool> {
        let mut stack = vec![term];
        while let Some(term) = stack.pop() {
            self.budget.spend(4)?;
            match self.terms.decided_by(term, facts.kind()) {
                Some(true) => continue,
                Some(false) => return Ok(false),
                None if facts.knows(!term) => return Ok(false),
                None if facts.has_assumed(term) => continue,
                None => facts.assume(term),
            }
            let node = self.terms.node(term).clone();
            match &*node {
                Node::Alias(_) => stack.extend(self.terms.unfold(term)),
                // A tagged union is denied one branch at a time, as values turn out to meet it.
                Node::Any(branches) if !term.is_positive() && self.tags(term)?.is_none() => {
                    stack.extend(branches.iter().rev().map(|&branch| !branch));
                }
                Node::Any(_) | Node::One(_) => facts.add_choice(term),
                Node::Enum(_)
                    if !term.is_positive()
                        && matches!(facts.kind(), Kind::Array | Kind::Object) =>
                {
                    facts.add_choice(term);
                }
                Node::Opaque { .. } => {}
                _ => facts.add_atom(term, &node),
            }
        }
        Ok(true)
    }

    fn advance(&mut self, goal: Term, facts: &mut Facts, forks: &Forks) -> Metered<Progress> {
        if !self.propagate(facts)? {
            return Ok(Progress::Done(Outcome::Empty));
        }
        let list = facts.atoms().iter().find(|&&atom| self.terms.as_constants(atom).is_some());
        let outcome = match list {
            Some(&list) => self.first_listed(list, goal)?,
            None => self.solve_atoms(goal, facts)?,
        };
        let candidate = match &outcome {
            Outcome::Empty => return Ok(Progress::Done(outcome)),
            Outcome::Found(value) => Some(value),
            Outcome::Unknown(_) => None,
        };
        let verdict = candidate.map(|value| self.holds(goal, value)).transpose()?;
        if let Some(Ok(true)) = verdict {
            return Ok(Progress::Done(outcome));
        }
        if let Some(split) = self.best_split(candidate, facts, forks)? {
            return Ok(Progress::Split(split));
        }
        Ok(Progress::Done(match verdict {
            None => outcome,
            Some(Err(doubt)) => Outcome::Unknown(doubt),
            // The value was built on a guess about something opaque, and the guess was wrong.
            Some(Ok(_)) => Outcome::Unknown(super::Cause::Opaque.at(goal)),
        }))
    }

    /// Assumes the branch of each new union that has only one left. False if one has none.
    fn propagate(&mut self, facts: &mut Facts) -> Metered<bool> {
        while let Some(choice) = facts.next_unexamined() {
            if !choice.is_positive() {
                continue;
            }
            let branches = self.open_branches(choice, facts)?;
            let holds = match *self.live(&branches, 2, facts)? {
                [] => false,
                [only] => self.assume(only, facts)?,
                _ => {
                    let shared = self.shared_by(&branches)?;
                    self.assume(shared, facts)?
                }
            };
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// What all of `branches` plainly have in common, so that it is not found out once for each.
    fn shared_by(&mut self, branches: &[Term]) -> Metered<Term> {
        let mut shared = self.terms.conjuncts(branches[0]);
        for &branch in &branches[1..] {
            let parts = self.terms.conjuncts(branch);
            self.budget.spend(2 + parts.len() * (1 + shared.len() / 16))?;
            shared.retain(|part| parts.contains(part));
            if shared.is_empty() {
                break;
            }
        }
        self.conjunction(shared)
    }

    /// The first `wanted` of `alternatives` that are not ruled out.
    fn live(&mut self, alternatives: &[Term], wanted: usize, facts: &Facts) -> Metered<Vec<Term>> {
        let mut live = Vec::new();
        for &alternative in alternatives {
            if live.len() < wanted && !self.is_ruled_out(alternative, facts, LOOKAHEAD)? {
                live.push(alternative);
            }
        }
        Ok(live)
    }

    /// A quick test that costs the same however much has been assumed.
    fn is_ruled_out(&mut self, term: Term, facts: &Facts, levels: usize) -> Metered<bool> {
        self.budget.spend(2)?;
        if let Some(plain) = self.terms.decided_by(term, facts.kind()) {
            return Ok(!plain);
        }
        if facts.knows(!term) || facts.knows(term) || levels == 0 {
            return Ok(facts.knows(!term));
        }
        if let Some(body) = self.terms.unfold(term) {
            return self.is_ruled_out(body, facts, levels - 1);
        }
        let node = self.terms.node(term).clone();
        if let Some((name, value, is_required)) = about_member(term, &node) {
            if !is_required && !facts.member(name).is_some_and(|member| member.is_required()) {
                return Ok(false);
            }
            let parts = self.value_terms(name, facts)?;
            return self.is_empty(parts.into_iter().chain([value]));
        }
        let Node::Any(branches) = &*node else { return Ok(false) };
        let is_union = term.is_positive();
        if !is_union && self.tags(term)?.is_some() {
            return Ok(false);
        }
        // A union is ruled out when all branches are, and a conjunction when one part is.
        for &branch in branches {
            if self.is_ruled_out(branch.signed(is_union), facts, levels - 1)? != is_union {
                return Ok(!is_union);
            }
        }
        Ok(is_union)
    }

    /// The most pressing split: of a choice that `candidate` may fail, or that has failed before.
    fn best_split(
        &mut self,
        candidate: Option<&Instance>,
        facts: &Facts,
        forks: &Forks,
    ) -> Metered<Option<Split>> {
        let mut best: Option<(usize, Split)> = None;
        for &choice in facts.choices().iter().rev() {
            let failures = forks.failures(choice);
            if failures == 0 && !self.may_hold(!choice, candidate)? {
                continue;
            }
            let Some(alternatives) = self.split(choice, candidate, facts)? else { continue };
            let live = self.live(&alternatives, MANY, facts)?.len();
            let split = Split { choice, alternatives };
            if live <= 1 {
                return Ok(Some(split));
            }
            let urgency = (1 + 2 * failures) * MANY * MANY / live;
            if best.as_ref().is_none_or(|(most, _)| urgency > *most) {
                best = Some((urgency, split));
            }
        }
        Ok(best.map(|(_, split)| split))
    }

    /// Whether two of the branches of a `oneOf` cannot but hold.
    fn two_must_hold(&mut self, branches: &[Term], facts: &Facts) -> Metered<bool> {
        let denials: Vec<Term> = branches.iter().map(|&branch| !branch).collect();
        Ok(self.live(&denials, denials.len(), facts)?.len() + 2 <= denials.len())
    }

    fn may_hold(&mut self, term: Term, candidate: Option<&Instance>) -> Metered<bool> {
        candidate.map_or(Ok(true), |value| Ok(self.holds(term, value)?.unwrap_or(true)))
    }

    /// Terms not yet assumed, of which `choice` needs one; `None` if the facts already settle it.
    fn split(
        &mut self,
        choice: Term,
        candidate: Option<&Instance>,
        facts: &Facts,
    ) -> Metered<Option<Vec<Term>>> {
        let node = self.terms.node(choice).clone();
        if let Node::Enum(constants) = &*node {
            let listed = candidate.filter(|value| constants.contains(value));
            let differs = listed.map(|value| self.spelled_out(value)).transpose()?.map(|t| !t);
            return Ok(differs.filter(|&term| !facts.has_assumed(term)).map(|term| vec![term]));
        }
        let (is_any, positive) = (matches!(*node, Node::Any(_)), choice.is_positive());
        let by_tag = self.tags(choice)?.filter(|_| is_any && !positive).zip(candidate);
        let mut open = match by_tag.and_then(|(tags, value)| tags.branches_for(value)) {
            Some(branches) => branches,
            None => self.open_branches(choice, facts)?,
        };
        if !is_any && positive && open.len() <= MANY && self.two_must_hold(&open, facts)? {
            return Ok(Some(Vec::new()));
        }
        let terms = &self.terms;
        let is_settled =
            |term| facts.has_assumed(term) || terms.decided_by(term, facts.kind()) == Some(true);
        let holding = open.iter().filter(|&&branch| is_settled(branch)).count();
        open.retain(|&branch| !is_settled(branch) && !is_settled(!branch));
        Ok(match (is_any, positive, holding) {
            (_, true, 0) | (false, false, 1) => Some(open),
            (true, true, _) | (false, false, 2..) => None,
            (true, false, 1..) | (false, true, 2..) => Some(Vec::new()),
            (true, false, 0) | (false, true, 1) => {
                self.first_met(&open, candidate)?.map(|met| vec![!met])
            }
            (false, false, 0) => self.first_met(&open, candidate)?.map(|met| vec![!met, met]),
        })
    }

    fn first_met(
        &mut self,
        branches: &[Term],
        candidate: Option<&Instance>,
    ) -> Metered<Option<Term>> {
        for &branch in branches {
            if self.may_hold(branch, candidate)? {
                return Ok(Some(branch));
            }
        }
        Ok(None)
    }

    /// An array or object constant as a conjunction, so that it can be denied part by part.
    fn spelled_out(&mut self, value: &Instance) -> Metered<Term> {
        self.budget.spend(20 * value.size() + value.cost())?;
        let mut only = |member: &Instance| self.terms.constants([member.clone()]);
        let mut nodes = vec![Node::MaxSize(value.kind(), value.size() as Count)];
        match value {
            Instance::Array(items) => {
                nodes.push(Node::MinSize(Kind::Array, items.len() as Count));
                nodes.extend(items.iter().enumerate().map(|(at, item)| Node::Item(at, only(item))));
            }
            Instance::Object(members) => nodes.extend(members.iter().flat_map(|(name, member)| {
                [Node::Required(name.clone()), Node::Property(name.clone(), only(member))]
            })),
            _ => unreachable!("the solvers for scalars exclude constants themselves"),
        }
        let parts: Vec<Term> = nodes.into_iter().map(|node| self.terms.intern(node)).collect();
        Ok(self.terms.all(parts))
    }
}
