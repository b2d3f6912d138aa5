//! Several different values of one goal, and a different value for each of several goals.

use rustc_hash::{FxHashMap, FxHashSet};

use super::guesses::neighbours;
use super::{Doubt, Outcome, Solver};
use crate::schema::budget::Metered;
use crate::schema::instance::Instance;
use crate::schema::term::Term;

/// The different values of one goal that have been found so far.
#[derive(Default)]
pub(super) struct Supply {
    pub values: Vec<Instance>,
    /// Set if the supply ended without a proof that there are no more.
    pub doubt: Option<Doubt>,
    seen: FxHashSet<Instance>,
    is_spent: bool,
}

pub(super) type Supplies = FxHashMap<Term, Supply>;

impl Solver {
    /// The supply of `goal`, with `count` values if it has that many.
    pub(super) fn supply<'s>(
        &mut self,
        goal: Term,
        count: usize,
        supplies: &'s mut Supplies,
    ) -> Metered<&'s Supply> {
        let supply = supplies.entry(goal).or_default();
        while supply.values.len() < count && !supply.is_spent {
            let next = match self.guess_next(goal, supply)? {
                Some(guess) => Some(guess),
                None => {
                    self.budget.spend(supply.values.iter().map(|value| 4 * value.cost()).sum())?;
                    let used = self.terms.constants(supply.values.iter().cloned());
                    self.solve_all([goal, !used])?.noting(&mut supply.doubt)
                }
            };
            supply.is_spent = next.is_none();
            supply.seen.extend(next.clone());
            supply.values.extend(next);
        }
        Ok(supply)
    }

    /// Tries small changes to the last value, which is far cheaper than a search.
    fn guess_next(&mut self, goal: Term, supply: &Supply) -> Metered<Option<Instance>> {
        let Some(last) = supply.values.last() else { return Ok(None) };
        if let Some(list) = self.terms.enclosing_enum(goal).and_then(|t| self.terms.as_constants(t))
            && let Some(next) = list.values().get(supply.values.len()).cloned()
            && !supply.seen.contains(&next)
            && self.holds(goal, &next)?.unwrap_or(false)
        {
            return Ok(Some(next));
        }
        for guess in neighbours(last) {
            self.budget.spend(8 + 2 * guess.cost())?;
            if !supply.seen.contains(&guess) && self.holds(goal, &guess)?.unwrap_or(false) {
                return Ok(Some(guess));
            }
        }
        Ok(None)
    }

    /// An array with one value of each goal and no two alike, by bipartite matching.
    pub(super) fn all_different(
        &mut self,
        goals: &[Term],
        supplies: &mut Supplies,
    ) -> Metered<Outcome> {
        let mut matching = Matching { chosen: vec![None; goals.len()], ..Matching::default() };
        for slot in 0..goals.len() {
            let mut doubt = None;
            if !self.augment(slot, goals, &mut matching, supplies, &mut doubt)? {
                return Ok(Outcome::failure(doubt));
            }
        }
        Ok(Outcome::Found(Instance::Array(matching.chosen.into_iter().flatten().collect())))
    }

    /// Gives `slot` a value, moving other slots to other values where that makes room.
    fn augment(
        &mut self,
        slot: usize,
        goals: &[Term],
        matching: &mut Matching,
        supplies: &mut Supplies,
        doubt: &mut Option<Doubt>,
    ) -> Metered<bool> {
        let mut wanted_by: FxHashMap<usize, usize> = FxHashMap::default();
        let (mut waiting, mut seen_goals) = (vec![slot], FxHashSet::default());
        while let Some(current) = waiting.pop() {
            let goal = goals[current];
            if !seen_goals.insert(goal) {
                continue;
            }
            if let Some(free) = self.free_value(goal, matching, supplies)? {
                let (mut taker, mut value) = (Some(current), Some(free));
                while let (Some(slot), Some(taken)) = (taker, value) {
                    matching.owners.insert(taken.clone(), slot);
                    value = matching.chosen[slot].replace(taken);
                    taker = wanted_by.get(&slot).copied();
                }
                return Ok(true);
            }
            let supply = &supplies[&goal];
            *doubt = doubt.or(supply.doubt);
            self.budget.spend(4 * supply.values.len())?;
            for owner in supply.values.iter().map(|value| matching.owners[value]) {
                wanted_by.entry(owner).or_insert_with(|| {
                    waiting.push(owner);
                    current
                });
            }
        }
        Ok(false)
    }

    fn free_value(
        &mut self,
        goal: Term,
        matching: &mut Matching,
        supplies: &mut Supplies,
    ) -> Metered<Option<Instance>> {
        let taken = matching.taken.entry(goal).or_default();
        while let Some(value) = self.supply(goal, *taken + 1, supplies)?.values.get(*taken) {
            self.budget.spend(4 * value.cost())?;
            *taken += 1;
            if !matching.owners.contains_key(value) {
                return Ok(Some(value.clone()));
            }
        }
        Ok(None)
    }
}

#[derive(Default)]
struct Matching {
    chosen: Vec<Option<Instance>>,
    owners: FxHashMap<Instance, usize>,
    /// For each goal, how many of its first values have an owner.
    taken: FxHashMap<Term, usize>,
}
