//! Sets of characters.

use std::sync::LazyLock;

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

pub(super) const DIGIT: &[(char, char)] = &[('0', '9')];
pub(super) const WORD: &[(char, char)] = &[('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')];
pub(super) const LINE_BREAK: &[(char, char)] =
    &[('\n', '\n'), ('\r', '\r'), ('\u{2028}', '\u{2029}')];
pub(super) const SPACE: &[(char, char)] = &[
    ('\t', '\r'),
    (' ', ' '),
    ('\u{a0}', '\u{a0}'),
    ('\u{1680}', '\u{1680}'),
    ('\u{2000}', '\u{200a}'),
    ('\u{2028}', '\u{2029}'),
    ('\u{202f}', '\u{202f}'),
    ('\u{205f}', '\u{205f}'),
    ('\u{3000}', '\u{3000}'),
    ('\u{feff}', '\u{feff}'),
];

pub(super) fn set(ranges: &[(char, char)]) -> ClassUnicode {
    ClassUnicode::new(ranges.iter().map(|&(first, last)| ClassUnicodeRange::new(first, last)))
}

pub(super) fn any_char() -> ClassUnicode {
    set(&[('\0', char::MAX)])
}

/// The characters in a range of code points. No string holds a lone surrogate.
pub(super) fn between(first: u32, last: u32) -> ClassUnicode {
    let first = char::from_u32(first).unwrap_or('\u{e000}');
    let last = char::from_u32(last).unwrap_or('\u{d7ff}');
    if first <= last { set(&[(first, last)]) } else { ClassUnicode::empty() }
}

pub(super) fn negated_if(negated: bool, mut class: ClassUnicode) -> ClassUnicode {
    if negated {
        let excluded = std::mem::replace(&mut class, any_char());
        class.difference(&excluded);
    }
    class
}

/// A set from the tables of `regex-syntax`, such as `\p{Greek}` or `[[:alpha:]]`.
pub(super) fn named(spelling: &str) -> Option<ClassUnicode> {
    match regex_syntax::parse(spelling).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(class)) => Some(class),
        // A class of one character, such as `\p{Zl}`.
        HirKind::Literal(only) => {
            str::from_utf8(&only.0).ok()?.chars().next().map(|letter| set(&[(letter, letter)]))
        }
        _ => None,
    }
}

/// Adds the other cases of each letter, and says how much work that was.
pub(super) fn fold_case(class: &mut ClassUnicode) -> usize {
    static CASED: LazyLock<ClassUnicode> =
        LazyLock::new(|| named(r"\p{Changes_When_Casemapped}").expect("the table is built in"));
    // Folding visits every code point of a range.
    let mut letters = class.clone();
    letters.intersect(&CASED);
    letters.case_fold_simple();
    class.union(&letters);
    16 + letters.iter().map(ClassUnicodeRange::len).sum::<usize>()
}

pub(super) fn contains(class: &ClassUnicode, letter: char) -> bool {
    let after = class.ranges().partition_point(|range| range.end() < letter);
    class.ranges().get(after).is_some_and(|range| range.start() <= letter)
}
