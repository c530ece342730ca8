//! The types that a schema file can give its fields.

use std::boxed::Box;
use std::fmt;
use std::str::FromStr;
use std::string::ToString;

use crate::canonical::{self, MAX_DEFAULT_DEPTH};
use crate::spelling;

/// The values that a field takes. It is parsed from, and displayed as, the text of a `type` key.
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

    /// Whether a field of this type, holding the canonical value `text`, writes that same text.
    pub(super) fn writes(&self, text: &str) -> bool {
        let mut float = spelling::FloatBuffer::default();
        let each_child =
            |item: &Self| -> bool { canonical::children(text).all(|child| item.writes(child)) };
        match self {
            Self::Any => true,
            Self::Text => canonical::string(text).is_some(),
            Self::Bool => matches!(text, "true" | "false"),
            Self::Integer { .. } => self.integer_range().is_some_and(|(least, greatest)| {
                text.parse().is_ok_and(|value: u128| value <= greatest)
                    || text
                        .parse()
                        .is_ok_and(|value: i128| (least..0).contains(&value))
            }),
            Self::F32 => text.parse().ok().and_then(|value| float.spell_f32(value)) == Some(text),
            Self::F64 => text.parse().ok().and_then(|value| float.spell_f64(value)) == Some(text),
            Self::Decimal => spelling::is_number(text.as_bytes()) && !text.contains(['e', 'E']),
            Self::Nullable(inner) => text == "~" || inner.writes(text),
            Self::Array(item) => text.starts_with('[') && each_child(item),
            Self::Map(item) => text.starts_with('{') && each_child(item),
        }
    }

    fn parse(text: &str, depth_left: usize) -> Option<Self> {
        let text = text.trim();
        let inner = |text: &str| -> Option<Box<Self>> {
            Self::parse(text, depth_left.checked_sub(1)?).map(Box::new)
        };
        let between = |open: char, close: char| -> Option<&str> {
            text.strip_prefix(open)?.strip_suffix(close)
        };
        if let Some(rest) = text.strip_suffix('?') {
            return inner(rest)
                .filter(|inner| !matches!(**inner, Self::Nullable(_)))
                .map(Self::Nullable);
        }
        if let Some(item) = between('[', ']') {
            return inner(item).map(Self::Array);
        }
        if let Some(item) = between('{', '}') {
            return inner(item).map(Self::Map);
        }
        let integers = [8, 16, 32, 64, 128]
            .map(|bits| [false, true].map(|is_signed| Self::Integer { is_signed, bits }));
        let others = [
            Self::Any,
            Self::Text,
            Self::Bool,
            Self::F32,
            Self::F64,
            Self::Decimal,
        ];
        others
            .into_iter()
            .chain(integers.into_iter().flatten())
            .find(|scalar| scalar.to_string() == text)
    }
}

impl FromStr for FieldType {
    type Err = BadFieldType;

    fn from_str(text: &str) -> Result<Self, BadFieldType> {
        Self::parse(text, MAX_DEFAULT_DEPTH).ok_or(BadFieldType)
    }
}

impl fmt::Display for FieldType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => formatter.write_str("any"),
            Self::Text => formatter.write_str("text"),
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
            Self::Array(item) => write!(formatter, "[{item}]"),
            Self::Map(item) => write!(formatter, "{{{item}}}"),
        }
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
