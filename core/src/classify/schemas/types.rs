//! Sets of JSON types, in which whole numbers and fractions are apart.

use std::ops::{BitAnd, BitOr, Sub};

use serde_json::Value;

use crate::classify::wording::list;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Types(u8);

/// In the order in which a type makes a natural example. `number` comes before its subset.
const NAMED: &[(&str, &str, Types)] = &[
    ("string", "a string", Types::STRING),
    ("number", "a number", Types::NUMBER),
    ("integer", "an integer", Types::INTEGER),
    ("boolean", "a boolean", Types::BOOLEAN),
    ("array", "an array", Types::ARRAY),
    ("object", "an object", Types::OBJECT),
    ("null", "null", Types::NULL),
];

impl Types {
    pub(super) const NONE: Self = Self(0);
    const NULL: Self = Self(1);
    const BOOLEAN: Self = Self(2);
    pub(super) const INTEGER: Self = Self(4);
    pub(super) const FRACTION: Self = Self(8);
    const NUMBER: Self = Self(12);
    const STRING: Self = Self(16);
    pub(super) const ARRAY: Self = Self(32);
    pub(super) const OBJECT: Self = Self(64);
    pub(super) const ALL: Self = Self(127);

    /// The types that a `type` keyword names.
    pub(super) fn named(keyword: &Value) -> Self {
        match keyword {
            Value::Array(names) => names.iter().map(Self::named).fold(Self::NONE, Self::bitor),
            _ => NAMED.iter().find(|(name, ..)| keyword == name).map_or(Self::ALL, |it| it.2),
        }
    }

    pub(super) fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::NULL,
            Value::Bool(_) => Self::BOOLEAN,
            Value::Number(_) => Self::NUMBER,
            Value::String(_) => Self::STRING,
            Value::Array(_) => Self::ARRAY,
            Value::Object(_) => Self::OBJECT,
        }
    }

    pub(super) fn of_all(values: &[Value]) -> Self {
        values.iter().map(Self::of).fold(Self::NONE, Self::bitor)
    }

    pub(super) fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub(super) fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// The names for a `type` keyword that allows at least these types.
    pub(super) fn names(self) -> Vec<&'static str> {
        self.entries().map(|(name, ..)| *name).collect()
    }

    /// Such as "a string or null".
    pub(super) fn describe(self) -> String {
        match self {
            Self::ALL => "any value".into(),
            Self::NONE => "no value".into(),
            _ => list(self.entries().map(|(_, phrase, _)| (*phrase).to_owned()), "or"),
        }
    }

    fn entries(self) -> impl Iterator<Item = &'static (&'static str, &'static str, Self)> {
        let fractions = self.meets(Self::FRACTION);
        NAMED.iter().filter(move |(.., types)| match *types {
            Self::NUMBER => fractions,
            Self::INTEGER => !fractions && self.meets(Self::INTEGER),
            _ => self.meets(*types),
        })
    }
}

impl BitOr for Types {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Types {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Types {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
