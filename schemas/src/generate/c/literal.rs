//! Values spelled so that C and C++ read them alike.

use std::format;
use std::string::String;

use crate::model::Type;

/// A string literal of exactly these bytes, in ASCII, so that no compiler's character set matters.
pub(in crate::generate) fn string(bytes: impl AsRef<[u8]>) -> String {
    let mut literal = String::from('"');
    for &byte in bytes.as_ref() {
        match byte {
            // Two question marks could start a trigraph.
            b'"' | b'\\' | b'?' => literal.extend(['\\', byte.into()]),
            b' '..=b'~' => literal.push(byte.into()),
            // Octal, since a hex escape would take the digits that follow it too.
            _ => literal.push_str(&format!("\\{byte:03o}")),
        }
    }
    literal + "\""
}

/// The initialiser of an `accp_str`.
pub(in crate::generate) fn view(text: &str) -> String {
    format!("ACCP_STR_INIT({})", string(text))
}

/// The initialiser of an `accp_timestamp`.
pub(in crate::generate) fn timestamp(seconds: i64, nanos: u32) -> String {
    format!("{{{}, {nanos}}}", signed_64(seconds))
}

/// A number of the type `number_type`, from its spelling on the wire. Wide ones are in braces.
pub(in crate::generate) fn number(number_type: &Type, spelling: &str) -> String {
    const CHECKED: &str = "the model has checked the default";
    match *number_type {
        Type::F32 => format!("{spelling}f"),
        Type::Integer { is_signed, bits } => match (is_signed, bits) {
            (true, 128) => signed_128(spelling.parse().expect(CHECKED)),
            (false, 128) => {
                let number: u128 = spelling.parse().expect(CHECKED);
                format!(
                    "{{UINT64_C({}), UINT64_C({})}}",
                    number as u64,
                    number >> 64
                )
            }
            (true, 64) => signed_64(spelling.parse().expect(CHECKED)),
            (false, 64) => format!("UINT64_C({spelling})"),
            _ => spelling.into(),
        },
        Type::Decimal => {
            let scale = spelling
                .split_once('.')
                .map_or(0, |(_, places)| places.len());
            let units = spelling.replace('.', "").parse().expect(CHECKED);
            format!("{{{}, {scale}}}", signed_128(units))
        }
        _ => spelling.into(),
    }
}

fn signed_64(number: i64) -> String {
    match number.checked_abs() {
        // Its magnitude is no `int64_t`.
        None => "INT64_MIN".into(),
        Some(magnitude) if number < 0 => format!("-INT64_C({magnitude})"),
        Some(_) => format!("INT64_C({number})"),
    }
}

fn signed_128(number: i128) -> String {
    let high = signed_64((number >> 64) as i64);
    format!("{{UINT64_C({}), {high}}}", number as u64)
}
