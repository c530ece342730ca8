//! Turns decimal digits into numbers, for every reader.
//!
//! [`parse`] takes plain digits, and [`whole_value`] a point and an exponent too. [`leading`] takes
//! eight digits at once, for the quick readers: it works on a word with one digit in each byte, the
//! most significant in the lowest.

use crate::ErrorKind;

/// Any run of so many digits fits 64 bits.
pub(crate) const MAX_DIGITS: usize = u64::MAX.ilog10() as usize;

/// An unsigned integer that is read a digit at a time.
pub(crate) trait Magnitude: Copy + Default + PartialEq {
    /// The number with one more digit, from 0 to 9, at its end, if that fits.
    fn push_digit(self, digit: u8) -> Option<Self>;
}

impl Magnitude for u64 {
    #[inline(always)]
    fn push_digit(self, digit: u8) -> Option<Self> {
        self.checked_mul(10)?.checked_add(digit.into())
    }
}

impl Magnitude for u128 {
    #[inline(always)]
    fn push_digit(self, digit: u8) -> Option<Self> {
        self.checked_mul(10)?.checked_add(digit.into())
    }
}

/// The value of a run of digits, if it is nothing else and fits.
#[inline]
pub(crate) fn parse(digits: &[u8]) -> Option<u64> {
    if cfg!(for_speed) && digits.len() <= MAX_DIGITS {
        return digits.iter().try_fold(0, |value: u64, &byte| {
            byte.is_ascii_digit()
                .then(|| value * 10 + u64::from(byte - b'0'))
        });
    }
    if !digits.iter().all(u8::is_ascii_digit) {
        return None;
    }
    whole_value(digits).ok()
}

/// Whether a short, valid number is plainly not whole, as `1.5` is. Of `1.50` and `1.5e1` only
/// [`whole_value`] can tell. Code that tries an integer before a float asks this of every decimal.
#[inline]
pub(crate) fn ends_in_fraction(unsigned: &[u8]) -> bool {
    unsigned.len() <= MAX_DIGITS
        && unsigned.last() != Some(&b'0')
        && unsigned.iter().rfind(|byte| !byte.is_ascii_digit()) == Some(&b'.')
}

/// The value of a valid number without its sign, if that is exactly whole. No float is involved.
///
/// The exponent moves the point. The digits before it are the value, and those after it must be
/// zeros: `1.250e2` is 125 and then 0, and `1.2e3` is 12 with two zeros to add.
#[inline(never)]
pub(crate) fn whole_value<M: Magnitude>(unsigned: &[u8]) -> Result<M, ErrorKind> {
    let mut whole_len = whole_len(unsigned);
    let mut value = M::default();
    let mut at = 0;
    loop {
        // At most one point stands between two digits.
        at += usize::from(unsigned.get(at) == Some(&b'.'));
        let digit = match unsigned.get(at) {
            Some(byte @ b'0'..=b'9') => {
                at += 1;
                byte - b'0'
            }
            _ if whole_len > 0 && value != M::default() => 0,
            _ => return Ok(value),
        };
        if whole_len > 0 {
            whole_len -= 1;
            value = value.push_digit(digit).ok_or(ErrorKind::OutOfRange)?;
        } else if digit != 0 {
            return Err(ErrorKind::WrongType);
        }
    }
}

/// How many digits stand before the point once the exponent has moved it.
#[inline(always)]
fn whole_len(unsigned: &[u8]) -> usize {
    let mut len: usize = 0;
    let mut exponent: usize = 0;
    // The last byte that was no digit: the point, or the exponent's letter or sign.
    let mut mark = 0;
    for &byte in unsigned {
        if !byte.is_ascii_digit() {
            mark = byte;
        } else if mark == 0 {
            len += 1;
        } else if mark != b'.' {
            // An exponent that is past the length of any text need not be exact.
            exponent = exponent.min(usize::MAX / 20) * 10 + usize::from(byte - b'0');
        }
    }
    if mark == b'-' {
        len.saturating_sub(exponent)
    } else {
        len + exponent
    }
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
    let ones = word.unbounded_shl(u64::BITS - 8 * count);
    (count as usize, join(ones))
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
