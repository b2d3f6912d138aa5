//! From offsets and JSON pointers to lines and columns.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use serde::Serialize;

use super::{MAX_DEPTH, ReadError, Scanner, escape_segment};

/// A place in a text. Both count from 1; columns count UTF-16 units, as SARIF and editors do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// A stretch of text. `end` is just past its last character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Span {
    pub start: Position,
    pub end: Position,
}

impl Position {
    const FIRST: Self = Self { line: 1, column: 1 };

    pub(crate) fn of(text: &str, offset: usize) -> Self {
        Self::FIRST.advanced(text.as_bytes(), 0..offset)
    }

    fn advanced(mut self, bytes: &[u8], over: Range<usize>) -> Self {
        for index in over {
            match bytes[index] {
                b'\r' if bytes.get(index + 1) == Some(&b'\n') => {}
                b'\n' | b'\r' => self = Self { line: self.line + 1, column: 1 },
                0x80..=0xBF => {}
                0xF0.. => self.column += 2,
                _ => self.column += 1,
            }
        }
        self
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}, column {}", self.line, self.column)
    }
}

/// The place of a value, and of its key where it has one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Member {
    pub(crate) start: usize,
    pub(crate) value: Range<usize>,
}

impl Member {
    pub(crate) fn unnamed(value: Range<usize>) -> Self {
        Self { start: value.start, value }
    }

    pub(crate) fn whole(&self) -> Range<usize> {
        self.start..self.value.end
    }
}

/// Finds places in one text. It remembers what it has passed, so many look-ups cost about one.
#[derive(Debug, Default)]
pub(crate) struct Locator {
    /// The position at every `STRIDE` bytes. Line starts would not help in a minified file.
    milestones: Vec<Position>,
    /// The members of the container at an offset, by pointer segment.
    children: BTreeMap<usize, BTreeMap<String, Member>>,
}

const STRIDE: usize = 1024;

impl Locator {
    pub(crate) fn position(&mut self, text: &str, offset: usize) -> Position {
        let bytes = text.as_bytes();
        let nearest = offset / STRIDE;
        while self.milestones.len() <= nearest {
            let end = self.milestones.len() * STRIDE;
            let next = self.milestones.last().map(|last| last.advanced(bytes, end - STRIDE..end));
            self.milestones.push(next.unwrap_or(Position::FIRST));
        }
        self.milestones[nearest].advanced(bytes, nearest * STRIDE..offset)
    }

    pub(crate) fn span(&mut self, text: &str, range: Range<usize>) -> Span {
        Span { start: self.position(text, range.start), end: self.position(text, range.end) }
    }

    /// Follows a JSON pointer from `place` as far as it leads.
    pub(crate) fn follow(&mut self, text: &str, mut place: Member, pointer: &str) -> Member {
        for segment in pointer.split('/').skip(1) {
            let start = place.value.start;
            let children = self
                .children
                .entry(start)
                .or_insert_with(|| children(text, start).unwrap_or_default());
            let Some(child) = children.get(segment) else { break };
            place = child.clone();
        }
        place
    }
}

fn children(text: &str, start: usize) -> Result<BTreeMap<String, Member>, ReadError> {
    let mut found = BTreeMap::new();
    // The text has been read before, so its depth needs no second judgement.
    Scanner::new(text, start).with_extra_levels(MAX_DEPTH, |scanner| match scanner.peek() {
        b'{' => scanner.object(|scanner, key| {
            let member = Member { start: key.start, value: scanner.skip()? };
            found.insert(escape_segment(&key.text()), member);
            Ok(())
        }),
        b'[' => scanner.array(|scanner| {
            found.insert(found.len().to_string(), Member::unnamed(scanner.skip()?));
            Ok(())
        }),
        _ => Ok(()),
    })?;
    Ok(found)
}
