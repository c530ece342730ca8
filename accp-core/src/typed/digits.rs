//! Eight decimal digits in one word: one in each byte, the most significant in the lowest.

/// How many digits one word holds.
pub(super) const WORD_DIGITS: usize = 8;
/// Turns digits into ASCII, and back.
pub(super) const ASCII_ZEROS: u64 = in_each_byte(b'0');

/// So many digits always fit 64 bits.
pub(super) const MAX_DIGITS: usize = u64::MAX.ilog10() as usize;

pub(super) const POWERS_OF_TEN: [u64; MAX_DIGITS] = {
    let mut powers: [u64; MAX_DIGITS] = [1; _];
    let mut exponent = 1;
    while exponent < MAX_DIGITS {
        (powers[exponent], exponent) = (10 * powers[exponent - 1], exponent + 1);
    }
    powers
};

const fn in_each_byte(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// The digits of a number that has at most eight.
#[inline(always)]
pub(super) const fn of(number: u64) -> u64 {
    // Each step splits every lane in two, dividing by a multiplication that is exact in the lane's range.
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
    ((((twos - tens * 10) << 8) | tens) as u64) << 32
}

/// How many of the word's first bytes are digits, and their value.
#[inline(always)]
pub(super) const fn leading(word: u64) -> (usize, u64) {
    // A carry can spoil only bytes after the first that is over nine.
    let over_nine = (word.wrapping_add(in_each_byte(0x7F - 9)) | word) & in_each_byte(0x80);
    let count = over_nine.trailing_zeros() / 8;
    // Each step joins every two lanes.
    let ones = word.unbounded_shl(u64::BITS - 8 * count);
    let twos: u64 = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours: u64 = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    (count as usize, fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}
