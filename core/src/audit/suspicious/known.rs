//! The texts of a tool's old form, so that only the others need reading.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::is_one_plain_word;

/// How often each text occurs.
#[derive(Default)]
pub(super) struct KnownTexts<'a>(FxHashMap<Cow<'a, str>, usize>);

impl<'a> KnownTexts<'a> {
    /// Picks the strings out of JSON, which costs far less than parsing it. A quote in a comment
    /// throws it off, and then some texts are only read again.
    pub(super) fn in_json(json: &'a str) -> Self {
        let mut known = Self(FxHashMap::with_capacity_and_hasher(32, Default::default()));
        let (mut opening, mut escaped, mut has_escape) = (None, 0, false);
        for index in memchr::memchr2_iter(b'"', b'\\', json.as_bytes()) {
            match (json.as_bytes()[index], opening) {
                (_, Some(_)) if index == escaped => {}
                (b'\\', _) => (escaped, has_escape) = (index + 1, true),
                (_, None) => (opening, has_escape) = (Some(index), false),
                (_, Some(start)) => {
                    opening = None;
                    if has_escape {
                        known.add(serde_json::from_str(&json[start..=index]).unwrap_or_default());
                    } else {
                        known.add(Cow::Borrowed(&json[start + 1..index]));
                    }
                }
            }
        }
        known
    }

    fn add(&mut self, text: Cow<'a, str>) {
        if !is_one_plain_word(&text) {
            *self.0.entry(text).or_default() += 1;
        }
    }

    /// Uses up one occurrence of `text`, if one is left.
    pub(super) fn take(&mut self, text: &str) -> bool {
        self.0.get_mut(text).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_string_is_known_as_often_as_it_occurs() {
        let mut known = KnownTexts::in_json(r#"{"a b": ["\"c\"\n", "d\\", "a b"]}"#);
        let taken = ["a b", "a b", "a b", "\"c\"\n", "d\\", ", "].map(|text| known.take(text));
        assert_eq!(taken, [true, true, false, true, true, false]);
    }
}
