//! The types that need a heap.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::containers::read_entries;
use super::scalars::MapKey;
use crate::Dynamic;
use crate::typed::read::derived::read_item;
use crate::typed::read::quick::{Ahead, Quick, convert};
use crate::typed::shape::Shape;
use crate::typed::text::Text;
use crate::typed::{Decode, Encode, Reader, Stop, Writer};

macro_rules! written_as_target {
    ($([$($generics:tt)*] $owner:ty => $target:ty;)*) => {$(
        impl<$($generics)*> Encode for $owner {
            const SHAPE: Shape = <$target>::SHAPE;

            #[inline]
            fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
                <$target>::write_to(self, writer)
            }

            #[inline]
            fn equals_default(&self, default: &Dynamic<'_>) -> Option<bool> {
                <$target>::equals_default(self, default)
            }
        }
    )*};
}

written_as_target! {
    [] String => str;
    [] Cow<'_, str> => str;
    [T: Encode + ?Sized] Box<T> => T;
    [T: Encode] Vec<T> => [T];
}

fn unescaped(text: Text<'_>) -> Cow<'_, str> {
    if !text.is_escaped() {
        return Cow::Borrowed(text.raw);
    }
    let mut string = String::with_capacity(text.raw.len());
    text.pieces(|piece| string.push_str(piece));
    Cow::Owned(string)
}

/// Frees `text` from the input, for a field that outlives it.
#[inline]
pub fn owned_text(text: Cow<'_, str>) -> Cow<'static, str> {
    Cow::Owned(text.into_owned())
}

macro_rules! read_as_text {
    ($([$($lifetimes:tt)*] $string:ty;)*) => {$(
        impl<$($lifetimes)*> Decode<'de> for $string {
            #[inline]
            fn read_from<R: Reader<'de>>(reader: &mut R) -> Result<Self, Stop> {
                reader.text(Self::SHAPE.expected()).map(|text| unescaped(text).into())
            }

            #[inline(always)]
            fn read_quickly(ahead: Ahead<'de>) -> Quick<'de, Self> {
                match ahead.text() {
                    Some((text, rest)) => Some((text.into(), rest)),
                    None => convert(ahead.escaped_text(), |text| Some(text.into())),
                }
            }
        }

        impl<$($lifetimes)*> MapKey<'de> for $string {
            fn from_key(_: &mut impl Reader<'de>, key: Text<'de>) -> Result<Self, Stop> {
                Ok(unescaped(key).into())
            }
        }
    )*};
}

read_as_text! {
    ['de] String;
    ['de] Box<str>;
    ['de: 'a, 'a] Cow<'a, str>;
}

impl<'a, T: Decode<'a>> Decode<'a> for Box<T> {
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        T::read_from(reader).map(Self::new)
    }
}

impl<'a, T: Decode<'a>> Decode<'a> for Vec<T> {
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        let mut items = Self::new();
        reader
            .array(|reader| read_item(reader).map(|item| items.push(item)))
            .map(|()| items)
    }
}

impl<K: AsRef<str>, V: Encode> Encode for BTreeMap<K, V> {
    const SHAPE: Shape = Shape::Map(&V::SHAPE);

    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        writer.map(self.iter().map(|(key, value)| (key.as_ref(), value)))
    }
}

impl<'a, K: MapKey<'a> + Ord, V: Decode<'a>> Decode<'a> for BTreeMap<K, V> {
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        let mut map = Self::new();
        let insert = |key: K, value: V| -> bool {
            map.insert(key, value);
            true
        };
        read_entries(reader, insert).map(|()| map)
    }
}
