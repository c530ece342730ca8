//! Map keys that are not text, such as integers. A key is spelled as its value is, but is always text.

use core::marker::PhantomData;

use accp_schemas::spelling::{self, Bare};

use super::containers::read_entries;
use crate::typed::outline::Outline;
use crate::typed::read::tree::TreeReader;
use crate::typed::text::Text;
use crate::typed::{Decode, Encode, Reader, Stop, Writer};
use crate::{Dynamic, ErrorKind, Number};

/// Reads a key as text or, failing that, as the whole number or the boolean that it spells.
pub(in crate::typed) fn read_key<'a, K: Decode<'a>>(
    reader: &mut impl Reader<'a>,
    key: Text<'a>,
) -> Result<K, Stop> {
    let text = reader.keep(key);
    let other = match spelling::classify(text.as_bytes()) {
        // `1.0` and `-0` are no keys: beside `1` and `0`, they would take that entry's place.
        Bare::Number if Number(text).is_integer() && text != "-0" => Dynamic::Number(Number(text)),
        Bare::True => Dynamic::Bool(true),
        Bare::False => Dynamic::Bool(false),
        _ => Dynamic::Text(text),
    };
    let outcome = match TreeReader::read(Dynamic::Text(text), K::read_from) {
        Err(error) if error.kind() == ErrorKind::WrongType => TreeReader::read(other, K::read_from),
        outcome => outcome,
    };
    outcome.map_err(|error| reader.fail(error.about(text)))
}

/// Writes a `T` in a way of its own.
///
/// The ordered maps take any key that is `AsRef<str>`, and Rust lets no impl for integers stand beside
/// that. So the derive finds integer keys in a field's spelling, and names a route to them:
/// `Option<BTreeMap<u8, V>>` goes by `Inside<ByInteger<Own>>`.
pub trait WriteBy<T> {
    /// As [`Encode::MAX_LEN`].
    const MAX_LEN: Option<usize> = None;
    /// The structure of a `T`.
    const OUTLINE: Outline;
    /// Writes exactly one value.
    fn write_to<W: Writer>(value: &T, writer: &mut W) -> Result<(), Stop>;
}

/// Reads what [`WriteBy`] writes.
pub trait ReadBy<'a, T> {
    /// Reads exactly one value.
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<T, Stop>;
}

/// By the type's own impls.
pub struct Own;
/// A container whose values go by `A`.
pub struct Inside<A>(PhantomData<A>);
/// A map with integer keys, whose values go by `A`.
pub struct ByInteger<A>(PhantomData<A>);

/// A value with its route.
struct Routed<'v, A, T>(&'v T, PhantomData<A>);

impl<'v, A, T> Routed<'v, A, T> {
    fn new(value: &'v T) -> Self {
        Self(value, PhantomData)
    }
}

impl<A: WriteBy<T>, T> Encode for Routed<'_, A, T> {
    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        A::write_to(self.0, writer)
    }
}

impl<T: Encode> WriteBy<T> for Own {
    const MAX_LEN: Option<usize> = T::MAX_LEN;
    const OUTLINE: Outline = T::OUTLINE;

    fn write_to<W: Writer>(value: &T, writer: &mut W) -> Result<(), Stop> {
        value.write_to(writer)
    }
}

impl<'a, T: Decode<'a>> ReadBy<'a, T> for Own {
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<T, Stop> {
        T::read_from(reader)
    }
}

impl<A: WriteBy<T>, T> WriteBy<Option<T>> for Inside<A> {
    const MAX_LEN: Option<usize> = A::MAX_LEN;
    const OUTLINE: Outline = Outline::Nullable(&A::OUTLINE);

    fn write_to<W: Writer>(value: &Option<T>, writer: &mut W) -> Result<(), Stop> {
        value.as_ref().map(Routed::<A, T>::new).write_to(writer)
    }
}

impl<'a, A: ReadBy<'a, T>, T> ReadBy<'a, Option<T>> for Inside<A> {
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Option<T>, Stop> {
        match reader.take_null() {
            true => Ok(None),
            false => A::read_from(reader).map(Some),
        }
    }
}

fn write_entries<'v, A: WriteBy<V>, K: itoa::Integer + 'v, V: 'v>(
    entries: impl Iterator<Item = (&'v K, &'v V)>,
    writer: &mut impl Writer,
) -> Result<(), Stop> {
    let mut map = writer.begin_map()?;
    let mut digits = itoa::Buffer::new();
    for (&key, value) in entries {
        let key = digits.format(key);
        writer.key(&mut map, Text::plain(key));
        A::write_to(value, writer).map_err(|stop| writer.blame(stop, key))?;
    }
    writer.end_map(map, false);
    Ok(())
}

macro_rules! bounded_maps {
    ($($map:ident<$($hasher:ident)?> where K: ($($bound:tt)*);)*) => {$(
        impl<A: WriteBy<V>, K: Encode + itoa::Integer + $($bound)*, V, $($hasher,)? const N: usize>
            WriteBy<heapless::$map<K, V, $($hasher,)? N>> for ByInteger<A>
        {
            const MAX_LEN: Option<usize> = crate::typed::size::map(K::MAX_LEN, A::MAX_LEN, N);
            const OUTLINE: Outline = Outline::Map(&K::OUTLINE, &A::OUTLINE, Some(N));

            fn write_to<W: Writer>(
                map: &heapless::$map<K, V, $($hasher,)? N>,
                writer: &mut W,
            ) -> Result<(), Stop> {
                write_entries::<A, K, V>(map.iter(), writer)
            }
        }

        impl<'a, A: ReadBy<'a, V>, K: Decode<'a> + $($bound)*, V, $($hasher: core::hash::BuildHasher + Default,)? const N: usize>
            ReadBy<'a, heapless::$map<K, V, $($hasher,)? N>> for ByInteger<A>
        {
            fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<heapless::$map<K, V, $($hasher,)? N>, Stop> {
                let mut map = heapless::$map::default();
                let insert = |key, value| map.insert(key, value).is_ok();
                read_entries(reader, K::read_key, A::read_from, insert)?;
                Ok(map)
            }
        }
    )*};
}

bounded_maps! {
    LinearMap<> where K: (Eq);
    IndexMap<S> where K: (Eq + core::hash::Hash);
}

#[cfg(feature = "alloc")]
pub(super) mod heap {
    use alloc::borrow::Cow;
    use alloc::boxed::Box;
    use alloc::collections::BTreeMap;
    use alloc::string::String;
    use alloc::vec::Vec;

    use super::{ByInteger, Inside, ReadBy, Routed, WriteBy, read_entries};
    use crate::typed::fields::heap::text_of;
    use crate::typed::outline::Outline;
    use crate::typed::{Decode, Encode, Reader, Stop, Writer};
    use crate::{Error, ErrorKind};

    fn key_text<K: Encode>(key: &K) -> Result<Cow<'_, str>, Error> {
        if let Some(text) = key.as_text() {
            return Ok(Cow::Borrowed(text));
        }
        let spelled = text_of(key)?;
        match spelled.as_bytes() {
            [b'"', ..] => String::decode_value(spelled.as_bytes(), &mut []).map(Cow::Owned),
            [b'[' | b'{', ..] | b"~" => Err(Error::new(ErrorKind::WrongType)
                .with_detail("a map's key is text, a number, a boolean or a unit variant")),
            _ => Ok(Cow::Owned(spelled)),
        }
    }

    /// Sorts the entries before it writes them, which is much quicker than sorting their text.
    pub(in crate::typed) fn write_sorted<'v, K: Encode + 'v>(
        entries: impl Iterator<Item = (&'v K, impl Encode)>,
        writer: &mut impl Writer,
    ) -> Result<(), Stop> {
        let entries = entries.map(|(key, value)| Ok((key_text(key)?, value)));
        let entries: Result<Vec<_>, Error> = entries.collect();
        let mut entries = entries.map_err(|error| writer.fail(error))?;
        entries.sort_unstable_by(|left, right| left.0.cmp(&right.0));
        if let Some(pair) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(writer.fail(Error::new(ErrorKind::RepeatedKey).about(&pair[0].0)));
        }
        writer.map(entries.iter().map(|(key, value)| (&**key, value)))
    }

    impl<A: WriteBy<V>, K: Encode, V> WriteBy<BTreeMap<K, V>> for ByInteger<A> {
        const OUTLINE: Outline = Outline::Map(&K::OUTLINE, &A::OUTLINE, None);

        fn write_to<W: Writer>(map: &BTreeMap<K, V>, writer: &mut W) -> Result<(), Stop> {
            let routed = |(key, value)| (key, Routed::<A, V>::new(value));
            write_sorted(map.iter().map(routed), writer)
        }
    }

    impl<'a, A: ReadBy<'a, V>, K: Decode<'a> + Ord, V> ReadBy<'a, BTreeMap<K, V>> for ByInteger<A> {
        fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<BTreeMap<K, V>, Stop> {
            let mut map = BTreeMap::new();
            read_entries(reader, K::read_key, A::read_from, |key, value| {
                map.insert(key, value);
                true
            })?;
            Ok(map)
        }
    }

    impl<A: WriteBy<T>, T> WriteBy<Vec<T>> for Inside<A> {
        const OUTLINE: Outline = Outline::List(&A::OUTLINE, 0, None);

        fn write_to<W: Writer>(items: &Vec<T>, writer: &mut W) -> Result<(), Stop> {
            writer.array(items.iter().map(Routed::<A, T>::new))
        }
    }

    impl<'a, A: ReadBy<'a, T>, T> ReadBy<'a, Vec<T>> for Inside<A> {
        fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Vec<T>, Stop> {
            let mut items = Vec::new();
            reader.array(|reader| A::read_from(reader).map(|item| items.push(item)))?;
            Ok(items)
        }
    }

    impl<A: WriteBy<T>, T> WriteBy<Box<T>> for Inside<A> {
        const OUTLINE: Outline = A::OUTLINE;

        fn write_to<W: Writer>(value: &Box<T>, writer: &mut W) -> Result<(), Stop> {
            A::write_to(value, writer)
        }
    }

    impl<'a, A: ReadBy<'a, T>, T> ReadBy<'a, Box<T>> for Inside<A> {
        fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Box<T>, Stop> {
            A::read_from(reader).map(Box::new)
        }
    }
}
