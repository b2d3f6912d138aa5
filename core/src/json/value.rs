//! Building values from the scanner's tokens.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::{Literal, ReadError, Scanner};

impl Scanner<'_> {
    /// Builds the next value. Numbers keep all their digits.
    pub(crate) fn value(&mut self) -> Result<Value, ReadError> {
        match self.peek() {
            b'"' => Ok(Value::String(self.string()?.text().into_owned())),
            b'{' => self.map().map(Value::Object),
            b'[' => {
                let mut items = Vec::new();
                self.array(|scanner| scanner.value().map(|item| items.push(item)))?;
                Ok(Value::Array(items))
            }
            _ => match self.scalar()? {
                "null" => Ok(Value::Null),
                "true" => Ok(Value::Bool(true)),
                "false" => Ok(Value::Bool(false)),
                number => number.parse().map(Value::Number).map_err(|_| self.expected("a number")),
            },
        }
    }

    pub(crate) fn map(&mut self) -> Result<Map<String, Value>, ReadError> {
        let mut members = Map::new();
        self.object(|scanner, key| {
            members.insert(key.text().into_owned(), scanner.value()?);
            Ok(())
        })?;
        Ok(members)
    }
}

/// Resolves the escapes of a string that the scanner has checked.
pub(super) fn unescape(raw: &str) -> String {
    let mut text = String::with_capacity(raw.len());
    let mut rest = raw;
    while let Some(backslash) = memchr::memchr(b'\\', rest.as_bytes()) {
        text.push_str(&rest[..backslash]);
        let (character, length) = match rest.as_bytes()[backslash + 1] {
            b'u' => unicode_escape(&rest[backslash..]),
            b'b' => ('\u{8}', 2),
            b'f' => ('\u{C}', 2),
            b'n' => ('\n', 2),
            b'r' => ('\r', 2),
            b't' => ('\t', 2),
            itself => (char::from(itself), 2),
        };
        text.push(character);
        rest = &rest[backslash + length..];
    }
    text + rest
}

/// The character that one `\u` escape or a pair of them stands for, and their length.
fn unicode_escape(text: &str) -> (char, usize) {
    const LENGTH: usize = r"\u0000".len();
    let unit = |index: usize| {
        let digits = text.get(index * LENGTH..(index + 1) * LENGTH)?.strip_prefix(r"\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    match char::decode_utf16((0..2).map_while(unit)).next() {
        Some(Ok(character)) => (character, character.len_utf16() * LENGTH),
        // JavaScript servers cut descriptions in the middle of an emoji.
        _ => (char::REPLACEMENT_CHARACTER, LENGTH),
    }
}

/// Moves past one value, and collects each key that its object has already used.
pub(crate) fn repeated_keys<'a>(
    scanner: &mut Scanner<'a>,
    found: &mut Vec<Literal<'a>>,
) -> Result<(), ReadError> {
    let mut seen = BTreeSet::new();
    match scanner.peek() {
        b'{' => scanner.object(|scanner, key| {
            if !seen.insert(key.text()) {
                found.push(key);
            }
            repeated_keys(scanner, found)
        }),
        b'[' => scanner.array(|scanner| repeated_keys(scanner, found)),
        _ => scanner.skip().map(drop),
    }
}

pub(crate) fn depth_exceeds(value: &Value, levels: usize) -> bool {
    let too_deep = |child| depth_exceeds(child, levels - 1);
    match value {
        Value::Array(items) => levels == 0 || items.iter().any(too_deep),
        Value::Object(members) => levels == 0 || members.values().any(too_deep),
        _ => false,
    }
}

/// A value's type for a message, such as "an array".
pub(crate) fn kind_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "an array",
        Value::Object(_) => "an object",
    }
}
