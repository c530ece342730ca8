//! The short cuts that a host tries first, on the core's quick readers. None of them reports an
//! error: what they leave, `read` reads. A build for size links nothing from here.

use accp_core::typed::described::{self, Guess};
use accp_core::typed::support::{Ahead, DirectReader, Quick};
use accp_core::typed::{Decode, Reader, Stop};

use super::descriptor::*;
use super::place::Place;
use super::read::{self, fits_signed, fits_unsigned};
use crate::memory::accp_str;

/// A bit for each field that a guess has read, the first lowest. Later fields are not guessed.
pub(super) type Taken = u64;

/// Reads the fields that come in canonical order. `take_code` is offered the payload's entry with
/// the schema's code.
#[inline(always)]
pub(super) fn guess_fields<'a>(
    reader: &mut DirectReader<'a>,
    guess: &mut Guess<'a>,
    record: &accp_type,
    place: Place,
    mut take_code: impl FnMut(&mut Guess<'a>, &'static str),
) -> Result<Taken, Stop> {
    let mut taken = 0;
    let guessed = record.members().iter().take(Taken::BITS as usize);
    for (index, member) in guessed.enumerate() {
        match member.value_type() {
            None => take_code(guess, member.key()),
            Some(value_type) if guess.take_described_key(member.key()) => {
                let found = scalar(guess.ahead(), value_type, place.at(member.offset));
                let plainly = |reader: &mut _| read::member_value(reader, member, place);
                guess.value(reader, found, plainly)?;
            }
            Some(_) => continue,
        }
        taken |= 1 << index;
    }
    Ok(taken)
}

/// Fills in the fields that a guess has not taken, when it has come to the record's end.
#[inline(always)]
pub(super) fn fill_absent(
    reader: &mut DirectReader<'_>,
    record: &accp_type,
    place: Place,
    taken: Taken,
) -> Result<(), Stop> {
    let members = record.members();
    let mut left = !taken;
    while left != 0
        && let Some(member) = members.get(left.trailing_zeros() as usize)
    {
        absent(reader, member, place)?;
        // Clears the lowest bit: 0b1100 becomes 0b1000.
        left &= left - 1;
    }
    let unguessed = members.get(Taken::BITS as usize..).unwrap_or(&[]);
    (unguessed.iter()).try_for_each(|member| absent(reader, member, place))
}

#[inline(never)]
fn absent(reader: &mut DirectReader<'_>, member: &accp_member, owner: Place) -> Result<(), Stop> {
    match restore(member, owner.at(member.offset)) {
        Some(()) => Ok(()),
        None => read::absent(reader, member, owner),
    }
}

/// Stores a default that is a scalar.
#[inline(always)]
fn restore(member: &accp_member, place: Place) -> Option<()> {
    let value_type = member.value_type()?;
    let default = member.default_value()?;
    let holds_text = matches!(
        value_type.layout,
        ACCP_LAYOUT_TEXT | ACCP_LAYOUT_TEXT_VIEW | ACCP_LAYOUT_ENUM
    );
    // The generator has checked it, so bare text needs no reading.
    if holds_text && !default.starts_with(['"', '{']) {
        return store_text(default, value_type, place);
    }
    let ahead = described::ahead_of(member.ended_default()?);
    scalar(ahead, value_type, place).map(|_| ())
}

/// Reads one value, by a short cut if there is one.
#[inline(always)]
pub(super) fn or_plain(
    reader: &mut DirectReader<'_>,
    value_type: &accp_type,
    place: Place,
) -> Result<(), Stop> {
    if DirectReader::IS_QUICK
        && let Some(((), rest)) = scalar(reader.ahead(), value_type, place)
    {
        reader.catch_up(rest);
        return Ok(());
    }
    read::value(reader, value_type, place)
}

/// Reads a scalar that is spelled in a common way, or an optional one.
#[inline(always)]
fn scalar<'a>(ahead: Ahead<'a>, mut value_type: &accp_type, mut place: Place) -> Quick<'a, ()> {
    if value_type.layout == ACCP_LAYOUT_OPTIONAL {
        if let Some(null) = ahead.word("~", ()) {
            place.zero(value_type.size);
            return Some(null);
        }
        place.store(true);
        place = place.at(value_type.offset);
        value_type = value_type.item();
    }
    let size = value_type.size;
    let rest = match value_type.layout {
        ACCP_LAYOUT_BOOL => stored::<bool>(ahead, place)?,
        ACCP_LAYOUT_F32 => stored::<f32>(ahead, place)?,
        ACCP_LAYOUT_F64 => stored::<f64>(ahead, place)?,
        ACCP_LAYOUT_UNSIGNED => {
            let (number, rest) = u64::read_quickly(ahead)?;
            fits_unsigned(number, size).then(|| place.store_integer(size, number))?;
            rest
        }
        ACCP_LAYOUT_SIGNED => {
            let (number, rest) = i64::read_quickly(ahead)?;
            fits_signed(number, size).then(|| place.store_integer(size, number as u64))?;
            rest
        }
        ACCP_LAYOUT_TEXT | ACCP_LAYOUT_TEXT_VIEW | ACCP_LAYOUT_ENUM => {
            let (text, rest) = <&str>::read_quickly(ahead)?;
            store_text(text, value_type, place)?;
            rest
        }
        _ => return None,
    };
    Some(((), rest))
}

#[inline(always)]
fn stored<'a, T: Decode<'a> + Copy>(ahead: Ahead<'a>, place: Place) -> Option<Ahead<'a>> {
    let (value, rest) = T::read_quickly(ahead)?;
    place.store(value);
    Some(rest)
}

/// Stores text that had no escapes, and so has no NUL, as text or as the name of a variant.
#[inline(always)]
fn store_text(text: &str, value_type: &accp_type, place: Place) -> Option<()> {
    match value_type.layout {
        ACCP_LAYOUT_ENUM => {
            let is_meant =
                |member: &accp_member| member.name() == text && member.value_type().is_none();
            let index = value_type.members().iter().position(is_meant)?;
            place.store_integer(value_type.tag_size.into(), index as u64);
        }
        _ if text.len() > value_type.bound => return None,
        ACCP_LAYOUT_TEXT => {
            let array: &mut [u8] = place.buffer(text.len() + 1);
            let (end, bytes) = array.split_last_mut()?;
            bytes.copy_from_slice(text.as_bytes());
            *end = 0;
        }
        _ => place.store(accp_str::from(text)),
    }
    Some(())
}
