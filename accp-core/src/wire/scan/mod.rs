//! Finds the next byte of a class, as many bytes at a time as the processor allows.
//!
//! [`find`] is the way in. [`mark`] states the search once, over [`Lanes`], which a machine word
//! and each kind of vector provide. `wide` classifies whole blocks for the quick parsers.
//!
//! Most tokens are short, so the first block is searched inline with the instructions that every
//! processor of the target has. Only a longer run pays for a call, and for the choice of AVX2.

#[cfg(scanner = "neon")]
mod neon;
mod portable;
#[cfg(test)]
mod tests;
#[cfg(not(scanner = "portable"))]
mod vector;
#[cfg(simd_blocks)]
pub(crate) mod wide;
#[cfg(scanner = "x86")]
mod x86;

#[cfg(scanner = "neon")]
use neon as best;
#[cfg(scanner = "portable")]
use portable as best;
#[cfg(scanner = "x86")]
use x86 as best;
#[cfg(all(simd_blocks, scanner = "x86"))]
pub(crate) use x86::avx512;

use super::grammar::{COLON, Class, HAZARD_LEAD, HAZARD_LEADS, NAME_END, PUNCTUATION};

/// The first place at or after `from` that holds a byte of `CLASS`, or the length of `bytes`.
#[inline(always)]
pub(crate) fn find<const CLASS: Class>(bytes: &[u8], from: usize) -> usize {
    if cfg!(all(scanner = "portable", not(for_speed))) {
        return portable::find_bytewise(bytes, from, CLASS);
    }
    best::find::<CLASS>(bytes, from)
}

/// As [`find`], with no call for a short run even at the end of `bytes`. `from` is not past that
/// end.
#[inline(always)]
pub(crate) fn find_near<const CLASS: Class>(bytes: &[u8], from: usize) -> usize {
    #[cfg(scanner = "x86")]
    return x86::find_near::<CLASS>(bytes, from);
    #[cfg(not(scanner = "x86"))]
    best::find::<CLASS>(bytes, from)
}

/// `bytes` as text, or the offset of the first byte that is not UTF-8.
#[inline]
pub(crate) fn utf8(bytes: &[u8]) -> Result<&str, usize> {
    #[cfg(not(scanner = "portable"))]
    if let Some(text) = best::utf8(bytes) {
        return Ok(text);
    }
    if cfg!(all(scanner = "portable", not(for_speed))) {
        return portable::utf8_bytewise(bytes);
    }
    str::from_utf8(bytes).map_err(|error| error.valid_up_to())
}

/// Bytes that were text when they were stored, as text again. A small build links no second check.
#[inline]
pub(crate) fn stored_text(bytes: &[u8]) -> &str {
    if cfg!(for_speed) {
        str::from_utf8(bytes).unwrap_or("")
    } else {
        utf8(bytes).unwrap_or("")
    }
}

/// The scanner that this processor runs: `avx2`, `sse2`, `neon` or `portable`.
pub fn scanner_name() -> &'static str {
    best::name()
}

/// The tests that a scanner makes on many bytes at once. Each gives a mark in every lane that
/// passes.
trait Lanes: Copy {
    fn equals(self, byte: u8) -> Self;
    /// `bound` is from 1 to 0x80.
    fn below(self, bound: u8) -> Self;
    /// Marks `[ \ ] { | }`, which differ from `{ | }` in one bit at most.
    fn brackets(self) -> Self;
    /// Both bounds are ASCII.
    fn outside(self, least: u8, most: u8) -> Self;
    fn or(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
}

/// Marks the lanes that hold a byte of `CLASS`.
#[inline(always)]
fn mark<const CLASS: Class, L: Lanes>(lanes: L) -> L {
    let [first, second, third] = HAZARD_LEADS;
    let hazards = || {
        lanes
            .equals(first)
            .or(lanes.equals(second))
            .or(lanes.equals(third))
    };
    if CLASS == HAZARD_LEAD {
        return hazards();
    } else if CLASS == NAME_END {
        // `-./` and the digits are one run of ASCII.
        let not_letter = lanes.outside(b'A', b'Z').and(lanes.outside(b'a', b'z'));
        return not_letter
            .and(lanes.outside(b'-', b'9'))
            .and(lanes.outside(b'_', b'_'));
    }
    let mut marks = lanes.below(b' ').or(lanes.equals(b'"'));
    let more = match CLASS & PUNCTUATION {
        0 => lanes.equals(b'\\'),
        _ => lanes.brackets().or(lanes.equals(b',')),
    };
    marks = marks.or(more);
    if CLASS & COLON != 0 {
        marks = marks.or(lanes.equals(b':'));
    }
    if CLASS & HAZARD_LEAD != 0 {
        marks = marks.or(hazards());
    }
    marks
}
