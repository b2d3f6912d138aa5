//! The `jsonschema` crate as an independent judge of values, guarded against runaway work.

mod copy;
mod cost;
mod refusal;

use std::sync::LazyLock;

use jsonschema::error::ValidationErrorKind;
use jsonschema::{PatternOptions, ValidationOptions};
use serde_json::{Value, json};

use self::cost::Costs;
pub(crate) use self::refusal::Refusal;
use super::Reading;
use super::budget::{Budget, Metered};
use super::document::{Document, Draft, Link};
use super::pattern::Format;

const BACKTRACK_LIMIT: usize = 200_000;

/// Judges values as [`Engine`](super::Engine) reads the schema, but by other code.
pub(crate) struct Validator {
    /// Takes a reference to another document to accept everything.
    hopeful: jsonschema::Validator,
    /// Takes it to accept nothing. A verdict stands if the two agree.
    doubtful: Option<jsonschema::Validator>,
    costs: Option<Costs>,
    may_backtrack: bool,
}

impl Validator {
    pub(crate) fn new(schema: &Value, reading: Reading) -> Result<Validator, String> {
        let document = Document::read(schema, reading).map_err(|error| error.to_string())?;
        let costs = Costs::of(&document)?;
        let copy = copy::of(&document, true)?;
        let has_remote = document.links().any(|link| matches!(link, Link::Remote(_)));
        let doubtful = match has_remote {
            true => Some(compile(&copy::of(&document, false)?.schema, &document)?),
            false => None,
        };
        let hopeful = compile(&copy.schema, &document)?;
        Ok(Validator { hopeful, doubtful, costs, may_backtrack: copy.may_backtrack })
    }

    /// `None` if that would take too long, or depends on another document.
    pub(crate) fn accepts(&self, value: &Value) -> Option<bool> {
        if !self.is_affordable(value) {
            return None;
        }
        let verdict = self.hopeful.is_valid(value);
        let gave_up = || self.hopeful.iter_errors(value).any(|error| is_out_of_steps(error.kind()));
        let is_disputed =
            self.doubtful.as_ref().is_some_and(|other| other.is_valid(value) != verdict);
        (!(is_disputed || !verdict && self.may_backtrack && gave_up())).then_some(verdict)
    }

    /// Why `value` is refused; nothing if it is not, or if that cannot be told.
    pub(crate) fn refusals(&self, value: &Value) -> Vec<Refusal> {
        if !self.is_affordable(value) {
            return Vec::new();
        }
        self.hopeful.iter_errors(value).flat_map(|error| refusal::explain(&error)).collect()
    }

    fn is_affordable(&self, value: &Value) -> bool {
        cost::has_sane_numbers(value) && self.costs.as_ref().is_none_or(|costs| costs.allow(value))
    }
}

fn options<'a>() -> ValidationOptions<'a> {
    let patterns = PatternOptions::fancy_regex().backtrack_limit(BACKTRACK_LIMIT);
    jsonschema::options().with_pattern_options(patterns)
}

fn compile(schema: &Value, document: &Document<'_>) -> Result<jsonschema::Validator, String> {
    let mut options = options().should_validate_formats(document.reading == Reading::Tool);
    if document.reading == Reading::Tool && document.draft() < Draft::V2019 {
        // The crate knows a format only from the draft that brought it in.
        for (index, format) in Format::all().iter().enumerate() {
            let is_valid = move |text: &str| FORMATS[index].is_valid(&text.into());
            options = options.with_format(format.name, is_valid);
        }
    }
    options.build(schema).map_err(|error| error.masked().to_string())
}

static FORMATS: LazyLock<Vec<jsonschema::Validator>> = LazyLock::new(|| {
    let options = options().should_validate_formats(true);
    let build = |format: &Format| options.build(&json!({"format": format.name}));
    Format::all().iter().map(|format| build(format).expect("the schema is valid")).collect()
});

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
