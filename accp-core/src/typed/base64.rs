//! Base64 with the standard alphabet and padding: [`groups`] spells bytes, and [`decode`] reads them.
//!
//! Neither needs the whole text in a buffer, which is why no library does it here: text is written
//! straight into a frame, and read where it may still have its escapes.

use super::text::Text;
use crate::ErrorKind;

const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const PADDING: u8 = b'=';
const NOT_A_LETTER: u8 = u8::MAX;

/// How many letters `len` bytes take.
pub(super) const fn text_len(len: usize) -> usize {
    len.div_ceil(3).saturating_mul(4)
}

/// Four letters for each three bytes.
#[inline]
pub(crate) fn groups(bytes: &[u8]) -> impl Iterator<Item = [u8; 4]> {
    bytes.chunks(3).map(group)
}

/// One to three bytes have a letter more than their count, and then padding.
#[cfg_attr(for_speed, inline(always))]
#[cfg_attr(not(for_speed), inline(never))]
fn group(bytes: &[u8]) -> [u8; 4] {
    let byte = |at: usize| bytes.get(at).copied().unwrap_or(0);
    let mut bits = u32::from_be_bytes([byte(0), byte(1), byte(2), 0]);
    let mut letters = [PADDING; 4];
    for letter in letters.iter_mut().take(bytes.len() + 1) {
        *letter = ALPHABET[(bits >> (u32::BITS - 6)) as usize];
        bits <<= 6;
    }
    letters
}

/// Whether the text would be empty, a keyword, or like a number, such as `+123` or `1e+5`.
pub(super) fn needs_quotes(bytes: &[u8]) -> bool {
    #[derive(Clone, Copy, PartialEq)]
    enum Read {
        Nothing,
        Sign,
        Digits,
        Letter,
        ExponentSign,
        Exponent,
    }
    let mut read = Read::Nothing;
    for letters in groups(bytes) {
        if bytes.len() == 3 && matches!(&letters, b"true" | b"null") {
            return true;
        }
        for letter in letters {
            read = match (read, letter) {
                (Read::Nothing, b'+') => Read::Sign,
                (Read::Nothing | Read::Sign | Read::Digits, b'0'..=b'9') => Read::Digits,
                (Read::Digits, b'e' | b'E') => Read::Letter,
                (Read::Letter, b'+') => Read::ExponentSign,
                (_, b'0'..=b'9') => Read::Exponent,
                _ => return false,
            };
        }
    }
    matches!(read, Read::Nothing | Read::Digits | Read::Exponent)
}

/// The six bits that a letter stands for.
#[inline(always)]
fn value_of(letter: u8) -> u8 {
    const VALUES: [u8; 256] = {
        let mut values = [NOT_A_LETTER; 256];
        let mut value = 0;
        while value < ALPHABET.len() {
            values[ALPHABET[value] as usize] = value as u8;
            value += 1;
        }
        values
    };
    if cfg!(for_speed) {
        return VALUES[usize::from(letter)];
    }
    let found = ALPHABET.iter().position(|&known| known == letter);
    found.map_or(NOT_A_LETTER, |value| value as u8)
}

/// Stores as many of the bytes as `out` holds, and returns how many there are in all. Each run of
/// bytes has one spelling, and any other is refused.
#[inline(never)]
pub fn decode(text: Text<'_>, out: &mut [u8]) -> Result<usize, ErrorKind> {
    match cfg!(for_speed) && !text.is_escaped() {
        true => decode_letters(text.raw.bytes(), out),
        false => decode_letters(text.bytes(), out),
    }
}

#[inline(always)]
fn decode_letters(letters: impl Iterator<Item = u8>, out: &mut [u8]) -> Result<usize, ErrorKind> {
    let mut len = 0;
    // The bits that make no whole byte yet.
    let mut spare = 0u32;
    let mut spare_count = 0;
    let mut padding = 0;
    for letter in letters {
        if letter == PADDING {
            padding += 1;
            continue;
        }
        let value = value_of(letter);
        if value == NOT_A_LETTER || padding > 0 {
            return Err(ErrorKind::InvalidValue);
        }
        spare = spare << 6 | u32::from(value);
        spare_count += 6;
        if spare_count >= u8::BITS {
            spare_count -= u8::BITS;
            if let Some(slot) = out.get_mut(len) {
                *slot = (spare >> spare_count) as u8;
            }
            len += 1;
            spare &= (1 << spare_count) - 1;
        }
    }
    // `AQI=` leaves two bits and `AQ==` four: two for each letter of padding.
    let is_whole = padding <= 2 && spare_count == 2 * padding && spare == 0;
    is_whole.then_some(len).ok_or(ErrorKind::InvalidValue)
}
