//! The code for small builds gives the bytes and the bits that `ryu` and the standard library give.

extern crate std;

use std::format;
use std::string::String;

use accp_schemas::spelling::FloatBuffer;
use proptest::prelude::*;

use super::spell::SmallBuffer;
use super::{is_zero, parse_small_f32, parse_small_f64};

fn check_reading(text: &str) {
    let wide: f64 = text.parse().unwrap();
    let fits = wide.is_finite() && (wide != 0.0 || is_zero(text));
    let found = parse_small_f64(text).map(f64::to_bits);
    assert_eq!(found, fits.then_some(wide.to_bits()), "{text} as f64");

    let narrow: f32 = text.parse().unwrap();
    let fits = narrow.is_finite() && (narrow != 0.0 || is_zero(text));
    let found = parse_small_f32(text).map(f32::to_bits);
    assert_eq!(found, fits.then_some(narrow.to_bits()), "{text} as f32");
}

fn check_f64(value: f64) {
    let expected = FloatBuffer::default().spell_f64(value).map(String::from);
    assert_eq!(SmallBuffer::default().spell_f64(value), expected.as_deref());
    expected.inspect(|text| check_reading(text));
}

fn check_f32(value: f32) {
    let expected = FloatBuffer::default().spell_f32(value).map(String::from);
    assert_eq!(SmallBuffer::default().spell_f32(value), expected.as_deref());
    expected.inspect(|text| check_reading(text));
}

/// The point halfway between two floats, and numbers a hair to each side of it.
fn check_halfway(low: f64, high: f64) {
    // Each is exact with so many places, and their sum times five is ten times the middle.
    let digits = |value: f64| format!("{value:01400.1080}").replace('.', "").into_bytes();
    let mut middle = digits(low);
    let mut carry = 0;
    for (digit, other) in middle.iter_mut().zip(digits(high)).rev() {
        let product = (*digit - b'0' + other - b'0') * 5 + carry;
        *digit = b'0' + product % 10;
        carry = product / 10;
    }
    let middle = String::from_utf8(middle).unwrap();
    let middle = middle.trim_start_matches('0');
    check_reading(&format!("{middle}e-1081"));
    check_reading(&format!("{middle}1e-1082"));
    let last = middle.rfind(|digit| digit != '0').unwrap();
    let lowered = char::from(middle.as_bytes()[last] - 1);
    let nines = "9".repeat(middle.len() - last);
    check_reading(&format!("{}{lowered}{nines}e-1082", &middle[..last]));
}

#[test]
fn every_power_of_two_and_of_ten_and_their_neighbours() {
    let twos = (0..2048).map(|exponent| f64::from_bits(exponent << 52));
    let subnormal = (0..52).map(|shift| f64::from_bits(1 << shift));
    let tens = (-324..=309).map(|power| format!("1e{power}").parse().unwrap());
    for power in twos.chain(subnormal).chain(tens) {
        for value in [power.next_down(), power, -power.next_up()] {
            check_f64(value);
        }
        let power = power as f32;
        if power.is_finite() && power != 0.0 {
            for value in [power.next_down(), power, -power.next_up()] {
                check_f32(value);
            }
        }
    }
    for value in [0.0, -0.0, f32::MAX, f32::INFINITY, f32::NAN] {
        check_f32(value);
        check_f64(value.into());
    }
}

#[test]
fn the_ends_of_the_range_and_odd_spellings() {
    let texts = "0 -0 0.000 0e999999999999999999999 -0.0E-5 1E+2 0.0250e3 1e400 1e-400 1e23 \
        1e99999999999999999999999 1e-99999999999999999999999 9007199254740993 16777217 \
        2.4703282292062327e-324 2.4703282292062328e-324 9.999999999999999999e-325 \
        1.000000000000000001e-324 1.7976931348623158e308 1.7976931348623159e308 9.9e308 9.9e309 \
        2.2250738585072011e-308 7.006492321624085e-46 7.006492321624086e-46 3.4028235677973366e38 \
        3.4028235677973367e38 1.00000017881393432617187499 9999999999999999999999999999";
    texts.split(' ').for_each(check_reading);
    let zeros = "0".repeat(5000);
    check_reading(&format!("0.{zeros}17e5001"));
    check_reading(&format!("17{zeros}e-5001"));
    for low in [0.0, 5e-324, f64::MIN_POSITIVE.next_down(), 1.0, 1e308] {
        check_halfway(low, low.next_up());
    }
    check_halfway(f32::MAX.into(), 2f64.powi(128));
}

/// Too slow but for a release build: `cargo test --release -p accp-core --lib -- --ignored`.
#[test]
#[ignore]
fn every_97th_f32() {
    (0..f32::INFINITY.to_bits())
        .step_by(97)
        .for_each(|bits| check_f32(f32::from_bits(bits)));
}

proptest! {
    #![proptest_config(accp_testkit::generate::seeded(5000))]

    #[test]
    fn any_bits(bits: u64, shift in 0..52) {
        check_f64(f64::from_bits(bits));
        check_f32(f32::from_bits(bits as u32));
        // Few bits near the point make ties between two shortest spellings.
        let halves = (bits >> 11) as f64 / f64::from(1 << (shift % 8));
        check_f64(halves);
        check_f32((bits >> 40) as f32 / (1 << (shift % 8)) as f32);
        check_f64(f64::from_bits(bits >> shift << shift));
    }

    #[test]
    fn any_digits(digits: u128, len in 1..39usize, power in -345..310i32, is_near: bool) {
        let digits = format!("{digits:039}");
        let power = if is_near { power / 8 } else { power };
        check_reading(&format!("{}.{}e{power}", &digits[38..], &digits[39 - len..]));
    }
}

proptest! {
    #![proptest_config(accp_testkit::generate::seeded(200))]

    #[test]
    fn halfway_between_any_two(wide in 0..f64::MAX.to_bits(), narrow in 0..f32::MAX.to_bits()) {
        let (wide, narrow) = (f64::from_bits(wide), f32::from_bits(narrow));
        check_halfway(wide, wide.next_up());
        check_halfway(narrow.into(), narrow.next_up().into());
    }
}
