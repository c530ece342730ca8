//! A value that owns its text.

use std::ops::Index;

use accp_core::{Builder, Codec, Error, ErrorKind, Form, Limits, Number, Value, View};
use accp_schemas::spelling::FloatBuffer;

use crate::Workspace;

/// A value that borrows nothing. Numbers keep their spelling, and a reference stays apart from text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum OwnedValue {
    /// `~`
    #[default]
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number by JSON's grammar. Other text is refused when the value is encoded.
    Number(String),
    /// A string.
    Text(String),
    /// A reference such as `$warm.x`.
    Reference(String),
    /// An array.
    Array(Vec<OwnedValue>),
    /// A map's entries, in order.
    Map(Vec<(String, OwnedValue)>),
}

impl OwnedValue {
    /// The value that JSON text holds, with its maps sorted. Its strings stay text.
    pub fn from_json(json: &[u8]) -> Result<Self, Error> {
        let (codec, mut workspace): (Codec<'_>, Workspace) = (Codec::new(), Workspace::new());
        let encoded: String = workspace
            .json_to_value(&codec, json, Form::Canonical)?
            .into();
        workspace.decode_value(&codec, encoded.as_bytes(), |value| value.into())
    }

    /// The value as minified JSON. A reference becomes a string.
    pub fn to_json(&self) -> Result<String, Error> {
        let (codec, mut workspace): (Codec<'_>, Workspace) = (Codec::new(), Workspace::new());
        let encoded: String = workspace
            .write(|lent| {
                let mut builder = Builder::new(lent.nodes, lent.scratch);
                self.build(&mut builder);
                builder
                    .finish_value(&codec)?
                    .write(Form::Canonical, lent.out)
            })?
            .into();
        workspace
            .value_to_json(&codec, encoded.as_bytes())
            .map(String::from)
    }

    /// The last value under `key`, if this is a map.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Map(entries) = self else {
            return None;
        };
        entries
            .iter()
            .rfind(|(other, _)| other == key)
            .map(|(_, value)| value)
    }

    /// The string, if this is one.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self {
            Some(text)
        } else {
            None
        }
    }

    /// The boolean, if this is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self {
            Some(*value)
        } else {
            None
        }
    }

    /// The number, with its checked conversions, if this is one.
    pub fn as_number(&self) -> Option<Number<'_>> {
        if let Self::Number(text) = self {
            Number::new(text).ok()
        } else {
            None
        }
    }

    /// The items, if this is an array.
    pub fn as_array(&self) -> Option<&[Self]> {
        if let Self::Array(items) = self {
            Some(items)
        } else {
            None
        }
    }

    /// Adds the value to what `builder` builds.
    pub fn build(&self, builder: &mut Builder<'_>) {
        self.build_within(Limits::DEFAULT.depth(), builder);
    }

    fn build_within(&self, depth: usize, builder: &mut Builder<'_>) {
        match self {
            Self::Null => builder.null(),
            Self::Bool(value) => builder.bool(*value),
            Self::Number(text) => match Number::new(text) {
                Ok(number) => builder.number(number),
                Err(error) => builder.fail(error.about(text)),
            },
            Self::Text(text) => builder.text(text),
            Self::Reference(reference) => builder.reference(reference),
            Self::Array(_) | Self::Map(_) if depth == 0 => builder.fail(ErrorKind::TooDeep.into()),
            Self::Array(items) => {
                builder.begin_array();
                items
                    .iter()
                    .for_each(|item| item.build_within(depth - 1, builder));
                builder.end()
            }
            Self::Map(entries) => {
                builder.begin_map();
                entries
                    .iter()
                    .for_each(|(key, value)| value.build_within(depth - 1, builder.key(key)));
                builder.end()
            }
        };
    }
}

/// As [`OwnedValue::get`], but gives null for what is absent, so that look-ups chain.
impl Index<&str> for OwnedValue {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        self.get(key).unwrap_or(&Self::Null)
    }
}

impl From<Value<'_, '_>> for OwnedValue {
    fn from(value: Value<'_, '_>) -> Self {
        match value.view() {
            View::Null => Self::Null,
            View::Bool(value) => Self::Bool(value),
            View::Number(number) => Self::Number(number.as_str().into()),
            View::Text(text) => Self::Text(text.into()),
            View::Reference(reference) => Self::Reference(reference.into()),
            View::Array(array) => Self::Array(collect_exactly(array.iter().map(Self::from))),
            View::Map(map) => Self::Map(collect_exactly(
                map.iter().map(|(key, value)| (key.into(), value.into())),
            )),
        }
    }
}

/// `collect` would take room for four items where there is one.
fn collect_exactly<T>(items: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    let mut all = Vec::with_capacity(items.len());
    all.extend(items);
    all
}

macro_rules! from {
    ($($($source:ty),* => |$value:ident| $owned:expr;)*) => {$($(
        impl From<$source> for OwnedValue {
            fn from($value: $source) -> Self {
                $owned
            }
        }
    )*)*};
}

// NaN and the infinities keep their names, which are not numbers, so encoding refuses them.
from! {
    bool => |value| Self::Bool(value);
    &str => |text| Self::Text(text.into());
    String => |text| Self::Text(text);
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize => |value| Self::Number(value.to_string());
    f32 => |value| Self::Number(FloatBuffer::default().spell_f32(value).map_or_else(|| value.to_string(), String::from));
    f64 => |value| Self::Number(FloatBuffer::default().spell_f64(value).map_or_else(|| value.to_string(), String::from));
}

impl<T: Into<Self>> From<Vec<T>> for OwnedValue {
    fn from(items: Vec<T>) -> Self {
        Self::Array(items.into_iter().map(T::into).collect())
    }
}

impl<T: Into<Self>> From<Option<T>> for OwnedValue {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, T::into)
    }
}
