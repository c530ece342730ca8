//! `KeyOrder::Source`: keys come back in their order, and a repeated one is refused.

mod common;

use accp_core::{Builder, Codec, ErrorKind, Form, KeyOrder};
use accp_testkit::generate::{self, seeded};
use common::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

const CODEC: Codec = Codec::new().with_key_order(KeyOrder::Source);
const KEYS: [&str; 7] = ["shop", "jan", "feb", "mar", "a, b", "data", "d"];

fn compact(json: &str) -> String {
    let text = encode_value(CODEC, json, Form::Compact).unwrap();
    assert_eq!(decode_value(CODEC, &text).unwrap(), json);
    text
}

#[test]
fn columns_stand_in_the_rows_own_order() {
    assert_eq!(
        compact(r#"[{"shop":"A","jan":1,"feb":2,"mar":3},{"shop":"B","jan":4,"feb":5,"mar":6}]"#),
        "[{shop,jan,feb,mar}\nA,1,2,3\nB,4,5,6]"
    );
    assert_eq!(
        compact(
            r#"{"z":{"tags":[1],"size":{"w":1,"h":2},"id":1},"a":{"tags":[],"size":{"w":3,"h":4},"id":2}}"#
        ),
        "{{tags,size{w,h},id}\nz:[1],1,2,1\na:[],3,4,2}"
    );
}

#[test]
fn a_later_row_may_settle_the_order_of_missing_keys() {
    assert_eq!(
        compact(
            r#"[{"shop":"A","mar":3},{"shop":"B","jan":1},{"jan":1,"feb":2},{"feb":2,"mar":3}]"#
        ),
        "[{shop,jan,feb,mar}\nA,,,3\nB,1,,\n,1,2,\n,,2,3]"
    );
}

#[test]
fn rows_that_contradict_each_other_make_no_table() {
    assert_eq!(
        compact(r#"[{"jan":1,"feb":2},{"feb":3,"mar":4},{"mar":5,"jan":6}]"#),
        "[{jan:1,feb:2},{feb:3,mar:4},{mar:5,jan:6}]"
    );
    assert_eq!(
        compact(r#"[{"size":{"w":1,"h":2},"id":1},{"size":{"h":3,"w":4},"id":2}]"#),
        "[{size,id}\n{w:1,h:2},1\n{h:3,w:4},2]"
    );
}

#[test]
fn the_widest_table_keeps_its_order() {
    for (columns, is_table) in [(256, true), (257, false)] {
        let fields: Vec<_> = (0..columns)
            .rev()
            .map(|n| format!(r#""k{n}":{n}"#))
            .collect();
        let text = compact(&format!("[{{{0}}},{{{0}}}]", fields.join(",")));
        assert_eq!(text.contains('\n'), is_table);
    }
}

#[test]
fn a_payload_keeps_its_order_and_so_its_defaults() {
    let json = r#"{"agent_id":"a","intent":"req","operation":"op","schema_code":"TA","payload":{"task":"x","priority":"medium","deps":[],"assignee":"b"}}"#;
    let frame = encode(CODEC, json, Form::Canonical).unwrap();
    assert_eq!(
        frame,
        "@a>req:op{schema:TA|task:x|pri:medium|deps:[]|assignee:b}"
    );
    assert_eq!(decode(CODEC, &frame).unwrap(), json);
    assert_eq!(canonical(CODEC, &frame).unwrap(), frame);
}

#[test]
fn a_repeated_key_is_refused_at_any_depth() {
    for json in [
        r#"{"id":1,"name":"Kettle","id":50}"#,
        r#"[1,{"a":[{"id":{},"id":{}}]}]"#,
        r#"{"id":1,"\u0069d":1}"#,
    ] {
        let error = encode_value(CODEC, json, Form::Compact).unwrap_err();
        assert_eq!(
            (error.kind(), error.subject()),
            (ErrorKind::RepeatedKey, Some("id"))
        );
        assert!(error.offset().is_some(), "{json}");
    }
    for (payload, key) in [
        (r#"{"data":1,"data":2}"#, "data"),
        (r#"{"a":1},"payload":{}"#, "payload"),
        (r#"{},"envelope":{"msg_id":"a","msg_id":"b"}"#, "msg_id"),
    ] {
        let error = encode(CODEC, &message(payload), Form::Canonical).unwrap_err();
        assert_eq!(
            (error.kind(), error.subject()),
            (ErrorKind::RepeatedKey, Some(key))
        );
    }
    let error = canonical(CODEC, "@a>req:op{v:{k:1,k:2}}").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::RepeatedKey);
}

#[test]
fn a_builder_keeps_the_order_of_its_calls() {
    let build = |second: &str| {
        let (mut nodes, mut scratch) = ([accp_core::Node::EMPTY; 8], [0; 16]);
        let mut builder = Builder::new(&mut nodes, &mut scratch);
        builder
            .begin_map()
            .key("z")
            .integer(1)
            .key(second)
            .null()
            .end();
        write(builder.finish_value(&CODEC), Form::Compact).map_err(|error| error.kind())
    };
    assert_eq!(build("a").unwrap(), "{z:1,a:~}");
    assert_eq!(build("z"), Err(ErrorKind::RepeatedKey));
}

fn map_of(keys: Vec<&'static str>, value: BoxedStrategy<String>) -> impl Strategy<Value = String> {
    vec(value, keys.len()).prop_map(move |values| {
        let fields: Vec<_> = std::iter::zip(&keys, values)
            .map(|(key, value)| format!("\"{key}\":{value}"))
            .collect();
        format!("{{{}}}", fields.join(","))
    })
}

fn array_of(items: impl Strategy<Value = Vec<String>>) -> impl Strategy<Value = String> {
    items.prop_map(|items| format!("[{}]", items.join(",")))
}

/// Minified JSON in which most maps agree on the order of their keys, and some do not.
fn nested_json() -> BoxedStrategy<String> {
    let scalar = select(&["1", "null", "\"x\"", "\"@a\"", "\"\""][..]).prop_map(String::from);
    scalar
        .prop_recursive(4, 48, 4, |inner| {
            let agreeing = subsequence(&KEYS[..], 0..=5);
            let keys = prop_oneof![6 => agreeing.clone(), 1 => agreeing.prop_shuffle()];
            let map = keys
                .prop_flat_map(move |keys| map_of(keys, inner.clone()))
                .boxed();
            prop_oneof![map.clone(), array_of(vec(map, 0..5))]
        })
        .boxed()
}

/// Rows that each lack up to two keys of one shuffled order.
fn agreeing_rows() -> impl Strategy<Value = String> {
    Just(KEYS.to_vec()).prop_shuffle().prop_flat_map(|order| {
        let row = subsequence(order, 5..=7)
            .prop_flat_map(|keys| map_of(keys, Just("1".to_owned()).boxed()));
        array_of(vec(row, 4..8))
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn nested_maps_come_back_in_their_order(json in array_of(vec(nested_json(), 1..3))) {
        let plain = encode_value(CODEC, &json, Form::Canonical).unwrap();
        prop_assert_eq!(&decode_value(CODEC, &plain).unwrap(), &json);
        prop_assert!(compact(&json).len() <= plain.len());

        let message = message(&format!(r#"{{"result":{json},"d":1}}"#));
        let frame = encode(CODEC, &message, Form::Compact).unwrap();
        prop_assert_eq!(decode(CODEC, &frame).unwrap(), message);
        prop_assert_eq!(canonical(CODEC, &frame).unwrap(), format!(r#"@a>req:op{{res:{plain}|"d":1}}"#));
    }

    #[test]
    fn rows_that_agree_always_make_a_table(json in agreeing_rows()) {
        prop_assert!(compact(&json).contains('\n'));
    }

    #[test]
    fn sorted_input_gives_the_canonical_text(value in generate::value()) {
        let sorted = encode_value(Codec::new(), &value.to_string(), Form::Canonical).unwrap();
        let json = decode_value(CODEC, &sorted).unwrap();
        prop_assert_eq!(encode_value(CODEC, &json, Form::Canonical).unwrap(), sorted.as_str());
        prop_assert!(compact(&json).len() <= sorted.len());
    }
}
