//! A decoded number as the Python object that has exactly its value: [`exact`].

use accp_core::Number;
use accp_schemas::spelling::FloatBuffer;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt};

use crate::classes;

/// An `int` for a spelling without a point or an exponent. Any other is a `float` if that would be
/// written as the same number again, and else a `Decimal`.
#[inline]
pub(super) fn exact<'py>(py: Python<'py>, number: Number<'_>) -> PyResult<Bound<'py, PyAny>> {
    let spelling = number.as_str();
    if let Ok(integer) = spelling.parse::<i64>() {
        return Ok(PyInt::new(py, integer).into_any());
    }
    if number.is_integer() {
        return classes::integer_of(py)?.call1((spelling,));
    }
    match number.to_f64() {
        Ok(float) if keeps(float, spelling) => Ok(PyFloat::new(py, float).into_any()),
        _ => classes::decimal_of(py)?.call1((spelling,)),
    }
}

/// Whether `float`, the nearest to `spelling`, has all of its digits.
fn keeps(float: f64, spelling: &str) -> bool {
    if float.is_normal() && spelling.len() <= f64::DIGITS as usize {
        return true;
    }
    // The two are all but equal, so with the same digits they have the same exponent too.
    let mut buffer = FloatBuffer::default();
    let shortest = buffer.spell_f64(float).unwrap_or("");
    significant_digits(shortest).eq(significant_digits(spelling))
}

/// `-0.01020e5` has the digits 1, 0 and 2.
fn significant_digits(spelling: &str) -> impl Iterator<Item = u8> {
    let mantissa = spelling.split(['e', 'E']).next().unwrap_or(spelling);
    let trimmed = mantissa.trim_matches(['-', '0', '.']);
    trimmed.bytes().filter(u8::is_ascii_digit)
}
