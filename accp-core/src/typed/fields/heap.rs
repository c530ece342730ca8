//! The types that need a heap.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
use alloc::rc::Rc;
use alloc::string::String;
#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::containers::read_entries;
use super::scalars::MapKey;
use crate::typed::outline::Outline;
use crate::typed::read::derived::{read, read_item};
use crate::typed::read::quick::{Ahead, Quick, convert};
use crate::typed::shape::Shape;
use crate::typed::text::Text;
use crate::typed::{Decode, Encode, Reader, Stop, Writer};
use crate::{Dynamic, Error, ErrorKind};

macro_rules! written_as_target {
    ($([$($generics:tt)*] $owner:ty => $target:ty;)*) => {$(
        impl<$($generics)*> Encode for $owner {
            const SHAPE: Shape = <$target>::SHAPE;
            const OUTLINE: Outline = <$target>::OUTLINE;

            #[inline]
            fn as_text(&self) -> Option<&str> {
                <$target>::as_text(self)
            }

            #[inline]
            fn claims(&self, key: Text<'_>) -> bool {
                <$target>::claims(self, key)
            }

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
    [T: Encode + ?Sized] Rc<T> => T;
    [T: Encode] Vec<T> => [T];
}
#[cfg(target_has_atomic = "ptr")]
written_as_target!([T: Encode + ?Sized] Arc<T> => T;);

/// A value's canonical text.
pub(super) fn text_of(value: &impl Encode) -> Result<String, Error> {
    let mut out = alloc::vec![0; 48];
    let mut outcome = value.encode_value(&mut out);
    if let Some(needed) = outcome.as_ref().err().and_then(Error::needed) {
        out.resize(needed, 0);
        outcome = value.encode_value(&mut out);
    }
    out.truncate(outcome?);
    String::from_utf8(out).map_err(|_| ErrorKind::Internal.into())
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

            fn read_key<R: Reader<'de>>(reader: &mut R, key: Text<'de>) -> Result<Self, Stop> {
                Self::from_key(reader, key)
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
    ['de] Rc<str>;
    ['de: 'a, 'a] Cow<'a, str>;
}
#[cfg(target_has_atomic = "ptr")]
read_as_text!(['de] Arc<str>;);

macro_rules! pointers {
    ($($pointer:ident)*) => {$(
        impl<'a, T: Decode<'a>> Decode<'a> for $pointer<T> {
            fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
                T::read_from(reader).map(Self::new)
            }
        }

        impl<'a, T: Decode<'a>> Decode<'a> for $pointer<[T]> {
            fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
                Vec::read_from(reader).map(Self::from)
            }
        }
    )*};
}

pointers!(Box Rc);
#[cfg(target_has_atomic = "ptr")]
pointers!(Arc);

impl<T: Encode> Encode for VecDeque<T> {
    const SHAPE: Shape = <[T]>::SHAPE;
    const OUTLINE: Outline = <[T]>::OUTLINE;

    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        writer.array(self)
    }
}

impl<'a, T: Decode<'a>> Decode<'a> for VecDeque<T> {
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        Vec::read_from(reader).map(Self::from)
    }
}

impl<T: Encode> Encode for BTreeSet<T> {
    const SHAPE: Shape = <[T]>::SHAPE;
    const OUTLINE: Outline = Outline::Set(&T::OUTLINE, None);

    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        writer.array(self)
    }
}

impl<'a, T: Decode<'a> + Ord> Decode<'a> for BTreeSet<T> {
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        Vec::<T>::read_from(reader).map(Self::from_iter)
    }
}

impl<'a, T: Decode<'a>> Decode<'a> for Vec<T> {
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        let mut items = Self::new();
        if reader.take_nil() {
            return Ok(items);
        }
        // Unlike `Reader::array`, this keeps no count of its own for the error's path.
        let mut array = reader.begin_array()?;
        while reader.next_item(&mut array)? {
            let item = read_item(reader).map_err(|stop| reader.blame_item(stop, items.len()))?;
            items.push(item);
        }
        Ok(items)
    }
}

impl<K: AsRef<str>, V: Encode> Encode for BTreeMap<K, V> {
    const SHAPE: Shape = Shape::Map(&V::SHAPE);
    const OUTLINE: Outline = Outline::Map(&Outline::ANY, &V::OUTLINE, None);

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
        read_entries(reader, K::from_key, read, insert)?;
        Ok(map)
    }
}
