//! [`SmallBuffer`] spells a float without tables, by Steele and White's method.
//!
//! It takes the float's exact digits one at a time, and stops once those so far, or the next number
//! up, lie nearer to this float than to its neighbours.

// A build for speed has it only to test it.
#![cfg_attr(for_speed, allow(dead_code))]

use core::cmp::Ordering;

use super::ratio::{Natural, Ratio};
use super::{F32, F64, Format};
use crate::wire::output::Output;
use crate::wire::scan;

/// So many digits tell any two `f64` apart.
const MOST_DIGITS: usize = 17;

/// Room to spell one float with the fewest digits that read back to the same bits.
#[derive(Default)]
pub(crate) struct SmallBuffer([u8; "-2.2250738585072014e-308".len()]);

impl SmallBuffer {
    /// Spells an `f64`; NaN and the infinities have no spelling.
    pub(crate) fn spell_f64(&mut self, value: f64) -> Option<&str> {
        self.spell(value.is_sign_negative(), value.abs().to_bits(), &F64)
    }

    /// Spells an `f32`; NaN and the infinities have no spelling.
    pub(crate) fn spell_f32(&mut self, value: f32) -> Option<&str> {
        self.spell(value.is_sign_negative(), value.abs().to_bits().into(), &F32)
    }

    #[inline(never)]
    fn spell(&mut self, is_negative: bool, bits: u64, format: &Format) -> Option<&str> {
        if bits >= format.infinity {
            return None;
        }
        let mut digits = [0; MOST_DIGITS];
        let (len, point) = match bits {
            0 => (0, 1),
            _ => shortest(bits, format, &mut digits),
        };
        let mut out = Output::new(&mut self.0);
        if is_negative {
            out.push(b'-');
        }
        let is_plain = format.plain_points.contains(&point);
        let shown_point = if is_plain { point } else { 1 };
        // Zeros fill the places up to the point, and one on each side of it: `0.05`, `500.0`.
        let first = (shown_point - 1).min(0);
        let end = len.max(shown_point + i32::from(is_plain));
        for place in first..end {
            if place == shown_point {
                out.push(b'.');
            }
            out.push(b'0' + digits.get(place as usize).unwrap_or(&0));
        }
        if !is_plain {
            out.extend(if point < 1 { b"e-" } else { b"e" });
            out.integer(point.abs_diff(1).into());
        }
        scan::utf8(out.split()?.0).ok()
    }
}

/// Fills in the shortest digits of a positive float, and of those the nearest. Returns how many there
/// are, and how many places stand before the point.
fn shortest(bits: u64, format: &Format, digits: &mut [u8; MOST_DIGITS]) -> (i32, i32) {
    let stored_exponent = (bits >> (format.precision - 1)) as i32;
    let fraction = bits & (format.hidden_bit - 1);
    let (mantissa, exponent) = match stored_exponent {
        0 => (fraction, format.least_exponent),
        _ => (
            fraction | format.hidden_bit,
            format.least_exponent + stored_exponent - 1,
        ),
    };
    // Below a power of two, floats stand twice as close.
    let is_closer_below = fraction == 0 && stored_exponent > 1;
    // A number that is just halfway is read as the even float.
    let is_within = |distance: Ordering| distance.is_lt() || distance.is_eq() && mantissa % 2 == 0;

    // The float is below ten to this power. A bit is worth 0.30103 digits, which is 78,913 / 2^18.
    let mut point = (((exponent + format.precision) * 78_913) >> 18) + 1;
    // What the digits so far leave of the float, and half the gap to the next float, over one denominator.
    let mut rest = Ratio::UNSET;
    let mut margin = Natural::ZERO;
    rest.set(2 * mantissa, exponent - 1, -point);
    margin.set(1, exponent - 1 - point, -point);

    let mut len = 0;
    loop {
        let mut digit = rest.take_digit(10);
        margin.multiply(10);
        let Ratio {
            numerator: below,
            denominator: unit,
        } = &rest;
        let may_stop = is_within(below.compare_sum(is_closer_below.then_some(below), &margin));
        let may_round_up = is_within(below.compare_sum(Some(&margin), unit).reverse());
        if may_round_up {
            let is_nearer_above = match below.compare_sum(Some(below), unit) {
                Ordering::Equal => digit % 2 == 1,
                order => order.is_gt(),
            };
            // It never reaches ten, or the digit before would have been rounded up.
            digit += u8::from(!may_stop || is_nearer_above);
        }
        if len == 0 && digit == 0 {
            point -= 1;
        } else if let Some(slot) = digits.get_mut(len as usize) {
            *slot = digit;
            len += 1;
        }
        if may_stop || may_round_up {
            return (len, point);
        }
    }
}
