//! The quick paths read and write what the plain ones do. A lone value is read by the plain reader alone.

use std::fmt::Debug;

use accp_core::typed::{Decimal, Decode, Encode, decode_header};
use accp_core::{AccpSchema, Codec, Envelope, Form, Node};
use accp_schemas::spelling::FloatBuffer;
use accp_testkit::generate::{seeded, text};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::{collection, option};

use crate::{HEADER, common, frame};

#[derive(AccpSchema, Debug, PartialEq)]
struct One<T> {
    a: T,
}

#[derive(AccpSchema, Debug, PartialEq)]
struct Pair<T> {
    a: T,
    z: T,
}

#[derive(AccpSchema, Debug, PartialEq)]
enum Word {
    #[accp(rename = "a")]
    Short,
    #[accp(rename = "aa")]
    Long,
    #[accp(rename = "true")]
    Quoted,
}

/// Reads `spelling` far from the input's end and right at it. Debug text tells `-0.0` from `0.0`, and `1.0` from `1.00`.
fn assert_read_alike<T: Decode<'static> + Debug>(spelling: &'static str) {
    let scratch = || -> &'static mut [u8] { vec![0; 128].leak() };
    let is_padded = spelling.trim_matches(' ') != spelling;
    let plain = T::decode_value(spelling.as_bytes(), scratch())
        .ok()
        .filter(|_| !is_padded);
    for padding in ["", &format!("|z:{}", "x".repeat(80))] {
        let input = frame(&format!("{{a:{spelling}{padding}}}")).leak();
        let quick = One::<T>::decode(input.as_bytes(), scratch())
            .ok()
            .map(|(_, one)| one.a);
        assert_eq!(format!("{quick:?}"), format!("{plain:?}"), "{input}");
    }
}

fn number_like() -> impl Strategy<Value = String> {
    let digits = || {
        prop_oneof![
            collection::vec(0..10u8, 0..4),
            collection::vec(select(vec![0, 1, 5, 9]), 0..22)
        ]
    };
    let spelled = |digits: Vec<u8>| digits.iter().map(u8::to_string).collect::<String>();
    let (sign, end) = (
        select(vec!["", "", "-", "+"]),
        select(vec!["", "", "", "", "", "e1", "/", ":", " ", "é", "."]),
    );
    (sign, digits(), option::of(digits()), end).prop_map(move |(sign, whole, places, end)| {
        format!(
            "{sign}{}{}{end}",
            spelled(whole),
            places.map_or(String::new(), |places| format!(".{}", spelled(places)))
        )
    })
}

fn word_like() -> impl Strategy<Value = String> {
    let pieces = vec![
        "a",
        "a",
        "true",
        "false",
        "null",
        "~",
        " ",
        "\"",
        "\"",
        "\\",
        "\\n",
        "$warm.",
        "1",
        "é",
        "sixteen_letters_",
    ];
    collection::vec(select(pieces), 0..5).prop_map(|pieces| pieces.concat())
}

fn assert_f32_spelled_alike(bits: impl Iterator<Item = u32>) {
    let mut out = [0; 64];
    for value in bits.map(f32::from_bits) {
        let len = value.encode_value(&mut out).unwrap();
        assert_eq!(
            &out[..len],
            FloatBuffer::default().spell_f32(value).unwrap().as_bytes()
        );
    }
}

proptest! {
    #![proptest_config(seeded(3_000))]

    #[test]
    fn numbers_are_read_alike(spelling in number_like()) {
        let spelling = &*spelling.leak();
        assert_read_alike::<u8>(spelling);
        assert_read_alike::<i8>(spelling);
        assert_read_alike::<u64>(spelling);
        assert_read_alike::<i64>(spelling);
        assert_read_alike::<i128>(spelling);
        assert_read_alike::<f32>(spelling);
        assert_read_alike::<f64>(spelling);
        assert_read_alike::<Decimal>(spelling);
        assert_read_alike::<&str>(spelling);
    }

    #[test]
    fn words_are_read_alike(spelling in word_like()) {
        let spelling = &*spelling.leak();
        assert_read_alike::<&str>(spelling);
        assert_read_alike::<Option<String>>(spelling);
        assert_read_alike::<heapless::String<4>>(spelling);
        assert_read_alike::<Option<bool>>(spelling);
        assert_read_alike::<Word>(spelling);
    }

    #[test]
    fn envelopes_are_written_and_read_alike(
        ids in (text(), option::of(text()), option::of(text()), option::of(text())),
        (bits, shift, time_to_live) in (any::<u64>(), 0..64u32, any::<Option<u64>>()),
    ) {
        let mut envelope = Envelope::new(&ids.0, bits >> shift, bits >> (63 - shift));
        (envelope.correlation_id, envelope.causation_id) = (ids.1.as_deref(), ids.2.as_deref());
        (envelope.session_id, envelope.time_to_live) = (ids.3.as_deref(), time_to_live);
        let (header, value) = (HEADER.with_envelope(envelope), Pair { a: 1, z: 2 });
        let (mut nodes, mut scratch, mut out) = ([Node::EMPTY; 8], [0; 1024], [0; 4096]);
        let drafted = common::write(value.draft(&Codec::new(), &header, &mut nodes, &mut scratch), Form::Canonical);
        let written = value.encode(&header, &mut out).map(|len| str::from_utf8(&out[..len]).unwrap());
        prop_assert_eq!(written, drafted.as_deref().map_err(|error| *error));
        if let Ok(text) = written {
            prop_assert_eq!(decode_header(text.as_bytes(), &mut scratch), Ok(header));
        }
    }
}

#[test]
fn an_f32_is_not_rounded_twice() {
    // As `f64`, each lies exactly halfway between two `f32`, though the decimal does not.
    for spelling in [
        "8.000003337860107",
        "8.000004291534424",
        "16777217",
        "16777219",
    ] {
        assert_read_alike::<f32>(spelling);
    }
}

#[test]
fn a_spread_of_f32_is_spelled_alike() {
    assert_f32_spelled_alike((1e-5f32.to_bits()..1e8f32.to_bits()).step_by(4_999));
    assert_f32_spelled_alike(
        (100..155).flat_map(|exponent| (exponent << 23) - 20..(exponent << 23) + 20),
    );
}

#[test]
#[ignore = "takes a minute, in a release build"]
fn every_f32_with_a_quick_path_is_spelled_alike() {
    assert_f32_spelled_alike(1e-5f32.to_bits()..1e8f32.to_bits());
}
