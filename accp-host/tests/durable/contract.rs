use std::collections::BTreeSet;

use accp_host::contract::{Block, Generation, JSON_SCHEMA, SCHEMA_VERSION, Sidecar, Writer};
use serde::de::Visitor;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

fn written(blocks: &[Block]) -> std::io::Result<Vec<u8>> {
    let mut writer = Writer::new(Vec::new())?;
    blocks.iter().try_for_each(|block| writer.push(block))?;
    writer.finish()
}

fn names(value: &Value) -> BTreeSet<&str> {
    match value {
        Value::Object(members) => members.keys().map(String::as_str).collect(),
        list => list
            .as_array()
            .unwrap()
            .iter()
            .map(|name| name.as_str().unwrap())
            .collect(),
    }
}

/// Catches the names that serde derived for a struct's fields or an enum's variants.
struct Names<'n>(&'n mut BTreeSet<&'static str>);

impl<'de> Deserializer<'de> for Names<'_> {
    type Error = serde::de::value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(serde::de::Error::custom("only the names are wanted"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        self.0.extend(names);
        self.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        self.deserialize_struct(name, names, visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map identifier ignored_any
    }
}

fn derived_names<T: for<'de> Deserialize<'de>>() -> BTreeSet<&'static str> {
    let mut names = BTreeSet::new();
    assert!(T::deserialize(Names(&mut names)).is_err());
    names
}

/// A value of the type that `schema` states.
fn example(schema: &Value) -> Value {
    match schema["type"].as_str().unwrap() {
        "string" => schema["enum"].get(0).cloned().unwrap_or(json!("b1")),
        "integer" => json!(1),
        "number" => json!(1.5),
        "boolean" => json!(true),
        "array" => json!([example(&schema["items"])]),
        other => panic!("no example of {other}"),
    }
}

#[test]
fn the_schema_and_the_types_do_not_drift_apart() {
    let schema: Value = serde_json::from_str(JSON_SCHEMA).unwrap();
    let (of_block, of_producer) = (&schema["$defs"]["block"], &schema["properties"]["producer"]);
    assert_eq!(names(&of_block["properties"]), derived_names::<Block>());
    assert_eq!(
        names(&of_block["properties"]["generation"]["enum"]),
        derived_names::<Generation>()
    );

    let file: Value =
        serde_json::from_slice(&written(&[Block::new(1, 1, "s", 2, 3)]).unwrap()).unwrap();
    assert_eq!(names(&of_block["required"]), names(&file["blocks"][0]));
    for (schema, value) in [(&schema, &file), (of_producer, &file["producer"])] {
        assert_eq!(
            (names(&schema["required"]), names(&schema["properties"])),
            (names(value), names(value))
        );
    }
    assert_eq!(
        schema["properties"]["schemaVersion"]["const"],
        SCHEMA_VERSION
    );

    let properties = of_block["properties"].as_object().unwrap();
    let full: Value = properties
        .iter()
        .map(|(name, schema)| (name.clone(), example(schema)))
        .collect();
    assert_eq!(
        json!(Block::deserialize(&full).unwrap()),
        full,
        "a field's type differs"
    );
}

#[test]
fn the_envelope_states_the_next_free_ids() {
    for (numbers, next) in [(&[][..], 1), (&[7, 2][..], 8)] {
        let blocks: Vec<_> = numbers
            .iter()
            .map(|&number| Block::new(number, 1, "s", 2, 3))
            .collect();
        let file = written(&blocks).unwrap();
        assert_eq!(Sidecar::parse(&file).unwrap().blocks, blocks);
        let file: Value = serde_json::from_slice(&file).unwrap();
        assert_eq!(
            (&file["nextBlockId"], &file["nextRunId"]),
            (&json!(next), &json!(next))
        );
    }
    assert!(written(&[Block::new(1, 4, "s", 2, 3)]).is_err());
}

#[test]
fn every_sample_loads() {
    let Some(folder) = accp_testkit::shared("sidecars") else {
        return;
    };
    for (name, count) in [
        ("cjk", 3),
        ("legacy", 2),
        ("multi-tier", 8),
        ("no-blocks", 0),
        ("v1", 3),
    ] {
        let path = folder.join(format!("{name}.jsonl.acp.json"));
        let sidecar = Sidecar::read(&path).unwrap();
        assert_eq!(
            (
                sidecar.blocks.len(),
                sidecar.schema_version,
                sidecar.warnings
            ),
            (count, 1, vec![]),
            "{name}"
        );
        if let Ok(file) = serde_json::from_slice::<Value>(&std::fs::read(&path).unwrap()) {
            assert_eq!(json!(sidecar.blocks), file["blocks"], "{name}");
        }
    }
}

fn five_fields(summary: &str) -> String {
    format!(
        r#"{{"blockId":"x","summary":"{summary}","tier":1,"compressedTokens":5.0,"createdAt":17.5,"more":[]}}"#
    )
}

#[test]
fn half_a_surrogate_pair_costs_one_character() {
    let file = format!(
        "\u{FEFF}{{\r\n\"blocks\":[{}]}}",
        five_fields(r"\ud83d\ude00 \ud83d|\ude00|\\ud83d|\ud83d")
    );
    let sidecar = Sidecar::parse(file.as_bytes()).unwrap();
    assert_eq!(
        sidecar.blocks[0].summary,
        "😀 \u{FFFD}|\u{FFFD}|\\ud83d|\u{FFFD}"
    );
    assert_eq!(
        (
            sidecar.blocks[0].compressed_tokens,
            sidecar.blocks[0].created_at
        ),
        (5, 17)
    );
}

#[test]
fn a_newer_file_loads_with_one_warning() {
    let file = format!(
        r#"{{"schemaVersion":2,"producer":"@scope/pi@1.2","blocks":[{0},{0}]}}"#,
        five_fields("s")
    );
    let sidecar = Sidecar::parse(file.as_bytes()).unwrap();
    assert_eq!(
        (
            sidecar.schema_version,
            sidecar.blocks.len(),
            sidecar.warnings.len()
        ),
        (2, 2, 1)
    );
    let producer = sidecar.producer.unwrap();
    assert_eq!(
        (producer.name.as_str(), producer.version.as_str()),
        ("@scope/pi", "1.2")
    );
}

#[test]
fn a_faulty_block_costs_only_itself() {
    let sidecar =
        Sidecar::parse(format!(r#"{{"blocks":[{{"tier":1}},{}]}}"#, five_fields("s")).as_bytes())
            .unwrap();
    assert_eq!(sidecar.blocks.len(), 1);
    assert!(
        sidecar.warnings[0].starts_with("block 1 is left out: missing field `blockId`"),
        "{:?}",
        sidecar.warnings
    );
    for text in ["", "{}", "[]", r#"{"blocks":[\"#] {
        assert!(
            Sidecar::parse(text.as_bytes())
                .unwrap_err()
                .to_string()
                .starts_with("not a sidecar"),
            "{text}"
        );
    }
}

#[test]
fn whole_numbers_may_have_a_point() {
    let block =
        r#"{"blockId":"b1","summary":"s","tier":2.0,"compressedTokens":4e1,"createdAt":5.0}"#;
    let sidecar =
        Sidecar::parse(format!(r#"{{"schemaVersion":1.0,"blocks":[{block}]}}"#).as_bytes())
            .unwrap();
    assert_eq!(
        (
            sidecar.schema_version,
            sidecar.blocks[0].tier,
            sidecar.blocks[0].compressed_tokens
        ),
        (1, 2, 40)
    );
}
