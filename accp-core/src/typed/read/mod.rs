//! Reading a typed value. A [`Decode`] type pulls its parts from one of two [`Reader`]s.
//!
//! [`DirectReader`] works straight on the input; `frame`, `payload`, `containers`, `table` and
//! `scalars` each hold its methods for one part of the grammar. [`TreeReader`] works on a value that
//! is already decoded. `derived` has the steps that derived code takes on either, and `quick` the
//! short cuts that it tries first. For flattened fields and tagged or untagged enums, `composite` lays
//! an `overlay` on either reader.

pub(super) mod composite;
mod containers;
pub(super) mod derived;
mod described;
pub(super) mod direct;
pub(super) mod frame;
mod overlay;
pub(super) mod payload;
pub(super) mod quick;
mod scalars;
mod table;
pub(super) mod tree;

use super::sealed::Sealed;
use super::text::Text;
use super::{Any, Encode, Stop};
use crate::{Dynamic, Error, ErrorKind, Limits, Number, Value};
use direct::DirectReader;
use overlay::Overlay;
use payload::{Payload, PayloadKeys};
use quick::guess::Guess;
use quick::{Ahead, Quick};
use tree::TreeReader;

/// A type that can be read from a value whose text lives for `'a`. To implement it by hand, read one value of
/// another type.
///
/// ```
/// use accp_core::typed::{Decode, Encode, Reader, Stop, Writer};
/// use accp_core::{Error, ErrorKind};
///
/// struct Percent(u8);
/// # impl Encode for Percent {
/// #     fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> { self.0.write_to(writer) }
/// # }
///
/// impl<'a> Decode<'a> for Percent {
///     fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
///         match u8::read_from(reader)? {
///             percent @ 0..=100 => Ok(Self(percent)),
///             _ => Err(reader.fail(Error::new(ErrorKind::OutOfRange).with_detail("expected 0 to 100"))),
///         }
///     }
/// }
///
/// assert_eq!(Percent::decode_value(b"42", &mut [])?.0, 42);
/// assert!(Percent::decode_value(b"101", &mut []).is_err());
/// # Ok::<(), Error>(())
/// ```
#[diagnostic::on_unimplemented(
    note = "`&T` and `&[T]` can be written but not read, and neither can a type that \
    holds one: mark an outer type `#[accp(encode_only)]`"
)]
pub trait Decode<'a>: Encode + Sized {
    /// Reads exactly one value.
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop>;

    /// Reads what [`read_from`](Self::read_from) would, if the value is spelled in a common way.
    #[doc(hidden)]
    #[inline(always)]
    fn read_quickly(_ahead: Ahead<'a>) -> Quick<'a, Self> {
        None
    }

    /// What a missing field of this type is, if it may be missing.
    #[doc(hidden)]
    #[inline(always)]
    fn absent() -> Option<Self> {
        None
    }

    /// One of an enum's variants without data, so that a default links no reader of its own.
    #[doc(hidden)]
    #[inline(always)]
    fn unit_variant(_index: Option<usize>) -> Option<Self> {
        None
    }

    /// Reads a value that shares its map with other fields, or with a tag.
    #[doc(hidden)]
    #[inline]
    fn read_part<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        Self::read_from(reader)
    }

    /// Reads a map's key.
    #[doc(hidden)]
    fn read_key<R: Reader<'a>>(reader: &mut R, key: Text<'a>) -> Result<Self, Stop> {
        super::fields::keys::read_key(reader, key)
    }

    #[doc(hidden)]
    fn read_payload(
        reader: &mut DirectReader<'a>,
        _payload: &mut Payload<'a>,
    ) -> Result<Self, Stop> {
        Err(reader.refuse(
            ErrorKind::WrongType,
            "",
            "this type cannot be a frame's payload",
        ))
    }

    /// Reads one whole lone value, in either form. `scratch` takes borrowed text that has escapes.
    fn decode_value(input: &'a [u8], scratch: &'a mut [u8]) -> Result<Self, Error> {
        DirectReader::value(&Limits::DEFAULT, input, scratch, Self::read_from)
    }

    /// Reads a value that is already decoded.
    fn from_value(value: Value<'a, 'a>) -> Result<Self, Error> {
        TreeReader::read(Dynamic::Decoded(value), Self::read_from)
    }
}

/// The kind of the value that a reader is at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Null,
    Bool,
    Number,
    Text,
    Reference,
    Array,
    Map,
}

/// Where a [`Decode`] type reads itself from.
pub trait Reader<'a>: Sealed + Sized {
    /// Ends the reading with `error`, which is placed at the value that was read last.
    fn fail(&mut self, error: Error) -> Stop;

    /// Reads an array, calling `read_item` for each item. Null, which is how Go writes a nil slice,
    /// has no items.
    #[inline]
    fn array(
        &mut self,
        mut read_item: impl FnMut(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        if self.take_nil() {
            return Ok(());
        }
        let mut array = self.begin_array()?;
        let mut index = 0;
        while self.next_item(&mut array)? {
            read_item(self).map_err(|stop| self.blame_item(stop, index))?;
            index += 1;
        }
        Ok(())
    }

    /// Reads a map, calling `read_value` with each key. A key may stand twice, and the last should
    /// win. Null has no entries.
    fn map(
        &mut self,
        mut read_value: impl FnMut(&mut Self, &'a str) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        if self.take_nil() {
            return Ok(());
        }
        let mut map = self.begin_map()?;
        while let Some(key) = self.next_key(&mut map)? {
            let key = self.keep(key);
            read_value(self, key).map_err(|stop| self.blame(stop, key))?;
        }
        Ok(())
    }

    /// Checks one value and passes over it.
    fn skip(&mut self) -> Result<(), Stop>;

    #[doc(hidden)]
    type Array;
    #[doc(hidden)]
    type Map;
    /// A place at a value, to go back to.
    #[doc(hidden)]
    type Mark: Copy;
    /// The reader under any overlay.
    #[doc(hidden)]
    type Base: Reader<'a>;
    /// Whether it pays to try the quick paths first.
    #[doc(hidden)]
    const IS_QUICK: bool = false;

    /// [`fail`](Self::fail), with the error built out of line.
    #[doc(hidden)]
    #[cold]
    #[inline(never)]
    fn refuse(&mut self, kind: ErrorKind, subject: &str, detail: &'static str) -> Stop {
        self.fail(Error::described(kind, subject, detail))
    }
    /// The error that has stopped the reading.
    #[doc(hidden)]
    fn error_mut(&mut self) -> Option<&mut Error>;
    /// Adds a field or a map's key to the error's path.
    #[doc(hidden)]
    #[cold]
    #[inline(never)]
    fn blame(&mut self, stop: Stop, field: &str) -> Stop {
        if let Some(error) = self.error_mut() {
            error.subject.add_field(field);
        }
        stop
    }
    /// Adds an array's index to the error's path.
    #[doc(hidden)]
    #[cold]
    #[inline(never)]
    fn blame_item(&mut self, stop: Stop, index: usize) -> Stop {
        if let Some(error) = self.error_mut() {
            error.subject.add_index(index);
        }
        stop
    }
    /// Adds a variant to the error's path. Unlike a field, it never becomes the subject.
    #[doc(hidden)]
    #[cold]
    #[inline(never)]
    fn blame_variant(&mut self, stop: Stop, variant: &str) -> Stop {
        if let Some(error) = self.error_mut() {
            error.subject.add_step(variant);
        }
        stop
    }
    #[doc(hidden)]
    fn kind(&self) -> Kind;
    #[doc(hidden)]
    fn is_at_map(&self) -> bool;
    /// Refuses the value that the reader is at.
    #[doc(hidden)]
    fn mismatch(&mut self, expected: &'static str) -> Stop;
    #[doc(hidden)]
    fn take_null(&mut self) -> bool;
    #[doc(hidden)]
    fn bool(&mut self) -> Result<bool, Stop>;
    #[doc(hidden)]
    fn number(&mut self, expected: &'static str) -> Result<Number<'a>, Stop>;
    #[doc(hidden)]
    fn reference(&mut self) -> Result<&'a str, Stop>;
    #[doc(hidden)]
    fn text(&mut self, expected: &'static str) -> Result<Text<'a>, Stop>;
    /// Reads text, unescaping it into scratch if need be.
    #[doc(hidden)]
    fn str(&mut self) -> Result<&'a str, Stop>;
    /// Unescapes `text` into scratch if need be.
    #[doc(hidden)]
    fn keep(&mut self, text: Text<'a>) -> &'a str;
    #[doc(hidden)]
    fn any(&mut self) -> Result<Any<'a>, Stop>;
    #[doc(hidden)]
    fn dynamic(&mut self) -> Result<Dynamic<'a>, Stop>;
    #[doc(hidden)]
    fn begin_array(&mut self) -> Result<Self::Array, Stop>;
    #[doc(hidden)]
    fn next_item(&mut self, array: &mut Self::Array) -> Result<bool, Stop>;
    #[doc(hidden)]
    fn begin_map(&mut self) -> Result<Self::Map, Stop>;
    #[doc(hidden)]
    fn next_key(&mut self, map: &mut Self::Map) -> Result<Option<Text<'a>>, Stop>;
    /// Takes null in the place of an empty list or map.
    #[doc(hidden)]
    #[inline(always)]
    fn take_nil(&mut self) -> bool {
        !self.is_exact() && self.take_null()
    }
    /// Whether `1.0` is no integer and null no list, as among an untagged enum's variants.
    #[doc(hidden)]
    #[inline(always)]
    fn is_exact(&self) -> bool {
        false
    }
    /// Whether keys of `map` may belong to other fields than the one that is read.
    #[doc(hidden)]
    #[inline(always)]
    fn is_shared(&self, _map: &Self::Map) -> bool {
        false
    }
    #[doc(hidden)]
    fn overlay(&mut self) -> Overlay<'_, Self::Base>;
    #[doc(hidden)]
    fn mark(&self) -> Self::Mark;
    #[doc(hidden)]
    fn rewind(&mut self, mark: Self::Mark);
    /// Forgets the error and goes back. Retries within retries multiply, so they count against a limit.
    #[doc(hidden)]
    fn retry(&mut self, mark: Self::Mark) -> Result<(), Stop>;
    /// As [`begin_map`](Self::begin_map), at a payload that has been checked.
    #[doc(hidden)]
    fn begin_payload(&mut self) -> Result<Self::Map, Stop> {
        self.begin_map()
    }
    /// The full name of that payload's next field.
    #[doc(hidden)]
    fn next_payload_key(
        &mut self,
        payload: &mut Self::Map,
        _keys: &PayloadKeys,
    ) -> Result<Option<Text<'a>>, Stop> {
        self.next_key(payload)
    }
    /// The input that is left, for the quick paths.
    #[doc(hidden)]
    fn ahead(&self) -> Ahead<'a> {
        Ahead::NOTHING
    }
    /// Moves past what a quick path has read.
    #[doc(hidden)]
    fn catch_up(&mut self, _ahead: Ahead<'a>) {}
    #[doc(hidden)]
    fn begin_guess(&self, _map: &Self::Map) -> Guess<'a> {
        Guess::new(Ahead::NOTHING, 0, 0)
    }
    /// Goes on from where the guess has got to. Returns whether that is past the map's end.
    #[doc(hidden)]
    fn end_guess(&mut self, _map: &mut Self::Map, _guess: Guess<'a>) -> bool {
        false
    }
}
