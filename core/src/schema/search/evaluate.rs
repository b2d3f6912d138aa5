//! Whether a given value is in a term: yes, no, or unknown.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cause, Doubt, Outcome, Solver};
use crate::schema::budget::Metered;
use crate::schema::instance::Instance;
use crate::schema::term::{Count, Node, Term};

const MAX_NESTING: usize = 400;
/// Small evaluations are quicker without a memo; shared subterms make large ones exponential.
const UNIONS_BEFORE_MEMO: usize = 200;

pub(super) type Truth = Result<bool, Doubt>;

#[derive(Default)]
pub(super) struct Evaluation {
    unions: usize,
    memo: FxHashMap<(Term, usize), Truth>,
}

/// How many of some tests hold, and how many more might.
#[derive(Default)]
struct Tally {
    certain: Count,
    doubtful: Count,
    doubt: Option<Doubt>,
}

impl Tally {
    fn add(&mut self, truth: Truth) {
        self.certain += Count::from(truth.unwrap_or(false));
        self.doubtful += Count::from(truth.is_err());
        self.doubt = self.doubt.or(truth.err());
    }

    fn at_least(&self, count: Count) -> Truth {
        match self.doubt {
            Some(doubt) if self.certain < count && count <= self.certain + self.doubtful => {
                Err(doubt)
            }
            _ => Ok(self.certain >= count),
        }
    }

    fn exactly_one(&self) -> Truth {
        match self.doubt {
            Some(doubt) if self.certain < 2 => Err(doubt),
            _ => Ok(self.certain == 1),
        }
    }

    fn none(&self) -> Truth {
        self.at_least(1).map(|some| !some)
    }
}

impl Solver {
    pub(super) fn holds(&mut self, term: Term, value: &Instance) -> Metered<Truth> {
        if self.evaluation.unions > 0 {
            self.evaluation = Evaluation::default();
        }
        self.evaluate(term, value, 0)
    }

    /// The first of `values` that is in all of `terms`.
    pub(super) fn first_meeting(
        &mut self,
        values: &[Instance],
        terms: &[Term],
    ) -> Metered<Outcome> {
        let mut doubt = None;
        for value in values {
            let mut failures = Tally::default();
            for &term in terms {
                if failures.certain == 0 {
                    failures.add(self.holds(!term, value)?);
                }
            }
            match failures.none() {
                Ok(true) => return Ok(Outcome::Found(value.clone())),
                truth => doubt = doubt.or(truth.err()),
            }
        }
        Ok(Outcome::failure(doubt))
    }

    /// The first value of the enum `list` that is in `goal`.
    pub(super) fn first_listed(&mut self, list: Term, goal: Term) -> Metered<Outcome> {
        let node = self.terms.node(list).clone();
        let Node::Enum(constants) = &*node else { unreachable!("the list is an enum") };
        self.first_meeting(constants.values(), &[goal])
    }

    fn evaluate(&mut self, term: Term, value: &Instance, depth: usize) -> Metered<Truth> {
        self.budget.spend(1)?;
        if let Some(plain) = self.terms.decided_by(term, value.kind()) {
            return Ok(Ok(plain));
        }
        if depth > MAX_NESTING {
            return Ok(Err(Cause::TooDeep.at(term)));
        }
        let (base, depth) = (term.positive(), depth + 1);
        let node = self.terms.node(base).clone();
        let truth = match (&*node, value, self.terms.unfold(base)) {
            (_, _, Some(body)) => self.evaluate(body, value, depth)?,
            (Node::Any(_) | Node::One(_), ..) => self.evaluate_union(base, value, depth)?,
            (Node::Property(name, inner), Instance::Object(members), _) => {
                match members.get(name) {
                    Some(member) => self.evaluate(*inner, member, depth)?,
                    None => Ok(true),
                }
            }
            (Node::Item(index, inner), Instance::Array(items), _) => match items.get(*index) {
                Some(item) => self.evaluate(*inner, item, depth)?,
                None => Ok(true),
            },
            (Node::Properties { .. } | Node::ItemsFrom(..) | Node::Contains(..), ..) => {
                self.evaluate_members(&node, value, depth)?
            }
            _ => self.evaluate_leaf(base, &node, value)?,
        };
        Ok(truth.map(|holds| holds == term.is_positive()))
    }

    fn evaluate_union(&mut self, union: Term, value: &Instance, depth: usize) -> Metered<Truth> {
        self.evaluation.unions += 1;
        let key = (self.evaluation.unions > UNIONS_BEFORE_MEMO).then(|| (union, value.identity()));
        if let Some(&known) = key.and_then(|key| self.evaluation.memo.get(&key)) {
            return Ok(known);
        }
        let node = self.terms.node(union).clone();
        let (branches, enough) = match &*node {
            Node::One(branches) => (branches, 2),
            Node::Any(branches) => (branches, 1),
            _ => unreachable!("the term is a union"),
        };
        let tagged = self.tags(union)?.and_then(|tags| tags.branches_for(value));
        let mut tally = Tally::default();
        for &branch in tagged.as_deref().unwrap_or(branches) {
            tally.add(self.evaluate(branch, value, depth)?);
            if tally.certain == enough {
                break;
            }
        }
        let truth = if enough == 1 { tally.at_least(1) } else { tally.exactly_one() };
        if let Some(key) = key {
            self.budget.spend(3)?;
            self.evaluation.memo.insert(key, truth);
        }
        Ok(truth)
    }

    fn evaluate_members(&mut self, node: &Node, value: &Instance, depth: usize) -> Metered<Truth> {
        let mut tally = Tally::default();
        match (node, value) {
            (&Node::Properties { names, values }, Instance::Object(members)) => {
                for (name, member) in members.iter() {
                    let applies = self.evaluate(names, &Instance::String(name.clone()), depth)?;
                    if !matches!(applies, Ok(false)) {
                        let fails = self.evaluate(!values, member, depth)?;
                        tally.add(if matches!(fails, Ok(true)) { applies } else { fails });
                    }
                }
            }
            (&Node::ItemsFrom(first, inner), Instance::Array(items)) => {
                tally = self.tally_items(!inner, items.get(first..).unwrap_or_default(), depth)?;
            }
            (&Node::Contains(count, inner), Instance::Array(items)) => {
                return Ok(self.tally_items(inner, items, depth)?.at_least(count));
            }
            _ => {}
        }
        Ok(tally.none())
    }

    fn tally_items(&mut self, term: Term, items: &[Instance], depth: usize) -> Metered<Tally> {
        self.budget.spend(items.len() / 4)?;
        let mut tally = Tally::default();
        // A long array that the search built is mostly copies of one item.
        for copies in items.chunk_by(|a, b| a.identity() == b.identity()) {
            let truth = self.evaluate(term, &copies[0], depth)?;
            copies.iter().for_each(|_| tally.add(truth));
        }
        Ok(tally)
    }

    fn evaluate_leaf(&mut self, term: Term, node: &Node, value: &Instance) -> Metered<Truth> {
        self.budget.spend(match (node, value) {
            (Node::Minimum(limit) | Node::Maximum(limit), Instance::Number(n)) => {
                limit.value.cost() + n.cost()
            }
            (Node::MultipleOf(divisor), Instance::Number(n)) => divisor.cost() + n.cost(),
            (Node::Enum(_) | Node::Unique, _) => 2 * value.cost(),
            (_, Instance::String(text)) => text.len() / 256,
            _ => 0,
        })?;
        Ok(Ok(match (node, value) {
            (Node::Opaque { .. }, _) => return Ok(Err(Cause::Opaque.at(term))),
            (Node::Matches(language), Instance::String(text)) => {
                let verdict = self.languages.matches(*language, text, &mut self.budget)?;
                return Ok(verdict.ok_or(Cause::Pattern.at(term)));
            }
            (Node::Enum(constants), _) => constants.contains(value),
            (Node::Minimum(limit), Instance::Number(n)) => {
                if limit.exclusive {
                    **n > limit.value
                } else {
                    **n >= limit.value
                }
            }
            (Node::Maximum(limit), Instance::Number(n)) => {
                if limit.exclusive {
                    **n < limit.value
                } else {
                    **n <= limit.value
                }
            }
            (Node::MultipleOf(divisor), Instance::Number(n)) => n.is_multiple_of(divisor),
            (Node::MinSize(_, min), _) => value.size() as Count >= *min,
            (Node::MaxSize(_, max), _) => value.size() as Count <= *max,
            (Node::Required(name), Instance::Object(members)) => members.contains_key(name),
            (Node::Unique, Instance::Array(items)) => {
                items.iter().collect::<FxHashSet<_>>().len() == items.len()
            }
            _ => unreachable!("the kind of the value decides every other pairing"),
        }))
    }
}
