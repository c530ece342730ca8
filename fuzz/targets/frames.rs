//! Whatever decodes as a frame or a lone value keeps its value in both forms, and has one canonical
//! text.
#![no_main]

use accp_core::{Error, ErrorKind, Form, Node};
use accp_fuzz::calls::{FORMS, buffers, decode, decode_value, encode, encode_value, write};
use accp_fuzz::{CODEC, Json, assert_blames};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check(input, true);
    check(input, false);
});

fn check(input: &[u8], is_frame: bool) {
    let to_json = |text: &[u8]| -> Result<String, Error> {
        if is_frame {
            decode(CODEC, text)
        } else {
            decode_value(CODEC, text)
        }
    };
    let from_json = if is_frame { encode } else { encode_value };
    let outcome = to_json(input);
    check_small_buffers(input, is_frame, outcome.as_ref().err());
    let json = match outcome {
        Ok(json) => json,
        Err(error) => return assert_blames(&error, input),
    };
    let value = Json::parse(&json);
    let [canonical, compact] = FORMS.map(|form| rewrite(input, is_frame, form));
    assert!(
        compact.len() <= canonical.len() && !canonical.contains('\n') && !compact.contains("\n@")
    );
    for text in [&canonical, &compact] {
        assert_eq!(
            Json::parse(&to_json(text.as_bytes()).unwrap()),
            value,
            "{text}"
        );
        assert_eq!(
            rewrite(text.as_bytes(), is_frame, Form::Canonical),
            canonical
        );
    }
    // JSON has no references, so the way through it is compared by value.
    let again = from_json(CODEC, &json, Form::Compact).unwrap();
    assert_eq!(
        Json::parse(&to_json(again.as_bytes()).unwrap()),
        value,
        "{again}"
    );
}

/// Starts with no room, and takes what each error asks for.
fn rewrite(input: &[u8], is_frame: bool, form: Form) -> String {
    let mut nodes = Vec::new();
    let mut scratch = Vec::new();
    for _ in 0..4 {
        let draft = if is_frame {
            CODEC.draft_frame(input, &mut nodes, &mut scratch)
        } else {
            CODEC.draft_value(input, &mut nodes, &mut scratch)
        };
        match write(draft, form).map_err(|error| (error.kind(), error.needed())) {
            Ok(text) => return text,
            Err((ErrorKind::NodesTooFew, Some(needed))) => nodes = vec![Node::EMPTY; needed],
            Err((ErrorKind::ScratchTooSmall, Some(needed))) => scratch = vec![0; needed],
            Err(error) => panic!("what decodes was not written: {error:?}"),
        }
    }
    panic!("the sizes that were asked for are not enough");
}

/// Too little room is a status, and never changes the verdict on the input.
fn check_small_buffers(input: &[u8], is_frame: bool, verdict: Option<&Error>) {
    let (mut nodes, mut scratch) = buffers(CODEC.decode_needs(input));
    nodes.truncate(input.len() % 37);
    scratch.truncate(input.len() % 23);
    let mut nodes: Box<[Node]> = nodes.into();
    let mut scratch: Box<[u8]> = scratch.into();
    let error = if is_frame {
        CODEC.decode(input, &mut nodes, &mut scratch).err()
    } else {
        CODEC.decode_value(input, &mut nodes, &mut scratch).err()
    };
    assert!(
        error.is_some_and(|error| error.needed().is_some()) || error.is_some() == verdict.is_some(),
        "{error:?}"
    );
}
