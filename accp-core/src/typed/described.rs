//! The typed reader and writer for libaccp, whose types are described at run time. None of it is
//! stable.
//!
//! [`read_frame`] and [`write_frame`] do all but the payload's fields. The reader's further steps
//! are in `read/described.rs`.

use core::cmp::Ordering;

pub use super::read::payload::Keys;
pub use super::read::quick::guess::Guess;
pub use super::text::Text;

use super::any::{copy, reader_of};
use super::fields::numbers::read_number;
use super::read::direct::DirectReader;
use super::read::payload::{OTHER_SCHEMA, Payload};
use super::read::quick::Ahead;
use super::write::direct::{DirectWriter, Open};
use super::{Any, Reader, Stop, Writer};
use crate::wire::output::Output;
use crate::{Error, ErrorKind, Header, Limits, Number};

/// Reads one whole frame, whose payload `read_payload` reads.
#[inline(always)]
pub fn read_frame<'a>(
    input: &'a [u8],
    scratch: &'a mut [u8],
    read_payload: impl FnOnce(&mut DirectReader<'a>, &mut Payload<'a>) -> Result<(), Stop>,
) -> Result<(Header<'a>, ()), Error> {
    DirectReader::frame(&Limits::DEFAULT, input, scratch, read_payload)
}

/// Writes a canonical frame of the schema `code`, and returns its length.
#[inline(always)]
pub fn write_frame(
    code: &str,
    header: &Header<'_>,
    out: &mut [u8],
    write_payload: impl FnOnce(&mut DirectWriter<'_>, &mut Open) -> Result<(), Stop>,
) -> Result<usize, Error> {
    match header.schema_code {
        Some(given) if given != code => {
            Err(Error::described(ErrorKind::WrongType, given, OTHER_SCHEMA))
        }
        _ => DirectWriter::frame(&Limits::DEFAULT, header, out, write_payload),
    }
}

/// Has `write` write one value into `buffer`, and returns it with the rest of the buffer.
pub fn write_part(
    buffer: &mut [u8],
    write: impl FnOnce(&mut DirectWriter<'_>) -> Result<(), Stop>,
) -> Result<(Any<'_>, &mut [u8]), Error> {
    DirectWriter::part(buffer, write).map(|(text, rest)| (Any::canonical(text), rest))
}

/// Reads a whole number, and refuses one that is no `T` or that `fits` does not take.
#[inline(always)]
pub fn read_integer<T>(
    reader: &mut DirectReader<'_>,
    fits: impl FnOnce(&T) -> bool,
) -> Result<T, Stop>
where
    T: TryFrom<u64> + TryFrom<i64> + TryFrom<u128> + TryFrom<i128>,
{
    let convert = |number: Number<'_>| {
        let value = number.checked_integer()?;
        fits(&value).then_some(value).ok_or(ErrorKind::OutOfRange)
    };
    read_number(reader, convert, "expected a whole number that fits")
}

/// Reads any value, as canonical text.
pub fn read_any<'a>(reader: &mut DirectReader<'a>) -> Result<&'a str, Stop> {
    reader.any().map(|any| any.text().unwrap_or(""))
}

/// Checks that `text` is one value, in either form, and writes it.
pub fn write_any(writer: &mut DirectWriter<'_>, text: &str) -> Result<(), Stop> {
    match reader_of(text).read_all(Reader::skip) {
        Ok(()) => copy(&mut reader_of(text), writer),
        Err(error) => Err(writer.fail(error)),
    }
}

/// A default's text and the byte that ends it, for the quick paths.
#[inline(always)]
pub fn ahead_of(ended: &str) -> Ahead<'_> {
    Ahead::new(ended, 0)
}

/// Text that needs no unescaping.
#[inline(always)]
pub fn plain(text: &str) -> Text<'_> {
    Text::plain(text)
}

/// Whether `text` stands for `wanted`.
#[inline(always)]
pub fn is(text: Text<'_>, wanted: &str) -> bool {
    text.is(wanted)
}

/// The order of two keys.
pub fn compare(left: Text<'_>, right: Text<'_>) -> Ordering {
    left.compare(right)
}

/// Unescapes `text` into `buffer` as far as it fits, and returns its whole length.
pub fn unescape(text: Text<'_>, buffer: &mut [u8]) -> usize {
    let mut out = Output::new(buffer);
    match cfg!(for_speed) {
        true => text.pieces(|piece| out.extend(piece.as_bytes())),
        false => text.bytes().for_each(|byte| out.push(byte)),
    }
    out.len()
}
