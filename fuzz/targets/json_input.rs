//! JSON is judged as serde_json judges it, survives both forms, and is cut into the same documents
//! at any split.
#![no_main]

#[allow(dead_code, unused_imports)]
#[path = "../../accp-cli/src/input/split/mod.rs"]
mod split;

use accp_core::{Error, ErrorKind, KeyOrder, Position};
use accp_fuzz::calls::{
    FORMS, buffers, decode, decode_value, encode, encode_value, message, written,
};
use accp_fuzz::{CODEC, Json, assert_blames, pieces, seed_of};
use serde_json::value::RawValue;
use split::{JsonSplitter, Splitter};

type Report = (Position, Result<Vec<u8>, ErrorKind>);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let seed = seed_of(input);
    let [values, _] = [true, false].map(|holds_values| {
        let whole = documents(holds_values, &[input]);
        assert_eq!(whole, documents(holds_values, &pieces(input, seed)));
        whole
    });
    let Ok(text) = str::from_utf8(input) else {
        return assert!(parse(input).is_err());
    };
    check_documents(text, &values);
    check_value(text);
    check_message(text);
    check_source_order(text);
});

fn parse(json: &[u8]) -> Result<(), Error> {
    let (mut nodes, mut scratch) = buffers(CODEC.json_needs(json));
    CODEC
        .decode_json(json, &mut nodes, &mut scratch)
        .map(drop)
        .inspect_err(|error| assert_blames(error, json))
}

/// What `--keep-going` would report.
fn documents(holds_values: bool, pieces: &[&[u8]]) -> Vec<Report> {
    let mut splitter = JsonSplitter::new(holds_values);
    let mut reports: Vec<Report> = Vec::new();
    for (mut piece, is_last) in pieces
        .iter()
        .map(|&piece| (piece, false))
        .chain([(&[][..], true)])
    {
        loop {
            let outcome = match splitter.advance(&mut piece, is_last) {
                Ok(false) => break,
                found => found.and_then(|_| parse(splitter.message().0)),
            };
            let (text, position) = splitter.message();
            reports.push((
                position,
                outcome
                    .map(|()| text.to_vec())
                    .map_err(|error| error.kind()),
            ));
            assert!(outcome.err().is_none_or(|error| splitter.reject(&error)));
        }
    }
    reports
}

/// serde_json looks for these faults only in what it turns into a `Value`.
fn is_found_only_in_values(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::LoneSurrogate | ErrorKind::TooDeep)
}

fn check_documents(text: &str, reports: &[Report]) {
    let ours: Result<Vec<&[u8]>, &ErrorKind> = reports
        .iter()
        .map(|(_, report)| report.as_deref())
        .collect();
    // We also skip a byte order mark before each document, as joined files have them.
    if !text.contains('\u{FEFF}')
        && !ours
            .as_ref()
            .is_err_and(|&&kind| is_found_only_in_values(kind))
    {
        let theirs = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
        assert_eq!(
            ours.ok(),
            theirs
                .map(|document| Some(document.ok()?.get().as_bytes()))
                .collect()
        );
    }
}

fn check_value(text: &str) {
    let unmarked = text.trim_start_matches([' ', '\t', '\r', '\n', '\u{FEFF}']);
    let [canonical, compact] = match FORMS.map(|form| encode_value(CODEC, text, form)) {
        [Ok(canonical), Ok(compact)] => [canonical, compact],
        [Err(error), Err(_)] if is_found_only_in_values(error.kind()) => {
            return assert!(serde_json::from_str::<serde_json::Value>(unmarked).is_err());
        }
        [Err(error), Err(_)] => return assert!(Json::try_parse(unmarked).is_err(), "{error}"),
        results => panic!("the forms disagree: {results:?}"),
    };
    let value = Json::parse(unmarked);
    assert!(
        compact.len() <= canonical.len() && !canonical.contains('\n') && !compact.contains("\n@")
    );
    for written in [canonical, compact] {
        assert_eq!(
            Json::parse(&decode_value(CODEC, &written).unwrap()),
            value,
            "{written}"
        );
    }
    let as_payload = message(unmarked);
    for form in FORMS.into_iter().filter(|_| matches!(value, Json::Map(_))) {
        let frame = encode(CODEC, &as_payload, form).unwrap();
        assert_eq!(
            Json::parse(&decode(CODEC, &frame).unwrap()),
            Json::parse(&as_payload),
            "{frame}"
        );
    }
}

/// Defaults come back and null members do not, so a message is compared by its frame.
fn check_message(text: &str) {
    for form in FORMS {
        match encode(CODEC, text, form) {
            Ok(frame) => assert_eq!(
                encode(CODEC, &decode(CODEC, &frame).unwrap(), form),
                Ok(frame)
            ),
            Err(error) => return assert_blames(&error, text.as_bytes()),
        }
    }
}

/// In source order a value comes back as its own minified JSON, or is refused for a repeated key.
fn check_source_order(text: &str) {
    let (mut nodes, mut scratch) = buffers(CODEC.json_needs(text.as_bytes()));
    let Ok(document) = CODEC.decode_json(text.as_bytes(), &mut nodes, &mut scratch) else {
        return;
    };
    let minified = written(|out| document.root().write_json(out)).unwrap();
    for form in FORMS {
        match encode_value(CODEC.with_key_order(KeyOrder::Source), text, form) {
            Ok(encoded) => assert_eq!(decode_value(CODEC, encoded).unwrap(), minified),
            Err(error) => assert!(matches!(
                error.kind(),
                ErrorKind::RepeatedKey | ErrorKind::TooDeep
            )),
        }
    }
}
