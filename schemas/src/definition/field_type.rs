//! The types that a schema file can give its fields.

use std::boxed::Box;
use std::fmt;
use std::str::FromStr;
use std::string::{String, ToString};

use crate::canonical::MAX_DEFAULT_DEPTH;

const MAX_BOUND: u32 = (1 << 24) - 1;

/// The values that a field takes. It is displayed as the text of a `type` key, and the types of
/// format 1 are parsed from it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldType {
    /// `any`
    Any,
    /// `text`
    Text,
    /// `bool`
    Bool,
    /// `u8` to `u128`, and `i8` to `i128`.
    Integer {
        /// Whether it can be negative.
        is_signed: bool,
        /// 8, 16, 32, 64 or 128.
        bits: u32,
    },
    /// `f32`
    F32,
    /// `f64`
    F64,
    /// `decimal`: an exact number, such as an amount of money.
    Decimal,
    /// `T?`
    Nullable(Box<FieldType>),
    /// `[T]`
    Array(Box<FieldType>),
    /// `{T}`, whose keys are text.
    Map(Box<FieldType>),
    /// `timestamp`: a moment, as RFC 3339 text.
    Timestamp,
    /// `bytes` or `bytes<N>`, as base64 text.
    Bytes(Option<u32>),
    /// `text<N>`, of at most so many bytes.
    BoundedText(u32),
    /// `[T]<N>`
    BoundedArray(Box<FieldType>, u32),
    /// `{T}<N>`, `{text<K>:T}` or `{text<K>:T}<N>`.
    BoundedMap {
        /// The most bytes in a key.
        key: Option<u32>,
        /// The type of the values.
        value: Box<FieldType>,
        /// The most entries.
        entries: Option<u32>,
    },
    /// A record or an enum of the same file.
    Named(String),
}

impl FieldType {
    /// The least and the greatest value of an integer type.
    pub fn integer_range(&self) -> Option<(i128, u128)> {
        let Self::Integer { is_signed, bits } = *self else {
            return None;
        };
        // The widest type's bounds, shifted down: 120 places turn those of `i128` into -128 and 127.
        let unused = u128::BITS - bits.clamp(8, u128::BITS);
        Some(if is_signed {
            (i128::MIN >> unused, u128::MAX >> (unused + 1))
        } else {
            (0, u128::MAX >> unused)
        })
    }

    /// The most bytes, items or entries.
    pub(crate) fn bound(&self) -> Option<u32> {
        match *self {
            Self::BoundedText(most) | Self::BoundedArray(_, most) => Some(most),
            Self::Bytes(bound) | Self::BoundedMap { entries: bound, .. } => bound,
            _ => None,
        }
    }

    /// The most bytes in a map's key.
    pub(crate) fn key_bound(&self) -> Option<u32> {
        match *self {
            Self::BoundedMap { key, .. } => key,
            _ => None,
        }
    }

    /// The `T` of a type that has one.
    pub(super) fn inner(&self) -> Option<&Self> {
        match self {
            Self::Nullable(inner)
            | Self::Array(inner)
            | Self::Map(inner)
            | Self::BoundedArray(inner, _)
            | Self::BoundedMap { value: inner, .. } => Some(inner),
            _ => None,
        }
    }

    /// The type inside all brackets.
    pub(super) fn innermost(&self) -> &Self {
        self.inner().map_or(self, Self::innermost)
    }

    pub(super) fn needs_format_2(&self) -> bool {
        matches!(self, Self::Timestamp | Self::Bytes(_) | Self::Named(_))
            || self.bound().or(self.key_bound()).is_some()
            || self.inner().is_some_and(Self::needs_format_2)
    }

    /// Reads a type of any format. Whether its file has a type of that name is not known here.
    pub(super) fn parse(text: &str) -> Option<Self> {
        Self::parse_within(text, MAX_DEFAULT_DEPTH)
    }

    fn parse_within(text: &str, depth_left: usize) -> Option<Self> {
        let inner = |text: &str| -> Option<Box<Self>> {
            Self::parse_within(text, depth_left.checked_sub(1)?).map(Box::new)
        };
        if let Some(rest) = text.trim().strip_suffix('?') {
            return inner(rest)
                .filter(|inner| !matches!(**inner, Self::Nullable(_)))
                .map(Self::Nullable);
        }
        let (text, bound) = split_bound(text)?;
        let between = |open: char, close: char| -> Option<&str> {
            text.strip_prefix(open)?.strip_suffix(close)
        };
        if let Some(item) = between('[', ']') {
            return Some(match bound {
                Some(most) => Self::BoundedArray(inner(item)?, most),
                None => Self::Array(inner(item)?),
            });
        }
        if let Some(entry) = between('{', '}') {
            let (key, value) = split_key(entry);
            return Some(match (key, bound) {
                (None, None) => Self::Map(inner(value)?),
                (key, entries) => Self::BoundedMap {
                    key,
                    value: inner(value)?,
                    entries,
                },
            });
        }
        match (Self::built_in(text), bound) {
            (Some(Self::Text), Some(most)) => Some(Self::BoundedText(most)),
            (Some(Self::Bytes(_)), bound) => Some(Self::Bytes(bound)),
            (_, Some(_)) => None,
            (None, None) => is_type_name(text).then(|| Self::Named(text.into())),
            (built_in, None) => built_in,
        }
    }

    fn built_in(name: &str) -> Option<Self> {
        let integers = [8, 16, 32, 64, 128]
            .map(|bits| [false, true].map(|is_signed| Self::Integer { is_signed, bits }));
        let others = [
            Self::Any,
            Self::Text,
            Self::Bool,
            Self::F32,
            Self::F64,
            Self::Decimal,
            Self::Timestamp,
            Self::Bytes(None),
        ];
        others
            .into_iter()
            .chain(integers.into_iter().flatten())
            .find(|scalar| scalar.to_string() == name)
    }
}

/// Whether a record or an enum may have this name.
pub(super) fn is_type_name(name: &str) -> bool {
    let is_part = |character: char| character.is_alphanumeric() || matches!(character, '_' | '-');
    !name.is_empty() && name.chars().all(is_part) && FieldType::built_in(name).is_none()
}

/// Takes any `<N>` off the end. It gives `None` for a bound that is malformed.
fn split_bound(text: &str) -> Option<(&str, Option<u32>)> {
    let Some(rest) = text.trim().strip_suffix('>') else {
        return Some((text.trim(), None));
    };
    let (rest, digits) = rest.rsplit_once('<')?;
    let most = digits.trim().parse().ok()?;
    (1..=MAX_BOUND)
        .contains(&most)
        .then_some((rest.trim(), Some(most)))
}

/// Takes any `text:` or `text<K>:` off the front of what stands in a map's braces.
fn split_key(entry: &str) -> (Option<u32>, &str) {
    let keyed = entry.split_once(':');
    match keyed.map(|(key, value)| (split_bound(key), value)) {
        Some((Some(("text", bound)), value)) => (bound, value),
        _ => (None, entry),
    }
}

impl FromStr for FieldType {
    type Err = BadFieldType;

    fn from_str(text: &str) -> Result<Self, BadFieldType> {
        let parsed = Self::parse(text).filter(|parsed| !parsed.needs_format_2());
        parsed.ok_or(BadFieldType)
    }
}

impl fmt::Display for FieldType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => formatter.write_str("any"),
            Self::Text | Self::BoundedText(_) => formatter.write_str("text"),
            Self::Bool => formatter.write_str("bool"),
            Self::Integer { is_signed, bits } => {
                write!(formatter, "{}{bits}", if *is_signed { 'i' } else { 'u' })
            }
            Self::F32 => formatter.write_str("f32"),
            Self::F64 => formatter.write_str("f64"),
            Self::Decimal => formatter.write_str("decimal"),
            // The wire has one null, so an option of an option is one option.
            Self::Nullable(inner) if matches!(**inner, Self::Nullable(_)) => inner.fmt(formatter),
            Self::Nullable(inner) => write!(formatter, "{inner}?"),
            Self::Array(item) | Self::BoundedArray(item, _) => write!(formatter, "[{item}]"),
            Self::Map(value) | Self::BoundedMap { value, .. } => match self.key_bound() {
                Some(most) => write!(formatter, "{{text<{most}>:{value}}}"),
                None => write!(formatter, "{{{value}}}"),
            },
            Self::Timestamp => formatter.write_str("timestamp"),
            Self::Bytes(_) => formatter.write_str("bytes"),
            Self::Named(name) => formatter.write_str(name),
        }?;
        self.bound()
            .map_or(Ok(()), |most| write!(formatter, "<{most}>"))
    }
}

/// Text that names no [`FieldType`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BadFieldType;

impl fmt::Display for BadFieldType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(
            "a type is text, bool, u8 to u128, i8 to i128, f32, f64, decimal or any, \
             or else T?, [T] or {T}, at most 16 deep",
        )
    }
}

impl std::error::Error for BadFieldType {}
