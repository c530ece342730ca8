//! A machine word at a time, on any processor.

use super::{Lanes, mark};
use crate::wire::grammar::{self, Class};

const WIDTH: usize = size_of::<usize>();
const ONES: usize = usize::MAX / 0xFF;
const HIGH_BITS: usize = ONES * 0x80;

/// A borrow can mark lanes above a true mark, so only the lowest mark is exact.
impl Lanes for usize {
    #[inline(always)]
    fn equals(self, byte: u8) -> Self {
        (self ^ (ONES * usize::from(byte))).below(1)
    }

    #[inline(always)]
    fn below(self, bound: u8) -> Self {
        self.wrapping_sub(ONES * usize::from(bound)) & !self & HIGH_BITS
    }

    #[inline(always)]
    fn brackets(self) -> Self {
        let folded = (self | (ONES * 0x20)) & !HIGH_BITS;
        (folded + ONES * (0x80 - 0x7B)) & !(folded + ONES * (0x80 - 0x7E)) & !self & HIGH_BITS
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
        let at_least =
            |bound: u8| -> usize { (self & !HIGH_BITS) + ONES * usize::from(0x80 - bound) };
        (!at_least(least) | at_least(most + 1) | self) & HIGH_BITS
    }
}

#[inline]
pub(super) fn find<const CLASS: Class>(bytes: &[u8], mut from: usize) -> usize {
    while let Some(rest @ [_, ..]) = bytes.get(from..) {
        let word: usize = match rest.first_chunk::<WIDTH>() {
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
        let len = first.leading_ones() as usize;
        let mut code = u32::from(first) & 0x7F >> len;
        for next in at + 1..at + len {
            code = code << 6
                | u32::from(
                    bytes
                        .get(next)
                        .filter(|&byte| byte & 0xC0 == 0x80)
                        .ok_or(at)?
                        & 0x3F,
                );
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
