//! Arrays: what each position allows, sorted into cells by the counts that an item adds to.

use super::counting::{Counter, Layout};
use super::sizes::Sizes;
use super::{Outcome, Solver};
use crate::schema::budget::Metered;
use crate::schema::term::{Count, Node, Term};

/// The atoms about an array, by position.
#[derive(Clone)]
pub(super) struct Arrays {
    /// The terms of each leading position, and last those of every later one.
    pub positions: Vec<Vec<Term>>,
    /// The first counts every item, and so bounds the length.
    pub counters: Vec<Counter>,
    pub repeats: Repeats,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repeats {
    Allowed,
    Forbidden,
    /// The items at these two positions are equal.
    At(usize, usize),
}

/// A set of items that all add to the same counters.
#[derive(Clone)]
pub(super) struct Cell {
    pub goal: Term,
    pub hits: Vec<bool>,
    is_certain: bool,
}

impl Solver {
    pub(super) fn solve_array(&mut self, goal: Term, atoms: &[Term]) -> Metered<Outcome> {
        let (arrays, must_repeat) = self.arrays(atoms)?;
        if arrays.counters.iter().any(|counter| counter.min > counter.max) {
            return Ok(Outcome::Empty);
        }
        // With many counters the cells are many, so first see whether one count fails by itself.
        for counter in
            arrays.counters[1..].iter().filter(|c| c.min > 0 && arrays.counters.len() > 3)
        {
            if self.counts_nothing(counter, &arrays)? {
                return Ok(Outcome::Empty);
            }
        }
        if !must_repeat {
            return Layout::new(goal, &arrays).search(self);
        }
        // Positions past the prefix are alike, so the first two of them stand for all.
        let (tail, mut doubt) = (arrays.positions.len() - 1, None);
        let pairs = (1..=tail).flat_map(|second| (0..second).map(move |first| (first, second)));
        for (first, second) in pairs.chain([(tail, tail + 1)]) {
            self.budget.spend(20 + 4 * tail)?;
            let twinned = arrays.with_twins(first, second);
            if let Some(value) = Layout::new(goal, &twinned).search(self)?.noting(&mut doubt) {
                return Ok(Outcome::Found(value));
            }
        }
        Ok(Outcome::failure(doubt))
    }

    fn counts_nothing(&mut self, counter: &Counter, arrays: &Arrays) -> Metered<bool> {
        for terms in &arrays.positions[counter.from..] {
            if !self.is_empty(terms.iter().copied().chain([counter.term]))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Also says whether two items must be equal.
    fn arrays(&mut self, atoms: &[Term]) -> Metered<(Arrays, bool)> {
        let (mut sizes, mut unique) = (Sizes::default(), None);
        let (mut spans, mut counters) = (Vec::new(), Vec::<Counter>::new());
        for &atom in atoms {
            let (node, positive) = (self.terms.node(atom), atom.is_positive());
            sizes.add(node, positive);
            match (&**node, positive) {
                (Node::Unique, _) => unique = Some(positive),
                (&Node::Item(index, term), _) => {
                    sizes.min = sizes.min.max(if positive { 0 } else { index as Count + 1 });
                    spans.push((index, Some(index + 1), term.signed(positive)));
                }
                (&Node::ItemsFrom(first, term), true) => spans.push((first, None, term)),
                (&Node::Contains(1, term), false) => spans.push((0, None, !term)),
                (&Node::ItemsFrom(first, term), false) => {
                    counters.push(Counter::at_least(1, first, !term))
                }
                (&Node::Contains(count, term), true) => {
                    counters.push(Counter::at_least(count, 0, term))
                }
                (&Node::Contains(count, term), false) => {
                    counters.push(Counter { from: 0, term, min: 0, max: count - 1 });
                }
                _ => {}
            }
        }
        let ends = spans.iter().map(|&(first, end, _)| end.unwrap_or(first));
        let prefix = ends.chain(counters.iter().map(|counter| counter.from)).max().unwrap_or(0);
        let mut positions = vec![Vec::new(); prefix + 1];
        for (first, end, term) in spans {
            let covered = &mut positions[first..end.unwrap_or(prefix + 1)];
            self.budget.spend(4 + covered.len())?;
            covered.iter_mut().for_each(|terms| terms.push(term));
        }
        let length = Counter { from: 0, term: Term::ANY, min: sizes.min, max: sizes.max };
        let repeats = if unique == Some(true) { Repeats::Forbidden } else { Repeats::Allowed };
        Ok((
            Arrays { positions, counters: merged(length, counters), repeats },
            unique == Some(false),
        ))
    }

    /// The cells of one position that may have a value, the most helpful first.
    pub(super) fn cells(&mut self, arrays: &Arrays, position: usize) -> Metered<Vec<Cell>> {
        // Where items are free to repeat, one that helps more is as good as one that helps less.
        let is_loose = arrays.repeats == Repeats::Allowed;
        let ways: Vec<_> = arrays.counters.iter().map(|c| c.ways(position, is_loose)).collect();
        let mut cells: Vec<Cell> = Vec::new();
        let mut open = vec![(arrays.positions[position].clone(), vec![true])];
        while let Some((terms, hits)) = open.pop() {
            self.budget.spend(8 + 2 * ways.len())?;
            let rest = &ways[hits.len()..];
            let is_one_sided = arrays.counters[hits.len()..].iter().all(Counter::is_one_sided);
            if rest.is_empty() || is_loose && is_one_sided {
                let goal =
                    self.conjunction(terms.iter().copied().chain(rest.iter().map(|w| w[0].0)))?;
                let outcome = self.solve(goal)?;
                let is_certain = matches!(outcome, Outcome::Found(_));
                if is_certain || rest.is_empty() && !matches!(outcome, Outcome::Empty) {
                    let hits =
                        hits.iter().copied().chain(rest.iter().map(|way| way[0].1)).collect();
                    cells.push(Cell { goal, hits, is_certain });
                    continue;
                }
            }
            if !rest.is_empty() && !self.is_empty(terms.iter().copied())? {
                let extend =
                    |&(term, hit)| ([&terms[..], &[term]].concat(), [&hits[..], &[hit]].concat());
                open.extend(rest[0].iter().rev().map(extend));
            }
        }
        if is_loose {
            self.budget.spend(cells.len() * cells.len())?;
            cells = undominated(cells, &arrays.counters);
        }
        cells.sort_by_key(|cell| !cell.is_certain);
        Ok(cells)
    }
}

impl Arrays {
    fn with_twins(&self, first: usize, second: usize) -> Arrays {
        let mut twinned = self.clone();
        let tail = self.positions[self.positions.len() - 1].clone();
        twinned.positions.resize(self.positions.len().max(second + 2), tail);
        let both = [&twinned.positions[first][..], &twinned.positions[second]].concat();
        twinned.positions[first].clone_from(&both);
        twinned.positions[second] = both;
        twinned.counters[0].min = self.counters[0].min.max(second as Count + 1);
        twinned.repeats = Repeats::At(first, second);
        twinned
    }
}

/// `length`, then one counter for each distinct set of items.
fn merged(length: Counter, mut counters: Vec<Counter>) -> Vec<Counter> {
    counters.sort_by_key(|counter| (counter.term != Term::ANY, counter.from, counter.term));
    counters.insert(0, length);
    counters.dedup_by(|next, kept| {
        let is_same = (next.from, next.term) == (kept.from, kept.term);
        if is_same {
            (kept.min, kept.max) = (kept.min.max(next.min), kept.max.min(next.max));
        }
        is_same
    });
    counters
}

fn undominated(cells: Vec<Cell>, counters: &[Counter]) -> Vec<Cell> {
    let mut kept: Vec<Cell> = Vec::new();
    for cell in cells {
        let is_as_good = |other: &Cell| {
            let mut hits = counters.iter().zip(&other.hits).zip(&cell.hits);
            hits.all(|((counter, &theirs), &ours)| {
                theirs == ours || counter.is_one_sided() && theirs == (counter.min > 0)
            })
        };
        if !kept.iter().any(|other| other.is_certain && is_as_good(other)) {
            kept.push(cell);
        }
    }
    kept
}
