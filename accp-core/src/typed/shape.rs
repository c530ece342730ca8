//! What a type can hold. Derived code calls [`Shape::accepts`] at compile time to check a default,
//! and an error takes its words from [`Shape::expected`].

use crate::{Dynamic, Number};

/// The values that a type reads. It stops at derived types, which may hold themselves.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// Nothing is known.
    Unknown,
    /// Every value, null included.
    Any,
    /// Null alone.
    Null,
    /// A boolean.
    Bool,
    /// A whole number, with the largest magnitudes below and above zero.
    Integer(u128, u128),
    /// Any number.
    Number,
    /// Text of at most so many bytes.
    Text(usize),
    /// One character.
    Char,
    /// A reference to session state.
    Reference,
    /// Null, or this.
    Optional(&'static Shape),
    /// Items, with the least and the greatest count.
    Array(&'static Shape, usize, usize),
    /// A map with these values.
    Map(&'static Shape),
    /// The names of the variants without data, and of those with.
    Enum(&'static [&'static str], &'static [&'static str]),
}

/// A number that the generator has checked.
pub const fn number(spelling: &'static str) -> Dynamic<'static> {
    Dynamic::Number(Number(spelling))
}

impl Shape {
    /// The words for an error.
    pub const fn expected(&self) -> &'static str {
        match self {
            Self::Unknown | Self::Any => "expected a value",
            Self::Null => "expected null",
            Self::Bool => "expected true or false",
            Self::Integer(..) => "expected a whole number",
            Self::Number => "expected a number",
            Self::Text(_) => "expected text",
            Self::Char => "expected one character",
            Self::Reference => "expected a reference",
            Self::Optional(inner) => inner.expected(),
            Self::Array(..) => "expected an array",
            Self::Map(_) => "expected a map",
            Self::Enum(..) => "expected one of the enum's variants",
        }
    }

    pub(super) const fn holds_null(&self) -> bool {
        matches!(self, Self::Any | Self::Null | Self::Optional(_))
    }

    /// Which of the variants without data the default `value` names, if it does.
    pub const fn unit_index(&self, value: &Dynamic<'_>) -> Option<usize> {
        match (*self, *value) {
            (Self::Optional(inner), _) => inner.unit_index(value),
            (Self::Enum(names, _), Dynamic::Text(name)) => position(names, name),
            _ => None,
        }
    }

    /// Whether the type can hold the default `value`.
    pub const fn accepts(&self, value: &Dynamic<'_>) -> bool {
        match (*self, *value) {
            (Self::Unknown | Self::Any, _) | (Self::Null | Self::Optional(_), Dynamic::Null) => {
                true
            }
            (Self::Bool, Dynamic::Bool(_)) | (Self::Number, Dynamic::Number(_)) => true,
            (Self::Optional(inner), _) => inner.accepts(value),
            (Self::Integer(below, above), Dynamic::Number(Number(spelling))) => {
                match spelling.as_bytes() {
                    [b'-', ..] => is_at_most(spelling.split_at(1).1, below),
                    _ => is_at_most(spelling, above),
                }
            }
            (Self::Text(capacity), Dynamic::Text(text)) => text.len() <= capacity,
            (Self::Char, Dynamic::Text(text)) => {
                !text.is_empty() && text.ceil_char_boundary(1) == text.len()
            }
            (Self::Array(item, least, most), Dynamic::Array(mut items)) => {
                let fits = least <= items.len() && items.len() <= most;
                while let [first, rest @ ..] = items
                    && item.accepts(first)
                {
                    items = rest;
                }
                fits && items.is_empty()
            }
            (Self::Map(item), Dynamic::Map(mut entries)) => {
                while let [(_, first), rest @ ..] = entries
                    && item.accepts(first)
                {
                    entries = rest;
                }
                entries.is_empty()
            }
            (Self::Enum(names, _), Dynamic::Text(name)) => position(names, name).is_some(),
            (Self::Enum(_, names), Dynamic::Map([(name, _)])) => position(names, name).is_some(),
            _ => false,
        }
    }
}

const fn is_at_most(digits: &str, most: u128) -> bool {
    matches!(u128::from_str_radix(digits, 10), Ok(magnitude) if magnitude <= most)
}

/// By hand, since neither iterators nor `==` on text can run at compile time.
const fn position(names: &[&str], wanted: &str) -> Option<usize> {
    let mut index = 0;
    while index < names.len() {
        let mut left = names[index].as_bytes();
        let mut right = wanted.as_bytes();
        while let ([first, left_rest @ ..], [second, right_rest @ ..]) = (left, right)
            && *first == *second
        {
            left = left_rest;
            right = right_rest;
        }
        if left.is_empty() && right.is_empty() {
            return Some(index);
        }
        index += 1;
    }
    None
}
