//! Reads numbers of few digits, eight digits at a time.

use super::{Ahead, Quick};
use crate::digits::{self, MAX_DIGITS};
use crate::typed::digits::{ASCII_ZEROS, POWERS_OF_TEN, WORD_DIGITS};

/// A number with no exponent: `digits` divided by ten to the power of `scale`.
#[derive(Clone, Copy)]
pub(in crate::typed) struct ShortNumber {
    pub(in crate::typed) is_negative: bool,
    pub(in crate::typed) digits: u64,
    pub(in crate::typed) scale: usize,
}

impl<'a> Ahead<'a> {
    /// How many of the eight bytes at `at` are digits, and their value.
    #[inline(always)]
    fn word_of_digits(self, at: usize) -> Option<(usize, u64)> {
        let word = match self.text.as_bytes().get(at..at + WORD_DIGITS) {
            Some(bytes) => u64::from_le_bytes(*bytes.first_chunk()?),
            None => {
                core::hint::cold_path();
                // Near the end, load the input's last word and shift out the bytes before `at`.
                // The zeros that come in are not digits.
                let missing = at + WORD_DIGITS - self.text.len();
                u64::from_le_bytes(*self.input.last_chunk()?).unbounded_shr(8 * missing as u32)
            }
        };
        Some(digits::leading(word ^ ASCII_ZEROS))
    }

    /// How many digits stand at `at`, if there are some and no more than fit 64 bits, and their value.
    #[inline(always)]
    fn digits(self, at: usize) -> Option<(usize, u64)> {
        let (mut count, mut value) = self.word_of_digits(at)?;
        let mut last_count = count;
        while last_count == WORD_DIGITS {
            let (more_count, more) = self.word_of_digits(at + count)?;
            last_count = more_count;
            count = Some(count + last_count).filter(|&count| count <= MAX_DIGITS)?;
            value = value * POWERS_OF_TEN.get(last_count)? + more;
        }
        (count > 0).then_some((count, value))
    }

    /// Reads a number without a point, which has a sign only if it `is_signed`.
    #[inline(always)]
    pub(in crate::typed) fn integer(self, is_signed: bool) -> Quick<'a, ShortNumber> {
        self.number(is_signed, false)
    }

    /// Reads a number that may have a sign and a point.
    #[inline(always)]
    pub(in crate::typed) fn decimal(self) -> Quick<'a, ShortNumber> {
        self.number(true, true)
    }

    #[inline(always)]
    fn number(self, is_signed: bool, has_places: bool) -> Quick<'a, ShortNumber> {
        let is_negative = is_signed && self.byte(0)? == b'-';
        let first = usize::from(is_negative);
        let (whole, mut digits) = self.digits(first)?;
        if whole != 1 && self.byte(first)? == b'0' {
            return None;
        }
        let mut end = first + whole;
        let mut scale = 0;
        if has_places && self.byte(end)? == b'.' {
            let (places, fraction) = self.digits(end + 1)?;
            (whole + places <= MAX_DIGITS).then_some(())?;
            digits = digits * POWERS_OF_TEN.get(places)? + fraction;
            end += ".".len() + places;
            scale = places;
        }
        self.ends_at(end).then_some(())?;
        let number = ShortNumber {
            is_negative,
            digits,
            scale,
        };
        let text = self.text.get(end..)?;
        Some((number, Self { text, ..self }))
    }
}
