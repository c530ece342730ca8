//! Every part of serde's data model gives what serde_json gives.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::net::Ipv4Addr;

use accp_core::serde::{draft_frame, from_payload};
use accp_core::{Codec, Form, Header, Intent, Node};
use accp_testkit::{allocations_in, generate};
use proptest::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::common::{FORMS, encode_value};
use crate::{from_text, to_text};

#[track_caller]
fn agrees<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
    let json = serde_json::to_string(&value).unwrap();
    for form in FORMS {
        let text = to_text(&value, form).unwrap();
        assert_eq!(text, encode_value(Codec::new(), &json, form).unwrap());
        assert_eq!(from_text::<T>(&text).unwrap(), value, "{text}");
    }
}

#[derive(Serialize, Deserialize, PartialEq, Debug)]
struct Unit;

#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord, Debug)]
struct Newtype(i16);

#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord, Debug)]
enum External {
    Unit,
    Newtype(u8),
    Tuple(u8, String),
    Struct { z: bool, a: Option<char> },
}

#[derive(Serialize, Deserialize, PartialEq, Debug)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Internal {
    Empty,
    Point { x: f64, y: i64 },
}

#[derive(Serialize, Deserialize, PartialEq, Debug)]
#[serde(tag = "t", content = "c")]
enum Adjacent {
    Unit,
    Pair(u8, External),
}

#[derive(Serialize, Deserialize, PartialEq, Debug)]
#[serde(untagged)]
enum Untagged {
    Whole(u64),
    Fraction(f64),
    Text(String),
    List(Vec<Untagged>),
}

#[derive(Serialize, Deserialize, PartialEq, Debug)]
struct Flattened {
    id: u8,
    #[serde(flatten)]
    shape: Internal,
}

#[test]
fn scalars_and_structs() {
    agrees((
        (),
        Unit,
        Newtype(-3),
        'é',
        '7',
        true,
        None::<u8>,
        Some("~".to_owned()),
    ));
    agrees((
        u64::MAX,
        i64::MIN,
        u128::MAX,
        i128::MIN,
        0.1f32,
        -0.0f64,
        1.5e-7,
        100.0,
    ));
    agrees((
        Ipv4Addr::new(10, 0, 0, 1),
        std::ffi::CString::new("ab").unwrap(),
        "$warm.x".to_owned(),
    ));
}

#[test]
fn enums_in_every_representation() {
    agrees([
        External::Unit,
        External::Newtype(1),
        External::Tuple(2, "a,b".into()),
    ]);
    agrees(External::Struct { z: true, a: None });
    agrees([Internal::Empty, Internal::Point { x: 0.5, y: -1 }]);
    agrees([Adjacent::Unit, Adjacent::Pair(1, External::Newtype(2))]);
    agrees(Untagged::List(vec![
        Untagged::Whole(1),
        Untagged::Fraction(1.0),
        Untagged::Text("1".into()),
    ]));
    agrees([1, 2, 3].map(|id| Flattened {
        id,
        shape: Internal::Point { x: 1.0, y: 2 },
    }));
}

#[test]
fn keys_that_are_not_strings() {
    agrees(BTreeMap::from([(-1, 1), (10, 2), (9, 3)]));
    agrees(BTreeMap::from([(true, 1), (false, 2)]));
    agrees(BTreeMap::from([(':', 1)]));
    agrees(BTreeMap::from([(Newtype(4), 1)]));
    agrees(BTreeMap::from([(External::Unit, 1)]));
    agrees(BTreeMap::from([(Ipv4Addr::new(10, 0, 0, 1), u128::MAX)]));
}

#[test]
fn raw_json_is_embedded_as_a_value() {
    let raw = serde_json::value::RawValue::from_string(r#"{"b": 1.50, "a": "x"}"#.into()).unwrap();
    assert_eq!(to_text(&[raw], Form::Canonical).unwrap(), "[{a:x,b:1.50}]");
}

#[test]
fn a_round_trip_borrows_and_does_not_allocate() {
    #[derive(Serialize, Deserialize, PartialEq, Debug)]
    struct Reading<'a> {
        source: &'a str,
        note: &'a str,
        state: External,
        values: [f32; 2],
    }
    let reading = Reading {
        source: "probe",
        note: "two\nlines",
        state: External::Newtype(1),
        values: [0.1, 2.0],
    };
    let (codec, mut nodes, mut scratch, mut out) =
        (Codec::new(), [Node::EMPTY; 32], [0; 128], [0; 128]);
    let allocations = allocations_in(|| {
        let header = Header::new("a", Intent::Done, "read");
        let mut draft = draft_frame(&codec, &header, &reading, &mut nodes, &mut scratch).unwrap();
        let len = draft.write(Form::Canonical, &mut out).unwrap();
        let frame = codec.decode(&out[..len], &mut nodes, &mut scratch).unwrap();
        let back: Reading = from_payload(&frame).unwrap();
        assert_eq!(back, reading);
        assert!(out.as_ptr_range().contains(&back.source.as_ptr()));
    });
    assert_eq!(allocations, 0);
}

proptest! {
    #![proptest_config(generate::seeded(200))]

    #[test]
    fn any_value_reads_as_serde_json_reads_it(value in generate::value()) {
        let json = value.to_string();
        // serde_json would round these.
        prop_assume!(!json.contains("18446744073709551616") && !json.contains("123456789012345678901234567890"));
        let text = encode_value(Codec::new(), &json, Form::Compact).unwrap();
        prop_assert_eq!(from_text::<serde_json::Value>(&text).ok(), serde_json::from_str(&json).ok());
    }
}
