//! The one error of every reader.

use std::fmt;

use super::{MAX_BYTES, MAX_DEPTH, MAX_PAGES, MAX_TOOLS, Position};

/// Why a file could not be read. It displays the place, the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError(Box<Details>);

// Boxed, so that the scanner's results fit in registers.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    offset: Option<usize>,
    position: Option<Position>,
}

/// What sort of fault a [`ReadError`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Not text, not JSON, or cut short.
    Syntax,
    /// JSON, but not what this kind of file holds.
    Content,
    /// Past one of the stated limits.
    Limit,
    /// It holds the markers of an unfinished merge.
    MergeConflict,
    /// A lockfile from a later release.
    NewerFormat,
}

impl ReadError {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), offset: None, position: None }))
    }

    pub(crate) fn content(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Content, message)
    }

    /// The error for input past [`MAX_BYTES`], for callers that know the size before reading.
    #[doc(hidden)]
    pub fn too_large() -> Self {
        let limit = MAX_BYTES >> 20;
        Self::new(ErrorKind::Limit, format!("larger than the limit of {limit} MiB"))
    }

    pub(crate) fn too_deep() -> Self {
        let message = format!("JSON nesting is deeper than the limit of {MAX_DEPTH} levels");
        Self::new(ErrorKind::Limit, message)
    }

    pub(crate) fn too_many_tools() -> Self {
        let limit = MAX_TOOLS / 1000;
        Self::new(ErrorKind::Limit, format!("more than the limit of {limit},000 tools"))
    }

    pub(crate) fn too_many_pages() -> Self {
        let limit = MAX_PAGES / 1000;
        Self::new(ErrorKind::Limit, format!("more than the limit of {limit},000 pages"))
    }

    pub(crate) fn at(mut self, offset: usize) -> Self {
        self.0.offset = Some(offset);
        self
    }

    /// Turns the offset into a line and column. That costs a pass, so it is done once, last.
    pub(crate) fn placed_in(mut self, text: &str) -> Self {
        self.0.position = self.0.offset.map(|offset| Position::of(text, offset));
        self
    }

    pub(crate) fn offset(&self) -> Option<usize> {
        self.0.offset
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause and the remedy, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn position(&self) -> Option<Position> {
        self.0.position
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(position) = self.0.position {
            write!(formatter, "{position}: ")?;
        }
        formatter.write_str(&self.0.message)
    }
}

impl std::error::Error for ReadError {}

/// Untrusted text for a message: in quotes, short, and with controls escaped.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 200;
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("{:?}…", &text[..cut]),
        None => format!("{text:?}"),
    }
}
