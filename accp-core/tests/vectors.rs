//! Every case in `vectors/`.

mod common;

use accp_core::{Codec, Form, scanner_name};
use accp_testkit::{Json, vectors};
use common::*;

const CODEC: Codec = Codec::new();

fn text<'a>(case: &'a serde_json::Value, field: &str) -> &'a str {
    case[field].as_str().unwrap()
}

#[test]
fn the_scanner_is_the_one_that_was_asked_for() {
    let known = ["avx2", "sse2", "neon", "portable"]
        .map(String::from)
        .to_vec();
    let allowed = std::env::var("ACCP_EXPECT_SCANNER").map_or(known, |name| vec![name]);
    assert!(
        allowed.contains(&scanner_name().into()),
        "{} runs, not {allowed:?}",
        scanner_name()
    );
}

#[test]
fn values() {
    for case in vectors("values") {
        let json = text(&case, "json");
        assert_eq!(
            encode_value(CODEC, json, Form::Canonical).unwrap(),
            text(&case, "canonical")
        );
        for form in FORMS {
            let back = decode_value(CODEC, encode_value(CODEC, json, form).unwrap()).unwrap();
            assert_eq!(Json::parse(&back), Json::parse(json));
        }
    }
}

#[test]
fn messages() {
    for case in vectors("messages") {
        let json = text(&case, "json");
        assert_eq!(
            encode(CODEC, json, Form::Canonical).unwrap(),
            text(&case, "canonical")
        );
        for form in FORMS {
            assert_eq!(
                Json::parse(&decode(CODEC, encode(CODEC, json, form).unwrap()).unwrap()),
                Json::parse(json)
            );
        }
    }
}

#[test]
fn accepted() {
    for case in vectors("accepted") {
        let json =
            decode(CODEC, text(&case, "frame")).unwrap_or_else(|error| panic!("{error}: {case}"));
        assert_eq!(Json::parse(&json), Json::parse(text(&case, "json")));
    }
}

#[test]
fn refused() {
    for case in vectors("refused") {
        let code =
            decode(CODEC, text(&case, "frame")).map_err(|error| error.code().unwrap().to_string());
        assert_eq!(code, Err(text(&case, "code").into()), "{case}");
    }
}

#[test]
fn streams_in_pieces_of_every_size() {
    for case in vectors("streams") {
        let stream = text(&case, "stream").as_bytes();
        for size in 1..=stream.len().max(1) {
            assert_eq!(
                serde_json::json!(read_stream(stream, size)),
                case["reports"],
                "{case} in pieces of {size}"
            );
        }
    }
}
