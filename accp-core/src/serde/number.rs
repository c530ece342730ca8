//! Fits a number's spelling into serde's data model.

use core::fmt::Write;

use accp_schemas::spelling::FloatBuffer;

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
        number
            .to_integer()
            .map(Self::Unsigned)
            .or_else(|_| Self::beyond_u64(number))
    }

    fn beyond_u64(number: Number<'_>) -> Result<Self, Error> {
        (number.to_integer().map(Self::Signed))
            .or_else(|_| exact_float(number).map(Self::Float))
            .or_else(|error| {
                number
                    .to_integer()
                    .map(Self::WideUnsigned)
                    .map_err(|_| error)
            })
            .or_else(|error| number.to_integer().map(Self::WideSigned).map_err(|_| error))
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
    let has_digits_of = |spelling: &str| -> bool { digits(spelling).eq(digits(number.as_str())) };
    let mut long: heapless::String<32> = heapless::String::new();
    let is_exact = FloatBuffer::default()
        .spell_f64(value)
        .is_some_and(has_digits_of)
        || (write!(long, "{value:.16e}").is_ok() && has_digits_of(&long));
    let detail = "serde has no type that holds all of its digits";
    is_exact
        .then_some(value)
        .ok_or_else(|| Error::new(ErrorKind::OutOfRange).with_detail(detail))
}

/// The significant digits.
pub(super) fn digits(spelling: &str) -> impl Iterator<Item = u8> {
    let mantissa = spelling.split(['e', 'E']).next().unwrap_or("");
    mantissa
        .trim_matches(['-', '0', '.'])
        .bytes()
        .filter(u8::is_ascii_digit)
}
