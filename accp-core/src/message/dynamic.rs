//! Values whose shape is known only at run time, borrowed rather than owned.

use super::builder::Builder;
use crate::wire::number::Number;
use crate::wire::value::Value;
use crate::{Error, ErrorKind, Limits};

/// A value made of borrowed parts, to give to [`Builder::dynamic`].
///
/// ```
/// use accp_core::{Builder, Codec, Dynamic, Form, Node};
///
/// let tags = [Dynamic::from("new"), Dynamic::from("42")];
/// let item = [("tags", Dynamic::Array(&tags)), ("price", Dynamic::from(9.5))];
///
/// let (mut nodes, mut scratch, mut out) = ([Node::EMPTY; 16], [0; 64], [0; 64]);
/// let mut builder = Builder::new(&mut nodes, &mut scratch);
/// builder.dynamic(&Dynamic::Map(&item));
/// let len = builder.finish_value(&Codec::new())?.write(Form::Canonical, &mut out)?;
/// assert_eq!(&out[..len], br#"{price:9.5,tags:[new,"42"]}"#);
/// # Ok::<(), accp_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Dynamic<'a> {
    /// Null.
    Null,
    /// A boolean.
    Bool(bool),
    /// A signed integer.
    Signed(i64),
    /// An unsigned integer.
    Unsigned(u64),
    /// A float, written with the digits that its own width needs.
    F32(f32),
    /// A float.
    F64(f64),
    /// A number that keeps its spelling.
    Number(Number<'a>),
    /// A string.
    Text(&'a str),
    /// A reference to session state, such as `$warm.x`.
    Reference(&'a str),
    /// An array.
    Array(&'a [Dynamic<'a>]),
    /// A map, with its keys in any order.
    Map(&'a [(&'a str, Dynamic<'a>)]),
    /// A part of a decoded message.
    Decoded(Value<'a, 'a>),
    /// The value that JSON text holds.
    Json(&'a str),
}

macro_rules! dynamic_from {
    ($($variant:ident: $($source:ty),*;)*) => {$($(
        impl<'a> From<$source> for Dynamic<'a> {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*)*};
}

dynamic_from! {
    Bool: bool;
    Signed: i8, i16, i32, i64;
    Unsigned: u8, u16, u32, u64;
    F32: f32;
    F64: f64;
    Number: Number<'a>;
    Text: &'a str;
    Decoded: Value<'a, 'a>;
}

impl<'a, T: Into<Dynamic<'a>>> From<Option<T>> for Dynamic<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl Builder<'_> {
    /// Adds a borrowed value.
    pub fn dynamic(&mut self, value: &Dynamic<'_>) -> &mut Self {
        match *value {
            Dynamic::Null => self.null(),
            Dynamic::Bool(value) => self.bool(value),
            Dynamic::Signed(value) => self.signed(value),
            Dynamic::Unsigned(value) => self.unsigned(value),
            Dynamic::F32(value) => self.f32(value),
            Dynamic::F64(value) => self.f64(value),
            Dynamic::Number(number) => self.number(number),
            Dynamic::Text(text) => self.text(text),
            Dynamic::Reference(reference) => self.reference(reference),
            Dynamic::Decoded(value) => self.value(value),
            Dynamic::Json(json) => self.json(json.as_bytes()),
            Dynamic::Array(_) | Dynamic::Map(_) if self.depth() >= Limits::DEFAULT.depth => {
                self.fail(Error::new(ErrorKind::TooDeep))
            }
            Dynamic::Array(items) => items.iter().fold(self.begin_array(), Self::dynamic).end(),
            Dynamic::Map(entries) => entries
                .iter()
                .fold(self.begin_map(), |builder, (key, value)| {
                    builder.key(key).dynamic(value)
                })
                .end(),
        }
    }
}
