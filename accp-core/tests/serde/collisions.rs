//! A key that stands twice never costs a value.

use std::collections::BTreeMap;

use accp_core::serde::{SerdeError, draft_frame, draft_value};
use accp_core::{Builder, Codec, Dynamic, ErrorKind, Form, Header, Intent, Node};
use serde::Serialize;
use serde_json::{Value, json};

use crate::to_text;

#[derive(Serialize)]
struct Flattened<T> {
    id: Value,
    #[serde(flatten)]
    extra: T,
}

fn flattened(id: Value, extra: impl Serialize) -> Result<String, SerdeError> {
    to_text(&Flattened { id, extra }, Form::Canonical)
}

#[track_caller]
fn assert_collides<T>(outcome: Result<T, SerdeError>, key: &str) {
    let error = outcome.err().expect("a value was dropped");
    let error = error.error();
    assert_eq!(
        (error.kind(), error.subject()),
        (ErrorKind::RepeatedKey, Some(key))
    );
}

#[test]
fn a_flattened_key_cannot_replace_a_field() {
    for (own, other) in [
        (json!(1), json!(2)),
        (json!(1), json!("1")),
        (json!(true), json!(false)),
        (json!([[1], 2]), json!([[1, 2]])),
        (json!({"a": 1}), json!({"b": 1})),
    ] {
        assert_collides(flattened(own, json!({"a": 0, "id": other})), "id");
    }
    let mut many: BTreeMap<String, u8> = (0..100).map(|n| (format!("k{n}"), n)).collect();
    assert!(flattened(json!(1), &many).is_ok());
    many.insert("id".into(), 2);
    assert_collides(flattened(json!(1), &many), "id");
}

#[test]
fn the_same_value_twice_loses_nothing() {
    let id = json!({"a": [1, null]});
    assert_eq!(
        flattened(id.clone(), json!({"id": id, "n": 1})).unwrap(),
        "{id:{a:[1,~]},n:1}"
    );
    // The first of three differs from the two that follow it.
    let inner = Flattened {
        id: json!(2),
        extra: json!({"id": 2}),
    };
    assert_collides(flattened(json!(1), inner), "id");
}

#[test]
fn a_tag_cannot_be_replaced_by_a_field() {
    #[derive(Serialize)]
    struct Part {
        kind: &'static str,
    }
    #[derive(Serialize)]
    #[serde(tag = "kind")]
    enum Event {
        Added(Part),
    }
    let event = |kind| to_text(&[Event::Added(Part { kind })], Form::Compact);
    assert_collides(event("bolt"), "kind");
    assert_eq!(event("Added").unwrap(), "[{kind:Added}]");
}

#[test]
fn every_way_to_write_refuses_it() {
    let value = Flattened {
        id: json!(1),
        extra: json!({"id": 2}),
    };
    let codec = Codec::new();
    let header = Header::new("a", Intent::Req, "op");
    let mut nodes = [Node::EMPTY; 16];
    let mut scratch = [0; 64];
    assert_collides(
        draft_frame(&codec, &header, &value, &mut nodes, &mut scratch),
        "id",
    );
    let mut builder = Builder::new(&mut nodes, &mut scratch);
    builder.serialize(&value);
    assert_collides(builder.finish_value(&codec).map_err(Into::into), "id");

    // Too few nodes are reported as that, so that a caller lends more.
    let error = draft_value(&codec, &value, &mut nodes[..3], &mut scratch)
        .err()
        .unwrap();
    assert_eq!(error.error().needed(), Some(5));
}

#[test]
fn in_a_decoded_or_borrowed_map_the_last_key_still_wins() {
    let mut nodes = [Node::EMPTY; 8];
    let document = Codec::new()
        .decode_value(b"{id:1,id:2}", &mut nodes, &mut [])
        .unwrap();
    assert_eq!(to_text(&document, Form::Canonical).unwrap(), "{id:2}");
    let borrowed = Dynamic::Map(&[("id", Dynamic::Null), ("id", Dynamic::Bool(true))]);
    assert_eq!(to_text(&borrowed, Form::Canonical).unwrap(), "{id:true}");
    assert_collides(flattened(json!(3), borrowed), "id");
}
