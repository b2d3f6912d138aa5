//! Numbers: an interval, with required and excluded multiples, and excluded values.

use std::rc::Rc;

use num_bigint::BigInt;

use super::{Outcome, Solver};
use crate::schema::budget::{Budget, Metered};
use crate::schema::decimal::Decimal;
use crate::schema::instance::Instance;
use crate::schema::term::{Constants, Limit, Node, Term};

/// A number with more digits may change on its way through a double.
const SAFE_DIGITS: usize = 15;

#[derive(Default)]
struct Numbers<'a> {
    low: Option<Limit>,
    high: Option<Limit>,
    step: Option<Decimal>,
    excluded_divisors: Vec<&'a Decimal>,
    excluded: Vec<&'a Constants>,
}

impl Solver {
    pub(super) fn solve_number(&mut self, atoms: &[Term]) -> Metered<Outcome> {
        let mut numbers = Numbers::default();
        for &atom in atoms {
            numbers.add(self.terms.node(atom), atom.is_positive(), &mut self.budget)?;
        }
        let found = numbers.pick(&mut self.budget)?;
        Ok(found.map_or(Outcome::Empty, |number| Outcome::Found(Instance::Number(number))))
    }
}

impl<'a> Numbers<'a> {
    fn add(&mut self, node: &'a Node, positive: bool, budget: &mut Budget) -> Metered<()> {
        match node {
            Node::Minimum(limit) | Node::Maximum(limit) => {
                budget.spend(limit.value.cost())?;
                let limit =
                    Limit { value: limit.value.clone(), exclusive: limit.exclusive == positive };
                let is_low = matches!(node, Node::Minimum(_)) == positive;
                let side = if is_low { &mut self.low } else { &mut self.high };
                let is_tighter = |old: &Limit| match limit.value == old.value {
                    true => limit.exclusive,
                    false => (limit.value > old.value) == is_low,
                };
                if side.as_ref().is_none_or(is_tighter) {
                    *side = Some(limit);
                }
            }
            Node::MultipleOf(divisor) if positive => {
                let step = self.on_grid(divisor);
                budget.spend(step.cost().saturating_mul(step.cost() / 4))?;
                self.step = Some(step);
            }
            Node::MultipleOf(divisor) => self.excluded_divisors.push(divisor),
            Node::Enum(constants) => self.excluded.push(constants),
            _ => {}
        }
        Ok(())
    }

    /// The least multiple of `step` that the required multiples allow.
    fn on_grid(&self, step: &Decimal) -> Decimal {
        self.step.as_ref().map_or_else(|| step.clone(), |own| own.least_common_multiple(step))
    }

    fn pick(&self, budget: &mut Budget) -> Metered<Option<Rc<Decimal>>> {
        let Some(found) = self.plainest(budget)? else { return Ok(None) };
        if found.significant_digits() > SAFE_DIGITS {
            for exponent in (found.magnitude() - SAFE_DIGITS as i32 + 1..=found.magnitude()).rev() {
                if let Some(rounder) =
                    self.multiple_of(&self.on_grid(&Decimal::new(1, exponent)), budget)?
                {
                    return Ok(Some(rounder));
                }
            }
        }
        Ok(Some(found))
    }

    fn plainest(&self, budget: &mut Budget) -> Metered<Option<Rc<Decimal>>> {
        if let Some(step) = &self.step {
            return self.multiple_of(step, budget);
        }
        if let (Some(low), Some(high)) = (&self.low, &self.high)
            && low.value >= high.value
        {
            let point = Rc::new(low.value.clone());
            let is_point = low.value == high.value && !low.exclusive && !high.exclusive;
            return Ok((is_point && self.allows(&point, budget)?).then_some(point));
        }
        // An interval always holds a number with enough decimals to escape every exclusion.
        let mut exponent = 0;
        loop {
            for step in [Decimal::new(1, exponent), Decimal::new(5, exponent - 1)] {
                if let Some(found) = self.multiple_of(&step, budget)? {
                    return Ok(Some(found));
                }
            }
            exponent -= 1;
        }
    }

    /// The allowed multiple of `step` that is nearest to `step` itself, upwards first.
    fn multiple_of(&self, step: &Decimal, budget: &mut Budget) -> Metered<Option<Rc<Decimal>>> {
        let bounds = self.low.iter().chain(&self.high).map(|limit| limit.value.cost());
        budget
            .spend(step.cost() * (2 + self.excluded_divisors.len()) + 2 * bounds.sum::<usize>())?;
        if self.excluded_divisors.iter().any(|divisor| step.is_multiple_of(divisor)) {
            return Ok(None);
        }
        let touches = |limit: &Limit| limit.value.is_multiple_of(step);
        let first = (self.low.as_ref())
            .map(|low| low.value.floor_div(step) + u8::from(low.exclusive || !touches(low)));
        let last = (self.high.as_ref())
            .map(|high| high.value.floor_div(step) - u8::from(high.exclusive && touches(high)));
        let is_inside = |k: &BigInt| {
            first.as_ref().is_none_or(|first| first <= k)
                && last.as_ref().is_none_or(|last| k <= last)
        };
        let start = first.iter().cloned().fold(BigInt::from(1), BigInt::max);
        let start = last.iter().cloned().fold(start, BigInt::min);
        for (mut factor, direction) in [(start.clone(), 1), (start - 1, -1)] {
            while is_inside(&factor) {
                let number = step.times(&factor);
                let as_written =
                    self.low.iter().chain(&self.high).find(|limit| limit.value == number);
                let number = Rc::new(as_written.map_or(number, |limit| limit.value.clone()));
                if self.allows(&number, budget)? {
                    return Ok(Some(number));
                }
                factor += direction;
            }
        }
        Ok(None)
    }

    fn allows(&self, number: &Rc<Decimal>, budget: &mut Budget) -> Metered<bool> {
        let divisors = self.excluded_divisors.iter().map(|divisor| divisor.cost() + number.cost());
        budget.spend(number.cost() + self.excluded.len() + divisors.sum::<usize>())?;
        let value = Instance::Number(number.clone());
        Ok(!self.excluded_divisors.iter().any(|divisor| number.is_multiple_of(divisor))
            && !self.excluded.iter().any(|list| list.contains(&value)))
    }
}
