//! Walks over a tool that remember the way, and spell it out only when a finding needs it.

use std::fmt::Write;

use serde_json::Value;

use crate::classify::{Holds, holds};
use crate::json::escape_segment;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// The way from the top of a tool to one of its parts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Place<'a>(Vec<Step<'a>>);

impl<'a> Place<'a> {
    pub(super) fn of(keys: &[&'a str]) -> Self {
        Self(keys.iter().copied().map(Step::Key).collect())
    }

    pub(super) fn steps(&self) -> &[Step<'a>] {
        &self.0
    }

    pub(super) fn pointer(&self) -> String {
        let mut pointer = String::new();
        for step in &self.0 {
            let _ = match step {
                Step::Key(key) => write!(pointer, "/{}", escape_segment(key)),
                Step::Index(index) => write!(pointer, "/{index}"),
            };
        }
        pointer
    }

    /// The readable path of the parameter or result field, such as `filters[].range`.
    pub(super) fn field(&self) -> String {
        let mut field = String::new();
        for (keyword, name) in self.keywords() {
            match (keyword, name) {
                ("properties" | "$defs" | "definitions", Some(name)) => {
                    field.push_str(if field.is_empty() { "" } else { "." });
                    field.push_str(name);
                }
                ("items" | "prefixItems", _) => field.push_str("[]"),
                _ => {}
            }
        }
        field
    }

    /// Each keyword on the way, with the name under it where the keyword holds named schemas.
    pub(super) fn keywords(&self) -> impl Iterator<Item = (&'a str, Option<&'a str>)> {
        let mut keys = self.0.iter().filter_map(|step| match *step {
            Step::Key(key) => Some(key),
            Step::Index(_) => None,
        });
        std::iter::from_fn(move || {
            let keyword = keys.next()?;
            let is_named = holds(keyword) == Holds::NamedSchemas;
            Some((keyword, is_named.then(|| keys.next()).flatten()))
        })
    }

    pub(super) fn is_in_definitions(&self) -> bool {
        self.keywords().any(|(keyword, _)| matches!(keyword, "$defs" | "definitions"))
    }

    fn within(&mut self, step: Step<'a>, visit: impl FnOnce(&mut Self)) {
        self.0.push(step);
        visit(self);
        self.0.pop();
    }

    /// Visits every key and string in `value`, which lies here.
    pub(super) fn walk_texts(&mut self, value: &'a Value, visit: &mut impl FnMut(&'a str, &Self)) {
        match value {
            Value::String(text) => visit(text, self),
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.within(Step::Index(index), |place| place.walk_texts(item, visit));
                }
            }
            Value::Object(members) => {
                for (key, member) in members {
                    self.within(Step::Key(key), |place| {
                        visit(key, place);
                        place.walk_texts(member, visit);
                    });
                }
            }
            _ => {}
        }
    }

    /// Visits `schema`, which lies here, and every schema in it. It does not follow `$ref`.
    pub(super) fn walk_schemas(
        &mut self,
        schema: &'a Value,
        visit: &mut impl FnMut(&'a Value, &Self),
    ) {
        visit(schema, self);
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            let holds_names = holds(keyword) == Holds::NamedSchemas;
            if !holds_names && holds(keyword) != Holds::Schemas {
                continue;
            }
            self.within(Step::Key(keyword), |place| match value {
                Value::Object(members) if holds_names => {
                    // A list under `dependencies` holds names, not a schema.
                    let is_schema =
                        |member: &Value| keyword != "dependencies" || !member.is_array();
                    for (name, member) in members.iter().filter(|(_, member)| is_schema(member)) {
                        place.within(Step::Key(name), |place| place.walk_schemas(member, visit));
                    }
                }
                Value::Array(items) => {
                    for (index, item) in items.iter().enumerate() {
                        place.within(Step::Index(index), |place| place.walk_schemas(item, visit));
                    }
                }
                _ => place.walk_schemas(value, visit),
            });
        }
    }
}
