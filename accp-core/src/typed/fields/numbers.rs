//! Integers, and numbers that keep their spelling.

use core::num::NonZero;

use crate::typed::outline::Outline;
use crate::typed::read::quick::number::ShortNumber;
use crate::typed::read::quick::{Ahead, Quick, convert};
use crate::typed::shape::Shape;
use crate::typed::write::quick::Fraction;
use crate::typed::{Decode, Encode, Reader, Stop, Writer};
use crate::wire::number::spell_small;

use crate::{ErrorKind, Number};

/// Reads any spelling of a number, which the quick paths have left.
#[inline(never)]
pub(in crate::typed) fn read_number<'a, T>(
    reader: &mut impl Reader<'a>,
    convert: impl FnOnce(Number<'a>) -> Result<T, ErrorKind>,
    expected: &'static str,
) -> Result<T, Stop> {
    convert(reader.number(expected)?).map_err(|kind| reader.refuse(kind, "", expected))
}

/// An integer that is spelled as one.
fn plain_integer<T>(number: Number<'_>) -> Result<T, ErrorKind>
where
    T: TryFrom<u64> + TryFrom<i64> + TryFrom<u128> + TryFrom<i128>,
{
    match number.is_integer() {
        true => number.checked_integer(),
        false => Err(ErrorKind::WrongType),
    }
}

#[inline(always)]
fn short_integer<T: TryFrom<u64> + TryFrom<i64>>(
    number: ShortNumber,
    is_signed: bool,
) -> Option<T> {
    if !is_signed {
        return T::try_from(number.digits).ok();
    }
    let value = i64::try_from(number.digits).ok()?;
    T::try_from(if number.is_negative { -value } else { value }).ok()
}

#[inline(never)]
fn any_integer(writer: &mut impl Writer, value: impl itoa::Integer) {
    writer.number(itoa::Buffer::new().format(value));
}

/// Takes less flash than [`any_integer`].
fn small_integer(writer: &mut impl Writer, magnitude: u64, is_negative: bool) {
    writer.digits(spell_small(magnitude, is_negative, &mut [0; _]));
}

macro_rules! integers {
    ($($integer:ident)*) => {$(
        impl Encode for $integer {
            const MAX_LEN: Option<usize> = Some(Self::MAX.ilog10() as usize + 1 + (Self::MIN != 0) as usize);
            const SHAPE: Shape = Shape::Integer((Self::MIN as i128).unsigned_abs(), Self::MAX as u128);

            #[cfg_attr(for_speed, inline(always))]
            fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
                // `< 0`, in words that an unsigned type takes too: it is signed, and its top bit is set.
                let is_negative = Self::MIN != 0 && self.leading_zeros() == 0;
                let magnitude = self.abs_diff(0) as u64;
                let is_wide = self.abs_diff(0) as u128 > u64::MAX.into();
                if !cfg!(for_speed) && Self::BITS <= u64::BITS {
                    small_integer(writer, magnitude, is_negative);
                } else if is_wide || !writer.short_number(is_negative, magnitude, Fraction::None) {
                    any_integer(writer, *self);
                }
                Ok(())
            }
        }

        impl<'a> Decode<'a> for $integer {
            #[inline]
            fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
                let expected = concat!("expected a whole number that fits ", stringify!($integer));
                if reader.is_exact() {
                    return read_number(reader, plain_integer, expected);
                }
                read_number(reader, Number::checked_integer, expected)
            }

            #[inline(always)]
            fn read_quickly(ahead: Ahead<'a>) -> Quick<'a, Self> {
                let is_signed = Self::MIN != 0;
                convert(ahead.integer(is_signed), |number| short_integer(number, is_signed))
            }
        }

        impl Encode for NonZero<$integer> {
            const MAX_LEN: Option<usize> = $integer::MAX_LEN;
            const SHAPE: Shape = $integer::SHAPE;
            const OUTLINE: Outline = Outline::NonZero($integer::SHAPE);

            #[inline]
            fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
                self.get().write_to(writer)
            }
        }

        impl<'a> Decode<'a> for NonZero<$integer> {
            #[inline]
            fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
                Self::new($integer::read_from(reader)?)
                    .ok_or_else(|| reader.refuse(ErrorKind::OutOfRange, "", "expected a number that is not zero"))
            }

            #[inline(always)]
            fn read_quickly(ahead: Ahead<'a>) -> Quick<'a, Self> {
                convert($integer::read_quickly(ahead), Self::new)
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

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
        reader.number(const { Shape::Number.expected() })
    }
}
