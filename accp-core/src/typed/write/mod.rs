//! Writing a typed value. An [`Encode`] type pushes its parts into one of two [`Writer`]s.
//!
//! [`DirectWriter`] writes canonical text straight into a slice, with the help of `quick`, `scalar` and
//! `sort`. The one in `builder` fills a tape, from which the compact form can be written too.
//! `merging` lays a writer over either, for flattened fields.

pub(super) mod builder;
pub(super) mod direct;
pub(super) mod merging;
pub(super) mod quick;
mod scalar;
mod sort;

use super::Stop;
use super::outline::Outline;
use super::sealed::Sealed;
use super::shape::Shape;
use super::text::Text;
use crate::wire::scan::stored_text;
use crate::{Dynamic, Error, Limits};
use direct::{DirectWriter, Open};
use merging::{Merging, ShortForms};
use quick::Fraction;

/// A type that can be written as a value. To implement it by hand, write one value of another type.
///
/// ```
/// use accp_core::typed::{Encode, Stop, Writer};
/// use core::time::Duration;
///
/// struct Timeout(Duration);
///
/// impl Encode for Timeout {
///     fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
///         (self.0.as_secs(), self.0.subsec_nanos()).write_to(writer)
///     }
/// }
///
/// let mut out = [0; 16];
/// let len = Timeout(Duration::new(3, 5)).encode_value(&mut out)?;
/// assert_eq!(&out[..len], b"[3,5]");
/// # Ok::<(), accp_core::Error>(())
/// ```
pub trait Encode {
    /// The most bytes that a value takes in either form, if there is a bound.
    const MAX_LEN: Option<usize> = None;

    #[doc(hidden)]
    const SHAPE: Shape = Shape::Unknown;

    #[doc(hidden)]
    const OUTLINE: Outline = Outline::Scalar(Self::SHAPE);

    /// Whether a field of this type is read without an error when it is missing.
    #[doc(hidden)]
    const MAY_BE_ABSENT: bool = false;

    /// The text that is written, if it is at hand.
    #[doc(hidden)]
    #[inline(always)]
    fn as_text(&self) -> Option<&str> {
        None
    }

    /// Whether `key` is one of this value's own, when it shares its map. A map has none of its own.
    #[doc(hidden)]
    #[inline(always)]
    fn claims(&self, _key: Text<'_>) -> bool {
        false
    }

    /// Writes exactly one value.
    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop>;

    /// Whether the value would be written as `default` is, if that can be told without writing it.
    #[doc(hidden)]
    #[inline(always)]
    fn equals_default(&self, _default: &Dynamic<'_>) -> Option<bool> {
        None
    }

    /// Writes a lone value in canonical form, and returns its length. The rest of `out` is left unspecified.
    fn encode_value(&self, out: &mut [u8]) -> Result<usize, Error> {
        DirectWriter::value(&Limits::DEFAULT, out, |writer| self.write_to(writer))
    }
}

/// Where an [`Encode`] type writes itself.
pub trait Writer: Sealed + Sized {
    /// Ends the writing with `error`.
    fn fail(&mut self, error: Error) -> Stop;

    /// Writes an array.
    #[inline]
    fn array(&mut self, items: impl IntoIterator<Item: Encode>) -> Result<(), Stop> {
        let mut array = self.begin_array()?;
        for item in items {
            self.item(&mut array);
            item.write_to(self)
                .map_err(|stop| self.blame_item(stop, array.last_index()))?;
        }
        self.end_array(array);
        Ok(())
    }

    /// Writes a map. Keys may come in any order, and the last of two equal ones wins.
    fn map<'k>(
        &mut self,
        entries: impl IntoIterator<Item = (&'k str, impl Encode)>,
    ) -> Result<(), Stop> {
        let mut map = self.begin_map()?;
        let mut previous: Option<&str> = None;
        let mut is_sorted = true;
        for (key, value) in entries {
            is_sorted &= previous < Some(key);
            previous = Some(key);
            self.key(&mut map, Text::plain(key));
            value.write_to(self).map_err(|stop| self.blame(stop, key))?;
        }
        self.end_map(map, is_sorted);
        Ok(())
    }

    /// The writer under any that merges.
    #[doc(hidden)]
    type Base: Writer;
    /// Whether it pays to try the quick paths first.
    #[doc(hidden)]
    const IS_QUICK: bool = false;

    /// The error that has stopped the writing.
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
    fn null(&mut self);
    #[doc(hidden)]
    fn bool(&mut self, value: bool);
    #[doc(hidden)]
    fn number(&mut self, spelling: &str);
    /// As [`number`](Self::number), for a spelling that is not yet known to be text.
    #[doc(hidden)]
    fn digits(&mut self, spelling: &[u8]) {
        self.number(stored_text(spelling));
    }
    /// A quick way to write most numbers. It writes nothing when it returns `false`.
    #[doc(hidden)]
    #[inline(always)]
    fn short_number(&mut self, _is_negative: bool, _whole: u64, _fraction: Fraction) -> bool {
        false
    }
    #[doc(hidden)]
    fn reference(&mut self, spelling: &str);
    #[doc(hidden)]
    fn text(&mut self, text: Text<'_>);
    #[doc(hidden)]
    fn base64(&mut self, bytes: &[u8]);
    #[doc(hidden)]
    fn json(&mut self, json: &str) -> Result<(), Stop>;
    /// Writes a string that the generator has spelled.
    #[doc(hidden)]
    fn spelled_text(&mut self, text: &str, spelled: &str);
    /// Writes a whole value from its canonical text, or returns `false` if it has to be taken apart.
    #[doc(hidden)]
    fn canonical(&mut self, text: &str) -> bool;
    #[doc(hidden)]
    fn begin_array(&mut self) -> Result<Open, Stop>;
    #[doc(hidden)]
    fn item(&mut self, array: &mut Open);
    #[doc(hidden)]
    fn end_array(&mut self, array: Open);
    #[doc(hidden)]
    fn begin_map(&mut self) -> Result<Open, Stop>;
    #[doc(hidden)]
    fn key(&mut self, map: &mut Open, key: Text<'_>);
    /// Writes a key that the generator has spelled, with a separator before it and a colon after.
    #[doc(hidden)]
    fn spelled_key(&mut self, map: &mut Open, key: &str, spelled: &str);
    #[doc(hidden)]
    fn end_map(&mut self, map: Open, is_sorted: bool);
    /// Ends a map whose entries have come from several values. Two under one key must be alike.
    #[doc(hidden)]
    fn end_merged_map(&mut self, map: Open) -> Result<(), Stop>;
    #[doc(hidden)]
    fn merging<'w>(&'w mut self, map: &'w mut Open) -> Merging<'w, Self::Base>;
    /// Writes a key of a payload, which is known only at run time.
    #[doc(hidden)]
    fn payload_key(&mut self, payload: &mut Open, key: Text<'_>, _short_forms: ShortForms) {
        self.key(payload, key);
    }
}

/// Calls `write`, so that derived code can catch the errors of several statements.
#[inline(always)]
pub fn written<W: Writer>(
    writer: &mut W,
    write: impl FnOnce(&mut W) -> Result<(), Stop>,
) -> Result<(), Stop> {
    write(writer)
}
