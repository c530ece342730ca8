//! The steps that derived code takes to read structs, tuples and enums. The calls are emitted by
//! `schemas/src/codegen/typed/read/`.

use super::Reader;
use super::quick::{Ahead, Quick, convert};
use super::tree::TreeReader;
use crate::typed::text::Text;
use crate::typed::{Decode, Stop};
use crate::{Dynamic, ErrorKind};

/// A name on the wire, and the number of the field or variant that it stands for.
pub type Names = &'static [(&'static str, usize)];

/// The number of a name that the type does not know.
pub const UNKNOWN: usize = usize::MAX;
/// The number of the variant in an empty map, which names none.
const UNNAMED: usize = UNKNOWN - 1;

/// The number of the field or variant that `name` stands for.
#[cfg_attr(for_speed, inline(always))]
pub(super) fn find(names: Names, name: Text<'_>) -> usize {
    let found = names.iter().find(|(known, _)| name.is(known));
    found.map_or(UNKNOWN, |&(_, number)| number)
}

/// Reads the next key of a struct that is not the payload.
#[inline]
pub fn next_field<'a, R: Reader<'a>>(
    reader: &mut R,
    map: &mut R::Map,
    names: Names,
) -> Result<Option<usize>, Stop> {
    Ok(reader.next_key(map)?.map(|key| find(names, key)))
}

/// As [`next_field`], for a struct that refuses a key which it does not know.
#[inline]
pub fn next_known_field<'a, R: Reader<'a>>(
    reader: &mut R,
    map: &mut R::Map,
    names: Names,
) -> Result<Option<usize>, Stop> {
    let Some(key) = reader.next_key(map)? else {
        return Ok(None);
    };
    match find(names, key) {
        UNKNOWN if !reader.is_shared(map) => {
            Err(reader.refuse(ErrorKind::UnknownField, key.raw, ""))
        }
        field => Ok(Some(field)),
    }
}

/// Reads a value, by its quick path if that takes it.
#[cfg_attr(for_speed, inline)]
#[cfg_attr(not(for_speed), inline(always))]
pub fn read<'a, T: Decode<'a>, R: Reader<'a>>(reader: &mut R) -> Result<T, Stop> {
    read_item(reader)
}

/// As [`read`], but always inlined, for the loop over an array's items.
#[inline(always)]
pub(in crate::typed) fn read_item<'a, T: Decode<'a>, R: Reader<'a>>(
    reader: &mut R,
) -> Result<T, Stop> {
    if R::IS_QUICK
        && let Some((value, rest)) = T::read_quickly(reader.ahead())
    {
        reader.catch_up(rest);
        return Ok(value);
    }
    T::read_from(reader)
}

/// Reads a field that is left out when it is `None`, so that null can be a value of its own.
#[inline(always)]
pub fn present<'a, T: Decode<'a>, R: Reader<'a>>(reader: &mut R) -> Result<Option<T>, Stop> {
    if !const { T::SHAPE.holds_null() } && reader.take_null() {
        Ok(None)
    } else {
        T::read_from(reader).map(Some)
    }
}

/// The quick path of [`present`].
#[inline(always)]
pub fn present_quickly<'a, T: Decode<'a>>(ahead: Ahead<'a>) -> Quick<'a, Option<T>> {
    convert(T::read_quickly(ahead), |value| Some(Some(value)))
}

/// The value of a field that is missing and has no default.
#[inline(always)]
pub fn absent<'a, T: Decode<'a>, R: Reader<'a>>(reader: &mut R, field: &str) -> Result<T, Stop> {
    match T::absent() {
        Some(value) => Ok(value),
        None => Err(missing(reader, field, const { T::SHAPE.expected() })),
    }
}

/// Refuses a struct that lacks `field`.
#[inline(always)]
pub fn missing<'a>(reader: &mut impl Reader<'a>, field: &str, expected: &'static str) -> Stop {
    reader.refuse(ErrorKind::MissingField, field, expected)
}

/// Refuses the key that was read last, since `field` already has a value.
#[cold]
#[inline(never)]
pub fn repeated<'a>(reader: &mut impl Reader<'a>, field: &str) -> Stop {
    reader.refuse(ErrorKind::RepeatedKey, field, "")
}

/// A default's text and then braces, which a quick path reads at compile time.
#[inline(always)]
pub fn padded_default(text: &str) -> Ahead<'_> {
    Ahead::new(if cfg!(for_speed) { text } else { "" }, 0)
}

/// Reads a field from its default, unless a quick path has `found` that.
#[inline(always)]
pub fn restore<'a, T>(
    reader: &mut impl Reader<'a>,
    default: Dynamic<'a>,
    found: Quick<'a, T>,
    read: impl FnOnce(&mut TreeReader<'a>) -> Result<T, Stop>,
) -> Result<T, Stop> {
    if cfg!(for_speed)
        && let Some((value, _)) = found
    {
        return Ok(value);
    }
    TreeReader::read(default, read).map_err(|error| reader.fail(error))
}

/// Steps to the next item of an array of fixed length, or to its end.
#[inline(always)]
pub fn expect_item<'a, R: Reader<'a>>(
    reader: &mut R,
    array: &mut R::Array,
    is_due: bool,
) -> Result<(), Stop> {
    if reader.next_item(array)? == is_due {
        return Ok(());
    }
    let expected = if is_due {
        "expected more items"
    } else {
        "expected fewer items"
    };
    Err(refuse(reader, ErrorKind::WrongType, expected))
}

#[inline(always)]
pub(in crate::typed) fn refuse<'a>(
    reader: &mut impl Reader<'a>,
    kind: ErrorKind,
    expected: &'static str,
) -> Stop {
    reader.refuse(kind, "", expected)
}

/// An enum that is being read: a name, or a map of one entry from a name to the variant's data.
pub struct Variant<'a, R: Reader<'a>> {
    map: Option<R::Map>,
    /// The variant's number.
    pub index: usize,
}

impl<'a, R: Reader<'a>> Variant<'a, R> {
    /// Reads the name. `expected` lists the variants.
    #[inline(always)]
    pub fn begin(reader: &mut R, names: Names, expected: &'static str) -> Result<Self, Stop> {
        if !reader.is_at_map() {
            let index = find(names, reader.text(expected)?);
            return Ok(Self { map: None, index });
        }
        let mut map = reader.begin_map()?;
        let mut index = next_field(reader, &mut map, names)?.unwrap_or(UNNAMED);
        while reader.is_shared(&map) && index == UNKNOWN {
            reader.skip()?;
            index = next_field(reader, &mut map, names)?.unwrap_or(UNNAMED);
        }
        let map = Some(map);
        Ok(Self { map, index })
    }

    /// Checks that the variant has no data.
    #[inline(always)]
    pub fn expect_unit(&self, reader: &mut R) -> Result<(), Stop> {
        if self.map.is_some() && !reader.take_null() {
            return Err(reader.mismatch("expected a variant without data"));
        }
        Ok(())
    }

    /// Passes over the data of a variant that is not known, if it has any.
    #[inline(always)]
    pub fn skip_data(&self, reader: &mut R) -> Result<(), Stop> {
        match self.map {
            Some(_) => reader.skip(),
            None => Ok(()),
        }
    }

    /// Reads the data of the variant `name`, which must come next.
    #[inline(always)]
    pub fn data<T>(
        &self,
        reader: &mut R,
        name: &str,
        read: impl FnOnce(&mut R) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        if self.map.is_none() {
            return Err(reader.refuse(ErrorKind::WrongType, "", "expected the variant's data"));
        }
        read(reader).map_err(|stop| reader.blame_variant(stop, name))
    }

    /// Refuses a name that the enum does not have.
    pub fn unknown(reader: &mut R, expected: &'static str) -> Stop {
        refuse(reader, ErrorKind::InvalidValue, expected)
    }

    /// Checks that nothing follows the variant.
    #[inline(always)]
    pub fn end(self, reader: &mut R) -> Result<(), Stop> {
        let Some(mut map) = self.map else {
            return Ok(());
        };
        while reader.next_key(&mut map)?.is_some() {
            if !reader.is_shared(&map) {
                return Err(refuse(reader, ErrorKind::WrongType, "expected one variant"));
            }
            reader.skip()?;
        }
        Ok(())
    }
}
