//! The short cuts that a host tries first, on the core's quick readers. None of them reports an
//! error: what they leave, `read` reads. A build for size links nothing from here.

use accp_core::typed::described::{self, Guess};
use accp_core::typed::support::{Ahead, DirectReader, Quick};
use accp_core::typed::{Decode, Reader, Stop};

use super::descriptor::*;
use super::place::{Place, Somewhere};
use super::read;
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
    // Scratch has run out. Leaving here spares each store below its own test.
    let Some(place) = place.somewhere() else {
        return Ok(0);
    };
    let members = record.members();
    let mut taken = 0;
    let mut bit: Taken = 1;
    for member in members.get(..Taken::BITS as usize).unwrap_or(members) {
        match member.value_type() {
            Some(value_type) if guess.take_described_key(member.key()) => {
                let found = scalar(guess.ahead(), value_type, place.at(member.offset));
                let plainly = |reader: &mut _| read::member_value(reader, member, place.into());
                guess.value(reader, found, plainly)?;
                taken |= bit;
            }
            Some(_) => {}
            None => {
                take_code(guess, member.key());
                taken |= bit;
            }
        }
        bit <<= 1;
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
    match owner
        .somewhere()
        .and_then(|owner| restore(member, owner.at(member.offset)))
    {
        Some(()) => Ok(()),
        None => read::absent(reader, member, owner),
    }
}

/// Stores a default that is a scalar.
#[inline(always)]
fn restore(member: &accp_member, place: Somewhere) -> Option<()> {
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
        && let Some(place) = place.somewhere()
        && let Some(((), rest)) = scalar(reader.ahead(), value_type, place)
    {
        reader.catch_up(rest);
        return Ok(());
    }
    read::value(reader, value_type, place)
}

/// Reads a scalar that is spelled in a common way, or an optional one.
#[inline(always)]
fn scalar<'a>(ahead: Ahead<'a>, mut value_type: &accp_type, mut place: Somewhere) -> Quick<'a, ()> {
    if value_type.layout == ACCP_LAYOUT_OPTIONAL {
        if let Some(null) = ahead.word("~", ()) {
            Place::from(place).zero(value_type.size);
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
            place.store_fitting::<_, u8, u16, u32>(size, number)?;
            rest
        }
        ACCP_LAYOUT_SIGNED => {
            let (number, rest) = i64::read_quickly(ahead)?;
            place.store_fitting::<_, i8, i16, i32>(size, number)?;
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
fn stored<'a, T: Decode<'a> + Copy>(ahead: Ahead<'a>, place: Somewhere) -> Option<Ahead<'a>> {
    let (value, rest) = T::read_quickly(ahead)?;
    place.store(value);
    Some(rest)
}

/// Stores text that had no escapes, and so has no NUL, as text or as the name of a variant.
#[inline(always)]
fn store_text(text: &str, value_type: &accp_type, place: Somewhere) -> Option<()> {
    match value_type.layout {
        ACCP_LAYOUT_ENUM => {
            let is_meant =
                |member: &accp_member| member.name() == text && member.value_type().is_none();
            let index = value_type.members().iter().position(is_meant)?;
            place.store_fitting::<_, u8, u16, u32>(value_type.tag_size.into(), index as u64)?;
        }
        _ if text.len() > value_type.bound => return None,
        ACCP_LAYOUT_TEXT => place.store_text(text),
        _ => place.store(accp_str::from(text)),
    }
    Some(())
}
