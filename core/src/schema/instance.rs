//! JSON values as the search sees them: cheap to clone, and equal as JSON Schema defines it.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;

use super::decimal::Decimal;

/// The deepest value that is read or built.
pub(super) const MAX_DEPTH: usize = 128;
/// The longest string that is built.
pub(super) const MAX_LENGTH: usize = 2_000_000;
/// The most items or properties in an array or object that is built.
pub(super) const MAX_MEMBERS: usize = 200_000;
/// The heaviest value that is built. Weight follows memory: a byte of text weighs 1.
const MAX_WEIGHT: usize = 6_000_000;
const VALUE_WEIGHT: usize = 6;
const OBJECT_WEIGHT: usize = 64;

/// The six JSON types. An integer is a number that is a multiple of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    String,
    Number,
    Boolean,
    Object,
    Array,
    Null,
}

impl Kind {
    /// In the order in which they make natural examples.
    pub(super) const ALL: [Kind; 6] =
        [Kind::String, Kind::Number, Kind::Boolean, Kind::Object, Kind::Array, Kind::Null];

    pub(super) fn named(name: &str) -> Option<Kind> {
        Some(match name {
            "string" => Kind::String,
            "number" | "integer" => Kind::Number,
            "boolean" => Kind::Boolean,
            "object" => Kind::Object,
            "array" => Kind::Array,
            "null" => Kind::Null,
            _ => return None,
        })
    }
}

/// A set of kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Kinds(u8);

impl Kinds {
    pub(super) const NONE: Kinds = Kinds(0);
    pub(super) const ALL: Kinds = Kinds(0b11_1111);

    pub(super) fn only(kind: Kind) -> Kinds {
        Kinds(1 << kind as u8)
    }

    pub(super) fn has(self, kind: Kind) -> bool {
        self.0 & Kinds::only(kind).0 != 0
    }

    pub(super) fn union(self, other: Kinds) -> Kinds {
        Kinds(self.0 | other.0)
    }

    pub(super) fn complement(self) -> Kinds {
        Kinds(self.0 ^ Kinds::ALL.0)
    }
}

impl FromIterator<Kind> for Kinds {
    fn from_iter<I: IntoIterator<Item = Kind>>(kinds: I) -> Self {
        kinds.into_iter().map(Kinds::only).fold(Kinds::NONE, Kinds::union)
    }
}

pub(super) type Name = Rc<str>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Instance {
    Null,
    Boolean(bool),
    Number(Rc<Decimal>),
    String(Name),
    Array(Rc<[Instance]>),
    Object(Rc<BTreeMap<Name, Instance>>),
}

impl Instance {
    /// `None` if it holds a number or a nesting beyond our limits.
    pub(super) fn from_json(value: &Value) -> Option<Instance> {
        Self::read(value, MAX_DEPTH)
    }

    fn read(value: &Value, levels: usize) -> Option<Instance> {
        let child = |value| Self::read(value, levels.checked_sub(1)?);
        Some(match value {
            Value::Null => Instance::Null,
            Value::Bool(flag) => Instance::Boolean(*flag),
            Value::Number(number) => Instance::Number(Decimal::from_json(number)?.into()),
            Value::String(text) => Instance::String(text.as_str().into()),
            Value::Array(items) => Instance::Array(items.iter().map(child).collect::<Option<_>>()?),
            Value::Object(members) => {
                let members =
                    members.iter().map(|(name, value)| Some((name.as_str().into(), child(value)?)));
                Instance::Object(Rc::new(members.collect::<Option<_>>()?))
            }
        })
    }

    pub(super) fn to_json(&self) -> Value {
        match self {
            Instance::Null => Value::Null,
            Instance::Boolean(flag) => Value::Bool(*flag),
            Instance::Number(number) => Value::Number(number.to_json()),
            Instance::String(text) => Value::String(text.to_string()),
            Instance::Array(items) => items.iter().map(Instance::to_json).collect(),
            Instance::Object(members) => {
                members.iter().map(|(name, value)| (name.to_string(), value.to_json())).collect()
            }
        }
    }

    pub(super) fn kind(&self) -> Kind {
        match self {
            Instance::Null => Kind::Null,
            Instance::Boolean(_) => Kind::Boolean,
            Instance::Number(_) => Kind::Number,
            Instance::String(_) => Kind::String,
            Instance::Array(_) => Kind::Array,
            Instance::Object(_) => Kind::Object,
        }
    }

    pub(super) fn as_name(&self) -> Option<&Name> {
        match self {
            Instance::String(text) => Some(text),
            _ => None,
        }
    }

    /// The number of code points, items or properties.
    pub(super) fn size(&self) -> usize {
        match self {
            Instance::String(text) => text.chars().count(),
            Instance::Array(items) => items.len(),
            Instance::Object(members) => members.len(),
            _ => 0,
        }
    }

    /// Shared by the clones of this value, and by no other value that is alive.
    pub(super) fn identity(&self) -> usize {
        match self {
            Instance::Null => 2,
            Instance::Boolean(flag) => usize::from(*flag),
            Instance::Number(number) => Rc::as_ptr(number).addr(),
            Instance::String(text) => Rc::as_ptr(text).addr(),
            Instance::Array(items) => Rc::as_ptr(items).addr(),
            Instance::Object(members) => Rc::as_ptr(members).addr(),
        }
    }

    /// The steps that one pass over this value costs.
    pub(super) fn cost(&self) -> usize {
        self.weight().unwrap_or(MAX_WEIGHT) / VALUE_WEIGHT
    }

    /// The weight once written out, or `None` past the limits. Parts are shared in memory, so a
    /// small value can stand for an enormous text.
    pub(super) fn weight(&self) -> Option<usize> {
        self.add_weight(0, MAX_DEPTH)
    }

    fn add_weight(&self, before: usize, levels: usize) -> Option<usize> {
        let own = before + VALUE_WEIGHT;
        let total = match self {
            Instance::String(text) => own + text.len(),
            Instance::Array(items) => items
                .iter()
                .try_fold(own, |sum, item| item.add_weight(sum, levels.checked_sub(1)?))?,
            Instance::Object(members) => {
                members.iter().try_fold(own + OBJECT_WEIGHT, |sum, (name, value)| {
                    value.add_weight(sum + name.len(), levels.checked_sub(1)?)
                })?
            }
            _ => own,
        };
        (total <= MAX_WEIGHT).then_some(total)
    }
}
