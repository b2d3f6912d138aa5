//! Objects: required properties, then a place for each "some property fails", then enough more.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::facts::{Facts, about_member};
use super::guesses::next_names;
use super::names::{Names, Rule};
use super::sizes::Sizes;
use super::{Cause, Outcome, Solver};
use crate::schema::budget::Metered;
use crate::schema::instance::{Instance, MAX_MEMBERS, Name};
use crate::schema::term::{Count, Node, Term};

/// Each demand takes a level of the stack.
const MAX_DEMANDS: usize = 100;
/// For an object too large to build, this many usable names count as endless.
const PLENTY: usize = 2_000;

/// The properties chosen so far, each with the terms that demands have put on its value.
type Chosen = BTreeMap<Name, Vec<Term>>;

struct Plan<'a> {
    names: Names<'a>,
    sizes: Sizes,
    /// Some property with such a name must have such a value.
    demands: Vec<Rule>,
    /// The names that atoms mention and do not require.
    optional: Vec<Name>,
    chosen: Chosen,
}

impl Solver {
    pub(super) fn solve_object(&mut self, goal: Term, facts: &Facts) -> Metered<Outcome> {
        let mut plan = self.plan(facts);
        if plan.sizes.min.max(plan.chosen.len() as Count) > plan.sizes.max {
            return Ok(Outcome::Empty);
        }
        let required = self.fill_in(&plan)?;
        let is_complete = plan.demands.is_empty() && plan.chosen.len() as Count >= plan.sizes.min;
        if is_complete || matches!(required, Outcome::Empty) {
            return Ok(required);
        }
        // A demand that fails by itself must not be found out anew for each place of the others.
        let demands = std::mem::take(&mut plan.demands);
        for demand in demands.iter().filter(|_| demands.len() > 1) {
            if !self.may_place(*demand, &demands, &mut plan)? {
                return Ok(Outcome::Empty);
            }
        }
        if demands.len() > MAX_DEMANDS {
            return Ok(Outcome::Unknown(Cause::TooDeep.at(goal)));
        }
        if !self.place(&demands, &demands, &mut plan)? {
            return Ok(Outcome::failure(plan.names.doubt));
        }
        plan.names.doubt = None;
        if !self.pad(goal, &mut plan)? {
            return Ok(Outcome::failure(plan.names.doubt));
        }
        self.fill_in(&plan)
    }

    fn plan<'a>(&self, facts: &'a Facts) -> Plan<'a> {
        let (mut sizes, mut chosen) = (Sizes::default(), Chosen::new());
        let (mut demands, mut mentioned) = (Vec::new(), Vec::new());
        for &atom in facts.atoms() {
            let node = self.terms.node(atom);
            sizes.add(node, atom.is_positive());
            match (about_member(atom, node), &**node) {
                (Some((name, _, true)), _) => drop(chosen.insert(name.clone(), Vec::new())),
                (Some((name, ..)), _) => mentioned.push(name.clone()),
                (None, &Node::Properties { names, values }) if !atom.is_positive() => {
                    demands.push(Rule { names, values: !values });
                }
                _ => {}
            }
        }
        mentioned.retain(|name| !chosen.contains_key(name));
        if !demands.is_empty() || sizes.min > 0 {
            mentioned.sort_unstable();
            mentioned.dedup();
        }
        Plan { names: Names { facts, doubt: None }, sizes, demands, optional: mentioned, chosen }
    }

    /// The object with a value for each chosen property.
    fn fill_in(&mut self, plan: &Plan<'_>) -> Metered<Outcome> {
        let (mut members, mut doubt) = (BTreeMap::new(), None);
        for (name, extra) in &plan.chosen {
            match self.value_of(name, extra, plan.names.facts)? {
                Outcome::Empty => return Ok(Outcome::Empty),
                outcome => members.extend(outcome.noting(&mut doubt).map(|v| (name.clone(), v))),
            }
        }
        Ok(doubt
            .map_or_else(|| Outcome::Found(Instance::Object(Rc::new(members))), Outcome::Unknown))
    }

    /// False only if it is proven that no property can meet `demand`. The plan stays as it was.
    fn may_place(&mut self, demand: Rule, all: &[Rule], plan: &mut Plan<'_>) -> Metered<bool> {
        let (chosen, doubt) = (plan.chosen.clone(), plan.names.doubt.take());
        self.budget.spend(4 * chosen.len())?;
        let is_possible = self.place(&[demand], all, plan)? || plan.names.doubt.is_some();
        (plan.chosen, plan.names.doubt) = (chosen, doubt);
        Ok(is_possible)
    }

    /// Gives each of `rest` a property in the plan. A failure without proof leaves a doubt there.
    fn place(&mut self, rest: &[Rule], all: &[Rule], plan: &mut Plan<'_>) -> Metered<bool> {
        let Some((demand, rest)) = rest.split_first() else { return Ok(true) };
        let has_room = (plan.chosen.len() as Count) < plan.sizes.max;
        let unused =
            plan.optional.iter().filter(|name| has_room && !plan.chosen.contains_key(*name));
        let taken: Vec<Name> = plan.chosen.keys().chain(unused).cloned().collect();
        self.budget.spend(4 + taken.len())?;
        for name in &taken {
            let applies = self.holds(demand.names, &Instance::String(name.clone()))?;
            if applies.unwrap_or(true) && self.place_at(name, *demand, rest, all, plan)? {
                return Ok(true);
            }
        }
        if !has_room {
            return Ok(false);
        }
        // Unmentioned names that every rule and demand treats alike are interchangeable.
        let mut wanted = vec![demand.names, !self.name_list(taken)?];
        while let Some(name) = self.fresh_name(&wanted, demand.values, &mut plan.names)? {
            if self.place_at(&name, *demand, rest, all, plan)? {
                return Ok(true);
            }
            let Some(alike) = self.names_like(&name, all, &mut plan.names)? else { break };
            wanted.push(!alike);
        }
        Ok(false)
    }

    fn place_at(
        &mut self,
        name: &Name,
        demand: Rule,
        rest: &[Rule],
        all: &[Rule],
        plan: &mut Plan<'_>,
    ) -> Metered<bool> {
        let before = plan.chosen.get(name).cloned();
        let extra: Vec<Term> = before.iter().flatten().copied().chain([demand.values]).collect();
        if self.value_of(name, &extra, plan.names.facts)?.noting(&mut plan.names.doubt).is_none() {
            return Ok(false);
        }
        plan.chosen.insert(name.clone(), extra);
        self.depth += 1;
        let is_placed = self.place(rest, all, plan)?;
        self.depth -= 1;
        match before {
            _ if is_placed => {}
            Some(before) => drop(plan.chosen.insert(name.clone(), before)),
            None => drop(plan.chosen.remove(name)),
        }
        Ok(is_placed)
    }

    /// Adds properties up to the least size. How many names are usable does not depend on where
    /// the demands went, so a failure here is final.
    fn pad(&mut self, goal: Term, plan: &mut Plan<'_>) -> Metered<bool> {
        let is_short = |plan: &Plan<'_>| (plan.chosen.len() as Count) < plan.sizes.min;
        for name in plan.optional.clone() {
            if is_short(plan)
                && !plan.chosen.contains_key(&name)
                && self.is_usable(&name, &mut plan.names)?
            {
                plan.chosen.insert(name, Vec::new());
            }
        }
        // Past the size limit, only a shortage of names can still decide the matter.
        let limit = if plan.sizes.min > MAX_MEMBERS as Count { PLENTY } else { MAX_MEMBERS };
        let mut last: Option<Name> = None;
        while is_short(plan) {
            if plan.chosen.len() > limit {
                plan.names.doubt = Some(Cause::ValueTooLarge.at(goal));
                return Ok(false);
            }
            let Some(name) = self.next_padding(last.as_deref(), plan)? else { return Ok(false) };
            plan.chosen.insert(name.clone(), Vec::new());
            last = Some(name);
        }
        Ok(true)
    }

    fn next_padding(&mut self, last: Option<&str>, plan: &mut Plan<'_>) -> Metered<Option<Name>> {
        for guess in next_names(last.unwrap_or_default()) {
            if !plan.chosen.contains_key(&guess) && self.is_usable(&guess, &mut plan.names)? {
                return Ok(Some(guess));
            }
        }
        let taken: Vec<Name> = plan.chosen.keys().chain(&plan.optional).cloned().collect();
        let wanted = [!self.name_list(taken)?];
        self.fresh_name(&wanted, Term::ANY, &mut plan.names)
    }

    fn name_list(&mut self, names: Vec<Name>) -> Metered<Term> {
        self.budget.spend(6 * names.len())?;
        Ok(self.terms.names(names))
    }
}
