//! Numbers stay text until a caller asks a [`Number`] for a type. [`spell_small`] goes the other
//! way, for firmware.

use core::fmt;

use accp_schemas::spelling;

use super::scan::stored_text;
use crate::digits::{self, whole_value};
use crate::{Error, ErrorKind, float};

/// A number by JSON's grammar, spelled as it arrived. Two are equal when their spellings are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number<'a>(pub(crate) &'a str);

impl<'a> Number<'a> {
    /// Checks that `text` is a number by JSON's grammar.
    pub fn new(text: &'a str) -> Result<Self, Error> {
        let is_number = spelling::is_number(text.as_bytes());
        is_number
            .then_some(Self(text))
            .ok_or_else(|| Error::new(ErrorKind::InvalidNumber).about(text))
    }

    /// The spelling.
    #[inline]
    pub const fn as_str(self) -> &'a str {
        self.0
    }

    /// Whether the spelling has neither point nor exponent.
    #[inline]
    pub fn is_integer(self) -> bool {
        let is_mark = |byte| matches!(byte, b'.' | b'e' | b'E');
        !self.0.bytes().any(is_mark)
    }

    /// The number as any integer type, if it is exactly whole: `10`, `10.0` or `1e1`, but not
    /// `1.5`.
    #[inline]
    pub fn to_integer<T: TryFrom<u64> + TryFrom<i64> + TryFrom<u128> + TryFrom<i128>>(
        self,
    ) -> Result<T, Error> {
        self.checked_integer().map_err(integer_error)
    }

    #[inline]
    pub(crate) fn checked_integer<T>(self) -> Result<T, ErrorKind>
    where
        T: TryFrom<u64> + TryFrom<i64> + TryFrom<u128> + TryFrom<i128>,
    {
        let (is_negative, unsigned) = match self.0.as_bytes() {
            [b'-', rest @ ..] => (true, rest),
            all => (false, all),
        };
        // Only a type of 128 bits links arithmetic of that width.
        let converted = if size_of::<T>() > size_of::<u64>() {
            let magnitude = whole_value(unsigned)?;
            match 0i128.checked_sub_unsigned(magnitude) {
                negated if is_negative => negated.and_then(|value| T::try_from(value).ok()),
                _ => T::try_from(magnitude).ok(),
            }
        } else {
            let magnitude = match cfg!(for_speed).then(|| digits::parse(unsigned)) {
                Some(Some(magnitude)) => magnitude,
                Some(None) if digits::ends_in_fraction(unsigned) => {
                    return Err(ErrorKind::WrongType);
                }
                _ => whole_value(unsigned)?,
            };
            let mut signed = magnitude as i64;
            if is_negative {
                signed = signed.wrapping_neg();
            }
            match signed {
                // The magnitude fits `i64` unless the sign has come out wrong.
                _ if (signed < 0) == is_negative || signed == 0 => T::try_from(signed).ok(),
                _ => T::try_from(magnitude).ok().filter(|_| !is_negative),
            }
        };
        converted.ok_or(ErrorKind::OutOfRange)
    }

    /// The nearest `f64`. A number that would become infinite, or become zero, is refused.
    #[inline]
    pub fn to_f64(self) -> Result<f64, Error> {
        float::parse_f64(self.0).ok_or_else(|| Error::new(ErrorKind::OutOfRange))
    }

    /// The nearest `f32`. A number that would become infinite, or become zero, is refused.
    #[inline]
    pub fn to_f32(self) -> Result<f32, Error> {
        float::parse_f32(self.0).ok_or_else(|| Error::new(ErrorKind::OutOfRange))
    }
}

impl fmt::Display for Number<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0)
    }
}

#[cfg_attr(for_speed, inline)]
fn integer_error(kind: ErrorKind) -> Error {
    let detail = match kind {
        ErrorKind::WrongType => "expected a whole number",
        _ => "",
    };
    Error::new(kind).with_detail(detail)
}

/// Spells an integer with 32-bit divisions alone. On a microcontroller `itoa` takes 1 KiB more
/// flash.
#[inline(never)]
pub(crate) fn spell_small(magnitude: u64, is_negative: bool, buffer: &mut [u8; 21]) -> &[u8] {
    let mut high = (magnitude >> 32) as u32;
    let mut low = magnitude as u32;
    let mut start = buffer.len();
    while let Some(digit) = buffer.get_mut(start.wrapping_sub(1)) {
        // Long division by ten, in parts of 32, 16 and 16 bits. Each remainder goes before the next
        // part, where it has room, and the last is the digit: 2^32 leaves 1, then 6, then 6.
        let middle = (high % 10) << 16 | low >> 16;
        let bottom = (middle % 10) << 16 | low & 0xffff;
        high /= 10;
        low = (middle / 10) << 16 | (bottom / 10);
        *digit = b'0' + (bottom % 10) as u8;
        start -= 1;
        if high == 0 && low == 0 {
            break;
        }
    }
    if is_negative && let Some(sign) = buffer.get_mut(start.wrapping_sub(1)) {
        *sign = b'-';
        start -= 1;
    }
    buffer.get(start..).unwrap_or(&[])
}

/// A count in an error's words. `core`'s own `Display` would link its padding, which takes 1 KiB.
pub(crate) fn unpadded(count: u64) -> impl fmt::Display {
    fmt::from_fn(move |formatter| {
        formatter.write_str(stored_text(spell_small(count, false, &mut [0; _])))
    })
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::format;

    use proptest::prelude::*;

    proptest! {
        #![proptest_config(accp_testkit::generate::seeded(5000))]


        #[test]
        fn small_spelling_agrees_with_the_standard_library(bits: u64, shift in 0..64, is_negative: bool) {
            for magnitude in [bits >> shift, u64::MAX >> shift, 0] {
                let expected = format!("{}{magnitude}", if is_negative { "-" } else { "" });
                prop_assert_eq!(super::spell_small(magnitude, is_negative, &mut [0; _]).to_vec(), expected.into_bytes());
            }
        }
    }
}
