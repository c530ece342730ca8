//! Floats to text and back: [`FloatBuffer`] gives the shortest spelling, and [`parse_f32`] and
//! [`parse_f64`] the nearest float.
//!
//! A build for speed leaves both to libraries, whose tables of powers take 21 KB. A build for size
//! works on whole numbers of many words instead, in `spell` and `parse`. That is slower, but needs
//! no table and no floating-point arithmetic, and gives the same bytes.

mod parse;
mod ratio;
mod spell;
#[cfg(test)]
mod tests;

use core::ops::RangeInclusive;

/// What tells `f32` from `f64`, so that one copy of the code serves both.
struct Format {
    /// The mantissa's highest bit, which is implied rather than stored.
    hidden_bit: u64,
    /// The bits of infinity, which are above those of every finite magnitude.
    infinity: u64,
    /// The mantissa's length in bits, with the hidden one.
    precision: i32,
    /// The least float is two to this power.
    least_exponent: i32,
    /// Every float is below two to this power.
    greatest_exponent: i32,
    /// How many digits may stand before the point without an exponent. `0.001` has -2.
    plain_points: RangeInclusive<i32>,
}

macro_rules! format_of {
    ($float:ident, $plain_points:expr) => {
        Format {
            hidden_bit: $float::MIN_POSITIVE.to_bits() as u64,
            infinity: $float::INFINITY.to_bits() as u64,
            precision: $float::MANTISSA_DIGITS as i32,
            least_exponent: $float::MIN_EXP - $float::MANTISSA_DIGITS as i32,
            greatest_exponent: $float::MAX_EXP,
            plain_points: $plain_points,
        }
    };
}

static F32: Format = format_of!(f32, -5..=13);
static F64: Format = format_of!(f64, -4..=16);

/// Room to spell one float with the fewest digits that read back to the same bits.
#[cfg(for_speed)]
pub(crate) use accp_schemas::spelling::FloatBuffer;
#[cfg(not(for_speed))]
pub(crate) use spell::SmallBuffer as FloatBuffer;

macro_rules! parsers {
    ($($parse:ident, $parse_small:ident: $float:ident, $format:ident;)*) => {$(
        /// The float nearest to a valid number, unless that makes it infinite or zero.
        #[inline]
        pub(crate) fn $parse(number: &str) -> Option<$float> {
            if !cfg!(for_speed) {
                return $parse_small(number);
            }
            let fits = |value: &$float| value.is_finite() && (*value != 0.0 || is_zero(number));
            number.parse().ok().filter(fits)
        }

        #[inline]
        fn $parse_small(number: &str) -> Option<$float> {
            let magnitude = $float::from_bits(parse::magnitude(number.as_bytes(), &$format)? as _);
            let is_negative = number.as_bytes().first() == Some(&b'-');
            Some(if is_negative { -magnitude } else { magnitude })
        }
    )*};
}

parsers! {
    parse_f32, parse_small_f32: f32, F32;
    parse_f64, parse_small_f64: f64, F64;
}

fn is_zero(number: &str) -> bool {
    number
        .bytes()
        .take_while(|byte| !matches!(byte, b'e' | b'E'))
        .all(|byte| !matches!(byte, b'1'..=b'9'))
}
