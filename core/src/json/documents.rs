//! Finds the JSON values among log lines, prose and Markdown fences.
//!
//! Text that only resembles JSON is passed over. JSON that is damaged must not be: its intact
//! parts would be read as values of their own, and the file as less than it holds.

use std::ops::Range;

use memchr::memmem;

use super::{ErrorKind, ReadError, Scanner};

const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// Calls `read` at each object or array, and `keep` with what it read once that proved whole.
///
/// Damaged JSON inside a log line is an error only where it holds one of `marks`.
pub(crate) fn each_document<'a, T>(
    text: &'a str,
    marks: &[&str],
    mut read: impl FnMut(&mut Scanner<'a>) -> Result<T, ReadError>,
    mut keep: impl FnMut(T, Place) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    refuse_merge_conflict(text)?;
    let is_marked =
        |range: Range<usize>| marks.iter().any(|mark| text[range.clone()].contains(mark));
    // The fault in something like `{name: 1}`, which is the cause if nothing better turns up.
    let mut near_miss = None;
    let mut found = false;
    let mut offset = 0;
    while let Some(start) = next_opener(text, offset)? {
        let leads = starts_line(text, start);
        let mut scanner = Scanner::new(text, start);
        match read(&mut scanner) {
            Ok(document) => {
                offset = scanner.offset();
                if !continues_as_json(&mut scanner) {
                    let alone = leads && ends_line(text, offset);
                    found |= alone || is_marked(start..offset);
                    keep(document, Place { range: start..offset, alone })?;
                } else if leads || is_marked(start..offset) {
                    return Err(near_miss.unwrap_or_else(|| unbalanced(scanner.offset())));
                }
            }
            Err(error) => {
                let fault = error.offset().unwrap_or(start);
                let passed = &text[start + 1..fault.max(start + 1)];
                let is_json = opens_json(&text[start..]);
                offset = if is_json { line_end(text, start) } else { start + 1 };
                let is_damaged =
                    if is_json { leads || is_marked(start..offset) } else { fault == text.len() };
                if is_damaged || is_beyond_noise(&error, passed, &text[fault..]) {
                    return Err(error);
                }
                if leads && (text[start..].starts_with('{') || passed.contains(LINE_ENDS)) {
                    near_miss.get_or_insert(error);
                }
            }
        }
    }
    near_miss.filter(|_| !found).map_or(Ok(()), Err)
}

/// Whether a fault is one that the brackets of a log line do not cause.
fn is_beyond_noise(error: &ReadError, passed: &str, rest: &str) -> bool {
    let spans_lines = passed.contains(LINE_ENDS) && !passed.trim().is_empty();
    error.kind() != ErrorKind::Syntax || spans_lines || rest.starts_with("/*")
}

pub(crate) struct Place {
    pub(crate) range: Range<usize>,
    /// Whether it shares no line with other text.
    pub(crate) alone: bool,
}

/// The offset of the one value in a file.
pub(crate) fn sole_document(text: &str) -> Result<usize, ReadError> {
    let mut scanner = Scanner::new(text, 0);
    if scanner.at_end() {
        return Err(ReadError::new(ErrorKind::Syntax, "it is empty; expected JSON"));
    }
    let start = scanner.offset();
    let Err(as_a_whole) = scanner.skip().and_then(|_| scanner.end()) else { return Ok(start) };
    let mut sole = None;
    each_document(text, &[], Scanner::skip, |_, place| {
        if place.alone && sole.replace(place.range.start).is_some() {
            let message = "a second JSON value starts here; the file must hold only one";
            return Err(ReadError::new(ErrorKind::Syntax, message).at(place.range.start));
        }
        Ok(())
    })?;
    sole.or_else(|| fenced_scalar(text, start)).ok_or(as_a_whole)
}

/// `true` and `false` are schemas too, but are told from prose only by a fence around them.
fn fenced_scalar(text: &str, start: usize) -> Option<usize> {
    let mut scanner = Scanner::new(text, line_end(text, start));
    let value = scanner.skip().ok()?;
    (text[start..].starts_with("```") && text[value.end..].trim() == "```").then_some(value.start)
}

/// The next `{` or `[` that starts a line, or that opens JSON in the middle of one.
fn next_opener(text: &str, mut offset: usize) -> Result<Option<usize>, ReadError> {
    loop {
        let mut scanner = Scanner::new(text, offset);
        if scanner.at_end() {
            return Ok(None);
        }
        offset = scanner.offset();
        if text[offset..].starts_with("/*") {
            return Err(scanner.expected("a value"));
        }
        for (index, byte) in text.bytes().enumerate().skip(offset) {
            offset = index + 1;
            match byte {
                b'\n' | b'\r' => break,
                b'{' | b'[' if starts_line(text, index) || opens_json(&text[index..]) => {
                    return Ok(Some(index));
                }
                _ => {}
            }
        }
    }
}

/// Whether a text starts with `{"` or `[{"`, as the brackets of a log line do not.
fn opens_json(text: &str) -> bool {
    let text = text.strip_prefix('[').unwrap_or(text).trim_start();
    text.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

/// Whether what follows a value shows it to be a part of a larger one.
fn continues_as_json(scanner: &mut Scanner<'_>) -> bool {
    let end = scanner.offset();
    let text = scanner.text();
    // Only blanks are passed, so that a long comment is not searched again for each value.
    let next = text.len() - text[end..].trim_start().len();
    *scanner = Scanner::new(text, next);
    match text.as_bytes().get(next) {
        Some(b',' | b']' | b'}') => true,
        Some(b'"') => scanner.string().is_ok() && text[scanner.offset()..].starts_with(':'),
        _ => false,
    }
}

fn unbalanced(offset: usize) -> ReadError {
    let message = "invalid JSON: it goes on after the value is closed; \
                   a bracket is missing or extra, or the start of the file is cut off";
    ReadError::new(ErrorKind::Syntax, message).at(offset)
}

fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\u{A0}' | '\u{FEFF}')
}

fn starts_line(text: &str, offset: usize) -> bool {
    let before = text[..offset].trim_end_matches(is_blank);
    before.is_empty() || before.ends_with(LINE_ENDS) || before.ends_with("*/")
}

fn ends_line(text: &str, offset: usize) -> bool {
    let after = text[offset..].trim_start_matches(is_blank);
    // Old DOS tools end a file with Ctrl-Z.
    after.is_empty() || after.starts_with(['\n', '\r', '/', '`', '\0', '\u{1A}'])
}

fn line_end(text: &str, offset: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[offset..]).map_or(text.len(), |end| offset + end)
}

fn refuse_merge_conflict(text: &str) -> Result<(), ReadError> {
    let marker = |marker: &'static str| {
        memmem::find_iter(text.as_bytes(), marker)
            .find(|&offset| offset == 0 || text.as_bytes()[offset - 1] == b'\n')
    };
    let Some(offset) = marker("<<<<<<<").filter(|_| marker("=======").is_some()) else {
        return Ok(());
    };
    let message = "it holds merge conflict markers; finish the merge, \
                   or take one side with `git checkout --ours` or `--theirs`";
    Err(ReadError::new(ErrorKind::MergeConflict, message).at(offset))
}
