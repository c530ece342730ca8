//! The hidden calls that libaccp uses are safe ones, and so must hold for any caller.

mod common;

use accp_core::raw::{self, Decoded};
use accp_core::{Codec, Form, Node, View};
use common::*;

const CODEC: Codec = Codec::new();

#[test]
fn an_envelope_number_is_never_read_as_text() {
    // As a range, the sequence would be the first byte of the `é`.
    let input = "@a>req:x{k:é}[mid:m,seq:4294967307,ts:0]".as_bytes();
    let mut nodes = [Node::EMPTY; 16];
    let decoded = Decoded::from(CODEC.decode(input, &mut nodes, &mut []).unwrap());
    assert_eq!(decoded.value(5).unwrap().as_str(), Ok("é"));
    assert!((6..20).all(|index| decoded.value(index).is_none()));
}

#[test]
fn a_copy_outlives_its_input() {
    let mut copied_nodes = Vec::new();
    let mut copied_texts = Default::default();
    let copy = {
        let input = String::from(r#"@a>req:x{k:"é\n"|schema:ER}[mid:m,seq:7,ts:0]"#);
        let (mut nodes, mut scratch) = buffers(CODEC.decode_needs(input.as_bytes()));
        let frame = CODEC.decode(input.as_bytes(), &mut nodes, &mut scratch);
        Decoded::from(frame.unwrap()).copied_to(&mut copied_nodes, &mut copied_texts)
    };
    let payload = copy.value(copy.root()).unwrap();
    let json = written(|out| payload.write_json(out)).unwrap();
    assert_eq!(json, r#"{"k":"é\n","retryable":false}"#);
    assert_eq!(copy.frame().unwrap().envelope().unwrap().sequence, 7);
}

#[test]
fn a_draft_is_still_its_value_after_it_is_written_as_a_table() {
    let json = br#"[{"a":1,"b":2},{"a":3,"b":4},{"a":5}]"#;
    let mut nodes = [Node::EMPTY; 32];
    let mut draft = CODEC.draft_json_value(json, &mut nodes, &mut []).unwrap();
    draft.write(Form::Compact, &mut [0; 64]).unwrap();
    let View::Array(rows) = raw::value_of(&draft).unwrap().view() else {
        panic!("the value is an array");
    };
    let counts: Vec<_> = rows.iter().map(|row| row.as_map().unwrap().len()).collect();
    assert_eq!(counts, [2, 2, 1]);
}
