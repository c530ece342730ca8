//! A decimal is exact, or it is an error.

use std::hash::{BuildHasher, RandomState};

use accp_core::ErrorKind;
use accp_core::typed::{Decimal, Decode, Encode};
use accp_testkit::generate::seeded;
use proptest::prelude::*;

use crate::common::written;

fn decimal(text: &str) -> Decimal {
    text.parse().unwrap()
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn units_and_places_survive(bits in any::<i128>(), shift in 0..128u32, scale in 0..=Decimal::MAX_SCALE) {
        let value = Decimal::new(bits >> shift, scale);
        let text = written(|out| [value].encode_value(out)).unwrap();
        prop_assert_eq!(&text, &format!("[{value}]"));
        let [read] = <[Decimal; 1]>::decode_value(text.as_bytes(), &mut []).unwrap();
        prop_assert_eq!((read.units(), read.scale()), (bits >> shift, scale));
    }
}

#[test]
fn exponents_are_worked_out() {
    for (text, plain) in [
        ("1.50e1", "15.0"),
        ("2E+3", "2000"),
        ("-1e-7", "-0.0000001"),
        ("-0.00", "0.00"),
    ] {
        assert_eq!(decimal(text).to_string(), plain);
    }
    assert_eq!(format!("{:>+7}", decimal("0.10")), "  +0.10");
}

#[test]
fn what_does_not_fit_is_refused() {
    for text in [
        "1e39",
        "1e-39",
        "170141183460469231731687303715884105728",
        "1e99999999999",
        "1e-2147483648",
    ] {
        assert_eq!(
            text.parse::<Decimal>().unwrap_err().kind(),
            ErrorKind::OutOfRange,
            "{text}"
        );
    }
    assert_eq!(
        "1,5".parse::<Decimal>().unwrap_err().kind(),
        ErrorKind::InvalidNumber
    );
    assert_eq!(
        Decimal::new(1, 39)
            .encode_value(&mut [0; 64])
            .unwrap_err()
            .kind(),
        ErrorKind::OutOfRange
    );
    assert_eq!(decimal("1.25").with_scale(1), None);
}

#[test]
fn comparison_is_by_value() {
    let rising = ["-1e38", "-1.5", "-1e-38", "0", "1e-38", "0.1", "1", "1e38"].map(decimal);
    for (index, value) in rising.iter().enumerate() {
        rising
            .iter()
            .enumerate()
            .for_each(|(at, other)| assert_eq!(value.cmp(other), index.cmp(&at)));
    }
    let state = RandomState::new();
    assert_eq!(
        (decimal("1.50"), state.hash_one(decimal("1.50"))),
        (decimal("1.5"), state.hash_one(decimal("1.5")))
    );
}
