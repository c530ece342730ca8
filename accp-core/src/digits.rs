//! Turns decimal digits into numbers, for every reader.
//!
//! [`parse`] takes a digit at a time. [`leading`] takes eight, for the quick readers: it works on a
//! word with one digit in each byte, the most significant in the lowest.

/// Any run of so many digits fits 64 bits.
pub(crate) const MAX_DIGITS: usize = u64::MAX.ilog10() as usize;

/// An unsigned integer that is read a digit at a time.
pub(crate) trait Magnitude: Copy + Default + PartialEq {
    /// Puts an ASCII digit at the number's end. Returns whether that fits.
    fn push_digit(&mut self, digit: u8) -> bool;
}

macro_rules! magnitudes {
    ($($unsigned:ty),*) => {$(
        impl Magnitude for $unsigned {
            #[cfg_attr(for_speed, inline)]
            #[cfg_attr(not(for_speed), inline(never))]
            fn push_digit(&mut self, digit: u8) -> bool {
                let (tens, is_over) = self.overflowing_mul(10);
                *self = tens.wrapping_add((digit - b'0').into());
                !is_over && *self >= tens
            }
        }
    )*};
}

magnitudes!(u64, u128);

/// The value of a run of digits, if it is nothing else and fits.
#[cfg_attr(for_speed, inline)]
#[cfg_attr(not(for_speed), inline(never))]
pub(crate) fn parse(digits: &[u8]) -> Option<u64> {
    if cfg!(for_speed) && digits.len() <= MAX_DIGITS {
        return digits.iter().try_fold(0, |value: u64, &byte| {
            byte.is_ascii_digit()
                .then(|| value * 10 + u64::from(byte - b'0'))
        });
    }
    let mut value: u64 = 0;
    let mut bytes = digits.iter();
    bytes
        .all(|&byte| byte.is_ascii_digit() && value.push_digit(byte))
        .then_some(value)
}

/// How many of the word's first bytes are 0 to 9, and their value.
#[inline(always)]
pub(crate) const fn leading(word: u64) -> (usize, u64) {
    // Adding 0x76 sets the high bit from 10 up: 9 gives 0x7F, and 10 gives 0x80. A carry can spoil
    // only bytes after the first that is over nine.
    let raised = word.wrapping_add(u64::from_le_bytes([0x7F - 9; 8]));
    let over_nine = (raised | word) & u64::from_le_bytes([0x80; 8]);
    let count = over_nine.trailing_zeros() / 8;
    // The other bytes are shifted out, and leading zeros in.
    (
        count as usize,
        join(word.unbounded_shl(u64::BITS - 8 * count)),
    )
}

/// The value of the eight digits in a word.
#[inline(always)]
pub const fn join(ones: u64) -> u64 {
    // Each product adds a lane, times its weight, to the next one up, and the mask keeps every
    // second sum: 1,2,3,4,5,6,7,8 become 12,34,56,78, then 1234,5678, then 12345678.
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}
