//! Why a call from a binding failed, in the shape that JavaScript callers see.

use std::fmt::Display;

use serde::Serialize;

use crate::json::{Position, ReadError};

/// Serializes as `{code, message, input?, line?, column?}`.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    code: Code,
    message: String,
    /// The argument at fault, by its name in the JavaScript API.
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(super) enum Code {
    InvalidInput,
    InvalidOptions,
    InvalidSchema,
    UnknownRule,
}

impl Error {
    pub(super) fn new(code: Code, message: impl Display) -> Self {
        Self { code, message: message.to_string(), input: None, line: None, column: None }
    }

    pub(super) fn options(message: impl Display) -> Self {
        Self::new(Code::InvalidOptions, format_args!("options: {message}"))
    }

    pub(super) fn input(input: &'static str, message: impl Display) -> Self {
        Self::new(Code::InvalidInput, format_args!("{input}: {message}")).blaming(input)
    }

    pub(super) fn unreadable(input: &'static str, error: &ReadError) -> Self {
        Self::input(input, error).at(error.position())
    }

    pub(super) fn blaming(self, input: &'static str) -> Self {
        Self { input: Some(input), ..self }
    }

    pub(super) fn at(self, position: Option<Position>) -> Self {
        let (line, column) = position.map(|position| (position.line, position.column)).unzip();
        Self { line, column, ..self }
    }
}
