//! References, options, arrays, tuples and bounded collections.

use core::hash::{BuildHasher, Hash};

use heapless::{IndexMap, IndexSet, LenType, LinearMap};

use super::scalars::MapKey;
use crate::typed::outline::Outline;
use crate::typed::read::composite::optional_part;
use crate::typed::read::derived::{expect_item, present_quickly, read, read_item, refuse};
use crate::typed::read::quick::{Ahead, Quick};
use crate::typed::shape::Shape;
use crate::typed::text::Text;
use crate::typed::{Decode, Encode, Reader, Stop, Writer, size};
use crate::{Dynamic, ErrorKind};

/// It has no largest size, because a type can hold itself through it.
impl<T: Encode + ?Sized> Encode for &T {
    const SHAPE: Shape = T::SHAPE;
    const OUTLINE: Outline = T::OUTLINE;
    const MAY_BE_ABSENT: bool = T::MAY_BE_ABSENT;

    #[inline(always)]
    fn as_text(&self) -> Option<&str> {
        T::as_text(self)
    }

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
    const OUTLINE: Outline = Outline::Nullable(&T::OUTLINE);
    const MAY_BE_ABSENT: bool = true;

    #[inline]
    fn claims(&self, key: Text<'_>) -> bool {
        self.as_ref().is_some_and(|value| value.claims(key))
    }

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
    fn unit_variant(index: Option<usize>) -> Option<Self> {
        Some(Some(T::unit_variant(index)?))
    }

    fn read_part<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        optional_part(reader)
    }

    #[inline(always)]
    fn absent() -> Option<Self> {
        Some(None)
    }
}

impl<T: Encode> Encode for [T] {
    const SHAPE: Shape = Shape::Array(&T::SHAPE, 0, usize::MAX);
    const OUTLINE: Outline = Outline::List(&T::OUTLINE, 0, None);

    #[inline]
    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        writer.array(self)
    }
}

impl<T: Encode, const N: usize> Encode for [T; N] {
    const MAX_LEN: Option<usize> = size::list(T::MAX_LEN, N);
    const SHAPE: Shape = Shape::Array(&T::SHAPE, N, N);
    const OUTLINE: Outline = Outline::List(&T::OUTLINE, N, Some(N));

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
    const OUTLINE: Outline = Outline::List(&T::OUTLINE, 0, Some(N));

    #[inline]
    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        writer.array(self.as_slice())
    }
}

impl<'a, T: Decode<'a>, const N: usize, L: LenType> Decode<'a> for heapless::Vec<T, N, L> {
    #[inline]
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        let mut items = Self::new();
        if reader.take_nil() {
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

impl<T: Encode, S, const N: usize> Encode for IndexSet<T, S, N> {
    const MAX_LEN: Option<usize> = size::list(T::MAX_LEN, N);
    const SHAPE: Shape = Shape::Array(&T::SHAPE, 0, N);
    const OUTLINE: Outline = Outline::Set(&T::OUTLINE, Some(N));

    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        writer.array(self.iter())
    }
}

impl<'a, T, S, const N: usize> Decode<'a> for IndexSet<T, S, N>
where
    T: Decode<'a> + Eq + Hash,
    S: BuildHasher + Default,
{
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        let mut set = Self::default();
        reader.array(|reader| {
            let item = read_item(reader)?;
            let has_room = set.contains(&item) || set.insert(item).is_ok();
            has_room.then_some(()).ok_or_else(|| too_many(reader))
        })?;
        Ok(set)
    }
}

fn too_many<'a>(reader: &mut impl Reader<'a>) -> Stop {
    refuse(reader, ErrorKind::OutOfRange, "expected fewer items")
}

/// Reads a map, or null as an empty one. `insert` takes each entry, and says if there was room.
pub(super) fn read_entries<'a, K: Encode, V, R: Reader<'a>>(
    reader: &mut R,
    read_key: impl Fn(&mut R, Text<'a>) -> Result<K, Stop>,
    read_value: impl Fn(&mut R) -> Result<V, Stop>,
    mut insert: impl FnMut(K, V) -> bool,
) -> Result<(), Stop> {
    if reader.take_nil() {
        return Ok(());
    }
    let mut map = reader.begin_map()?;
    while let Some(spelled) = reader.next_key(&mut map)? {
        let key = read_key(reader, spelled)?;
        let value = read_value(reader)
            .map_err(|stop| reader.blame(stop, key.as_text().unwrap_or(spelled.raw)))?;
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
            const MAX_LEN: Option<usize> = size::map(K::MAX_LEN, V::MAX_LEN, N);
            const SHAPE: Shape = Shape::Map(&V::SHAPE);
            const OUTLINE: Outline = Outline::Map(&K::OUTLINE, &V::OUTLINE, Some(N));

            fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
                writer.map(self.iter().map(|(key, value)| (key.as_ref(), value)))
            }
        }

        impl<'a, K: Encode + MapKey<'a> + $($bound)*, V: Decode<'a>, $($hasher: BuildHasher + Default,)? const N: usize>
            Decode<'a> for $map<K, V, $($hasher,)? N>
        {
            fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
                let mut map = Self::default();
                let insert = |key, value| map.insert(key, value).is_ok();
                read_entries(reader, K::from_key, read, insert)?;
                Ok(map)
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
            const OUTLINE: Outline = Outline::Tuple(&[$($item::OUTLINE),*], [$($index),*].len());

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
