//! `f32` and `f64`. Those of few digits, as most prices and measured values are, have quick paths.

use super::numbers::read_number;
use crate::float::{self, FloatBuffer};
use crate::typed::digits::{POWERS_OF_TEN, WORD_DIGITS};
use crate::typed::read::quick::number::ShortNumber;
use crate::typed::read::quick::{Ahead, Quick, convert};
use crate::typed::shape::Shape;
use crate::typed::write::quick::Fraction;
use crate::typed::{Decode, Encode, Reader, Stop, Writer};
use crate::{Error, ErrorKind};

/// Powers of ten that an `f64` holds exactly.
const POWERS: [f64; POWERS_OF_TEN.len()] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18,
];
/// From here on an `f64` has no fraction, so adding this rounds to a whole number, ties to even.
const ROUNDER: f64 = (1u64 << (f64::MANTISSA_DIGITS - 1)) as f64;

#[inline(never)]
fn any_float(
    writer: &mut impl Writer,
    spell: impl FnOnce(&mut FloatBuffer) -> Option<&str>,
) -> Result<(), Stop> {
    match spell(&mut FloatBuffer::default()) {
        Some(spelling) => writer.number(spelling),
        None => return Err(writer.fail(Error::new(ErrorKind::NotFinite))),
    }
    Ok(())
}

/// The parts of the shortest spelling of a float whose mantissa has `bits` bits, if it has few
/// decimal places. `narrow` rounds to that width.
///
/// At most one point reads back as the float on the finest decimal grid that is coarser than the
/// float's own, and every shorter spelling lies on that grid too. Failing that, the nearest point of
/// the next grid is the spelling. For example, the `f32` 21.53 has 19 bits of fraction, so the grid
/// has 5 places. Its nearest point, 21.53000, reads back, and the writer drops the zeros.
#[inline(always)]
fn short_parts(magnitude: f64, bits: u32, narrow: impl Fn(f64) -> f64) -> Option<(u64, Fraction)> {
    // Smaller floats are written with an exponent, and larger ones have no bit for a fraction.
    let has_plain_spelling = (1e-4..(1u64 << (bits - 1)) as f64).contains(&magnitude);
    (has_plain_spelling || magnitude == 0.0).then_some(())?;
    // The power of two stands above the mantissa, with 1023 added.
    let biased_exponent = (magnitude.to_bits() >> (f64::MANTISSA_DIGITS - 1)) as i64;
    let exponent = biased_exponent - i64::from(f64::MAX_EXP - 1);
    let fraction_bits = (i64::from(bits) - 1 - exponent) as usize;
    // A bit is worth 0.30103 decimal places, and 1233 / 4096 is just under that.
    let mut places = ((fraction_bits * 1233) >> 12).min(WORD_DIGITS);
    let nearest = |places: usize| magnitude * POWERS[places] + ROUNDER - ROUNDER;
    let reads_back = |places: usize| narrow(nearest(places) / POWERS[places]) == magnitude;
    if !reads_back(places) {
        places += 1;
        // Only for an `f32` is the product exact, and so the point sure to be the nearest.
        (bits == f32::MANTISSA_DIGITS && places <= WORD_DIGITS && reads_back(places))
            .then_some(())?;
    }
    // x86 converts to and from a signed integer in one instruction, and an unsigned one in several.
    let whole = magnitude as i64 as u64;
    let units = nearest(places) as i64 as u64;
    let fraction = (units - whole * POWERS_OF_TEN[places]) * POWERS_OF_TEN[WORD_DIGITS - places];
    Some((whole, Fraction::Shortest(fraction)))
}

/// Both operands are exact, so the quotient is correctly rounded.
#[inline(always)]
fn short_f64(number: ShortNumber) -> Option<f64> {
    let is_exact = number.digits >> f64::MANTISSA_DIGITS == 0;
    let power = POWERS.get(number.scale).filter(|_| is_exact)?;
    let magnitude = number.digits as i64 as f64 / power;
    // The top bit is the sign. Setting it takes no branch, which mixed signs would mispredict.
    let sign = u64::from(number.is_negative) << 63;
    Some(f64::from_bits(magnitude.to_bits() | sign))
}

/// Rounding twice goes wrong only where the first rounding lands halfway between two `f32`.
#[inline(always)]
fn short_f32(number: ShortNumber) -> Option<f32> {
    /// The step from one `f32` to the next, in the last bits of an `f64`. Halfway, they are `100…0`.
    const UNIT: u64 = 1 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS);
    short_f64(number)
        .filter(|wide| wide.to_bits() % UNIT != UNIT / 2)
        .map(|wide| wide as f32)
}

macro_rules! floats {
    ($($float:ident: $longest:literal, $spell:ident, $parse:ident, $short:ident;)*) => {$(
        impl Encode for $float {
            const MAX_LEN: Option<usize> = Some($longest.len());
            const SHAPE: Shape = Shape::Number;

            #[cfg_attr(for_speed, inline(always))]
            fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
                let magnitude = f64::from(self.abs());
                let narrow = |wide: f64| f64::from(wide as Self);
                if W::IS_QUICK
                    && let Some((whole, fraction)) = short_parts(magnitude, Self::MANTISSA_DIGITS, narrow)
                    && writer.short_number(self.is_sign_negative(), whole, fraction)
                {
                    return Ok(());
                }
                any_float(writer, |buffer| buffer.$spell(*self))
            }
        }

        impl<'a> Decode<'a> for $float {
            #[inline]
            fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
                let expected = concat!("expected a number that fits ", stringify!($float));
                read_number(reader, |number| float::$parse(number.0).ok_or(ErrorKind::OutOfRange), expected)
            }

            #[inline(always)]
            fn read_quickly(ahead: Ahead<'a>) -> Quick<'a, Self> {
                convert(ahead.decimal(), $short)
            }
        }
    )*};
}

floats! {
    f32: "-0.00000123456789", spell_f32, parse_f32, short_f32;
    f64: "-2.2250738585072014e-308", spell_f64, parse_f64, short_f64;
}
