//! What is refused, and in what words.

use std::collections::BTreeMap;

use accp_core::{ErrorKind, Form};
use serde::{Deserialize, Serialize};

use crate::{from_text, to_text};

#[derive(Deserialize, Debug)]
#[serde(deny_unknown_fields)]
#[expect(dead_code)]
struct Order {
    count: u8,
    #[serde(default)]
    pair: (u8, u8),
    size: Option<Size>,
}

#[derive(Deserialize, Debug)]
enum Size {
    Small,
}

#[test]
fn a_read_error_names_the_field_and_the_place() {
    for (text, words) in [
        ("{}", "E1903: a required field is missing: `count`"),
        (
            "{count:256}",
            "E1903: the value does not fit its type: `count` at byte 7",
        ),
        (
            "{count:1.5}",
            "E1903: the value has the wrong type: `count` (expected a whole number) at byte 7",
        ),
        (
            "{count:1,colour:red}",
            "E1903: unknown field: `colour` at byte 9",
        ),
        ("{count:1,count:2}", "E1001: a key stands twice: `count`"),
        (
            "{pair:[1,2,3]}",
            "E1903: the value does not fit its type: `pair` (it has more items than the type takes)",
        ),
        (
            "{pair:x}",
            r#"E1903: the value has the wrong type: `pair` at byte 6: expected a tuple of size 2, found string "x""#,
        ),
        (
            "{size:Huge}",
            "E1903: the value is not allowed here: `size` at byte 6: unknown variant `Huge`, expected `Small`",
        ),
    ] {
        assert_eq!(from_text::<Order>(text).unwrap_err().to_string(), words);
    }
}

#[test]
fn no_number_changes_silently() {
    for text in [
        "1E400",
        "1e-400",
        "18446744073709551617",
        "123456789012345678901234567890123456789012345",
    ] {
        assert!(from_text::<serde_json::Value>(text).is_err(), "{text}");
    }
    assert_eq!(
        from_text::<serde_json::Value>("100000000000000000000").unwrap(),
        1e20
    );
    assert_eq!(
        from_text::<f32>("1e39").unwrap_err().error().kind(),
        ErrorKind::OutOfRange
    );
}

#[test]
fn what_json_cannot_hold_is_not_written() {
    #[derive(Serialize)]
    struct Reading {
        level: f64,
    }
    let error = to_text(&Reading { level: f64::NAN }, Form::Canonical).unwrap_err();
    assert_eq!(
        (error.error().kind(), error.error().subject()),
        (ErrorKind::NotFinite, Some("level"))
    );
    let error = to_text(&BTreeMap::from([((1, 2), 3)]), Form::Canonical).unwrap_err();
    assert_eq!(error.error().kind(), ErrorKind::WrongType);
}

#[test]
fn an_endless_value_stops_at_the_depth_limit() {
    struct Endless;
    impl Serialize for Endless {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            [Endless].serialize(serializer)
        }
    }
    assert_eq!(
        to_text(&Endless, Form::Canonical)
            .unwrap_err()
            .error()
            .kind(),
        ErrorKind::TooDeep
    );
    let deepest = "[".repeat(128) + &"]".repeat(128);
    assert_eq!(
        to_text(
            &from_text::<serde_json::Value>(&deepest).unwrap(),
            Form::Canonical
        )
        .unwrap(),
        deepest
    );
}
