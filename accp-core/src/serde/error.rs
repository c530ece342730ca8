//! An error that can also hold the words of a `Serialize` or `Deserialize` impl.

use core::fmt::{self, Write};

use serde::{de, ser};

use crate::{Error, ErrorKind, Value};

#[cfg(feature = "alloc")]
type Reason = alloc::string::String;
#[cfg(not(feature = "alloc"))]
// Any longer, and clippy warns of a large error in each function that returns one.
type Reason = heapless::String<55, u8>;

/// A codec [`Error`], with the reason that a type gave for it. `?` turns either into the other.
#[derive(Clone, PartialEq, Eq)]
pub struct SerdeError {
    error: Error,
    reason: Reason,
}

impl SerdeError {
    #[cold]
    fn new(error: Error, reason: impl fmt::Display) -> Self {
        let mut words = Words(Reason::new());
        // The words are cut when they outgrow their room.
        let _ = write!(words, "{reason}");
        Self {
            error,
            reason: words.0,
        }
    }

    fn unexpected(kind: ErrorKind, found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        let reason = format_args!("expected {expected}, found {found}");
        Self::new(kind.into(), reason)
    }

    /// The kind, the field and the place.
    pub const fn error(&self) -> &Error {
        &self.error
    }

    /// What the type said. Without `alloc`, its first 55 bytes.
    pub fn reason(&self) -> Option<&str> {
        (!self.reason.is_empty()).then_some(&self.reason)
    }

    #[cold]
    pub(super) fn about(mut self, subject: &str) -> Self {
        self.error = self.error.about(subject);
        self
    }

    /// Places the error at `value`, unless a value inside it has done so.
    #[cold]
    pub(super) fn within(mut self, value: Value<'_, '_>) -> Self {
        if self.error.offset().is_none() {
            self.error = value.locate(self.error);
        }
        self
    }
}

/// Takes a character at a time, so that as much is kept as there is room for.
struct Words(Reason);

impl Write for Words {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars()
            .try_for_each(|character| self.0.write_char(character))
    }
}

impl From<Error> for SerdeError {
    #[cold]
    fn from(error: Error) -> Self {
        Self {
            error,
            reason: Reason::new(),
        }
    }
}

/// The reason becomes the subject, if there is none.
impl From<SerdeError> for Error {
    fn from(error: SerdeError) -> Self {
        error.error.about(&error.reason)
    }
}

impl fmt::Display for SerdeError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.error)?;
        self.reason()
            .map_or(Ok(()), |reason| write!(formatter, ": {reason}"))
    }
}

impl fmt::Debug for SerdeError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}({self})", self.error.kind())
    }
}

impl core::error::Error for SerdeError {}

impl ser::Error for SerdeError {
    fn custom<T: fmt::Display>(reason: T) -> Self {
        Self::new(ErrorKind::InvalidValue.into(), reason)
    }
}

impl de::Error for SerdeError {
    fn custom<T: fmt::Display>(reason: T) -> Self {
        Self::new(ErrorKind::InvalidValue.into(), reason)
    }

    fn invalid_type(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        Self::unexpected(ErrorKind::WrongType, found, expected)
    }

    fn invalid_value(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        Self::unexpected(ErrorKind::InvalidValue, found, expected)
    }

    fn unknown_field(field: &str, _: &'static [&'static str]) -> Self {
        Error::new(ErrorKind::UnknownField).about(field).into()
    }

    fn missing_field(field: &'static str) -> Self {
        Error::new(ErrorKind::MissingField).about(field).into()
    }

    fn duplicate_field(field: &'static str) -> Self {
        Error::new(ErrorKind::RepeatedKey).about(field).into()
    }
}
