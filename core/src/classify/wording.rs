//! Small pieces of the sentences in findings.

use serde_json::Value;

use crate::{json, text};

const LISTED_AT_MOST: usize = 6;
const VALUE_CHARACTERS: usize = 60;

pub(super) fn code(text: &str) -> String {
    format!("`{text}`")
}

/// A value as JSON, cut to fit in a sentence.
pub(super) fn brief(value: &Value) -> String {
    text::shorten(&value.to_string(), VALUE_CHARACTERS).into_owned()
}

/// "a", "a and b", "a, b and c"; a long list ends in a count.
pub(super) fn list(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(LISTED_AT_MOST).collect();
    let last = match items.count() {
        0 => shown.pop().unwrap_or_default(),
        more => format!("{more} more"),
    };
    if shown.is_empty() { last } else { format!("{} {conjunction} {last}", shown.join(", ")) }
}

/// The verb for something that is there before, after or both.
pub(super) fn verb(before: bool, after: bool) -> &'static str {
    match (before, after) {
        (false, _) => "was added",
        (_, false) => "was removed",
        _ => "changed",
    }
}

/// Extends a JSON pointer by one key.
pub(super) fn pointer_to(parent: &str, key: &str) -> String {
    [parent, &json::escape_segment(key)].join("/")
}

/// Extends a readable path by one name.
pub(super) fn field_of(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { [parent, name].join(".") }
}
