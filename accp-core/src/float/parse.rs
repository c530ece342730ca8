//! [`magnitude`] finds the float nearest to a number of any length, without tables.
//!
//! The first 19 digits, divided out bit by bit, give the float just below the number. The answer is
//! that one or the next, so all the digits are then compared with the point halfway between the two.

use core::cmp::Ordering;

use super::Format;
use super::ratio::Ratio;
use crate::digits::MAX_DIGITS;

/// Past this power of ten either way, a number is out of range.
const FARTHEST_POINT: isize = 400;

/// The bits of the float nearest to a valid `number` without its sign, unless that makes it infinite
/// or zero.
#[inline(never)]
pub(super) fn magnitude(number: &[u8], format: &Format) -> Option<u64> {
    let (digits, point) = significant(number);
    if digits.is_empty() {
        return Some(0);
    }
    // The number is below two to this power. A digit is worth 3.32193 bits, which is 217,706 / 2^16.
    let mut exponent = ((point * 217_706) >> 16) + 1;
    // It is more than a 32nd of that, so these are sure to be out of range.
    if exponent < format.least_exponent || exponent > format.greatest_exponent + 5 {
        return None;
    }
    let mut leading = 0;
    let mut tens = point;
    for digit in values(digits).take(MAX_DIGITS) {
        leading = leading * 10 + u64::from(digit);
        tens -= 1;
    }
    let mut ratio = Ratio::UNSET;
    ratio.set(leading, -exponent, tens);
    let mut mantissa = 0;
    while mantissa < format.hidden_bit && exponent > format.least_exponent {
        mantissa = mantissa * 2 + u64::from(ratio.take_digit(2));
        exponent -= 1;
    }

    ratio.set(2 * mantissa + 1, exponent - 1, -point);
    let rounds_up = match compare(digits, &mut ratio) {
        Ordering::Equal => mantissa % 2 == 1,
        order => order.is_gt(),
    };
    // The hidden bit adds one to the stored exponent, and so does a mantissa that rounds up past its width.
    let stored_exponent = (exponent - format.least_exponent) as u64;
    let bits = stored_exponent * format.hidden_bit + mantissa + u64::from(rounds_up);
    (bits != 0 && bits < format.infinity).then_some(bits)
}

/// The digits from the first that is not zero, perhaps with the point among them, and how many of
/// them stand before the point once the exponent has moved it: `0.0250e3` gives `250` and 2.
fn significant(number: &[u8]) -> (&[u8], i32) {
    let mut first = usize::MAX;
    let mut end = number.len();
    let mut point: isize = 0;
    let mut exponent: isize = 0;
    // The last byte after the number's own sign that was no digit.
    let mut mark = 0;
    for (at, &byte) in number.iter().enumerate() {
        match (byte, mark) {
            (b'-', 0) => {}
            (b'0', 0) if first > at => {}
            (b'0', b'.') if first > at => point -= 1,
            (b'0'..=b'9', 0 | b'.') => {
                first = first.min(at);
                point += isize::from(mark == 0);
            }
            // An exponent that is past the length of any text need not be exact.
            (b'0'..=b'9', _) => {
                exponent = exponent.min(isize::MAX / 20) * 10 + isize::from(byte - b'0');
            }
            (b'.' | b'+' | b'-', _) => mark = byte,
            _ => {
                mark = byte;
                end = at;
            }
        }
    }
    point = point.saturating_add(if mark == b'-' { -exponent } else { exponent });
    let point = point.clamp(-FARTHEST_POINT, FARTHEST_POINT);
    (number.get(first..end).unwrap_or(&[]), point as i32)
}

fn values(digits: &[u8]) -> impl Iterator<Item = u8> {
    digits.iter().filter_map(|byte| byte.checked_sub(b'0'))
}

/// Compares zero, a point and `digits` with `ratio`.
fn compare(digits: &[u8], ratio: &mut Ratio) -> Ordering {
    for digit in values(digits) {
        let order = digit.cmp(&ratio.take_digit(10));
        if order.is_ne() {
            return order;
        }
    }
    match ratio.numerator.is_zero() {
        true => Ordering::Equal,
        false => Ordering::Less,
    }
}
