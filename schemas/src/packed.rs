//! Schemas packed into one string, so that a registry needs no heap and holds no pointers.
//!
//! A piece is three ASCII bytes of length (seven bits each, high first), then that many bytes. A
//! schema is one piece that holds its code and then, sorted by name, three pieces for each field
//! with a short form or a default: name, short form, default. An empty piece means none.
//!
//! The versions of one code stand together, newest first.

use core::fmt::{self, Write};

use crate::{Field, Schema};

/// How many schemas of a registry may be older versions. It picks among them by the bits of a word.
pub const MAX_OLDER: usize = u64::BITS as usize;
/// The words for more than [`MAX_OLDER`].
pub const TOO_MANY_OLDER: &str = "a registry holds at most 64 older versions in all";

const PREFIX_LEN: usize = 3;
pub(crate) const MAX_PIECE: usize = (1 << (7 * PREFIX_LEN)) - 1;

/// Whether the field has a short form or a default.
pub fn affects_frames(field: &&Field<'_>) -> bool {
    field.abbrev.is_some() || field.default.is_some()
}

fn pieces<'a>(field: &Field<'a>) -> [&'a str; 3] {
    [
        field.name,
        field.abbrev.unwrap_or(""),
        field.default.unwrap_or(""),
    ]
}

pub(crate) fn body_len(schema: &Schema<'_>) -> usize {
    let texts = schema.fields.iter().filter(affects_frames).flat_map(pieces);
    texts.chain([schema.code]).fold(0, |sum: usize, text| {
        sum.saturating_add(PREFIX_LEN + text.len())
    })
}

/// Appends a schema that has passed [`Schema::check`].
pub fn pack(schema: &Schema<'_>, out: &mut impl Write) -> fmt::Result {
    write_len(body_len(schema), out)?;
    write_piece(schema.code, out)?;
    // With no room to sort in, each turn finds the least name that is left.
    let mut previous = None;
    while let Some(field) = (schema.fields.iter().filter(affects_frames))
        .filter(|field| Some(field.name) > previous)
        .min_by_key(|field| field.name)
    {
        pieces(field)
            .iter()
            .try_for_each(|piece| write_piece(piece, out))?;
        previous = Some(field.name);
    }
    Ok(())
}

/// The bytes that stand before a piece of this length: 300 is 2 × 128 + 44, so `[0, 2, 44]`. With the
/// top bit clear, each is ASCII, and the whole is text.
pub fn length_prefix(len: usize) -> [u8; PREFIX_LEN] {
    [14, 7, 0].map(|shift: u32| (len >> shift) as u8 & 0x7F)
}

fn write_len(len: usize, out: &mut impl Write) -> fmt::Result {
    length_prefix(len)
        .iter()
        .try_for_each(|&byte| out.write_char(char::from(byte)))
}

fn write_piece(text: &str, out: &mut impl Write) -> fmt::Result {
    write_len(text.len(), out)?;
    out.write_str(text)
}

/// Takes the first piece off `text`.
#[inline]
pub fn take_piece<'a>(text: &mut &'a str) -> Option<&'a str> {
    let &[high, middle, low] = text.as_bytes().first_chunk::<PREFIX_LEN>()?;
    let len = usize::from(high) << 14 | usize::from(middle) << 7 | usize::from(low);
    let (piece, rest) = text.get(PREFIX_LEN..)?.split_at_checked(len)?;
    *text = rest;
    Some(piece)
}

/// How many of the packed schemas are an older version of the one before.
pub fn older_count(mut text: &str) -> usize {
    let mut previous = None;
    core::iter::from_fn(|| take_piece(&mut take_piece(&mut text)?))
        .filter(|&code| previous.replace(code) == Some(code))
        .count()
}

/// Takes the first field off the pieces that follow a schema's code.
#[inline]
pub fn take_field<'a>(text: &mut &'a str) -> Option<Field<'a>> {
    let present = |piece: &'a str| (!piece.is_empty()).then_some(piece);
    Some(Field {
        name: take_piece(text)?,
        abbrev: present(take_piece(text)?),
        default: present(take_piece(text)?),
    })
}
