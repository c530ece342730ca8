//! `JSON_SCHEMA` has a type's whole structure, and requires what reading does.

use std::collections::HashMap;
use std::num::NonZero;

use accp_core::typed::{Any, Bytes, Decode, Encode, JsonSchema, Timestamp};
use accp_core::{AccpSchema, Codec, Form};
use serde_json::{Value, json};

use crate::common;

fn document<T: Encode>() -> Value {
    let mut document: Value = serde_json::from_str(&JsonSchema::of::<T>().to_string()).unwrap();
    let dialect = document.as_object_mut().unwrap().remove("$schema");
    assert_eq!(
        dialect.unwrap(),
        "https://json-schema.org/draft/2020-12/schema"
    );
    document
}

/// A "report".
#[derive(AccpSchema)]
#[accp(code = "RP", name = "daily_report")]
struct Report {
    at: Timestamp,
    /// What it does.
    #[accp(abbrev = "stt", default = "Idle")]
    state: State,
    last: Option<Command>,
    key: Bytes<heapless::Vec<u8, 4>>,
    limits: heapless::LinearMap<heapless::String<8>, Option<f32>, 2>,
    parts: Vec<Report>,
    #[accp(skip)]
    _cache: u8,
}

#[derive(AccpSchema)]
enum State {
    Idle,
    #[accp(catch_all)]
    Unknown,
}

#[derive(AccpSchema)]
enum Command {
    Stop,
    Move(NonZero<i8>, char),
}

#[test]
fn nested_types_stand_under_their_names() {
    let step = json!({"type": "integer", "minimum": -128, "maximum": 127, "not": {"const": 0}});
    let letter = json!({"type": "string", "minLength": 1, "maxLength": 1});
    let expected = json!({
        "title": "daily_report",
        "description": "A \"report\".",
        "type": "object",
        "properties": {
            "at": {"type": "string", "format": "date-time"},
            "state": {"$ref": "#/$defs/state", "description": "What it does.", "default": "Idle"},
            "last": {"anyOf": [{"$ref": "#/$defs/command"}, {"type": "null"}]},
            "key": {"type": "string", "contentEncoding": "base64", "maxLength": 8},
            "limits": {
                "type": "object",
                "additionalProperties": {"type": ["number", "null"]},
                "propertyNames": {"maxLength": 8},
                "maxProperties": 2,
            },
            "parts": {"type": "array", "items": {"$ref": "#"}},
        },
        "required": ["at", "key", "limits", "parts"],
        "$defs": {
            "state": {"type": "string", "enum": ["Idle", "Unknown"]},
            "command": {"oneOf": [{"const": "Stop"}, {
                "type": "object",
                "properties": {"Move": {"type": "array", "prefixItems": [step, letter], "minItems": 2, "maxItems": 2}},
                "required": ["Move"],
                "additionalProperties": false,
            }]},
        },
    });
    assert_eq!(document::<Report>(), expected);
    assert_eq!(
        Report::JSON_SCHEMA.to_string(),
        JsonSchema::of::<Report>().to_string()
    );
    assert!(!Report::DEFINITION.contains("format = 2"));
}

type Maybe = Option<u8>;

#[derive(AccpSchema, serde::Deserialize)]
struct Inner {
    inner: u8,
    inner_option: Maybe,
}

#[derive(AccpSchema, serde::Deserialize)]
struct Rare {
    rare: u8,
}

#[derive(AccpSchema, serde::Deserialize)]
struct Presence<'a> {
    plain: u8,
    aliased: Maybe,
    boxed: Box<Maybe>,
    #[serde(skip, default)]
    _lifetime: Option<Any<'a>>,
    list: Vec<u8>,
    #[serde(default)]
    fallback: u8,
    #[accp(default = 1)]
    default: u8,
    #[accp(serde)]
    by_serde: u8,
    #[accp(serde)]
    optional_by_serde: Option<u8>,
    #[serde(flatten)]
    part: Inner,
    #[serde(flatten)]
    optional_part: Option<Rare>,
}

#[test]
fn a_field_is_required_just_when_reading_fails_without_it() {
    let schema = document::<Presence>();
    let properties = schema["properties"].as_object().unwrap();
    assert_eq!(properties.len(), 11);
    for missing in properties.keys() {
        let others = properties.keys().filter(|key| *key != missing);
        let value = |key: &str| if key == "list" { json!([]) } else { json!(1) };
        let message: Value = others.map(|key| (key.clone(), value(key))).collect();
        let text =
            common::encode_value(Codec::new(), &message.to_string(), Form::Canonical).unwrap();
        let is_required = schema["required"]
            .as_array()
            .unwrap()
            .contains(&json!(missing));
        assert_eq!(
            Presence::decode_value(text.as_bytes(), &mut []).is_err(),
            is_required,
            "{missing}"
        );
    }
}

#[test]
fn tags_flattened_maps_and_parameters() {
    #[derive(AccpSchema)]
    struct Flag<T>(T);
    #[derive(AccpSchema)]
    #[accp(tag = "kind")]
    enum Tagged {
        Off,
        Flags(HashMap<String, (Flag<bool>, Flag<()>)>),
    }
    let pair = json!([{"$ref": "#/$defs/flag"}, {"$ref": "#/$defs/flag_2"}]);
    let expected = json!({
        "title": "tagged",
        "oneOf": [
            {"type": "object", "properties": {"kind": {"const": "Off"}}, "required": ["kind"]},
            {
                "type": "object",
                "properties": {"kind": {"const": "Flags"}},
                "required": ["kind"],
                "additionalProperties": {"type": "array", "prefixItems": pair, "minItems": 2, "maxItems": 2},
            },
        ],
        "$defs": {"flag": {"type": "boolean"}, "flag_2": {"type": "null"}},
    });
    assert_eq!(document::<Tagged>(), expected);
}
