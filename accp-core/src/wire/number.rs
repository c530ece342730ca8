//! Numbers stay text until a caller asks a [`Number`] for a type. [`spell_small`] goes the other
//! way, for firmware.

use core::fmt;

use accp_schemas::spelling;

use crate::digits::{self, whole_value};
use crate::{Error, ErrorKind};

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
        !self
            .0
            .bytes()
            .any(|byte| matches!(byte, b'.' | b'e' | b'E'))
    }

    /// The number as any integer type, if it is exactly whole: `10`, `10.0` or `1e1`, but not `1.5`.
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
        let (is_negative, unsigned) = split_sign(self.0.as_bytes());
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
                _ => whole_value(unsigned)?,
            };
            let signed = if is_negative {
                magnitude.wrapping_neg()
            } else {
                magnitude
            } as i64;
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
        if cfg!(simd_blocks)
            && let Some(value) = short_decimal(self.0.as_bytes())
        {
            return Ok(value);
        }
        let fits = |value: &f64| value.is_finite() && (*value != 0.0 || self.is_zero());
        self.0
            .parse()
            .ok()
            .filter(fits)
            .ok_or_else(|| Error::new(ErrorKind::OutOfRange))
    }

    /// The nearest `f32`. A number that would become infinite, or become zero, is refused.
    #[inline]
    pub fn to_f32(self) -> Result<f32, Error> {
        let fits = |value: &f32| value.is_finite() && (*value != 0.0 || self.is_zero());
        self.0
            .parse()
            .ok()
            .filter(fits)
            .ok_or_else(|| Error::new(ErrorKind::OutOfRange))
    }

    fn is_zero(self) -> bool {
        self.0
            .bytes()
            .take_while(|byte| !matches!(byte, b'e' | b'E'))
            .all(|byte| !matches!(byte, b'1'..=b'9'))
    }
}

impl fmt::Display for Number<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0)
    }
}

/// Whether `text` starts with a minus, and what follows its sign.
#[inline(always)]
fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'-', rest @ ..] => (true, rest),
        _ => (false, text),
    }
}

/// A number with no exponent and at most 15 digits. Both the digits and the power of ten are exact
/// as `f64`, so one division rounds correctly.
#[inline]
fn short_decimal(number: &[u8]) -> Option<f64> {
    const POWERS: [f64; 15] = [
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14,
    ];
    let unsigned = number.strip_prefix(b"-").unwrap_or(number);
    (unsigned.len() <= POWERS.len()).then_some(())?;
    let mut digits: i64 = 0;
    let mut places = 0;
    for (at, &byte) in unsigned.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = digits * 10 + i64::from(byte - b'0'),
            b'.' => places = unsigned.len() - at - 1,
            _ => return None,
        }
    }
    let magnitude = digits as f64 / POWERS.get(places)?;
    Some(if unsigned.len() < number.len() {
        -magnitude
    } else {
        magnitude
    })
}

#[cfg_attr(for_speed, inline)]
fn integer_error(kind: ErrorKind) -> Error {
    let detail = match kind {
        ErrorKind::WrongType => "expected a whole number",
        _ => "",
    };
    Error::new(kind).with_detail(detail)
}

/// Spells an integer with 32-bit divisions alone. On a microcontroller `itoa` takes 1 KiB more flash.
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

#[cfg(test)]
mod tests {
    extern crate std;

    use std::format;

    use proptest::prelude::*;

    proptest! {
        #![proptest_config(accp_testkit::generate::seeded(5000))]

        #[test]
        fn short_decimals_round_as_the_standard_library_does(text in "-?(0|[1-9][0-9]{0,9})(\\.[0-9]{1,12})?") {
            prop_assert_eq!(super::Number(&text).to_f64().map(f64::to_bits).ok(), text.parse().map(f64::to_bits).ok());
        }

        #[test]
        fn small_spelling_agrees_with_the_standard_library(bits: u64, shift in 0..64, is_negative: bool) {
            for magnitude in [bits >> shift, u64::MAX >> shift, 0] {
                let expected = format!("{}{magnitude}", if is_negative { "-" } else { "" });
                prop_assert_eq!(super::spell_small(magnitude, is_negative, &mut [0; _]).to_vec(), expected.into_bytes());
            }
        }
    }
}
