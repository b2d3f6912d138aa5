//! The keywords of each draft, and the shape that each one's value must have.

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::schema::Reading;
use crate::schema::decimal::Decimal;
use crate::schema::instance::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::schema) enum Draft {
    V4,
    V6,
    V7,
    V2019,
    V2020,
}

impl Draft {
    /// The draft that a `$schema` value names.
    pub(super) fn named(uri: &str) -> Option<Draft> {
        let (_, address) = uri.trim_end_matches('#').split_once("://")?;
        Some(match address.strip_prefix("json-schema.org/")? {
            "draft-04/schema" => Draft::V4,
            "draft-06/schema" => Draft::V6,
            "draft-07/schema" => Draft::V7,
            "draft/2019-09/schema" => Draft::V2019,
            "draft/2020-12/schema" | "schema" => Draft::V2020,
            _ => return None,
        })
    }

    pub(in crate::schema) fn uri(self) -> &'static str {
        match self {
            Draft::V4 => "http://json-schema.org/draft-04/schema#",
            Draft::V6 => "http://json-schema.org/draft-06/schema#",
            Draft::V7 => "http://json-schema.org/draft-07/schema#",
            Draft::V2019 => "https://json-schema.org/draft/2019-09/schema",
            Draft::V2020 => "https://json-schema.org/draft/2020-12/schema",
        }
    }

    pub(in crate::schema) fn ignores_ref_siblings(self) -> bool {
        self <= Draft::V7
    }

    pub(in crate::schema) fn id_keyword(self) -> &'static str {
        if self == Draft::V4 { "id" } else { "$id" }
    }

    /// `None` for a word that means nothing in this draft.
    pub(in crate::schema) fn shape_of(self, keyword: &str) -> Option<Shape> {
        use Draft::{V4, V6, V7, V2019, V2020};
        let (drafts, shape) = match keyword {
            "type" => (V4..=V2020, Shape::Types),
            "enum" => (V4..=V2020, Shape::List),
            "const" => (V6..=V2020, Shape::Anything),
            "minimum" | "maximum" => (V4..=V2020, Shape::Number),
            "exclusiveMinimum" | "exclusiveMaximum" if self == V4 => (V4..=V4, Shape::Flag),
            "exclusiveMinimum" | "exclusiveMaximum" => (V6..=V2020, Shape::Number),
            "multipleOf" => (V4..=V2020, Shape::Divisor),
            "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties"
            | "maxProperties" => (V4..=V2020, Shape::Count),
            "minContains" | "maxContains" => (V2019..=V2020, Shape::Count),
            "uniqueItems" => (V4..=V2020, Shape::Flag),
            "required" => (V4..=V2020, Shape::Names),
            "dependentRequired" => (V2019..=V2020, Shape::NamesByName),
            "dependencies" => (V4..=V7, Shape::Dependencies),
            "not" | "additionalProperties" => (V4..=V2020, Shape::Schema),
            "additionalItems" => (V4..=V2019, Shape::Schema),
            "contains" | "propertyNames" => (V6..=V2020, Shape::Schema),
            "if" | "then" | "else" => (V7..=V2020, Shape::Schema),
            "unevaluatedItems" | "unevaluatedProperties" => (V2019..=V2020, Shape::Schema),
            "items" if self == V2020 => (V2020..=V2020, Shape::Schema),
            "items" => (V4..=V2019, Shape::SchemaOrSchemas),
            "prefixItems" => (V2020..=V2020, Shape::Schemas),
            "allOf" | "anyOf" | "oneOf" => (V4..=V2020, Shape::Schemas),
            "properties" | "patternProperties" | "definitions" => (V4..=V2020, Shape::SchemaByName),
            "$defs" | "dependentSchemas" => (V2019..=V2020, Shape::SchemaByName),
            "$ref" | "pattern" => (V4..=V2020, Shape::Text),
            "$recursiveRef" => (V2019..=V2019, Shape::Text),
            "$recursiveAnchor" => (V2019..=V2019, Shape::Flag),
            "$dynamicRef" | "$dynamicAnchor" => (V2020..=V2020, Shape::Text),
            "$anchor" => (V2019..=V2020, Shape::Text),
            "id" => (V4..=V4, Shape::TextNote),
            "$id" => (V6..=V2020, Shape::TextNote),
            "$schema" | "title" | "description" | "format" => (V4..=V2020, Shape::TextNote),
            "$comment" | "contentEncoding" | "contentMediaType" => (V7..=V2020, Shape::TextNote),
            "readOnly" | "writeOnly" => (V7..=V2020, Shape::FlagNote),
            "deprecated" => (V2019..=V2020, Shape::FlagNote),
            "examples" => (V6..=V2020, Shape::ListNote),
            _ => return None,
        };
        drafts.contains(&self).then_some(shape)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::schema) enum Shape {
    Schema,
    Schemas,
    SchemaOrSchemas,
    SchemaByName,
    /// For each name, a schema or a list of names.
    Dependencies,
    Types,
    Names,
    NamesByName,
    Number,
    Divisor,
    Count,
    Flag,
    Text,
    List,
    Anything,
    /// A malformed note in a tool's schema is passed over, so that the rest is still compared.
    TextNote,
    FlagNote,
    ListNote,
}

impl Shape {
    pub(in crate::schema) fn is_note(self) -> bool {
        matches!(self, Shape::TextNote | Shape::FlagNote | Shape::ListNote)
    }

    /// Checks all but the subschemas. The error says what was expected.
    pub(super) fn check(self, value: &Value, reading: Reading) -> Result<(), &'static str> {
        if self.is_note() && reading == Reading::Tool {
            return Ok(());
        }
        let names = |value: &Value| is_list_of_names(value, reading);
        let all_members = |test: &dyn Fn(&Value) -> bool| {
            value.as_object().is_some_and(|members| members.values().all(test))
        };
        let filled = value.as_array().is_some_and(|list| !list.is_empty());
        let (fits, expected) = match self {
            Shape::Schema | Shape::SchemaOrSchemas | Shape::Anything => return Ok(()),
            Shape::Schemas => (filled, "a list of one or more schemas"),
            Shape::SchemaByName => (value.is_object(), "an object whose values are schemas"),
            Shape::Dependencies => (
                all_members(&|member| !member.is_array() || names(member)),
                "an object whose values are schemas or lists of distinct names",
            ),
            Shape::Types => (
                (value.is_string() || filled && names(value))
                    && type_names(value).all(|name| Kind::named(name).is_some()),
                "string, number, integer, boolean, object, array or null, or a list of these",
            ),
            Shape::Names => (names(value), "a list of distinct property names"),
            Shape::NamesByName => {
                (all_members(&names), "an object whose values are lists of distinct names")
            }
            Shape::Number => (value.is_number(), "a number"),
            Shape::Divisor => (is_number(value, Decimal::is_positive), "a number above zero"),
            Shape::Count => (
                is_number(value, |count| count.is_integer() && !count.is_negative()),
                "a whole number, zero or more",
            ),
            Shape::Flag | Shape::FlagNote => (value.is_boolean(), "true or false"),
            Shape::Text | Shape::TextNote => (value.is_string(), "a string"),
            Shape::List | Shape::ListNote => (value.is_array(), "a list"),
        };
        if fits { Ok(()) } else { Err(expected) }
    }

    /// The subschemas in a keyword's value, each with the way to it.
    pub(in crate::schema) fn subschemas(
        self,
        value: &Value,
    ) -> impl Iterator<Item = (Step<'_>, &Value)> {
        let (mut single, mut list, mut members) = (None, None, None);
        match (self, value) {
            (Shape::Schemas | Shape::SchemaOrSchemas, Value::Array(items)) => list = Some(items),
            (Shape::Schema | Shape::SchemaOrSchemas, _) => single = Some((Step::Itself, value)),
            (Shape::SchemaByName | Shape::Dependencies, Value::Object(map)) => members = Some(map),
            _ => {}
        }
        let list = list.into_iter().flatten().enumerate().map(|(at, item)| (Step::Index(at), item));
        let members = (members.into_iter().flatten())
            .filter(move |(_, member)| !(self == Shape::Dependencies && member.is_array()))
            .map(|(name, member)| (Step::Name(name), member));
        single.into_iter().chain(list).chain(members)
    }
}

/// The way from a keyword's value to one of its subschemas.
#[derive(Clone, Copy)]
pub(in crate::schema) enum Step<'a> {
    Itself,
    Index(usize),
    Name(&'a str),
}

/// The names in the value of `type`.
pub(in crate::schema) fn type_names(value: &Value) -> impl Iterator<Item = &str> {
    let names = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    names.iter().filter_map(Value::as_str)
}

fn is_list_of_names(value: &Value, reading: Reading) -> bool {
    let mut seen = FxHashSet::default();
    let mut is_fresh = |name| reading == Reading::Tool || seen.insert(name);
    value.as_array().is_some_and(|list| list.iter().all(|n| n.as_str().is_some_and(&mut is_fresh)))
}

/// A number too large to compute with passes: it becomes an opaque term.
fn is_number(value: &Value, test: impl Fn(&Decimal) -> bool) -> bool {
    value.as_number().is_some_and(|number| Decimal::from_json(number).is_none_or(|n| test(&n)))
}
