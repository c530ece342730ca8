//! Scans a machine word at a time, on any processor, or a byte at a time where flash is scarce.
//!
//! Each byte of the word is a lane, and its mark is its high bit.

use super::{Lanes, mark};
use crate::wire::grammar::{self, CASE_BIT, Class, is_continuation};

const WIDTH: usize = size_of::<usize>();
/// 1 in every lane, so that `ONES * byte` is that byte in every lane.
const ONES: usize = usize::MAX / 0xFF;
const HIGH_BITS: usize = ONES * 0x80;

/// Sets the high bit of each ASCII lane that is `bound` or more, by adding what the bound lacks to
/// 0x80: for `{`, 0x7B + 5 is 0x80 and 0x7A + 5 is not. Other bits are left unspecified.
#[inline(always)]
fn at_least(ascii: usize, bound: u8) -> usize {
    ascii + ONES * usize::from(0x80 - bound)
}

/// A borrow can mark lanes above a true mark, so only the lowest mark is exact.
impl Lanes for usize {
    #[inline(always)]
    fn equals(self, byte: u8) -> Self {
        // Only an equal lane becomes zero.
        (self ^ (ONES * usize::from(byte))).below(1)
    }

    #[inline(always)]
    fn below(self, bound: u8) -> Self {
        // A lane under the bound wraps round, as 0x0A - 0x20 gives 0xEA. `!self` leaves out lanes
        // whose high bit was set before.
        self.wrapping_sub(ONES * usize::from(bound)) & !self & HIGH_BITS
    }

    #[inline(always)]
    fn brackets(self) -> Self {
        let folded = (self | (ONES * usize::from(CASE_BIT))) & !HIGH_BITS;
        at_least(folded, b'{') & !at_least(folded, b'}' + 1) & !self & HIGH_BITS
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self & other
    }

    /// It borrows nothing, so every mark is exact, as `and` needs.
    #[inline(always)]
    fn outside(self, least: u8, most: u8) -> Self {
        let ascii = self & !HIGH_BITS;
        (!at_least(ascii, least) | at_least(ascii, most + 1) | self) & HIGH_BITS
    }
}

#[inline]
pub(super) fn find<const CLASS: Class>(bytes: &[u8], mut from: usize) -> usize {
    while let Some(rest @ [_, ..]) = bytes.get(from..) {
        let word = match rest.first_chunk::<WIDTH>() {
            Some(&chunk) => usize::from_le_bytes(chunk),
            None => rest
                .iter()
                .rev()
                .fold(0, |word: usize, &byte| word << 8 | usize::from(byte)),
        };
        let marks = mark::<CLASS, usize>(word);
        if marks != 0 {
            // A short word is padded with zeros, so a mark in the padding falls on the end itself.
            return from + marks.trailing_zeros() as usize / 8;
        }
        from += WIDTH;
    }
    bytes.len()
}

/// One loop for every class, where flash matters more than speed.
#[inline(never)]
pub(super) fn find_bytewise(bytes: &[u8], mut from: usize, class: Class) -> usize {
    while let Some(&byte) = bytes.get(from) {
        if grammar::is_in(class, byte) {
            return from;
        }
        from += 1;
    }
    bytes.len()
}

/// `str::from_utf8` in a fifth of its flash.
#[inline(never)]
#[allow(unsafe_code)]
pub(super) fn utf8_bytewise(bytes: &[u8]) -> Result<&str, usize> {
    let mut at = 0;
    while let Some(&first) = bytes.get(at) {
        // A first byte's leading ones give its sequence's length, and the bits after them start the
        // code: 0b110_00011 has two bytes. ASCII has none, and a byte with one cannot come first.
        let len = first.leading_ones() as usize;
        let mut code = u32::from(first) & (0x7F >> len);
        for next in at + 1..at + len {
            let byte = bytes.get(next).filter(|&&byte| is_continuation(byte));
            code = code << 6 | u32::from(byte.ok_or(at)? & 0x3F);
        }
        if len == 1 || char::from_u32(code).is_none_or(|found| found.len_utf8() != len.max(1)) {
            return Err(at);
        }
        at += len.max(1);
    }
    // SAFETY: each sequence is the shortest one for a character.
    Ok(unsafe { str::from_utf8_unchecked(bytes) })
}

#[cfg(scanner = "portable")]
pub(super) fn name() -> &'static str {
    "portable"
}
