//! Reading straight from the input takes and refuses exactly what the tape does.

use accp_core::typed::{Any, Decode, decode_header};
use accp_core::{AccpSchema, Codec, ErrorKind, Form, Limits};
use accp_testkit::generate::{self, seeded};
use accp_testkit::vectors;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::agreement::{Everything, everything};
use crate::{common, drafted, frame, read};

#[derive(AccpSchema, Debug, PartialEq)]
struct Empty {}

fn assert_same_verdict(text: &str) {
    let (mut nodes, mut scratch) = common::buffers(Codec::new().decode_needs(text.as_bytes()));
    let taped = Codec::new()
        .decode(text.as_bytes(), &mut nodes, &mut scratch)
        .map(|frame| frame.header());
    let mut scratch = vec![0; text.len()];
    let direct = decode_header(text.as_bytes(), &mut scratch);
    if taped.is_err_and(|error| error.kind() == ErrorKind::UnknownSchema) {
        assert!(read::<Empty>(text).is_err(), "{text:?}");
    } else {
        assert_eq!(
            direct.map_err(|error| error.code()),
            taped.map_err(|error| error.code()),
            "{text:?}"
        );
    }
}

#[test]
fn the_vectors_hold() {
    for (file, member) in [
        ("accepted", "frame"),
        ("refused", "frame"),
        ("messages", "canonical"),
    ] {
        vectors(file)
            .iter()
            .for_each(|case| assert_same_verdict(case[member].as_str().unwrap()));
    }
    for case in vectors("values") {
        let canonical = case["canonical"].as_str().unwrap();
        let compact =
            common::encode_value(Codec::new(), case["json"].as_str().unwrap(), Form::Compact)
                .unwrap();
        let mut scratch = vec![0; canonical.len() + 2];
        let value = Any::decode_value(compact.as_bytes(), &mut scratch).unwrap();
        assert_eq!(
            common::written(|out| accp_core::typed::Encode::encode_value(&value, out)).unwrap(),
            canonical
        );
    }
}

/// Replaces a few characters with a piece of syntax.
fn damage() -> impl Strategy<Value = (Index, usize, &'static str)> {
    let pieces = [
        "", "", ",", "|", "{", "}", "[", "]", ":", "\"", "\\", "\n", "\n@", "\r", " ", "~", "0",
        "-", ".", "e",
    ];
    (any::<Index>(), 0..3usize, select(pieces.to_vec()))
}

fn damaged(text: &str, (place, cut, piece): (Index, usize, &str)) -> String {
    let (before, after) = text.split_at(text.floor_char_boundary(place.index(text.len())));
    format!(
        "{before}{piece}{}",
        after.chars().skip(cut).collect::<String>()
    )
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn damaged_frames_get_the_same_verdict(message in generate::message(), faults in prop::collection::vec(damage(), 40)) {
        let text = common::encode(Codec::new(), &message.to_string(), Form::Compact).unwrap() + "[mid:m,seq:1,ts:20,x:~]";
        for fault in faults {
            assert_same_verdict(&damaged(&text, fault));
        }
    }

    #[test]
    fn damaged_typed_frames_are_read_alike_or_refused_alike(value in everything(), faults in prop::collection::vec(damage(), 40)) {
        for form in common::FORMS {
            let text = drafted(&value, form).unwrap();
            faults.iter().for_each(|&fault| drop(read::<Everything>(&damaged(&text, fault))));
            let cut = &text[..text.floor_char_boundary(faults[0].0.index(text.len()))];
            prop_assert_eq!(read::<Everything>(cut).unwrap_err().code(), Some(accp_core::ErrorCode::PARSE_ERROR));
        }
    }
}

#[test]
fn a_repeat_is_found_among_many_unknown_keys() {
    let keys: String = (0..100)
        .map(|number| format!("k{number}:[{{a,b}}|1,2]|"))
        .collect();
    assert_eq!(
        read::<Empty>(&frame(&format!(r#"{{{keys}d:1|"d":2}}"#))),
        Ok(Empty {})
    );
    for repeat in ["k0:1", "k70:1", r#""\u006b99":1"#, "d:1|data:2"] {
        assert_eq!(
            read::<Empty>(&frame(&format!("{{{keys}{repeat}}}")))
                .unwrap_err()
                .kind(),
            ErrorKind::RepeatedKey
        );
    }
}

#[test]
fn limits_hold_in_both_directions() {
    #[derive(AccpSchema, Debug, PartialEq)]
    struct Chain {
        next: Option<Box<Chain>>,
        also: u8,
    }
    let chain = |len: usize| {
        (1..len).fold(
            Chain {
                next: None,
                also: 0,
            },
            |next, _| Chain {
                next: Some(next.into()),
                also: 0,
            },
        )
    };
    assert_eq!(
        read::<Chain>(&crate::encoded(&chain(128))).unwrap(),
        chain(128)
    );
    assert_eq!(
        chain(129)
            .encode(&crate::HEADER, &mut [])
            .unwrap_err()
            .kind(),
        ErrorKind::TooDeep
    );
    assert_eq!(
        drafted(&chain(129), Form::Canonical).unwrap_err().kind(),
        ErrorKind::TooDeep
    );
    assert_eq!(
        read::<Chain>(&frame(&"{next:".repeat(100_000)))
            .unwrap_err()
            .kind(),
        ErrorKind::TooDeep
    );
    assert_eq!(
        read::<Empty>(&frame(&format!("{{a:{}", "[".repeat(100_000))))
            .unwrap_err()
            .kind(),
        ErrorKind::TooDeep
    );

    let text = crate::encoded(&chain(2));
    let limits = Limits::DEFAULT;
    for (limits, kind) in [
        (limits.with_depth(1), ErrorKind::TooDeep),
        (limits.with_fields(1), ErrorKind::TooManyFields),
        (limits.with_size(text.len() - 1), ErrorKind::TooLarge),
    ] {
        assert_eq!(
            chain(2)
                .encode_within(&limits, &crate::HEADER, &mut [0; 64])
                .unwrap_err()
                .kind(),
            kind
        );
        assert_eq!(
            Chain::decode_within(&limits, text.as_bytes(), &mut [])
                .unwrap_err()
                .kind(),
            kind
        );
    }
    let table = frame(&format!("{{a:[{{a_long_column}}{}]}}", "|1".repeat(100)));
    let error = Empty::decode_within(&limits.with_expanded_size(1000), table.as_bytes(), &mut [])
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::ExpandsTooFar);
}
