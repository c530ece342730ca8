//! Native floats are spelled as the wire format says, whatever the library that finds their digits.

use accp_schemas::spelling::{FloatBuffer, is_number};

#[test]
fn f64_is_plain_from_1e_minus_5_to_below_1e16() {
    let cases = [
        (0.0, "0.0"),
        (-0.0, "-0.0"),
        (100.0, "100.0"),
        (142.5, "142.5"),
        (0.1 + 0.2, "0.30000000000000004"),
        (1e-5, "0.00001"),
        (-1e-5, "-0.00001"),
        (1e-5f64.next_down(), "9.999999999999999e-6"),
        (1.5e-7, "1.5e-7"),
        (1e15, "1000000000000000.0"),
        (1e16f64.next_down(), "9999999999999998.0"),
        (1e16, "1e16"),
        (-1e16, "-1e16"),
        (1e21, "1e21"),
        (f64::MAX, "1.7976931348623157e308"),
        (f64::MIN_POSITIVE, "2.2250738585072014e-308"),
        (f64::from_bits(1), "5e-324"),
    ];
    for (value, text) in cases {
        assert_eq!(FloatBuffer::default().spell_f64(value), Some(text));
    }
}

#[test]
fn f32_is_plain_from_1e_minus_6_to_below_1e13_with_its_own_digits() {
    let cases = [
        (0.0, "0.0"),
        (-0.0, "-0.0"),
        (0.1, "0.1"),
        (100.0, "100.0"),
        (1e-6, "0.000001"),
        (1e-6f32.next_down(), "9.999999e-7"),
        (1e12, "1000000000000.0"),
        (1e13f32.next_down(), "9999999000000.0"),
        (1e13, "1e13"),
        (-1e13, "-1e13"),
        (f32::MAX, "3.4028235e38"),
        (f32::from_bits(1), "1e-45"),
    ];
    for (value, text) in cases {
        assert_eq!(FloatBuffer::default().spell_f32(value), Some(text));
    }
}

#[test]
fn nan_and_the_infinities_have_no_spelling() {
    for value in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert_eq!(FloatBuffer::default().spell_f32(value), None);
        assert_eq!(FloatBuffer::default().spell_f64(value.into()), None);
    }
}

#[test]
fn every_spelling_is_a_json_number_that_reads_back_to_the_same_bits() {
    let well_formed =
        |text: &str| is_number(text.as_bytes()) && text.contains(['.', 'e']) && !text.contains('+');
    for bits in (0..20_000u64).map(|step| step.wrapping_mul(0x9E37_79B9_7F4A_7C15)) {
        if let Some(text) = FloatBuffer::default().spell_f64(f64::from_bits(bits)) {
            assert!(well_formed(text), "{text}");
            assert_eq!(text.parse::<f64>().unwrap().to_bits(), bits);
        }
        if let Some(text) = FloatBuffer::default().spell_f32(f32::from_bits(bits as u32)) {
            assert!(well_formed(text), "{text}");
            assert_eq!(text.parse::<f32>().unwrap().to_bits(), bits as u32);
        }
    }
}
