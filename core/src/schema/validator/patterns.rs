//! Hands patterns to the crate in a form that it can compile, and bounds what they cost.

use std::cell::{Cell, RefCell};

use jsonschema::error::ValidationErrorKind;
use jsonschema::{PatternCache, PatternOptions, ValidationOptions};
use rustc_hash::FxHashMap;
use serde_json::json;

use crate::schema::budget::{Budget, Metered};
use crate::schema::pattern::Portable;

const BACKTRACK_LIMIT: usize = 200_000;
/// Enough for `\p{L}{1,255}`, which the default is not.
const MAX_COMPILED_BYTES: usize = 32 << 20;
/// The most that the patterns of one schema may weigh together.
const MAX_SCHEMA_WEIGHT: usize = 2_000_000;
/// The cache has no bound of its own, so it is emptied once it may weigh this much.
const MAX_CACHE_WEIGHT: usize = 3_000_000;
/// What even the smallest pattern weighs once compiled.
const BASE_WEIGHT: usize = 1000;

thread_local! {
    static CACHE: RefCell<PatternCache> = RefCell::default();
    static CACHE_WEIGHT: Cell<usize> = const { Cell::new(0) };
}

pub(super) fn options<'a>() -> ValidationOptions<'a> {
    let limits = PatternOptions::fancy_regex().backtrack_limit(BACKTRACK_LIMIT);
    jsonschema::options()
        .with_pattern_options(limits.size_limit(MAX_COMPILED_BYTES))
        .with_pattern_cache(CACHE.with_borrow(PatternCache::clone))
}

fn make_room_in_cache(pattern: &Portable) {
    let weight = BASE_WEIGHT + pattern.weight;
    if CACHE_WEIGHT.replace(CACHE_WEIGHT.get() + weight) > MAX_CACHE_WEIGHT {
        CACHE.take();
        CACHE_WEIGHT.set(weight);
    }
}

fn compile(pattern: &Portable) -> Option<jsonschema::Validator> {
    options().build(&json!({"pattern": pattern.text})).ok()
}

/// The patterns of one schema.
#[derive(Default)]
pub(super) struct Patterns {
    /// Whether one may need backtracking, and so may give up.
    pub may_backtrack: bool,
    spellings: FxHashMap<String, Option<String>>,
    /// The pattern as written, for each one that the crate gets in other words.
    sources: FxHashMap<String, String>,
    weight: usize,
}

impl Patterns {
    /// The text to give to the crate; `None` if it cannot compile it, or it would cost too much.
    pub(super) fn spell(&mut self, source: &str) -> Option<String> {
        if let Some(known) = self.spellings.get(source) {
            return known.clone();
        }
        let spelling = Portable::of(source).and_then(|pattern| self.admit(pattern));
        if let Some(text) = &spelling {
            self.may_backtrack |= text.contains("(?") || text.contains('\\');
            self.sources.extend((text != source).then(|| (text.clone(), source.to_owned())));
        }
        self.spellings.insert(source.to_owned(), spelling.clone());
        spelling
    }

    pub(super) fn source_of<'s>(&'s self, spelling: &'s str) -> &'s str {
        self.sources.get(spelling).map_or(spelling, String::as_str)
    }

    fn admit(&mut self, pattern: Portable) -> Option<String> {
        self.weight = Some(self.weight + pattern.weight).filter(|&it| it <= MAX_SCHEMA_WEIGHT)?;
        make_room_in_cache(&pattern);
        (pattern.is_everyday || compile(&pattern).is_some()).then_some(pattern.text)
    }
}

/// Matches single strings against a pattern that no automaton can match.
pub(in crate::schema) struct Backtracker(Option<(jsonschema::Validator, Portable)>);

impl Backtracker {
    pub(in crate::schema) fn new(source: &str, budget: &mut Budget) -> Metered<Self> {
        let Some(pattern) = Portable::of(source) else { return Ok(Self(None)) };
        budget.spend(2 * (BASE_WEIGHT + pattern.weight))?;
        make_room_in_cache(&pattern);
        Ok(Self(compile(&pattern).zip(Some(pattern))))
    }

    pub(in crate::schema) fn matches(
        &self,
        text: &str,
        budget: &mut Budget,
    ) -> Metered<Option<bool>> {
        budget.spend(BACKTRACK_LIMIT / 16 + text.len())?;
        let Some((validator, _)) = self.0.as_ref().filter(|(_, it)| it.is_faithful_on(text)) else {
            return Ok(None);
        };
        match validator.validate(&text.into()) {
            Err(error) if gave_up(error.kind()) => budget.spend(BACKTRACK_LIMIT).map(|()| None),
            verdict => Ok(Some(verdict.is_ok())),
        }
    }
}

/// Whether an error only says that a pattern took too many steps.
pub(super) fn gave_up(kind: &ValidationErrorKind) -> bool {
    match kind {
        ValidationErrorKind::BacktrackLimitExceeded { .. } => true,
        ValidationErrorKind::AnyOf { context } | ValidationErrorKind::OneOfNotValid { context } => {
            context.iter().flatten().any(|error| gave_up(error.kind()))
        }
        _ => false,
    }
}
