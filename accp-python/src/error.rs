//! Turns Rust's errors into the exceptions of `accp.errors`: [`Raise::raise`], or [`Exception`] by hand.

use accp_core::{Error, ErrorCode, ErrorKind, Position};
use accp_host::schemas::SchemaError;
use accp_host::{fold, session};
use pyo3::prelude::*;

/// An exception that has not been made yet.
pub(crate) struct Exception {
    class: &'static str,
    code: ErrorCode,
    words: String,
    place: Place,
}

enum Place {
    Unknown,
    Text {
        offset: usize,
        position: Position,
    },
    /// A JSON Pointer into the value that was being written.
    Path(String),
}

impl Exception {
    pub(crate) fn new(kind: ErrorKind, words: impl Into<String>) -> Self {
        // A buffer that is too small has no code, and gets here only if it could not grow.
        let code = kind.code().unwrap_or(ErrorCode::LIMIT_EXCEEDED);
        Self {
            class: class_of(kind, code),
            code,
            words: words.into(),
            place: Place::Unknown,
        }
    }

    /// `error`, at its place in `input`. The offset counts characters if Python gave a `str`.
    pub(crate) fn in_text(error: Error, input: &[u8], is_str: bool) -> Self {
        let mut exception = Self::from(error);
        if let Some(before) = error.offset().and_then(|offset| input.get(..offset)) {
            let offset = match is_str {
                true => String::from_utf8_lossy(before).chars().count(),
                false => before.len(),
            };
            let position = Position::START.after(before);
            exception.place = Place::Text { offset, position };
        }
        exception
    }

    /// Moves the place one container further in, as the error passes outwards through it.
    pub(crate) fn within(mut self, step: &str) -> Self {
        let mut path = format!("/{}", step.replace('~', "~0").replace('/', "~1"));
        if let Place::Path(inner) = &self.place {
            path.push_str(inner);
        }
        self.place = Place::Path(path);
        self
    }

    fn make(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let Self { code, words, .. } = &self;
        let message = match &self.place {
            Place::Unknown => format!("{code}: {words}"),
            Place::Text { position, .. } => {
                let Position { line, column, .. } = position;
                format!("{code}: {words} at line {line}, column {column}")
            }
            Place::Path(path) => format!("{code}: {words} at {path}"),
        };
        let class = py.import("accp.errors")?.getattr(self.class)?;
        let exception = class.call1((message,))?;
        exception.setattr("code", code.to_string())?;
        match self.place {
            Place::Unknown => {}
            Place::Text { offset, position } => {
                exception.setattr("offset", offset)?;
                exception.setattr("line", position.line)?;
                exception.setattr("column", position.column)?;
            }
            Place::Path(path) => exception.setattr("path", path)?,
        }
        Ok(exception)
    }
}

fn class_of(kind: ErrorKind, code: ErrorCode) -> &'static str {
    match (kind, code) {
        (ErrorKind::Storage | ErrorKind::StorageFull, _) => "StorageError",
        (ErrorKind::WrongType, _) => "WrongTypeError",
        (ErrorKind::InvalidSchema, _) => "SchemaError",
        (_, ErrorCode::UNKNOWN_SCHEMA | ErrorCode::REGISTRY_MISMATCH) => "SchemaError",
        (_, ErrorCode::PARSE_ERROR | ErrorCode::INVALID_INTENT) => "ParseError",
        (_, ErrorCode::LIMIT_EXCEEDED) => "LimitError",
        (_, ErrorCode::TYPE_MISMATCH) => "InvalidValueError",
        (_, ErrorCode::REF_NOT_FOUND | ErrorCode::REF_EXPIRED) => "UnresolvedReferenceError",
        (_, ErrorCode::TIMEOUT | ErrorCode::DUPLICATE | ErrorCode::POLICY_DENIED) => "RefusedError",
        (_, ErrorCode::TOOL_NOT_FOUND) => "ToolNotFoundError",
        (_, ErrorCode::TOOL_EXEC_FAILED) => "ToolError",
        _ => "AccpError",
    }
}

impl From<Exception> for PyErr {
    #[cold]
    fn from(exception: Exception) -> Self {
        Python::attach(|py| {
            exception
                .make(py)
                .map_or_else(|error| error, Self::from_value)
        })
    }
}

impl From<Error> for Exception {
    fn from(error: Error) -> Self {
        Self::new(error.kind(), error.cause().to_string())
    }
}

impl From<session::Error> for Exception {
    fn from(error: session::Error) -> Self {
        match error {
            session::Error::Protocol(error) => error.into(),
            _ => Self::new(error.kind(), error.to_string()),
        }
    }
}

impl From<SchemaError> for Exception {
    fn from(error: SchemaError) -> Self {
        let kind = match error.is_io() {
            true => ErrorKind::Storage,
            false => ErrorKind::InvalidSchema,
        };
        // Some of these start with their code, which an exception adds to all.
        let words = error.to_string();
        let code = format!("{}: ", ErrorCode::TYPE_MISMATCH);
        Self::new(kind, words.strip_prefix(&code).unwrap_or(&words))
    }
}

impl From<fold::Error> for Exception {
    /// Its line and column are left out: they are in JSON that the caller has never seen.
    fn from(error: fold::Error) -> Self {
        let kind = match error.kind() {
            fold::ErrorKind::TooLarge => ErrorKind::TooLarge,
            _ => ErrorKind::InvalidValue,
        };
        Self::new(kind, error.cause())
    }
}

/// Lets `?` raise an error of the other crates.
pub(crate) trait Raise<T> {
    fn raise(self) -> PyResult<T>;
}

impl<T, E: Into<Exception>> Raise<T> for Result<T, E> {
    #[inline]
    fn raise(self) -> PyResult<T> {
        self.map_err(|error| PyErr::from(error.into()))
    }
}

/// Says that `found` is not what was `expected`.
pub(crate) fn wrong_type(expected: &str, found: &Bound<'_, PyAny>) -> Exception {
    let words = format!("{expected}, not {}", type_name(found));
    Exception::new(ErrorKind::WrongType, words)
}

pub(crate) fn type_name(object: &Bound<'_, PyAny>) -> String {
    let name = object.get_type().name();
    name.map_or("this type".into(), |name| format!("`{name}`"))
}
