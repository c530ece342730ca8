//! The builder, and the choices of the compact form.

mod common;

use accp_core::*;
use accp_testkit::generate::{self, seeded};
use common::*;
use proptest::prelude::*;

const CODEC: Codec = Codec::new();

/// Starts with no room at all, and grows each buffer only to what an error asks for.
fn built(form: Form, build: impl Fn(&mut Builder)) -> Result<String, Error> {
    let (mut nodes, mut scratch) = (Vec::new(), Vec::new());
    for _ in 0..6 {
        let mut builder = Builder::new(&mut nodes, &mut scratch);
        build(&mut builder);
        match write(builder.finish_value(&CODEC), form) {
            Err(error) if error.kind() == ErrorKind::NodesTooFew => {
                nodes.resize(error.needed().unwrap(), Node::EMPTY)
            }
            Err(error) if error.kind() == ErrorKind::ScratchTooSmall => {
                scratch.resize(error.needed().unwrap(), 0)
            }
            result => return result,
        }
    }
    panic!("the sizes asked for were not enough");
}

#[test]
fn every_kind_of_value_is_built() {
    let text = built(Form::Canonical, |builder| {
        builder
            .begin_map()
            .key("z")
            .begin_array()
            .null()
            .bool(true)
            .integer(u128::MAX)
            .f64(100.0)
            .f32(0.1)
            .end();
        builder
            .key("a")
            .text("lost")
            .display_key(&7)
            .display(&8)
            .key("r")
            .reference("$hot.x");
        builder
            .key("a")
            .number(Number::new("1E400").unwrap())
            .key("j")
            .json(br#" {"b":"\n","a":[]} "#)
            .end();
    });
    let expected = format!(
        r#"{{7:"8",a:1E400,j:{{a:[],b:"\n"}},r:$hot.x,z:[~,true,{},100.0,0.1]}}"#,
        u128::MAX
    );
    assert_eq!(text.unwrap(), expected);
}

#[test]
fn mistakes_are_reported_at_the_finish() {
    let kind = |build: fn(&mut Builder)| built(Form::Canonical, build).unwrap_err().kind();
    assert_eq!(kind(|_| ()), ErrorKind::OutOfOrder);
    assert_eq!(
        kind(|builder| _ = builder.begin_map()),
        ErrorKind::OutOfOrder
    );
    assert_eq!(
        kind(|builder| _ = builder.begin_map().null().end()),
        ErrorKind::OutOfOrder
    );
    assert_eq!(
        kind(|builder| _ = builder.begin_map().key("a").end()),
        ErrorKind::OutOfOrder
    );
    assert_eq!(
        kind(|builder| _ = builder.begin_array().key("a").null().end()),
        ErrorKind::OutOfOrder
    );
    assert_eq!(
        kind(|builder| _ = builder.null().null()),
        ErrorKind::OutOfOrder
    );
    assert_eq!(
        kind(|builder| _ = builder.null().end()),
        ErrorKind::OutOfOrder
    );
    assert_eq!(
        kind(|builder| _ = builder.f64(f64::NAN)),
        ErrorKind::NotFinite
    );
    assert_eq!(
        kind(|builder| _ = builder.reference("$warm.a,b")),
        ErrorKind::InvalidValue
    );
    assert_eq!(
        kind(|builder| _ = builder.json(b"[1,]")),
        ErrorKind::ExpectedValue
    );
    assert_eq!(
        Number::new("1,2").unwrap_err().kind(),
        ErrorKind::InvalidNumber
    );
}

#[test]
fn depth_counts_across_embedded_values() {
    let json = "[".repeat(127) + &"]".repeat(127);
    let (mut nodes, mut scratch) = buffers(CODEC.json_needs(json.as_bytes()));
    let decoded = CODEC
        .decode_json(json.as_bytes(), &mut nodes, &mut scratch)
        .unwrap();
    for inner in [Dynamic::Json(&json), Dynamic::Decoded(decoded.root())] {
        let once = Dynamic::Array(&[inner]);
        assert_eq!(
            built(Form::Canonical, |builder| _ = builder.dynamic(&once)).unwrap(),
            format!("[{json}]")
        );
        let twice = built(Form::Canonical, |builder| {
            _ = builder.dynamic(&Dynamic::Array(&[once]))
        });
        assert_eq!(twice.unwrap_err().kind(), ErrorKind::TooDeep);
    }
}

#[test]
fn tables_take_the_documented_shape() {
    let compact = |json| encode_value(CODEC, json, Form::Compact).unwrap();
    let lamps = r#"[{"size":{"w":12,"h":40},"name":"Desk lamp","id":1},{"name":"Shelf, oak","id":2},
                    {"size":{"w":7,"h":18},"name":"a\tb\n@c\nd","id":3}]"#;
    assert_eq!(
        compact(lamps),
        "[{id,name,size{h,w}}\n1,Desk lamp,40,12\n2,\"Shelf, oak\",,\n3,\"a\tb\\n@c\nd\",18,7]"
    );
    assert_eq!(
        compact(r#"{"b":{"up":1},"@a":{"up":2},"c":{"up":3}}"#),
        "{{up}|@a:2\nb:1\nc:3}"
    );
    let tree = r#"[{"kids":[{"id":1},{"id":2}],"name":"x"},{"kids":[],"name":"y"}]"#;
    assert_eq!(compact(tree), "[{name,kids}\nx,[{id}|1|2]\ny,[]]");
    assert_eq!(
        compact(r#"[{"a":1},{"b":2},{"c":3},{"d":4}]"#),
        "[{a:1},{b:2},{c:3},{d:4}]"
    );
}

#[test]
fn a_table_never_passes_the_limits_of_a_header() {
    let rows = |row: String| format!("[{row},{row},{row}]");
    let wide = |count| {
        rows(format!(
            "{{{}}}",
            (0..count)
                .map(|n| format!("\"c{n}\":1"))
                .collect::<Vec<_>>()
                .join(",")
        ))
    };
    let long = |key: String| rows(format!("{{\"{key}\":1}}"));
    let cases = [
        (wide(256), true),
        (wide(257), false),
        (long("k".repeat(64)), true),
        (long("k".repeat(65)), false),
    ];
    let quoted = [(long(",".repeat(62)), true), (long(",".repeat(63)), false)];
    let deep = (
        rows(r#"{"a":{"b":{"c":{"d":{"e":{"f":1}}}}}}"#.into()),
        true,
    );
    for (json, is_table) in cases.into_iter().chain(quoted).chain([deep]) {
        let text = encode_value(CODEC, &json, Form::Compact).unwrap();
        assert_eq!(text.contains('\n'), is_table, "{text}");
        assert_eq!(decode_value(CODEC, &text).unwrap().len(), json.len());
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_way_in_writes_the_same_text(value in generate::value()) {
        let json = value.to_string();
        for form in FORMS {
            let text = encode_value(CODEC, &json, form).unwrap();
            let (mut nodes, mut scratch) = buffers(CODEC.decode_needs(text.as_bytes()));
            let decoded = CODEC.decode_value(text.as_bytes(), &mut nodes, &mut scratch).unwrap();
            prop_assert_eq!(&built(form, |builder| _ = builder.value(decoded.root())).unwrap(), &text);
            prop_assert_eq!(&built(form, |builder| _ = builder.json(json.as_bytes())).unwrap(), &text);
        }
    }
}
