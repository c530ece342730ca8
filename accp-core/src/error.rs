//! The one error type of the core.
//!
//! Callers get an [`Error`], which holds its subject inline and so needs no heap. The parsers pass
//! the smaller [`Fault`] among themselves, and turn it into an error on the way out.

use core::fmt::{self, Write};

use crate::error_subject::Subject;
use crate::wire::number::unpadded;
use crate::{ErrorCode, ErrorKind};

const NO_OFFSET: u32 = u32::MAX;

/// What went wrong, and where.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    pub(crate) subject: Subject,
    offset: u32,
    needed: u32,
    detail: &'static str,
}

impl Error {
    /// What the constructors start from. Unlike a call's result, it is stored straight into its
    /// place.
    pub(crate) const BLANK: Self = Self {
        kind: ErrorKind::Internal,
        subject: Subject::NONE,
        offset: NO_OFFSET,
        needed: 0,
        detail: "",
    };

    /// An error with nothing but its cause.
    #[cold]
    pub const fn new(kind: ErrorKind) -> Self {
        Self::numbered(kind, NO_OFFSET, 0)
    }

    #[cfg_attr(not(for_speed), inline(never))]
    const fn numbered(kind: ErrorKind, offset: u32, needed: u32) -> Self {
        Self {
            kind,
            offset,
            needed,
            ..Self::BLANK
        }
    }

    /// The same as `new`, `about` and `with_detail`, without a copy of the error for each.
    #[cold]
    #[inline(never)]
    pub(crate) fn described(kind: ErrorKind, subject: &str, detail: &'static str) -> Self {
        let mut error = Self::BLANK;
        error.describe(kind, subject, detail);
        error
    }

    /// Sets the cause. A subject that was given before stays.
    #[inline(always)]
    pub(crate) fn describe(&mut self, kind: ErrorKind, subject: &str, detail: &'static str) {
        self.kind = kind;
        self.detail = detail;
        self.name(subject);
    }

    /// The same as `new` and `needing`, without a copy of the error.
    #[cold]
    pub(crate) fn too_small(kind: ErrorKind, needed: usize) -> Self {
        Self::numbered(kind, NO_OFFSET, u32::try_from(needed).unwrap_or(u32::MAX))
    }

    /// Places the error at a byte of the input.
    #[must_use]
    pub fn at(mut self, offset: usize) -> Self {
        self.place(offset);
        self
    }

    /// [`at`](Self::at), in place.
    #[inline]
    pub(crate) fn place(&mut self, offset: usize) {
        self.offset = u32::try_from(offset).unwrap_or(NO_OFFSET);
    }

    /// Names what the error is about, such as a field. The first name given stays, so the innermost
    /// wins.
    #[must_use]
    #[inline]
    pub fn about(mut self, subject: &str) -> Self {
        self.name(subject);
        self
    }

    /// [`about`](Self::about), in place.
    #[inline(always)]
    pub(crate) fn name(&mut self, subject: &str) {
        self.subject.set_name(subject);
    }

    /// Steps out of a field or a map's entry, for the [`path`](Self::path).
    #[doc(hidden)]
    #[must_use]
    pub fn under_key(mut self, key: &str) -> Self {
        self.subject.add_field(key);
        self
    }

    /// Steps out of an enum's variant.
    #[doc(hidden)]
    #[must_use]
    pub fn under_variant(mut self, name: &str) -> Self {
        self.subject.add_step(name);
        self
    }

    /// Steps out of an array.
    #[doc(hidden)]
    #[must_use]
    pub fn under_index(mut self, index: usize) -> Self {
        self.subject.add_index(index);
        self
    }

    /// Adds words to the cause, such as what was expected.
    #[must_use]
    pub const fn with_detail(mut self, detail: &'static str) -> Self {
        self.detail = detail;
        self
    }

    /// States how large a buffer must be.
    #[must_use]
    pub fn needing(mut self, needed: usize) -> Self {
        self.needed = u32::try_from(needed).unwrap_or(u32::MAX);
        self
    }

    /// The cause.
    pub const fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The protocol code. A buffer that is too small has none.
    pub const fn code(&self) -> Option<ErrorCode> {
        self.kind.code()
    }

    /// The byte of the input at which the fault was found.
    pub fn offset(&self) -> Option<usize> {
        (self.offset != NO_OFFSET).then_some(self.offset as usize)
    }

    /// For a buffer that is too small, a length that is enough: nodes or bytes, as the kind says.
    pub fn needed(&self) -> Option<usize> {
        self.code().is_none().then_some(self.needed as usize)
    }

    /// The field, key or code that the error is about: its first 29 bytes.
    pub fn subject(&self) -> Option<&str> {
        self.subject.name()
    }

    /// Where the subject is in a typed value, such as `readings[2].sensor`: fields, keys and variants
    /// by name, and items by index. It holds 29 bytes, and `…` stands for outer steps past that.
    pub fn path(&self) -> Option<impl fmt::Display> {
        let path = |formatter: &mut fmt::Formatter<'_>| {
            self.subject.write_path(|piece| formatter.write_str(piece))
        };
        (!self.subject.is_empty()).then(|| fmt::from_fn(path))
    }

    /// What was expected, or other words that add to the cause.
    pub fn detail(&self) -> Option<&'static str> {
        (!self.detail.is_empty()).then_some(self.detail)
    }

    /// The cause in words, without the code and the offset.
    pub fn cause(&self) -> impl fmt::Display {
        fmt::from_fn(move |formatter| {
            formatter.write_str(self.kind.describe())?;
            if !self.subject.is_empty() {
                formatter.write_str(": `")?;
                self.subject
                    .write_path(|piece| write_escaped(formatter, piece))?;
                formatter.write_str("`")?;
            }
            if let Some(needed) = self.needed() {
                write!(formatter, ": {} would be enough", unpadded(needed as u64))?;
            }
            if let Some(detail) = self.detail() {
                formatter.write_str(" (")?;
                formatter.write_str(detail)?;
                formatter.write_str(")")?;
            }
            Ok(())
        })
    }

    /// The cause and the offset in words, without the code.
    pub(crate) fn placed_cause(&self) -> impl fmt::Display {
        fmt::from_fn(move |formatter| {
            fmt::Display::fmt(&self.cause(), formatter)?;
            self.offset().map_or(Ok(()), |offset| {
                write!(formatter, " at byte {}", unpadded(offset as u64))
            })
        })
    }
}

/// Escapes what would not show. Unicode's tables of that take 4 KB, so a small build knows only the
/// control characters.
fn write_escaped(formatter: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    if cfg!(for_speed) {
        return write!(formatter, "{}", text.escape_debug());
    }
    text.chars().try_for_each(|character| {
        if character.is_ascii() || character.is_control() {
            let mut escaped = character.escape_default();
            escaped.try_for_each(|part| formatter.write_char(part))
        } else {
            formatter.write_char(character)
        }
    })
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self::new(kind)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(code) = self.code() {
            write!(formatter, "{code}: ")?;
        }
        self.placed_cause().fmt(formatter)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}({self})", self.kind)
    }
}

impl core::error::Error for Error {}

/// An error as the parsers pass it around: small enough to travel in registers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fault {
    pub(crate) kind: ErrorKind,
    pub(crate) offset: u32,
}

impl Fault {
    #[inline]
    pub(crate) const fn new(kind: ErrorKind, offset: usize) -> Self {
        Self {
            kind,
            offset: offset as u32,
        }
    }
}

impl From<Fault> for Error {
    #[cold]
    fn from(fault: Fault) -> Self {
        Self::numbered(fault.kind, fault.offset, 0)
    }
}
