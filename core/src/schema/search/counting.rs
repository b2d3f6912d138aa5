//! Chooses a cell for each leading position of an array, then how many items of each cell follow.

use std::iter::repeat_n;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::array::{Arrays, Cell, Repeats};
use super::distinct::Supplies;
use super::sizes::Sizes;
use super::{Cause, Outcome, Solver};
use crate::schema::budget::Metered;
use crate::schema::instance::{Instance, MAX_MEMBERS};
use crate::schema::term::{Count, Term};

/// For an array too long to build, a cell with this many distinct values counts as endless.
const PLENTY: usize = 2_000;

/// Bounds on how many of the items from position `from` on are in `term`.
#[derive(Clone, Copy)]
pub(super) struct Counter {
    pub from: usize,
    pub term: Term,
    pub min: Count,
    pub max: Count,
}

impl Counter {
    pub(super) fn at_least(min: Count, from: usize, term: Term) -> Self {
        Self { from, term, min, max: Sizes::UNBOUNDED }
    }

    pub(super) fn is_one_sided(&self) -> bool {
        self.min == 0 || self.max == Sizes::UNBOUNDED
    }

    /// The terms that tell whether an item counts, the helpful way first. If `is_loose`, the
    /// unhelpful way asks nothing of the item, since to miscount it errs on the safe side.
    pub(super) fn ways(&self, position: usize, is_loose: bool) -> Vec<(Term, bool)> {
        let helps = self.min > 0;
        let helpful = (self.term.signed(helps), helps);
        match is_loose {
            true if position < self.from => vec![(Term::ANY, false)],
            true if self.is_one_sided() => vec![helpful, (Term::ANY, !helps)],
            _ => vec![helpful, (!helpful.0, !helps)],
        }
    }
}

/// A node of the search. Its depth is a leading position, or past those the index of a tail cell.
struct Stage {
    counts: Vec<Count>,
    /// The choices left: cells at a leading position, numbers of copies in the tail.
    left: Count,
    /// The choice being explored: a cell, and how many items of it.
    taken: (usize, Count),
}

pub(super) struct Layout<'a> {
    goal: Term,
    arrays: &'a Arrays,
    cells: FxHashMap<usize, Rc<[Cell]>>,
    supplies: Supplies,
    stages: Vec<Stage>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(goal: Term, arrays: &'a Arrays) -> Self {
        let (cells, supplies, stages) = Default::default();
        Self { goal, arrays, cells, supplies, stages }
    }

    pub(super) fn search(mut self, solver: &mut Solver) -> Metered<Outcome> {
        let counters = &self.arrays.counters;
        let (mut seen, mut doubt) = (FxHashSet::default(), None);
        let mut next = Some(vec![0; counters.len()]);
        while let Some(counts) = next {
            if counters.iter().zip(&counts).all(|(counter, &count)| count >= counter.min) {
                if let Some(array) = self.build(solver, counts[0])?.noting(&mut doubt) {
                    return Ok(Outcome::Found(array));
                }
                if counts[0] > MAX_MEMBERS as Count && doubt.is_some() {
                    break;
                }
            } else if self.arrays.repeats != Repeats::Allowed
                || seen.insert((self.stages.len(), counts.clone()))
            {
                let left = self.choices(solver, &counts)?;
                self.stages.push(Stage { counts, left, taken: (0, 0) });
            }
            next = self.next_counts(solver)?;
        }
        Ok(Outcome::failure(doubt))
    }

    fn prefix(&self) -> usize {
        self.arrays.positions.len() - 1
    }

    fn cells_at(&mut self, solver: &mut Solver, depth: usize) -> Metered<Rc<[Cell]>> {
        let position = depth.min(self.prefix());
        if let Some(known) = self.cells.get(&position) {
            return Ok(known.clone());
        }
        let cells = solver.cells(self.arrays, position)?;
        Ok(self.cells.entry(position).or_insert(cells.into()).clone())
    }

    /// How many choices the next stage has.
    fn choices(&mut self, solver: &mut Solver, counts: &[Count]) -> Metered<Count> {
        let depth = self.stages.len();
        let cells = self.cells_at(solver, depth)?;
        let Some(first) = depth.checked_sub(self.prefix()) else { return Ok(cells.len() as Count) };
        let with_counts = || self.arrays.counters.iter().zip(counts);
        let needs: Vec<Count> = with_counts().map(|(c, &n)| c.min.saturating_sub(n)).collect();
        let rooms: Vec<Count> = with_counts().map(|(c, &n)| c.max - n).collect();
        let cells = &cells[first..];
        solver.budget.spend(cells.len() * counts.len() * counts.len() / 4)?;
        let mut limits = Vec::new();
        for cell in cells {
            let hit = |values: &[Count]| -> Vec<Count> {
                values.iter().zip(&cell.hits).filter(|pair| *pair.1).map(|pair| *pair.0).collect()
            };
            let useful = hit(&needs).into_iter().max().unwrap_or(0);
            let limit = hit(&rooms).into_iter().fold(useful, Count::min);
            limits.push(self.available(solver, cell.goal, limit)?);
        }
        Ok(if may_suffice(cells, &limits, &needs, &rooms) { limits[0] + 1 } else { 0 })
    }

    /// How many of `wanted` items the goal may be able to give.
    fn available(&mut self, solver: &mut Solver, goal: Term, wanted: Count) -> Metered<Count> {
        if self.arrays.repeats != Repeats::Forbidden {
            return Ok(wanted);
        }
        let probe = if wanted > MAX_MEMBERS as Count { PLENTY } else { wanted as usize };
        let supply = solver.supply(goal, probe, &mut self.supplies)?;
        let has_run_out = supply.values.len() < probe && supply.doubt.is_none();
        Ok(if has_run_out { supply.values.len() as Count } else { wanted })
    }

    /// Takes the next choice of the deepest stage that has one left.
    fn next_counts(&mut self, solver: &mut Solver) -> Metered<Option<Vec<Count>>> {
        while let Some(depth) = self.stages.len().checked_sub(1) {
            solver.budget.spend(10 + 3 * self.arrays.counters.len())?;
            let Some(left) = self.stages[depth].left.checked_sub(1) else {
                self.stages.pop();
                continue;
            };
            let cells = self.cells_at(solver, depth)?;
            let (cell, copies) = match depth.checked_sub(self.prefix()) {
                Some(cell) => (cell, left),
                None => (cells.len() - 1 - left as usize, 1),
            };
            let is_twin_mismatch = matches!(self.arrays.repeats, Repeats::At(first, second)
                if second == depth && self.stages[first].taken.0 != cell);
            let stage = &mut self.stages[depth];
            (stage.left, stage.taken) = (left, (cell, copies));
            let counters = self.arrays.counters.iter().zip(&stage.counts).zip(&cells[cell].hits);
            let counts = counters.map(|((counter, &count), &hit)| {
                let count = if hit && depth >= counter.from { count + copies } else { count };
                // Past its minimum, a count without a maximum no longer matters.
                let matters = counter.max < Sizes::UNBOUNDED || counter.term == Term::ANY;
                (count <= counter.max).then_some(if matters {
                    count
                } else {
                    count.min(counter.min)
                })
            });
            if let Some(counts) = counts.collect::<Option<_>>().filter(|_| !is_twin_mismatch) {
                return Ok(Some(counts));
            }
        }
        Ok(None)
    }

    /// The array that the choices taken describe.
    fn build(&mut self, solver: &mut Solver, length: Count) -> Metered<Outcome> {
        if length > MAX_MEMBERS as Count {
            return Ok(Outcome::Unknown(Cause::ValueTooLarge.at(self.goal)));
        }
        solver.budget.spend(4 * length as usize)?;
        let mut goals = Vec::new();
        for depth in 0..self.stages.len() {
            let (cell, copies) = self.stages[depth].taken;
            goals.extend(repeat_n(self.cells_at(solver, depth)?[cell].goal, copies as usize));
        }
        if self.arrays.repeats == Repeats::Forbidden {
            return solver.all_different(&goals, &mut self.supplies);
        }
        let mut items = Vec::new();
        for goal in goals {
            match solver.solve(goal)? {
                Outcome::Found(item) => items.push(item),
                other => return Ok(other),
            }
        }
        Ok(Outcome::Found(Instance::Array(items.into())))
    }
}

/// False if `cells`, each used up to its limit, plainly cannot meet the needs within the rooms.
fn may_suffice(cells: &[Cell], limits: &[Count], needs: &[Count], rooms: &[Count]) -> bool {
    let usable = || cells.iter().zip(limits).filter(|(_, limit)| **limit > 0);
    let serving = |need: usize| usable().filter(move |(cell, _)| cell.hits[need]);
    let unmet: Vec<usize> = (0..needs.len()).filter(|&need| needs[need] > 0).collect();
    let is_supplied =
        |&need: &usize| serving(need).map(|(_, limit)| limit).sum::<Count>() >= needs[need];
    let has_room = |room: usize| {
        // Every item that serves one of these needs takes up this room.
        let is_bound = |need: &&usize| serving(**need).all(|(cell, _)| cell.hits[room]);
        let bound: Vec<usize> = unmet.iter().filter(is_bound).copied().collect();
        let items = || bound.iter().filter(|&&need| need != room);
        let served_at_once =
            usable().map(|(cell, _)| items().filter(|&&n| cell.hits[n]).count()).max();
        let capacity = rooms[room].saturating_mul(served_at_once.unwrap_or(0) as Count);
        bound.iter().all(|&need| needs[need] <= rooms[room])
            && items().map(|&need| needs[need]).sum::<Count>() <= capacity
    };
    // Every item takes up some room, if each cell is counted by a bound other than the length.
    let is_capped = |counter: &usize| *counter > 0 && rooms[*counter] < Sizes::UNBOUNDED / 2;
    let capped = || (0..rooms.len()).filter(is_capped);
    let fits_all_rooms = |&need: &usize| {
        !serving(need).all(|(cell, _)| capped().any(|room| cell.hits[room]))
            || needs[need] <= capped().map(|room| rooms[room]).sum()
    };
    unmet.iter().all(is_supplied)
        && (0..rooms.len()).all(has_room)
        && unmet.iter().all(fits_all_rooms)
}
