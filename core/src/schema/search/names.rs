//! What the rules of an object say about one name, and names for properties that no atom mentions.

use super::facts::Facts;
use super::{Doubt, Outcome, Solver};
use crate::schema::budget::Metered;
use crate::schema::instance::{Instance, Kind, Name};
use crate::schema::term::{Node, Term};

/// What a property is called when its name does not matter.
const SPARE_NAME: &str = "extra";

/// A set of names, and a set for the values of the properties so named.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub names: Term,
    pub values: Term,
}

pub(super) struct Names<'a> {
    pub facts: &'a Facts,
    /// Set once a name was passed over without proof.
    pub doubt: Option<Doubt>,
}

impl Solver {
    fn rules(&self, facts: &Facts) -> Vec<Rule> {
        let rule = |&atom| match **self.terms.node(atom) {
            Node::Properties { names, values } => Some(Rule { names, values }),
            _ => None,
        };
        facts.rules().iter().filter_map(rule).collect()
    }

    /// The rules that are known to apply to `name`.
    fn rules_for(&mut self, name: &Name, facts: &Facts) -> Metered<Vec<Rule>> {
        let (name, mut applying) = (Instance::String(name.clone()), Vec::new());
        for rule in self.rules(facts) {
            if self.holds(rule.names, &name)?.unwrap_or(false) {
                applying.push(rule);
            }
        }
        Ok(applying)
    }

    /// The terms that the value of the property `name` must be in.
    pub(super) fn value_terms(&mut self, name: &Name, facts: &Facts) -> Metered<Vec<Term>> {
        let own = facts.member(name).into_iter().flat_map(|member| &member.values).copied();
        Ok(own.chain(self.rules_for(name, facts)?.iter().map(|rule| rule.values)).collect())
    }

    pub(super) fn value_of(
        &mut self,
        name: &Name,
        extra: &[Term],
        facts: &Facts,
    ) -> Metered<Outcome> {
        let parts = self.value_terms(name, facts)?;
        self.solve_all(parts.iter().chain(extra).copied())
    }

    pub(super) fn is_usable(&mut self, name: &Name, names: &mut Names<'_>) -> Metered<bool> {
        self.budget.spend(12)?;
        Ok(self.value_of(name, &[], names.facts)?.noting(&mut names.doubt).is_some())
    }

    /// The names that every rule and demand treats as it treats `name`.
    pub(super) fn names_like(
        &mut self,
        name: &Name,
        demands: &[Rule],
        names: &mut Names<'_>,
    ) -> Metered<Option<Term>> {
        let (name, mut parts) = (Instance::String(name.clone()), Vec::new());
        for rule in self.rules(names.facts).iter().chain(demands) {
            match self.holds(rule.names, &name)? {
                Ok(applies) => parts.push(rule.names.signed(applies)),
                Err(doubt) => {
                    names.doubt = Some(doubt);
                    return Ok(None);
                }
            }
        }
        self.conjunction(parts).map(Some)
    }

    /// A name in all of `wanted` whose rules leave room for a value in `value`.
    ///
    /// When the rules for one name leave none, the next name must escape one of those to blame.
    pub(super) fn fresh_name(
        &mut self,
        wanted: &[Term],
        value: Term,
        names: &mut Names<'_>,
    ) -> Metered<Option<Name>> {
        let string = self.terms.kind(Kind::String);
        let mut cases = vec![[wanted, &[string]].concat()];
        while let Some(mut case) = cases.pop() {
            let mut doubt = None;
            let name = match self.first_meeting(&[Instance::String(SPARE_NAME.into())], &case)? {
                found @ Outcome::Found(_) => found,
                _ => self.solve_all(case.iter().copied())?,
            };
            let name = name.noting(&mut doubt).and_then(|name| name.as_name().cloned());
            let applying = match &name {
                Some(name) => self.rules_for(name, names.facts)?,
                None if doubt.is_some() => self.rules_for_all(&case, names.facts)?,
                None => continue,
            };
            match self.solve_all(applying.iter().map(|rule| rule.values).chain([value]))? {
                Outcome::Found(_) if name.is_some() => return Ok(name),
                Outcome::Empty => {}
                outcome => {
                    outcome.noting(&mut doubt);
                    names.doubt = names.doubt.or(doubt);
                    continue;
                }
            }
            for rule in self.culprits(applying, value)? {
                cases.push([&case[..], &[!rule.names]].concat());
                case.push(rule.names);
            }
        }
        Ok(None)
    }

    /// The rules that apply to every name in `case`.
    fn rules_for_all(&mut self, case: &[Term], facts: &Facts) -> Metered<Vec<Rule>> {
        let mut applying = Vec::new();
        for rule in self.rules(facts) {
            if self.is_empty(case.iter().copied().chain([!rule.names]))? {
                applying.push(rule);
            }
        }
        Ok(applying)
    }

    /// As few of `rules` as still leave no room for a value in `value`.
    fn culprits(&mut self, mut rules: Vec<Rule>, value: Term) -> Metered<Vec<Rule>> {
        for index in (0..rules.len()).rev() {
            let rule = rules.remove(index);
            if !self.is_empty(rules.iter().map(|rule| rule.values).chain([value]))? {
                rules.insert(index, rule);
            }
        }
        Ok(rules)
    }
}
