//! Integers, floats, and numbers that keep their spelling.

use accp_schemas::spelling::FloatBuffer;

use crate::typed::read::ShortNumber;
use crate::typed::shape::Shape;
use crate::typed::write::quick::{Fraction, WORD_DIGITS};
use crate::typed::{Decode, Encode, Reader, Stop, Writer};
use crate::wire::number::spell_small;
use crate::wire::scan;
use crate::{Error, ErrorKind, Number};

/// The powers of ten that an `f64` holds exactly, as far as a short number needs them.
const POWERS: [f64; 20] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19];

pub(in crate::typed) const WHOLE_POWERS: [u64; WORD_DIGITS + 1] =
    [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// Reads the numbers that the quick path leaves.
#[inline(never)]
fn convert<'a, T>(
    reader: &mut impl Reader<'a>,
    convert: impl FnOnce(Number<'a>) -> Result<T, ErrorKind>,
    expected: &'static str,
) -> Result<T, Stop> {
    convert(reader.number(expected)?).map_err(|kind| reader.refuse(kind, "", expected))
}

#[inline(always)]
fn integer<T: TryFrom<u64> + TryFrom<i64>>(number: ShortNumber) -> Option<T> {
    match (number.scale, number.is_negative) {
        (0, false) => T::try_from(number.digits).ok(),
        (0, true) => T::try_from(0i64.checked_sub_unsigned(number.digits)?).ok(),
        _ => None,
    }
}

#[inline(never)]
fn any_integer(writer: &mut impl Writer, value: impl itoa::Integer) {
    writer.number(itoa::Buffer::new().format(value));
}

#[inline(never)]
fn any_float(writer: &mut impl Writer, spell: impl FnOnce(&mut FloatBuffer) -> Option<&str>) -> Result<(), Stop> {
    match spell(&mut FloatBuffer::default()) {
        Some(spelling) => writer.number(spelling),
        None => return Err(writer.fail(Error::new(ErrorKind::NotFinite))),
    }
    Ok(())
}

/// The parts of a float that has few decimal places, as most measured values and prices do.
///
/// It tries the finest decimal grid that is coarser than the float's own. At most one point of that grid reads back
/// as the float, and every shorter spelling lies on it too, so a point that does is the shortest.
#[inline(always)]
fn short_float(value: f64, bits: u32, reads_back: impl FnOnce(f64, f64) -> bool) -> Option<(bool, u64, Fraction)> {
    let magnitude: f64 = value.abs();
    let exponent: i64 = (magnitude.to_bits() >> (f64::MANTISSA_DIGITS - 1)) as i64 - i64::from(f64::MAX_EXP - 1);
    // Smaller floats are written with an exponent.
    let is_plain: bool = magnitude >= 1e-4 || magnitude == 0.0;
    let fraction_bits: usize =
        usize::try_from(i64::from(bits) - 1 - exponent).ok().filter(|&bits| bits > 0 && is_plain)?;
    // 1233 / 4096 is just under the logarithm of 2.
    let places: usize = ((fraction_bits * 1233) >> 12).min(WORD_DIGITS);
    let (power, whole): (f64, u64) = (POWERS[places], magnitude as i64 as u64);
    let units: i64 = (magnitude * power + 0.5) as i64;
    reads_back(units as f64, power).then(|| {
        let fraction: u64 = (units as u64 - whole * WHOLE_POWERS[places]) * WHOLE_POWERS[WORD_DIGITS - places];
        (value.is_sign_negative(), whole, Fraction::Shortest(fraction))
    })
}

fn small_integer(writer: &mut impl Writer, magnitude: u64, is_negative: bool) {
    writer.number(scan::utf8(spell_small(magnitude, is_negative, &mut [0; _])).unwrap_or(""));
}

macro_rules! integers {
    ($($integer:ident)*) => {$(
        impl Encode for $integer {
            const MAX_LEN: Option<usize> = Some(Self::MAX.ilog10() as usize + 1 + (Self::MIN != 0) as usize);
            const SHAPE: Shape = Shape::Integer((Self::MIN as i128).unsigned_abs(), Self::MAX as u128);

            #[cfg_attr(tuned, inline(always))]
            fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
                let is_negative: bool = Self::MIN != 0 && self.leading_zeros() == 0;
                let magnitude = || -> Option<u64> { u64::try_from(self.abs_diff(0)).ok() };
                if !cfg!(tuned) && Self::BITS <= u64::BITS {
                    small_integer(writer, self.abs_diff(0) as u64, is_negative);
                } else if !writer.short_number(|| Some((is_negative, magnitude()?, Fraction::None))) {
                    any_integer(writer, *self);
                }
                Ok(())
            }
        }

        impl<'a> Decode<'a> for $integer {
            #[cfg_attr(tuned, inline(always))]
            fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
                let expected: &str = concat!("expected a whole number that fits ", stringify!($integer));
                reader.short_number(integer).map_or_else(|| convert(reader, Number::checked_integer, expected), Ok)
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! floats {
    ($($float:ident: $longest:literal, $spell:ident, $parse:ident, exact up to $max_scale:literal;)*) => {$(
        impl Encode for $float {
            const MAX_LEN: Option<usize> = Some($longest.len());
            const SHAPE: Shape = Shape::Number;

            #[cfg_attr(tuned, inline(always))]
            fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
                let reads_back = |units: f64, power: f64| -> bool { units as Self / power as Self == self.abs() };
                if writer.short_number(|| short_float(f64::from(*self), Self::MANTISSA_DIGITS, reads_back)) {
                    return Ok(());
                }
                any_float(writer, |buffer| buffer.$spell(*self))
            }
        }

        impl<'a> Decode<'a> for $float {
            #[cfg_attr(tuned, inline(always))]
            fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
                // Both operands are exact, so the quotient is correctly rounded.
                let short: Option<Self> = reader.short_number(|ShortNumber { is_negative, digits, scale }| {
                    let is_exact: bool = digits >> Self::MANTISSA_DIGITS == 0 && scale <= $max_scale;
                    let magnitude: Self = digits as i64 as Self / *POWERS.get(scale).filter(|_| is_exact)? as Self;
                    Some(if is_negative { -magnitude } else { magnitude })
                });
                let expected: &str = concat!("expected a number that fits ", stringify!($float));
                short.map_or_else(|| convert(reader, |number| number.$parse().map_err(|error| error.kind()), expected), Ok)
            }
        }
    )*};
}

floats! {
    f32: "-0.00000123456789", spell_f32, to_f32, exact up to 10;
    f64: "-2.2250738585072014e-308", spell_f64, to_f64, exact up to 22;
}

impl Encode for Number<'_> {
    const SHAPE: Shape = Shape::Number;

    #[inline]
    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        writer.number(self.as_str());
        Ok(())
    }
}

impl<'de: 'a, 'a> Decode<'de> for Number<'a> {
    #[inline]
    fn read_from<R: Reader<'de>>(reader: &mut R) -> Result<Self, Stop> {
        reader.number(Shape::Number.expected())
    }
}
