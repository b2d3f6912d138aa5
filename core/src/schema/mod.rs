//! Decides JSON Schema inclusion, with a counterexample.
#![allow(dead_code, unused_variables)]

use serde::Serialize;
use serde_json::Value;

/// Whether every value valid under one schema is valid under another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "verdict", rename_all = "lowercase")]
pub enum Verdict {
    Proven,
    Refuted { witness: Value },
    Unknown { reason: String },
}

/// One of the two schemas given to [`prove`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    A,
    B,
}

/// A schema given to [`prove`] is not a valid JSON Schema.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("schema {operand:?} is invalid at #{pointer}: {message}")]
#[non_exhaustive]
pub struct ProveError {
    pub operand: Operand,
    pub pointer: String,
    pub message: String,
}

pub fn prove(a: &Value, b: &Value) -> Result<Verdict, ProveError> {
    Ok(Verdict::Unknown { reason: "the search is not written yet".into() })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    Standard,
    Tool,
}
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Doc(usize);
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Term(u32);
impl Term {
    pub(crate) const ANY: Term = Term(0);
    pub(crate) const NEVER: Term = Term(1);
}
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at #{pointer}: {message}")]
pub(crate) struct InvalidSchema {
    pub pointer: String,
    pub message: String,
}
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Search {
    Empty,
    Found(Value),
    Unknown(String),
}
#[derive(Default)]
pub(crate) struct Engine<'a>(Vec<&'a Value>);
impl<'a> Engine<'a> {
    pub(crate) fn new() -> Self {
        Self::default()
    }
    pub(crate) fn load(&mut self, root: &'a Value, reading: Reading) -> Result<Doc, InvalidSchema> {
        Ok(Doc(0))
    }
    pub(crate) fn term(&mut self, doc: Doc, node: &'a Value) -> Term {
        Term::ANY
    }
    pub(crate) fn ref_target(&self, doc: Doc, node: &'a Value) -> Option<(&'a Value, String)> {
        None
    }
    pub(crate) fn ignores_ref_siblings(&self, doc: Doc) -> bool {
        false
    }
    pub(crate) fn fragment(&mut self, schema: &Value) -> Term {
        Term::ANY
    }
    pub(crate) fn not(&self, term: Term) -> Term {
        term
    }
    pub(crate) fn all(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        Term::ANY
    }
    pub(crate) fn any(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        Term::ANY
    }
    pub(crate) fn property(&mut self, name: &str, value: Term) -> Term {
        value
    }
    pub(crate) fn required(&mut self, name: &str) -> Term {
        Term::ANY
    }
    pub(crate) fn other_properties(&mut self, except: &[&str], value: Term) -> Term {
        value
    }
    pub(crate) fn item(&mut self, index: usize, value: Term) -> Term {
        value
    }
    pub(crate) fn items_from(&mut self, index: usize, value: Term) -> Term {
        value
    }
    pub(crate) fn reserve(&mut self) -> Term {
        Term::ANY
    }
    pub(crate) fn define(&mut self, reserved: Term, body: Term) {}
    pub(crate) fn find(&mut self, goal: Term) -> Search {
        Search::Unknown("the search is not written yet".into())
    }
}
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Refusal {
    pub instance_pointer: String,
    pub keyword: String,
    pub message: String,
}
pub(crate) struct Validator;
impl Validator {
    pub(crate) fn new(schema: &Value, reading: Reading) -> Result<Validator, String> {
        Ok(Validator)
    }
    pub(crate) fn accepts(&self, value: &Value) -> Option<bool> {
        None
    }
    pub(crate) fn refusals(&self, value: &Value) -> Vec<Refusal> {
        Vec::new()
    }
}
