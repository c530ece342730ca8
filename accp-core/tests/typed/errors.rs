//! An error names the field, what was expected, and the place.

use std::collections::BTreeMap;

use accp_core::typed::{Decode, Encode};
use accp_core::{AccpSchema, Codec, ErrorKind, Field, Node, RegistryBuffer, Schema};

use crate::{HEADER, frame, read};

#[derive(AccpSchema, Debug, PartialEq)]
#[accp(code = "S")]
struct Sensor<'a> {
    #[accp(abbrev = "lv")]
    level: u8,
    name: Option<&'a str>,
    tag: Option<heapless::String<2>>,
    mode: Option<Mode>,
    at: Option<[f32; 2]>,
}

#[derive(AccpSchema, Debug, PartialEq)]
enum Mode {
    Off,
    Every { seconds: u8 },
}

#[test]
fn reading_errors_say_what_is_wrong() {
    for (payload, expected) in [
        (
            "{schema:S}",
            "E1903: a required field is missing: `level` (expected a whole number)",
        ),
        ("{lv:1}", "E1903: a required field is missing: `schema`"),
        (
            "{lv:x}",
            "E1903: the value has the wrong type: `level` (expected a whole number that fits u8) at byte 13",
        ),
        (
            "{lv:1.5}",
            "E1903: the value has the wrong type: `level` (expected a whole number that fits u8) at byte 13",
        ),
        (
            "{lv:256}",
            "E1903: the value does not fit its type: `level` (expected a whole number that fits u8) at byte 13",
        ),
        (
            "{name:42}",
            "E1903: the value has the wrong type: `name` (expected text) at byte 15",
        ),
        (
            "{tag:abc}",
            "E1903: the value does not fit its type: `tag` (expected shorter text) at byte 14",
        ),
        (
            "{mode:On}",
            "E1903: the value is not allowed here: `mode` (expected one of `Off`, `Every`) at byte 15",
        ),
        (
            "{mode:Every}",
            "E1903: the value has the wrong type: `mode` (expected the variant's data) at byte 15",
        ),
        (
            "{mode:{Every:{}}}",
            "E1903: a required field is missing: `mode.Every.seconds` (expected a whole number)",
        ),
        (
            "{mode:{Off:~,Off:~}}",
            "E1903: the value has the wrong type: `mode` (expected one variant) at byte 22",
        ),
        (
            "{at:[1]}",
            "E1903: the value has the wrong type: `at` (expected more items) at byte 14",
        ),
        (
            "{at:[1,2,3]}",
            "E1903: the value does not fit its type: `at` (expected fewer items) at byte 18",
        ),
        (
            "{at:[1e39,0]}",
            "E1903: the value does not fit its type: `at[0]` (expected a number that fits f32) at byte 14",
        ),
        (
            "{lv:1|level:2}",
            "E1001: a key stands twice: `level` at byte 15",
        ),
        (
            "{lv:tr",
            "E1001: the message is cut short: `level` at byte 15",
        ),
        (
            "{schema:CH}",
            "E1903: the value has the wrong type: `CH` (this is not the type's schema) at byte 17",
        ),
        (
            "{schema:XX}",
            "E1902: unknown schema: `XX` (this is not the type's schema) at byte 17",
        ),
    ] {
        assert_eq!(
            read::<Sensor>(&frame(payload)).unwrap_err().to_string(),
            expected
        );
    }
}

#[test]
fn scratch_is_only_for_borrowed_text_with_escapes() {
    let input = br#"@a>req:op{lv:1|name:"a\nb"|"o\nther":"x\ny"|schema:S|tag:"\n"}"#;
    let error = Sensor::decode(input, &mut [0; 2]).unwrap_err();
    assert_eq!(
        (error.kind(), error.needed()),
        (ErrorKind::ScratchTooSmall, Some(3))
    );
    assert_eq!(
        Sensor::decode(input, &mut [0; 3]).unwrap().1.name,
        Some("a\nb")
    );
}

#[test]
fn writing_errors_say_what_is_wrong() {
    let sensor = Sensor {
        level: 1,
        name: None,
        tag: None,
        mode: None,
        at: Some([0.0, f32::NAN]),
    };
    let expected = "E1903: NaN and the infinities cannot be written: `at[1]`";
    assert_eq!(
        sensor
            .encode(&HEADER, &mut [0; 64])
            .unwrap_err()
            .to_string(),
        expected
    );
    assert_eq!(
        crate::drafted(&sensor, accp_core::Form::Compact)
            .unwrap_err()
            .to_string(),
        expected
    );
    assert_eq!(
        sensor
            .encode(&HEADER.with_schema("CH"), &mut [0; 64])
            .unwrap_err()
            .subject(),
        Some("CH")
    );

    let mut other = RegistryBuffer::<64>::new();
    other
        .register(&Schema::new("S", &[Field::new("level").with_abbrev("l")]))
        .unwrap();
    let codec = Codec::new().with_registry(other.registry());
    let kind = sensor
        .draft(&codec, &HEADER, &mut [Node::EMPTY; 32], &mut [0; 64])
        .err()
        .map(|error| error.kind());
    assert_eq!(kind, Some(ErrorKind::RegistryMismatch));
}

#[derive(AccpSchema, Debug, PartialEq)]
enum Step {
    Wait(f32),
    Move(u8, f32),
    #[accp(catch_all)]
    Unknown,
}

#[test]
fn the_path_leads_to_the_value_and_the_subject_is_its_innermost_field() {
    type Plans = BTreeMap<String, BTreeMap<String, Vec<Step>>>;
    let long = "k".repeat(29);
    let eleventh = format!("[{}{{Wait:x}}]", "{Wait:1},".repeat(10));
    for (outer, inner, steps, path) in [
        ("a", "b", "[{Wait:x}]", "a.b[0].Wait"),
        ("a", "b", &eleventh, "a.b[10].Wait"),
        ("a", "é", "[Unknown,{Move:[1,x]}]", "a.é[1].Move[1]"),
        (&long, "b", "[1]", "…b[0]"),
        (&long[..24], "b", "[1]", &format!("{}.b[0]", &long[..24])),
        (
            "a",
            &long[..23],
            "[{Wait:x}]",
            &format!("…{}….Wait", &long[..23]),
        ),
        ("a", &long, "1", &format!("…{long}")),
    ] {
        let text = format!("{{{outer}:{{{inner}:{steps}}}}}");
        let error = Plans::decode_value(text.as_bytes(), &mut []).unwrap_err();
        assert_eq!(error.path().unwrap().to_string(), path);
        assert_eq!(error.subject(), Some(inner));
        assert!(error.to_string().contains(&format!("`{path}`")), "{error}");
    }
    let steps = [Step::Unknown, Step::Move(1, f32::NAN)];
    let error = steps.encode_value(&mut [0; 64]).unwrap_err();
    assert_eq!(error.path().unwrap().to_string(), "[1].Move[1]");
    assert_eq!(error.subject(), None);
}

#[test]
fn a_catch_all_takes_unknown_variants_with_and_without_data() {
    let steps = Vec::<Step>::decode_value(b"[Jump,{Fly:{to:[1]}},{Wait:2},Unknown]", &mut []);
    let expected = [Step::Unknown, Step::Unknown, Step::Wait(2.0), Step::Unknown];
    assert_eq!(steps.unwrap(), expected);
    for (text, kind) in [
        ("{}", ErrorKind::InvalidValue),
        ("Wait", ErrorKind::WrongType),
        ("{Unknown:1}", ErrorKind::WrongType),
        ("{Fly:1,Wait:1}", ErrorKind::WrongType),
        ("{Fly:[1,]}", ErrorKind::ExpectedValue),
    ] {
        let error = Step::decode_value(text.as_bytes(), &mut []).unwrap_err();
        assert_eq!(error.kind(), kind, "{text}");
    }
}
