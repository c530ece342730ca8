//! Why a request could not be read, and where.

use std::fmt;

use accp_core::Position;

/// The kind of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The body is over [`MAX_REQUEST_BYTES`](crate::MAX_REQUEST_BYTES).
    TooLarge,
    /// The body is not JSON.
    NotJson,
    /// The body is JSON, but not a request of the format.
    NotARequest,
    /// An option has a value that cannot be used.
    InvalidOption,
}

/// A request or an option that cannot be used. It never quotes the request's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    cause: String,
    offset: Option<usize>,
    line_and_column: Option<(u64, u64)>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self {
            kind,
            cause: cause.into(),
            offset: None,
            line_and_column: None,
        }
    }

    pub(crate) fn at(mut self, request: &str, offset: usize) -> Self {
        let position = Position::START.after(&request.as_bytes()[..offset]);
        self.offset = Some(offset);
        self.line_and_column = Some((position.line, position.column));
        self
    }

    /// Puts the path of the part that was being read, such as `messages[3]`, before the cause.
    pub(crate) fn within(mut self, path: impl fmt::Display) -> Self {
        self.cause = format!("{path}: {}", self.cause);
        self
    }

    /// What kind of fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The fault in words, without its line and column.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The byte of the request at which the fault is.
    pub fn offset(&self) -> Option<usize> {
        self.offset
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.cause)?;
        match self.line_and_column {
            Some((line, column)) => write!(out, " (line {line}, column {column})"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}
