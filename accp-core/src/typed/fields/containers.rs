//! References, options, arrays, tuples and bounded collections.

use core::hash::{BuildHasher, Hash};

use heapless::{IndexMap, LenType, LinearMap};

use super::scalars::MapKey;
use crate::typed::read::derived::{expect_item, present_quickly, read, read_item, refuse};
use crate::typed::read::quick::{Ahead, Quick};
use crate::typed::shape::Shape;

use crate::typed::{Decode, Encode, Reader, Stop, Writer, size};
use crate::{Dynamic, ErrorKind};

/// It has no largest size, because a type can hold itself through it.
impl<T: Encode + ?Sized> Encode for &T {
    const SHAPE: Shape = T::SHAPE;

    #[inline(always)]
    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        T::write_to(self, writer)
    }

    #[inline(always)]
    fn equals_default(&self, default: &Dynamic<'_>) -> Option<bool> {
        T::equals_default(self, default)
    }
}

impl<T: Encode> Encode for Option<T> {
    const MAX_LEN: Option<usize> = T::MAX_LEN;
    const SHAPE: Shape = Shape::Optional(&T::SHAPE);

    #[inline(always)]
    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        match self {
            Some(value) => value.write_to(writer),
            None => ().write_to(writer),
        }
    }

    #[inline(always)]
    fn equals_default(&self, default: &Dynamic<'_>) -> Option<bool> {
        self.as_ref()
            .map_or(Some(matches!(default, Dynamic::Null)), |value| {
                value.equals_default(default)
            })
    }
}

impl<'a, T: Decode<'a>> Decode<'a> for Option<T> {
    #[inline(always)]
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        if reader.take_null() {
            Ok(None)
        } else {
            T::read_from(reader).map(Some)
        }
    }

    #[inline(always)]
    fn read_quickly(ahead: Ahead<'a>) -> Quick<'a, Self> {
        match ahead.word("~", None) {
            None => present_quickly(ahead),
            null => null,
        }
    }

    #[inline(always)]
    fn absent() -> Option<Self> {
        Some(None)
    }
}

impl<T: Encode> Encode for [T] {
    const SHAPE: Shape = Shape::Array(&T::SHAPE, 0, usize::MAX);

    #[inline]
    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        writer.array(self)
    }
}

impl<T: Encode, const N: usize> Encode for [T; N] {
    const MAX_LEN: Option<usize> = size::list(T::MAX_LEN, N);
    const SHAPE: Shape = Shape::Array(&T::SHAPE, N, N);

    #[inline]
    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        writer.array(self)
    }
}

impl<'a, T: Decode<'a>, const N: usize> Decode<'a> for [T; N] {
    #[inline]
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        let items = heapless::Vec::<T, N>::read_from(reader)?.into_array();
        items.map_err(|_| refuse(reader, ErrorKind::WrongType, "expected more items"))
    }
}

impl<T: Encode, const N: usize, L: LenType> Encode for heapless::Vec<T, N, L> {
    const MAX_LEN: Option<usize> = size::list(T::MAX_LEN, N);
    const SHAPE: Shape = Shape::Array(&T::SHAPE, 0, N);

    #[inline]
    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        writer.array(self.as_slice())
    }
}

impl<'a, T: Decode<'a>, const N: usize, L: LenType> Decode<'a> for heapless::Vec<T, N, L> {
    #[inline]
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        let mut items = Self::new();
        if reader.take_null() {
            return Ok(items);
        }
        let mut array = reader.begin_array()?;
        while reader.next_item(&mut array)? {
            let item = read_item(reader).map_err(|stop| reader.blame_item(stop, items.len()))?;
            items.push(item).map_err(|_| too_many(reader))?;
        }
        Ok(items)
    }
}

fn too_many<'a>(reader: &mut impl Reader<'a>) -> Stop {
    refuse(reader, ErrorKind::OutOfRange, "expected fewer items")
}

/// Reads a map, or null as an empty one. `insert` takes each entry, and says if there was room.
pub(super) fn read_entries<'a, K: MapKey<'a>, V: Decode<'a>, R: Reader<'a>>(
    reader: &mut R,
    mut insert: impl FnMut(K, V) -> bool,
) -> Result<(), Stop> {
    if reader.take_null() {
        return Ok(());
    }
    let mut map = reader.begin_map()?;
    while let Some(key) = reader.next_key(&mut map)? {
        let key = K::from_key(reader, key)?;
        let value = read(reader).map_err(|stop| reader.blame(stop, key.as_ref()))?;
        if !insert(key, value) {
            return Err(too_many(reader));
        }
    }
    Ok(())
}

macro_rules! bounded_maps {
    ($($map:ident<$($hasher:ident)?> where K: ($($bound:tt)*);)*) => {$(
        impl<K: Encode + AsRef<str> + $($bound)*, V: Encode, $($hasher,)? const N: usize> Encode
            for $map<K, V, $($hasher,)? N>
        {
            const MAX_LEN: Option<usize> = size::list(size::sum(":".len(), &[K::MAX_LEN, V::MAX_LEN]), N);
            const SHAPE: Shape = Shape::Map(&V::SHAPE);

            fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
                writer.map(self.iter().map(|(key, value)| (key.as_ref(), value)))
            }
        }

        impl<'a, K: Encode + MapKey<'a> + $($bound)*, V: Decode<'a>, $($hasher: BuildHasher + Default,)? const N: usize>
            Decode<'a> for $map<K, V, $($hasher,)? N>
        {
            fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
                let mut map = Self::default();
                read_entries(reader, |key, value| map.insert(key, value).is_ok()).map(|()| map)
            }
        }
    )*};
}

bounded_maps! {
    LinearMap<> where K: (Eq);
    IndexMap<S> where K: (Eq + Hash);
}

macro_rules! tuples {
    ($(($($item:ident $index:tt)*))*) => {$(
        impl<$($item: Encode),*> Encode for ($($item,)*) {
            const MAX_LEN: Option<usize> = size::sum(1, &[$($item::MAX_LEN, Some(1)),*]);
            const SHAPE: Shape = Shape::Array(&Shape::Unknown, [$($index),*].len(), [$($index),*].len());

            fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
                let mut array = writer.begin_array()?;
                $(
                    writer.item(&mut array);
                    self.$index.write_to(writer).map_err(|stop| writer.blame_item(stop, $index))?;
                )*
                writer.end_array(array);
                Ok(())
            }
        }

        impl<'a, $($item: Decode<'a>),*> Decode<'a> for ($($item,)*) {
            fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
                let mut array = reader.begin_array()?;
                let tuple = ($({
                    expect_item(reader, &mut array, true)?;
                    read::<$item, R>(reader).map_err(|stop| reader.blame_item(stop, $index))?
                },)*);
                expect_item(reader, &mut array, false).map(|()| tuple)
            }
        }
    )*};
}

tuples! {
    (A 0)
    (A 0 B 1)
    (A 0 B 1 C 2)
    (A 0 B 1 C 2 D 3)
    (A 0 B 1 C 2 D 3 E 4)
    (A 0 B 1 C 2 D 3 E 4 F 5)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7)
}
