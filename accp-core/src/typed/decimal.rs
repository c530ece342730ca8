//! [`Decimal`], an exact decimal number for money.

use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::str::FromStr;

use super::digits::{POWERS_OF_TEN, WORD_DIGITS};
use super::read::quick::{Ahead, Quick, convert};
use super::shape::Shape;
use super::write::quick::Fraction;
use super::{Decode, Encode, Reader, Stop, Writer};
use crate::wire::output::Output;
use crate::{Error, ErrorKind, Number};

/// A sign, 39 digits and a point.
const MAX_LEN: usize = 41;

/// A whole number of units and a count of decimal places. It never passes through a float, and it keeps its places:
/// `142.50` is written as `142.50`. Comparisons are by value, so it equals `142.5`.
///
/// ```
/// use accp_core::typed::{Decimal, Decode};
///
/// let amount = Decimal::decode_value(b"142.5", &mut [])?;
/// assert_eq!(amount, Decimal::new(14250, 2));
/// assert_eq!(amount.with_scale(2).map(Decimal::units), Some(14250));
/// assert_eq!(amount.with_scale(0), None);
/// assert_eq!("0.10".parse::<Decimal>()?.to_string(), "0.10");
/// # Ok::<(), accp_core::Error>(())
/// ```
#[derive(Clone, Copy, Default)]
pub struct Decimal {
    units: i128,
    scale: u8,
}

impl Decimal {
    /// The most decimal places that can be written or read.
    pub const MAX_SCALE: u8 = 38;

    /// `units` divided by ten to the power of `scale`. Past [`MAX_SCALE`](Self::MAX_SCALE), encoding it is an error.
    pub const fn new(units: i128, scale: u8) -> Self {
        Self { units, scale }
    }

    /// The digits as a whole number: 14250 for `142.50`.
    pub const fn units(self) -> i128 {
        self.units
    }

    /// The count of decimal places: 2 for `142.50`.
    pub const fn scale(self) -> u8 {
        self.scale
    }

    /// The same value with `scale` places, or `None` if that would round it or overflow.
    pub fn with_scale(self, scale: u8) -> Option<Self> {
        let factor = 10i128.checked_pow(u32::from(scale.abs_diff(self.scale)));
        let units = match scale.cmp(&self.scale) {
            _ if self.units == 0 => 0,
            Ordering::Less if self.units.checked_rem(factor?)? != 0 => return None,
            Ordering::Less => self.units.checked_div(factor?)?,
            _ => self.units.checked_mul(factor?)?,
        };
        Some(Self { units, scale })
    }

    /// Gives `take` the spelling, in pieces.
    #[inline]
    fn spell(self, mut take: impl FnMut(&str)) {
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(self.units.unsigned_abs());
        let scale = usize::from(self.scale);
        let (whole, places) = digits
            .split_at_checked(digits.len().saturating_sub(scale))
            .unwrap_or_default();
        if self.units < 0 {
            take("-");
        }
        take(if whole.is_empty() { "0" } else { whole });
        if scale > 0 {
            take(".");
            (places.len()..scale).for_each(|_| take("0"));
            take(places);
        }
    }

    /// The whole part and the places, if the quick writer can take them.
    #[inline(always)]
    fn short_parts(self) -> Option<(u64, Fraction)> {
        let magnitude = u64::try_from(self.units.unsigned_abs()).ok()?;
        let places = usize::from(self.scale);
        let power = *POWERS_OF_TEN.get(places)?;
        let padding = POWERS_OF_TEN[WORD_DIGITS.checked_sub(places)?];
        let whole = magnitude.checked_div(power)?;
        Some((whole, Fraction::Places(magnitude % power * padding, places)))
    }

    fn from_spelling(spelling: &str) -> Option<Self> {
        let (mantissa, exponent) = spelling.split_once(['e', 'E']).unwrap_or((spelling, "0"));
        // Each digit carries the sign, so that the least `i128` can be reached.
        let sign = if mantissa.starts_with('-') { -1 } else { 1 };
        let mut units = 0i128;
        for digit in mantissa.bytes().filter(u8::is_ascii_digit) {
            let digit = sign * i128::from(digit - b'0');
            units = units.checked_mul(10)?.checked_add(digit)?;
        }
        let places = mantissa.bytes().skip_while(|&byte| byte != b'.').skip(1);
        let places = i32::try_from(places.count()).ok()?;
        let scale = places.checked_sub(exponent.parse().ok()?)?;
        if scale < 0 {
            let factor = 10i128.checked_pow(scale.unsigned_abs())?;
            return Some(Self::new(units.checked_mul(factor)?, 0));
        }
        (scale <= Self::MAX_SCALE.into()).then_some(Self::new(units, scale as u8))
    }
}

fn out_of_range() -> Error {
    Error::new(ErrorKind::OutOfRange)
        .with_detail("expected at most 38 digits and 38 decimal places")
}

impl TryFrom<Number<'_>> for Decimal {
    type Error = Error;

    fn try_from(number: Number<'_>) -> Result<Self, Error> {
        Self::from_spelling(number.as_str()).ok_or_else(out_of_range)
    }
}

impl FromStr for Decimal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Number::new(text)?.try_into()
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let scale = self.scale.max(other.scale);
        match (self.with_scale(scale), other.with_scale(scale)) {
            (Some(left), Some(right)) => left.units.cmp(&right.units),
            // The one that overflows is the further from zero.
            (None, _) => self.units.cmp(&0),
            (_, None) => 0.cmp(&other.units),
        }
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Decimal {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Decimal {}

impl Hash for Decimal {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let shortest = (0..self.scale)
            .find_map(|scale| self.with_scale(scale))
            .unwrap_or(*self);
        (shortest.units, shortest.scale).hash(hasher);
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = heapless::String::<{ "-0.".len() + u8::MAX as usize }>::new();
        self.spell(|piece| text.push_str(piece).unwrap_or(()));
        formatter.pad_integral(self.units >= 0, "", text.trim_start_matches('-'))
    }
}

impl fmt::Debug for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Encode for Decimal {
    const MAX_LEN: Option<usize> = Some(MAX_LEN);
    const SHAPE: Shape = Shape::Number;

    #[inline]
    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        if self.scale > Self::MAX_SCALE {
            return Err(writer.fail(out_of_range()));
        }
        if W::IS_QUICK
            && let Some((whole, fraction)) = self.short_parts()
            && writer.short_number(self.units < 0, whole, fraction)
        {
            return Ok(());
        }
        let mut buffer = [0u8; MAX_LEN];
        let mut out = Output::new(&mut buffer);
        self.spell(|piece| out.extend(piece.as_bytes()));
        writer.digits(out.written());
        Ok(())
    }
}

impl<'a> Decode<'a> for Decimal {
    #[inline]
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        let number = reader.number("expected a number")?;
        Self::try_from(number).map_err(|error| reader.fail(error))
    }

    #[inline(always)]
    fn read_quickly(ahead: Ahead<'a>) -> Quick<'a, Self> {
        convert(ahead.decimal(), |number| {
            let units = i128::from(number.digits);
            let units = if number.is_negative { -units } else { units };
            Some(Self::new(units, number.scale as u8))
        })
    }
}
