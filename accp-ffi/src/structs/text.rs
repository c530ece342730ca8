//! Text in its two layouts: an array that is ended by NUL, and an `accp_str`. Values and the keys of
//! maps both come here.

use accp_core::typed::described::{self, Text};
use accp_core::typed::support::{DirectReader, DirectWriter};
use accp_core::typed::{Encode, Reader, Stop};
use accp_core::{ErrorKind, raw};

use super::descriptor::{ACCP_LAYOUT_TEXT, accp_type};
use super::place::Place;
use super::refusal::{NULL_WITH_LENGTH, Refusal, refuse, refuse_writing};
use crate::memory::accp_str;

const TOO_LONG: &str = "expected shorter text";

pub(super) fn read_array(
    reader: &mut DirectReader<'_>,
    text_type: &accp_type,
    place: Place,
) -> Result<(), Stop> {
    let len = reader.text_into(place.buffer(text_type.bound))?;
    end_array(reader, text_type, place, len)
}

pub(super) fn read_view(
    reader: &mut DirectReader<'_>,
    text_type: &accp_type,
    place: Place,
) -> Result<(), Stop> {
    let text = reader.str()?;
    store_view(reader, text_type, place, text)
}

pub(super) fn store_key<'a>(
    reader: &mut DirectReader<'a>,
    text_type: &accp_type,
    place: Place,
    key: Text<'a>,
) -> Result<(), Stop> {
    if text_type.layout == ACCP_LAYOUT_TEXT {
        let len = described::unescape(key, place.buffer(text_type.bound));
        end_array(reader, text_type, place, len)
    } else {
        let text = reader.keep(key);
        store_view(reader, text_type, place, text)
    }
}

/// Ends the `len` bytes that an array was given.
fn end_array(
    reader: &mut DirectReader<'_>,
    text_type: &accp_type,
    place: Place,
    len: usize,
) -> Result<(), Stop> {
    if len > text_type.bound {
        return Err(refuse(reader, ErrorKind::OutOfRange, TOO_LONG));
    }
    // It would cut the text short. Not `contains`, whose search by words takes more flash.
    let is_nul = |found: bool, &byte: &u8| found | (byte == 0);
    if !place.is_nowhere() && place.bytes(len).iter().fold(false, is_nul) {
        return Err(refuse(
            reader,
            ErrorKind::InvalidValue,
            "a C string cannot hold U+0000",
        ));
    }
    place.at(len).store(0u8);
    Ok(())
}

fn store_view(
    reader: &mut DirectReader<'_>,
    text_type: &accp_type,
    place: Place,
    text: &str,
) -> Result<(), Stop> {
    if text.len() > text_type.bound {
        return Err(refuse(reader, ErrorKind::OutOfRange, TOO_LONG));
    }
    place.store(accp_str::from(text));
    Ok(())
}

/// The bytes that stand at `place`, if they are within their bound.
pub(super) fn load_bytes<'a>(text_type: &accp_type, place: Place) -> Result<&'a [u8], Refusal> {
    let bytes = if text_type.layout == ACCP_LAYOUT_TEXT {
        // A byte at a time, since those after the NUL may never have been set.
        let is_end = |&at: &usize| place.at(at).load::<u8>() == 0;
        let len = (0..text_type.size).find(is_end);
        place.bytes(len.unwrap_or(text_type.size))
    } else {
        let view: accp_str = place.load();
        view.slice().map_err(|_| NULL_WITH_LENGTH)?
    };
    match bytes.len() <= text_type.bound {
        true => Ok(bytes),
        false => Err((ErrorKind::OutOfRange, TOO_LONG)),
    }
}

/// The text that stands at `place`, if it is within its bound and is UTF-8.
pub(super) fn load<'a>(text_type: &accp_type, place: Place) -> Result<&'a str, Refusal> {
    raw::utf8(load_bytes(text_type, place)?).map_err(|_| (ErrorKind::InvalidUtf8, ""))
}

#[inline(always)]
pub(super) fn write(
    writer: &mut DirectWriter<'_>,
    text_type: &accp_type,
    place: Place,
) -> Result<(), Stop> {
    match load(text_type, place) {
        Ok(text) => text.write_to(writer),
        Err(refusal) => Err(refuse_writing(writer, refusal)),
    }
}
