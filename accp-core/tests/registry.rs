//! Schemas registered at run time, and the hashes.

mod common;

use accp_core::*;
use accp_testkit::{Json, vectors};
use common::*;

const INCIDENT: &[Field] = &[
    Field::new("severity")
        .with_abbrev("sev")
        .with_default("medium"),
    Field::new("labels").with_default(r#"{a:[1,"x\ny"],b:~}"#),
    Field::new("sev").with_default("0"),
    Field::new("status").with_default("open"),
    Field::new("owner"),
];

fn registered(schemas: &[(&str, &[Field])]) -> RegistryBuffer<256> {
    let mut buffer = RegistryBuffer::new();
    schemas
        .iter()
        .for_each(|(code, fields)| buffer.register(&Schema::new(code, fields)).unwrap());
    buffer
}

#[test]
fn short_forms_and_defaults_apply_both_ways() {
    let schemas = registered(&[("IR", INCIDENT)]);
    let codec = Codec::new().with_registry(schemas.registry());
    let defaults = r#""labels":{"b":null,"a":[1,"x\ny"]},"status":"open""#;
    for (fields, written) in [
        (r#""severity":"medium","sev":0"#, "schema:IR"),
        (r#""severity":"high","sev":0"#, "schema:IR|sev:high"),
        (r#""severity":"medium","sev":0.0"#, r#"schema:IR|"sev":0.0"#),
        (
            r#""severity":null,"sev":"0","schema":1"#,
            r#"schema:IR|"schema":1|sev:~|"sev":"0""#,
        ),
    ] {
        let json = message(&format!(r#"{{{fields},{defaults}}},"schema_code":"IR""#));
        let frame = encode(codec, &json, Form::Compact).unwrap();
        assert_eq!(frame, format!("@a>req:op{{{written}}}"));
        assert_eq!(
            Json::parse(&decode(codec, &frame).unwrap()),
            Json::parse(&json)
        );
    }
    let repeated = decode(codec, "@a>req:op{sev:1|schema:IR|severity:2}").unwrap_err();
    assert_eq!(
        (repeated.kind(), repeated.subject()),
        (ErrorKind::RepeatedKey, Some("severity"))
    );
    assert_eq!(
        decode(codec, "@a>req:op{sev:1}").unwrap(),
        message(r#"{"sev":1}"#)
    );
}

#[test]
fn a_refused_schema_changes_nothing() {
    let mut schemas = registered(&[("IR", INCIDENT), ("IR", INCIDENT)]);
    let (hash, long) = (schemas.registry().hash(), "x".repeat(200));
    for (code, field, kind, subject) in [
        ("IR", Field::new("other"), ErrorKind::InvalidSchema, "IR"),
        ("TX", Field::new("other"), ErrorKind::InvalidSchema, "TX"),
        (
            "lower",
            Field::new("other"),
            ErrorKind::InvalidSchema,
            "lower",
        ),
        (
            "A",
            Field::new("prize").with_abbrev("pri"),
            ErrorKind::InvalidSchema,
            "prize",
        ),
        (
            "A",
            Field::new("list").with_default("[1, 2]"),
            ErrorKind::InvalidSchema,
            "list",
        ),
        (
            "A",
            Field::new("note").with_default(&long),
            ErrorKind::StorageFull,
            "A",
        ),
    ] {
        let error = schemas.register(&Schema::new(code, &[field])).unwrap_err();
        assert_eq!(
            (error.kind(), error.subject(), schemas.registry().hash()),
            (kind, Some(subject), hash)
        );
    }
}

#[test]
fn the_hash_follows_meaning_alone() {
    let hash = |schemas: &[(&str, &[Field])]| registered(schemas).registry().hash();
    let (a, b) = (
        Field::new("alpha").with_abbrev("al"),
        Field::new("beta").with_default("1"),
    );
    let base = hash(&[("A", &[a, b]), ("B", &[])]);
    assert_eq!(hash(&[("B", &[Field::new("plain")]), ("A", &[b, a])]), base);
    assert_ne!(hash(&[("A", &[a, b])]), base);
    assert_ne!(hash(&[("A", &[a, b]), ("C", &[])]), base);
    assert_ne!(hash(&[("A", &[a]), ("B", &[b])]), base);
    for changed in [
        [a.with_abbrev("am"), b],
        [a, b.with_default("1.0")],
        [a, Field::new("beta").with_abbrev("1")],
    ] {
        assert_ne!(hash(&[("A", &changed), ("B", &[])]), base);
        let of_schema = |fields| {
            registered(&[("A", fields)])
                .registry()
                .schema("A")
                .unwrap()
                .hash()
        };
        assert_ne!(of_schema(&changed), of_schema(&[a, b]));
    }
}

#[test]
fn hashes_match_the_vectors() {
    for case in vectors("hashes") {
        let mut schemas = RegistryBuffer::<256>::new();
        for (code, fields) in case["added"].as_object().unwrap() {
            let fields = fields.as_array().unwrap().iter().map(|field| {
                let mut built = Field::new(field["name"].as_str().unwrap());
                (built.abbrev, built.default) =
                    (field["abbrev"].as_str(), field["default"].as_str());
                built
            });
            schemas
                .register(&Schema::new(code, &fields.collect::<Vec<_>>()))
                .unwrap();
        }
        assert_eq!(schemas.registry().hash().as_str(), case["hash"]);
        for schema in schemas.registry().schemas() {
            assert_eq!(schema.hash().as_str(), case["schema_hashes"][schema.code()]);
        }
    }
}
