//! Files of format 2: what a stored one means, how it is written back, and each kind of mistake.
#![cfg(feature = "toml")]

use accp_schemas::definition::{File, SchemaDefinition, load_schemas, to_toml_file};
use accp_schemas::model::{Body, Message, Model, Presence, Value};

const FIXTURE: &str = include_str!("fixtures/format-2.toml");

fn file(text: &str) -> File<'_> {
    let name = "test.toml";
    File { name, text }
}

fn load(text: &str) -> Vec<SchemaDefinition> {
    load_schemas(file(text), |_| false).unwrap()
}

fn model(texts: &[&str]) -> Result<Model, String> {
    let files: Vec<File<'_>> = texts.iter().map(|text| file(text)).collect();
    Model::from_files("test", &files).map_err(|error| error.to_string())
}

fn with_field(types: &str, members: &str) -> String {
    format!(
        "format = 2\n{types}\n[[schema]]\ncode = 'A'\nname = 'a'\nfields = [{{ name = 'x', {members} }}]"
    )
}

fn keys(message: &Message) -> String {
    let entries = message.wire_order().into_iter();
    let keys = entries.map(|entry| entry.map_or("schema", |field| &field.spelled_key));
    Vec::from_iter(keys).join("|")
}

fn default(message: &Message, place: usize) -> (&str, &Value) {
    match &message.fields[place].presence {
        Presence::Default(default) => (&default.text, &default.value),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_stored_file_of_format_2_means_what_it_did() {
    let model = model(&[FIXTURE]).unwrap();
    let types = model.types.iter().map(|named| &named.label);
    assert_eq!(Vec::from_iter(types), ["position", "command", "route"]);
    let Body::Enum(command) = &model.types[1].body else {
        panic!("not an enum");
    };
    assert_eq!((command.catch_all, command.has_data()), (Some(3), true));

    let [old, new, log] = &model.messages[..] else {
        panic!("not three messages");
    };
    assert_eq!((&*old.label, old.is_newest), ("job_v1", false));
    assert_eq!((&*new.label, new.is_newest), ("job", true));
    assert_eq!(
        [&old.hash, &new.hash, &log.hash],
        ["2cc456", "a38535", "694c70"]
    );
    assert_eq!(
        keys(new),
        "bot|first|home|key|limits|not_before|route|schema"
    );
    assert_eq!(keys(log), r#"counts|notes|schema|src|"src""#);

    assert_eq!(default(new, 2).0, "{floor:0,label:~,lat:1.0,lon:2.5}");
    let thirty = Value::Number("30".into());
    assert_eq!(
        default(new, 3),
        ("{wait:30}", &Value::Variant(2, Some(thirty.into())))
    );
    assert_eq!(
        default(new, 5),
        (r#""1234""#, &Value::Bytes(vec![0xD7, 0x6D, 0xF8]))
    );
    let longest = format!(r#"{{bot:"{}"|schema:JOB}}"#, r"\u0000".repeat(16));
    assert_eq!(old.max_payload_len, Some(longest.len() as u64));
    assert_eq!(log.max_payload_len, None);
}

#[test]
fn timestamps_count_from_1970() {
    let cases = [
        ("0000-01-01T00:00:00Z", -62_167_219_200, 0),
        ("1969-12-31T23:59:59.000000001Z", -1, 1),
        ("2024-02-29T12:00:00.25Z", 1_709_208_000, 250_000_000),
        ("9999-12-31T23:59:59Z", 253_402_300_799, 0),
    ];
    for (text, seconds, nanos) in cases {
        let file = with_field("", &format!("type = 'timestamp', default = '{text}'"));
        let model = model(&[&file]).unwrap();
        assert_eq!(
            default(&model.messages[0], 0).1,
            &Value::Timestamp { seconds, nanos }
        );
    }
}

#[test]
fn written_files_mean_the_same() {
    let written = to_toml_file(&load(FIXTURE)).unwrap();
    assert_eq!(model(&[&written]), model(&[FIXTURE]));
    let windows = format!("\u{feff}{}", FIXTURE.replace('\n', "\r\n"));
    assert_eq!(load(&windows), load(FIXTURE));
}

#[test]
fn blanks_in_a_type_change_nothing() {
    let spaced = with_field("", "type = ' { text < 4 > : [ u8 ? ] < 2 > } < 3 > ? '");
    assert_eq!(
        load(&spaced)[0].fields[0].field_type.to_string(),
        "{text<4>:[u8?]<2>}<3>?"
    );
}

#[test]
fn files_share_the_types_that_they_define_alike() {
    let old = include_str!("fixtures/fleet.toml");
    let new = (old.replace("text<8>", "text<12>")).replace("code = ", "version = 2\ncode = ");
    let model = model(&[old, &new]).unwrap();
    let types = model.types.iter().map(|named| &named.label);
    assert_eq!(
        Vec::from_iter(types),
        ["state", "position", "reading", "reading_v1"]
    );
    assert_eq!(
        to_toml_file(&[load(old), load(&new)].concat()),
        Err("reading")
    );
}

#[test]
fn format_1_says_what_needs_format_2() {
    let record = "[[record]]\nname = 'r'\nfields = [{ name = 'y' }]";
    for (types, members) in [
        ("", "type = '[bytes]'"),
        ("", "type = 'text<3>'"),
        (record, "type = 'r'"),
    ] {
        let error = model(&[&with_field(types, members).replace("format = 2", "")]).unwrap_err();
        assert!(error.contains("needs `format = 2`"), "{error}");
    }
}

#[test]
fn mistakes_in_fields_are_named() {
    let types = "[[record]]\nname = 'r'\nfields = [{ name = 'y', type = 'u8' }]\n\
        [[enum]]\nname = 'e'\nvalues = ['a', { name = 'b', type = 'u8' }]";
    let bad_types = [
        "nowhere",
        "text<0>",
        "text<16777216>",
        "text<-1>",
        "text<>",
        "u8<3>",
        "r<3>",
        "text<1><2>",
        "text?<2>",
        "{u8:u8}",
        "{text<0>:u8}",
    ];
    for text in bad_types {
        let error = model(&[&with_field(types, &format!("type = '{text}'"))]).unwrap_err();
        let expected = format!("test.toml: schema `A`, field `x`: `{text}` is not a type");
        assert!(error.starts_with(&expected), "{error}");
    }
    let bad_defaults = [
        ("text<2>", "'éa'"),
        ("bytes<1>", "'AQI='"),
        ("bytes", "'AQI'"),
        ("bytes", "'AQJ='"),
        ("[u8]<1>", "[1, 2]"),
        ("{u8}<1>", "{ a = 1, b = 2 }"),
        ("{text<1>:u8}", "{ ab = 1 }"),
        ("timestamp", "'2023-02-29T00:00:00Z'"),
        ("timestamp", "'2016-12-31T23:59:60Z'"),
        ("timestamp", "'2024-01-01T00:00:00.10Z'"),
        ("timestamp", "'2024-01-01T00:00:00+01:00'"),
        ("r", "{}"),
        ("r", "{ y = 1, z = 2 }"),
        ("e", "'c'"),
        ("e", "'b'"),
        ("e", "{ a = 1 }"),
        ("e", "{ b = 1, c = 2 }"),
    ];
    for (of, value) in bad_defaults {
        let members = format!("type = '{of}', default = {value}");
        let error = model(&[&with_field(types, &members)]).unwrap_err();
        assert!(
            error.contains(&format!("is not a value of type `{of}`")),
            "{error}"
        );
    }
}

#[test]
fn mistakes_in_types_are_named() {
    let record =
        |name: &str, fields: &str| format!("[[record]]\nname = '{name}'\nfields = [{fields}]\n");
    let choice = |rest: &str| format!("[[enum]]\nname = 'e'\n{rest}\n");
    let plain = "{ name = 'y' }";
    let holding = |of: &str| format!("{{ name = 'y', type = '{of}' }}");
    let chain = |count: usize| -> String {
        let links =
            (1..count).map(|at| record(&format!("r{at}"), &holding(&format!("r{}", at + 1))));
        links.chain([record(&format!("r{count}"), plain)]).collect()
    };
    assert!(model(&[&with_field(&chain(16), "type = 'r1'")]).is_ok());
    let cases = [
        (record("text", plain), "record `text`: a type's name"),
        (record("a b", plain), "record `a b`: a type's name"),
        (record("r", ""), "record `r`: a record has 1 to"),
        (
            record("e", plain) + &choice("values = ['a']"),
            "another record or enum",
        ),
        (
            record("r", &[plain; 2].join(",")),
            "record `r`, field `y`: another field",
        ),
        (
            record("r", "{ name = 'y', abbrev = 'z' }"),
            "field `y`: only a schema's own",
        ),
        (
            record("r", &holding("[r]")),
            "field `y`: `r` would hold itself",
        ),
        (
            record("r", &holding("s?")) + &record("s", &holding("r")),
            "`r` would hold itself",
        ),
        (chain(17), "nests at most 16"),
        (chain(2000), "nests at most 16"),
        (choice("values = []"), "enum `e`: an enum has 1 to"),
        (choice("values = [1]"), "expected a name in quotes"),
        (
            choice("values = [{ name = 'a', data = 'u8' }]"),
            "unknown field `data`",
        ),
        (
            choice("values = ['a', 'a']"),
            "enum `e`, value `a`: another value",
        ),
        (
            choice("values = ['a']\ncatch_all = 'b'"),
            "the catch-all `b`",
        ),
        (
            choice("values = [{ name = 'a', type = 'u8' }]\ncatch_all = 'a'"),
            "the catch-all `a`",
        ),
        (
            "[[schema]]\ncode = 'A'\nname = 'b'\nfields = []".into(),
            "this code and this `version`",
        ),
    ];
    for (types, expected) in cases {
        let of = if types.contains("r1") { "r1" } else { "u8" };
        let error = model(&[&with_field(&types, &format!("type = '{of}'"))]).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn defaults_cannot_multiply_without_bound() {
    let level = |at: usize| {
        let field = |name: &str| {
            format!(
                "{{ name = '{name}', type = 'r{}', default = {{}} }}",
                at + 1
            )
        };
        let fields = ["a", "b", "c", "d"].map(field).join(",");
        format!("[[record]]\nname = 'r{at}'\nfields = [{fields}]\n")
    };
    let last = "[[record]]\nname = 'r15'\nfields = [{ name = 'y', default = 1 }]";
    let types = String::from_iter((0..15).map(level)) + last;
    let error = model(&[&with_field(&types, "type = 'r0'")]).unwrap_err();
    assert!(error.contains("longer than 4,096 bytes"), "{error}");
}
