//! Rewrites `unevaluatedProperties` and `unevaluatedItems` without annotations.
//!
//! What a schema evaluates is a list of covers, each with the condition under which it applies.
//! The keyword then holds if, for some choice of true conditions, all that is left uncovered fits.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;

use super::{Lowering, MAX_NESTING, Site};
use crate::schema::document::Draft;
use crate::schema::instance::Name;
use crate::schema::term::{Node, Term};

/// Every subset of the conditional patterns is spelled out, up to this many.
const MAX_CASES: usize = 1024;
const TOO_MANY_CASES: &str = "an unevaluated* keyword depends on too many branches";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Cover {
    Property(Name),
    /// The properties whose names are in the term.
    Names(Term),
    /// This many leading items.
    Prefix(usize),
    /// The items that are in the term.
    Items(Term),
}

/// What a schema evaluates in a value that it accepts, and when.
pub(super) struct Coverage(BTreeMap<Cover, Term>);

impl Coverage {
    fn of_opaque(set: Term) -> Rc<Self> {
        Rc::new(Coverage([(Cover::Names(set), Term::ANY), (Cover::Items(set), Term::ANY)].into()))
    }
}

/// A condition, and the set that is covered when it holds.
type Case = (Term, Term);

impl<'a> Lowering<'_, 'a> {
    pub(super) fn unevaluated_properties(&mut self, site: Site<'a>, rest: Term) -> Term {
        let (mut literals, mut patterns) = (Vec::new(), Vec::new());
        for (cover, condition) in self.sibling_coverage(site).0 {
            match cover {
                Cover::Property(name) => literals.push((name, condition)),
                Cover::Names(names) => patterns.push((condition, names)),
                Cover::Prefix(_) | Cover::Items(_) => {}
            }
        }
        let listed = self.terms.names(literals.iter().map(|(name, _)| name.clone()));
        literals.retain(|&(_, condition)| condition != Term::ANY);
        self.in_some_case(&patterns, literals.len(), |this, covered| {
            let names = this.terms.all([!listed, !covered]);
            let mut parts = vec![this.terms.intern(Node::Properties { names, values: rest })];
            for (name, condition) in &literals {
                let fits = this.property_unless_covered(name, covered, rest);
                parts.push(this.terms.any([*condition, fits]));
            }
            this.terms.all(parts)
        })
    }

    fn property_unless_covered(&mut self, name: &Name, covered: Term, values: Term) -> Term {
        if covered == Term::NEVER {
            return self.terms.intern(Node::Property(name.clone(), values));
        }
        let only = self.terms.names([name.clone()]);
        let names = self.terms.all([only, !covered]);
        self.terms.intern(Node::Properties { names, values })
    }

    pub(super) fn unevaluated_items(&mut self, site: Site<'a>, rest: Term) -> Term {
        let (mut prefixes, mut matches) = (vec![(0, Term::ANY)], Vec::new());
        for (cover, condition) in self.sibling_coverage(site).0 {
            match cover {
                Cover::Prefix(length) if condition == Term::ANY => {
                    prefixes = vec![(length, condition)]
                }
                Cover::Prefix(length) => prefixes.push((length, condition)),
                Cover::Items(items) => matches.push((condition, items)),
                Cover::Property(_) | Cover::Names(_) => {}
            }
        }
        self.in_some_case(&matches, prefixes.len(), |this, covered| {
            let allowed = this.terms.any([covered, rest]);
            let mut branches = Vec::new();
            for &(length, condition) in &prefixes {
                let tail = this.terms.intern(Node::ItemsFrom(length, allowed));
                branches.push(this.terms.all([condition, tail]));
            }
            this.terms.any(branches)
        })
    }

    /// Holds if `fits` does for the union of some `covers` whose conditions hold.
    fn in_some_case(
        &mut self,
        covers: &[Case],
        terms_per_case: usize,
        fits: impl Fn(&mut Self, Term) -> Term,
    ) -> Term {
        let mut cases: Vec<Case> = vec![(Term::ANY, Term::NEVER)];
        for &(condition, set) in covers {
            let widen = |&(when, covered): &Case| {
                (self.terms.all([when, condition]), self.terms.any([covered, set]))
            };
            let wider: Vec<Case> = cases.iter().map(widen).collect();
            if condition == Term::ANY {
                cases.clear();
            }
            cases.extend(wider);
            if cases.len() > MAX_CASES || !self.may_copy(cases.len() * (4 * terms_per_case + 8)) {
                return self.terms.unique_opaque(TOO_MANY_CASES);
            }
        }
        let branches: Vec<Term> = (cases.into_iter())
            .map(|(when, covered)| {
                let rest_fits = fits(self, covered);
                self.terms.all([when, rest_fits])
            })
            .collect();
        self.terms.any(branches)
    }

    /// What a subschema evaluates, with its own `unevaluated*` keywords.
    fn coverage(&mut self, site: Site<'a>) -> Rc<Coverage> {
        let site = self.enter(site);
        if let Some(known) = self.lowered.coverages.get(&site.key()) {
            return known.clone();
        }
        if self.depth >= 2 * MAX_NESTING || !self.may_copy(8) {
            return Coverage::of_opaque(self.terms.unique_opaque(TOO_MANY_CASES));
        }
        self.depth += 1;
        let mut coverage = self.sibling_coverage(site);
        self.depth -= 1;
        for (keyword, ..) in self.lowered.document.keywords(site.node) {
            match keyword {
                "unevaluatedProperties" => coverage.0.insert(Cover::Names(Term::ANY), Term::ANY),
                "unevaluatedItems" => coverage.0.insert(Cover::Items(Term::ANY), Term::ANY),
                _ => None,
            };
        }
        let coverage = Rc::new(coverage);
        self.lowered.coverages.insert(site.key(), coverage.clone());
        coverage
    }

    /// What the other keywords of a subschema evaluate.
    fn sibling_coverage(&mut self, site: Site<'a>) -> Coverage {
        let mut conditions: BTreeMap<Cover, Vec<Term>> = BTreeMap::new();
        for (keyword, _, value) in self.lowered.document.keywords(site.node) {
            for cover in self.own_covers(site, keyword, value) {
                conditions.entry(cover).or_default().push(Term::ANY);
            }
            for (when, mut inner) in self.inherited(site, keyword, value) {
                if !self.may_copy(inner.0.len()) {
                    inner = Coverage::of_opaque(self.terms.unique_opaque(TOO_MANY_CASES));
                }
                for (cover, &condition) in &inner.0 {
                    let both = self.terms.all([when, condition]);
                    conditions.entry(cover.clone()).or_default().push(both);
                }
            }
        }
        Coverage(
            conditions.into_iter().map(|(cover, when)| (cover, self.terms.any(when))).collect(),
        )
    }

    fn own_covers(&mut self, site: Site<'a>, keyword: &str, value: &'a Value) -> Vec<Cover> {
        let entries = value.as_object().into_iter().flatten();
        match (keyword, value) {
            ("properties", _) => entries.map(|(n, _)| Cover::Property(n.as_str().into())).collect(),
            ("patternProperties", _) => {
                let patterns: Vec<Term> =
                    entries.map(|(text, at)| self.pattern(text, at)).collect();
                vec![Cover::Names(self.terms.any(patterns))]
            }
            ("additionalProperties", _) => vec![Cover::Names(Term::ANY)],
            ("prefixItems" | "items", Value::Array(tuple)) => vec![Cover::Prefix(tuple.len())],
            ("items", _) => vec![Cover::Items(Term::ANY)],
            ("additionalItems", _) if site.node["items"].is_array() => {
                vec![Cover::Items(Term::ANY)]
            }
            ("contains", _) if self.draft(site) == Draft::V2020 => {
                vec![Cover::Items(self.schema(site.child(value)))]
            }
            _ => Vec::new(),
        }
    }

    /// The coverage of the subschemas that apply to the same value, and when each one counts.
    fn inherited(
        &mut self,
        site: Site<'a>,
        keyword: &str,
        value: &'a Value,
    ) -> Vec<(Term, Rc<Coverage>)> {
        let list = value.as_array().into_iter().flatten().map(|node| site.child(node));
        let sources: Vec<(Term, Site<'a>)> = match keyword {
            "allOf" => list.map(|part| (Term::ANY, part)).collect(),
            "anyOf" | "oneOf" => list.map(|branch| (self.schema(branch), branch)).collect(),
            "dependentSchemas" => (value.as_object().into_iter().flatten())
                .map(|(name, node)| (self.has_property(name), site.child(node)))
                .collect(),
            "if" => {
                let holds = self.schema(site.child(value));
                let arms = [("if", holds), ("then", holds), ("else", !holds)].into_iter();
                arms.filter_map(|(arm, when)| Some((when, site.child(site.node.get(arm)?))))
                    .collect()
            }
            "$ref" | "$dynamicRef" | "$recursiveRef" => match self.follow(site, keyword) {
                Ok(target) => vec![(Term::ANY, target)],
                Err(remote) => {
                    let reason = "what another document evaluates is unknown".to_owned();
                    return vec![(
                        Term::ANY,
                        Coverage::of_opaque(self.terms.opaque(remote, reason)),
                    )];
                }
            },
            _ => Vec::new(),
        };
        sources.into_iter().map(|(when, source)| (when, self.coverage(source))).collect()
    }
}
