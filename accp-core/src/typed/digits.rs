//! Spells eight decimal digits at once, for the quick writer.
//!
//! [`of`] puts one digit in each byte of a word, the most significant in the lowest. So the word's
//! little-endian bytes are the digits in reading order: 1234 gives `[0, 0, 0, 0, 1, 2, 3, 4]`.

use crate::digits::MAX_DIGITS;

/// How many digits one word holds.
pub(super) const WORD_DIGITS: usize = 8;
/// Turns digits into ASCII, and back.
pub(super) const ASCII_ZEROS: u64 = u64::from_le_bytes([b'0'; WORD_DIGITS]);

pub(super) const POWERS_OF_TEN: [u64; MAX_DIGITS] = {
    let mut powers = [1; MAX_DIGITS];
    let mut exponent = 1;
    while exponent < MAX_DIGITS {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// The digits of a number that has at most eight.
#[inline(always)]
pub(super) const fn of(number: u64) -> u64 {
    // Each step splits every lane in two: 12345678 becomes 1234|5678, then 12|34|56|78, then digits.
    // A division cannot be done lane by lane, but a multiplication can. Below 10,000, `n / 100` is
    // `(n * 10_486) >> 20`, and below 100, `n / 10` is `(n * 103) >> 10`. The masks clear the bits that
    // a shift brings down from the next lane.
    let fours = (number / 10_000) | ((number % 10_000) << 32);
    let hundreds = ((fours * 10_486) >> 20) & 0x7F_0000_007F;
    let twos = ((fours - hundreds * 100) << 16) | hundreds;
    let tens = ((twos * 103) >> 10) & 0x000F_000F_000F_000F;
    ((twos - tens * 10) << 8) | tens
}

/// The same in fewer steps, for a number that has at most four.
#[inline(always)]
pub(super) const fn of_four(number: u32) -> u64 {
    let hundreds = (number * 10_486) >> 20;
    let twos = ((number - hundreds * 100) << 16) | hundreds;
    let tens = ((twos * 103) >> 10) & 0x000F_000F;
    // The four leading zeros take the low half.
    ((((twos - tens * 10) << 8) | tens) as u64) << 32
}
