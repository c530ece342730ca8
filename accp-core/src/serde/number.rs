//! Fits a number's spelling into serde's data model, as a [`Native`].

use core::fmt::Write;

use crate::float::FloatBuffer;
use crate::{Error, ErrorKind, Number};

#[derive(Clone, Copy)]
pub(super) enum Native {
    Unsigned(u64),
    Signed(i64),
    WideUnsigned(u128),
    WideSigned(i128),
    Float(f64),
}

impl Native {
    /// The type that serde_json would pick, except that no digit of a whole number is given up.
    #[inline]
    pub(super) fn of(number: Number<'_>) -> Result<Self, Error> {
        if !number.is_integer() || number.as_str() == "-0" {
            return number.to_f64().map(Self::Float);
        }
        match number.to_integer() {
            Ok(value) => Ok(Self::Unsigned(value)),
            Err(_) => Self::beyond_u64(number),
        }
    }

    /// A float comes before the 128-bit types, which few visitors take.
    fn beyond_u64(number: Number<'_>) -> Result<Self, Error> {
        if let Ok(value) = number.to_integer() {
            return Ok(Self::Signed(value));
        }
        exact_float(number).map(Self::Float).or_else(|error| {
            let unsigned = number.to_integer().map(Self::WideUnsigned);
            let signed = number.to_integer().map(Self::WideSigned);
            unsigned.or(signed).map_err(|_| error)
        })
    }

    /// As [`of`](Self::of), where no digit of a fraction may be given up either.
    pub(super) fn exactly(number: Number<'_>) -> Result<Self, Error> {
        if number.is_integer() {
            Self::of(number)
        } else {
            exact_float(number).map(Self::Float)
        }
    }
}

/// The `f64` that prints as `number`, at its shortest or with 17 digits as C prints it.
fn exact_float(number: Number<'_>) -> Result<f64, Error> {
    let value = number.to_f64()?;
    let has_digits_of = |spelling: &str| digits(spelling).eq(digits(number.as_str()));
    let mut shortest = FloatBuffer::default();
    let mut long = heapless::String::<32>::new();
    if shortest.spell_f64(value).is_some_and(has_digits_of)
        || (write!(long, "{value:.16e}").is_ok() && has_digits_of(&long))
    {
        return Ok(value);
    }
    let detail = "serde has no type that holds all of its digits";
    Err(Error::new(ErrorKind::OutOfRange).with_detail(detail))
}

/// The significant digits: `-0.0120e5` has `12`.
pub(super) fn digits(spelling: &str) -> impl Iterator<Item = u8> {
    let mantissa = spelling.split(['e', 'E']).next().unwrap_or("");
    mantissa
        .trim_matches(['-', '0', '.'])
        .bytes()
        .filter(u8::is_ascii_digit)
}
