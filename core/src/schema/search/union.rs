//! An index of wide unions by their discriminating property, so that they cost linear time.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Solver;
use super::facts::Facts;
use crate::schema::budget::Metered;
use crate::schema::instance::{Instance, Name};
use crate::schema::term::{Node, Term};

const MIN_INDEXED_BRANCHES: usize = 12;

/// The branches of a union, by the values that they allow for one property.
pub(super) struct Tags {
    name: Name,
    tagged: FxHashMap<Instance, Vec<Term>>,
    untagged: Vec<Term>,
}

impl Tags {
    /// The only branches that can hold for `value`, if it has the property.
    pub(super) fn branches_for(&self, value: &Instance) -> Option<Vec<Term>> {
        let Instance::Object(members) = value else { return None };
        Some(self.branches_tagged(std::slice::from_ref(members.get(&self.name)?)))
    }

    fn branches_tagged(&self, tags: &[Instance]) -> Vec<Term> {
        let tagged = tags.iter().filter_map(|tag| self.tagged.get(tag)).flatten();
        let mut branches: Vec<Term> = tagged.chain(&self.untagged).copied().collect();
        branches.sort_unstable();
        branches.dedup();
        branches
    }
}

impl Solver {
    pub(super) fn tags(&mut self, union: Term) -> Metered<Option<Rc<Tags>>> {
        let node = self.terms.node(union).clone();
        let branches = match &*node {
            Node::Any(branches) | Node::One(branches) if branches.len() >= MIN_INDEXED_BRANCHES => {
                branches
            }
            _ => return Ok(None),
        };
        if let Some(known) = self.tags.get(&union.positive()) {
            return Ok(known.clone());
        }
        let tags = self.index(branches)?.map(Rc::new);
        self.tags.insert(union.positive(), tags.clone());
        Ok(tags)
    }

    fn index(&mut self, branches: &[Term]) -> Metered<Option<Tags>> {
        // For each property, the enum that each branch puts on it.
        let mut lists: BTreeMap<Name, FxHashMap<Term, Term>> = BTreeMap::new();
        for &branch in branches {
            for part in self.terms.conjuncts(branch) {
                self.budget.spend(2)?;
                if let Node::Property(name, value) = &**self.terms.node(part)
                    && part.is_positive()
                    && let Some(list) = self.terms.enclosing_enum(*value)
                {
                    lists.entry(name.clone()).or_default().insert(branch, list);
                }
            }
        }
        let variety =
            |lists: &FxHashMap<Term, Term>| lists.values().collect::<FxHashSet<_>>().len();
        let best = lists.into_iter().max_by_key(|(_, lists)| variety(lists));
        let Some((name, lists)) = best.filter(|(_, lists)| 2 * lists.len() > branches.len()) else {
            return Ok(None);
        };
        let mut tags = Tags { name, tagged: FxHashMap::default(), untagged: Vec::new() };
        for &branch in branches {
            match lists.get(&branch).and_then(|&list| self.terms.as_constants(list)) {
                None => tags.untagged.push(branch),
                Some(list) => {
                    self.budget.spend(4 * list.values().len())?;
                    for tag in list.values() {
                        tags.tagged.entry(tag.clone()).or_default().push(branch);
                    }
                }
            }
        }
        Ok(Some(tags))
    }

    /// The branches of `union`, less those whose tag `facts` rule out.
    pub(super) fn open_branches(&mut self, union: Term, facts: &Facts) -> Metered<Vec<Term>> {
        let tagged = self.tags(union)?.and_then(|tags| {
            let member = facts.member(&tags.name).filter(|member| member.is_required())?;
            let list = member.values.iter().find_map(|&value| self.terms.enclosing_enum(value))?;
            Some(tags.branches_tagged(self.terms.as_constants(list)?.values()))
        });
        let branches = tagged.unwrap_or_else(|| match &**self.terms.node(union) {
            Node::Any(branches) | Node::One(branches) => branches.to_vec(),
            _ => Vec::new(),
        });
        self.budget.spend(2 + branches.len() / 2)?;
        Ok(branches)
    }
}
