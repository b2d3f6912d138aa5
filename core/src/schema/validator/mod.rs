//! The `jsonschema` crate as an independent judge of values, guarded against runaway work.

mod compiled;
mod copy;
mod cost;
mod refusal;
mod respell;

use std::sync::Arc;

use jsonschema::error::ValidationErrorKind;
use serde_json::{Value, json};

use self::compiled::{BACKTRACK_LIMIT, Compiled, options};
use self::cost::Costs;
pub(crate) use self::refusal::Refusal;
use super::Reading;
use super::budget::{Budget, Metered};
use super::document::{Document, Link};

/// Judges values as [`Engine`](super::Engine) reads the schema, but by other code.
pub(crate) struct Validator {
    /// Takes a reference to another document to accept everything.
    hopeful: Compiled,
    /// Takes it to accept nothing. A verdict stands if the two agree.
    doubtful: Option<Compiled>,
    costs: Option<Costs>,
    may_backtrack: bool,
}

impl Validator {
    pub(crate) fn new(schema: &Value, reading: Reading) -> Result<Validator, String> {
        let document = Document::read(schema, reading).map_err(|error| error.to_string())?;
        let copy = copy::of(&document, true)?;
        let has_remote = document.links().any(|link| matches!(link, Link::Remote(_)));
        let doubtful = has_remote.then(|| copy::of(&document, false)).transpose()?;
        Ok(Validator {
            hopeful: Compiled::new(copy.schema, &document),
            doubtful: doubtful.map(|copy| Compiled::new(copy.schema, &document)),
            costs: Costs::of(&document),
            may_backtrack: copy.may_backtrack,
        })
    }

    /// `None` if that would take too long, or depends on another document.
    pub(crate) fn accepts(&self, value: &Value) -> Option<bool> {
        let validator = self.for_value(value)?;
        let verdict = validator.is_valid(value);
        if let Some(doubtful) = &self.doubtful
            && doubtful.for_value(value)?.is_valid(value) != verdict
        {
            return None;
        }
        let gave_up = || validator.iter_errors(value).any(|error| is_out_of_steps(error.kind()));
        (verdict || !self.may_backtrack || !gave_up()).then_some(verdict)
    }

    /// Why `value` is refused; nothing if it is not, or if that cannot be told.
    pub(crate) fn refusals(&self, value: &Value) -> Vec<Refusal> {
        let Some(validator) = self.for_value(value) else { return Vec::new() };
        validator.iter_errors(value).flat_map(|error| refusal::explain(&error)).collect()
    }

    fn for_value(&self, value: &Value) -> Option<Arc<jsonschema::Validator>> {
        let is_affordable = cost::has_sane_numbers(value)
            && self.costs.as_ref().is_none_or(|costs| costs.allow(value));
        is_affordable.then(|| self.hopeful.for_value(value))?
    }
}

fn is_out_of_steps(kind: &ValidationErrorKind) -> bool {
    match kind {
        ValidationErrorKind::BacktrackLimitExceeded { .. } => true,
        ValidationErrorKind::AnyOf { context } | ValidationErrorKind::OneOfNotValid { context } => {
            context.iter().flatten().any(|error| is_out_of_steps(error.kind()))
        }
        _ => false,
    }
}

/// Matches single strings against a pattern that no automaton can match.
pub(super) struct Backtracker(Option<jsonschema::Validator>);

impl Backtracker {
    pub(super) fn new(pattern: &str) -> Self {
        Self(options().build(&json!({"pattern": pattern})).ok())
    }

    pub(super) fn matches(&self, text: &str, budget: &mut Budget) -> Metered<Option<bool>> {
        budget.spend(BACKTRACK_LIMIT / 16 + text.len())?;
        let Some(validator) = &self.0 else { return Ok(None) };
        match validator.validate(&text.into()) {
            Err(error) if is_out_of_steps(error.kind()) => {
                budget.spend(BACKTRACK_LIMIT).map(|()| None)
            }
            verdict => Ok(Some(verdict.is_ok())),
        }
    }
}
