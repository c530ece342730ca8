//! The steps that derived code takes for flattened fields, and for enums that have a tag or none.
//! The calls are emitted by `schemas/src/codegen/typed/read/`.
//!
//! Nothing is buffered. A map is read once for each part that shares it, and a value once for each
//! variant that is tried, by going back to a mark.

use super::Reader;
use super::derived::{Names, UNKNOWN, find, missing};
use super::direct::DirectReader;
use super::overlay::{Claims, Overlay, Top};
use super::payload::{Payload, PayloadKeys};
use crate::typed::text::Text;
use crate::typed::{Decode, Stop};
use crate::{ErrorCode, ErrorKind};

pub(super) const TOO_MANY_RETRIES: &str = "untagged enums have tried too many variants";

/// Whether `key` is one of `names`.
#[inline]
pub fn is_among(names: Names, key: Text<'_>) -> bool {
    find(names, key) != UNKNOWN
}

/// Reads a type from a frame's payload as it would from a map.
pub fn read_payload_as_map<'a, T: Decode<'a>>(
    reader: &mut DirectReader<'a>,
    payload: &mut Payload<'a>,
    keys: &'static PayloadKeys,
) -> Result<T, Stop> {
    // `keys` has no names, so this pass finds every repeat, beside checking the code and the count.
    let start = reader.mark();
    while reader.next_payload_field(payload, keys)?.is_some() {
        reader.skip()?;
    }
    reader.rewind(start);
    let mut overlay = Overlay::new(reader);
    overlay.top = Some(Top {
        hidden: &|_| false,
        payload: Some(keys),
        is_shared: false,
    });
    T::read_from(&mut overlay)
}

/// Calls `read` at the map that the reader is at, with the keys that are `claimed` out of sight.
fn hiding<'a, R: Reader<'a>, T>(
    reader: &mut R,
    claimed: Claims<'_>,
    is_shared: bool,
    read: impl FnOnce(&mut Overlay<'_, R::Base>) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let outer = reader.overlay();
    let top = outer.top;
    let hidden = |key: Text<'_>| claimed(key) || top.is_some_and(|top| (top.hidden)(key));
    read(&mut Overlay {
        base: outer.base,
        top: Some(Top {
            hidden: &hidden,
            payload: top.and_then(|top| top.payload),
            is_shared: is_shared || top.is_some_and(|top| top.is_shared),
        }),
        is_exact: outer.is_exact,
    })
}

/// Reads a flattened field from the map at `start`, without the keys that other fields have `claimed`.
pub fn flattened<'a, R: Reader<'a>, T>(
    reader: &mut R,
    start: R::Mark,
    claimed: Claims<'_>,
    read: impl FnOnce(&mut Overlay<'_, R::Base>) -> Result<T, Stop>,
) -> Result<T, Stop> {
    reader.rewind(start);
    hiding(reader, claimed, true, read)
}

/// Reads an `Option` that shares its map. It is `None` if a field that it needs is missing, or if no
/// variant fits. A field that is there with a wrong value is an error, since that value would be lost.
pub(in crate::typed) fn optional_part<'a, R: Reader<'a>, T: Decode<'a>>(
    reader: &mut R,
) -> Result<Option<T>, Stop> {
    let start = reader.mark();
    let stop = match T::read_part(reader) {
        Ok(part) => return Ok(Some(part)),
        Err(stop) => stop,
    };
    let is_absent = reader.error_mut().is_some_and(|error| match error.kind() {
        ErrorKind::MissingField => !error.subject.has_steps(),
        kind => is_misfit(kind) && error.subject.is_empty(),
    });
    if !is_absent {
        return Err(stop);
    }
    reader.retry(start)?;
    reader.skip().map(|()| None)
}

/// Refuses a key of the map at `start` that no field has `claimed`.
pub fn refuse_unclaimed<'a, R: Reader<'a>>(
    reader: &mut R,
    start: R::Mark,
    claimed: Claims<'_>,
) -> Result<(), Stop> {
    reader.rewind(start);
    let mut map = reader.begin_map()?;
    while let Some(key) = reader.next_key(&mut map)? {
        if !claimed(key) && !reader.is_shared(&map) {
            return Err(reader.refuse(ErrorKind::UnknownField, key.raw, ""));
        }
        reader.skip()?;
    }
    Ok(())
}

/// Reads the map that the reader is at for the value of one key. Of two, the last wins.
pub fn entry<'a, R: Reader<'a>, T>(
    reader: &mut R,
    wanted: &str,
    mut read: impl FnMut(&mut R) -> Result<T, Stop>,
) -> Result<Option<T>, Stop> {
    let mut found = None;
    let mut map = reader.begin_map()?;
    while let Some(key) = reader.next_key(&mut map)? {
        if key.is(wanted) {
            found = Some(read(reader).map_err(|stop| reader.blame(stop, wanted))?);
        } else {
            reader.skip()?;
        }
    }
    Ok(found)
}

/// The number of the variant that the key `tag` names. The reader is left at the map.
pub fn find_tag<'a, R: Reader<'a>>(
    reader: &mut R,
    tag: &str,
    (names, expected): (Names, &'static str),
    takes_unknown: bool,
) -> Result<usize, Stop> {
    let start = reader.mark();
    let found = entry(reader, tag, |reader| {
        match find(names, reader.text(expected)?) {
            UNKNOWN if !takes_unknown => Err(reader.refuse(ErrorKind::InvalidValue, "", expected)),
            index => Ok(index),
        }
    })?;
    let index = found.ok_or_else(|| missing(reader, tag, expected))?;
    reader.rewind(start);
    Ok(index)
}

/// Reads a variant's data from the keys beside its tag.
pub fn beside_tag<'a, R: Reader<'a>, T>(
    reader: &mut R,
    tag: &str,
    read: impl FnOnce(&mut Overlay<'_, R::Base>) -> Result<T, Stop>,
) -> Result<T, Stop> {
    hiding(reader, &|key| key.is(tag), false, read)
}

/// Whether an error says only that a sound value is not of the type.
fn is_misfit(kind: ErrorKind) -> bool {
    kind.code() == Some(ErrorCode::TYPE_MISMATCH)
}

/// Tries one variant of an untagged enum, and goes back if the value does not fit it.
///
/// Elsewhere `1.0` is a whole number and null an empty list. Here that would turn one variant into
/// another, so each value is taken as exactly what it is.
pub fn attempt<'a, R: Reader<'a>, T>(
    reader: &mut R,
    read: impl FnOnce(&mut Overlay<'_, R::Base>) -> Result<T, Stop>,
) -> Result<Option<T>, Stop> {
    let start = reader.mark();
    let mut overlay = reader.overlay();
    overlay.is_exact = true;
    match read(&mut overlay) {
        Ok(value) => Ok(Some(value)),
        Err(_)
            if reader
                .error_mut()
                .is_some_and(|error| is_misfit(error.kind())) =>
        {
            reader.retry(start).map(|()| None)
        }
        Err(stop) => Err(stop),
    }
}
