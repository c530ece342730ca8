//! Under `strict_serde` a type writes and reads what serde does.

use std::fmt::Debug;

use accp_core::serde::{draft_value, from_value};
use accp_core::typed::{Decode, Encode};
use accp_core::{AccpSchema, Codec, ErrorKind, Form, Node};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{assert_round_trip, common, encoded, frame, read};

/// Reads a lone value directly, from the tape and with serde, which must all agree.
fn read_all_ways<T>(text: &str) -> Option<T>
where
    T: for<'a> Decode<'a> + DeserializeOwned + PartialEq + Debug,
{
    let mut nodes = [Node::EMPTY; 64];
    let document = Codec::new()
        .decode_value(text.as_bytes(), &mut nodes, &mut [])
        .unwrap();
    let by_serde = from_value::<T>(document.root()).ok();
    assert_eq!(T::from_value(document.root()).ok(), by_serde, "{text}");
    assert_eq!(
        T::decode_value(text.as_bytes(), &mut []).ok(),
        by_serde,
        "{text}"
    );
    by_serde
}

fn write_both_ways(value: &(impl Encode + Serialize)) -> String {
    let mut nodes = [Node::EMPTY; 64];
    let mut scratch = [0; 256];
    let draft = draft_value(&Codec::new(), value, &mut nodes, &mut scratch).unwrap();
    let by_serde = common::write(Ok(draft), Form::Canonical).unwrap();
    assert_eq!(
        common::written(|out| value.encode_value(out)).unwrap(),
        by_serde
    );
    by_serde
}

fn is_secret(text: &str) -> bool {
    text.starts_with("sk-")
}

#[derive(AccpSchema, Serialize, Deserialize, Debug, PartialEq, Default)]
#[accp(code = "AC", strict_serde)]
struct Account {
    #[serde(default, skip_serializing_if = "is_secret")]
    key: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    roles: Vec<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    team: Option<u8>,
}

#[test]
fn a_field_that_serde_keeps_back_is_not_sent() {
    let secret = Account {
        key: "sk-1".into(),
        ..Account::default()
    };
    assert_eq!(encoded(&secret), frame("{schema:AC}"));
    assert_eq!(
        crate::drafted(&secret, Form::Compact).unwrap(),
        frame("{schema:AC}")
    );
    assert_eq!(write_both_ways(&secret), "{}");
    assert_eq!(read_all_ways("{}"), Some(Account::default()));

    let open = Account {
        key: "k".into(),
        roles: vec![1],
        team: Some(2),
    };
    assert_round_trip(&open, "{key:k|roles:[1]|schema:AC|team:2}");
    assert_eq!(write_both_ways(&open), "{key:k,roles:[1],team:2}");
}

#[test]
fn the_definition_tells_peers_what_may_be_missing() {
    let line = r#"{ name = "roles", type = "[u8]?", omit_none = true }"#;
    assert!(
        Account::DEFINITION.contains(line),
        "{}",
        Account::DEFINITION
    );
}

#[test]
fn a_missing_option_takes_the_default_that_serde_gives_it() {
    fn three() -> Option<u8> {
        Some(3)
    }
    #[derive(AccpSchema, Deserialize, Debug, PartialEq)]
    #[accp(strict_serde)]
    struct Retry {
        #[serde(default = "three", skip_serializing_if = "Option::is_none")]
        tries: Option<u8>,
    }
    assert_eq!(read_all_ways("{}"), Some(Retry { tries: Some(3) }));
    assert_eq!(read_all_ways("{tries:~}"), Some(Retry { tries: None }));
}

#[test]
fn an_unknown_field_is_refused_by_its_full_name() {
    #[derive(AccpSchema, Deserialize, Debug, PartialEq)]
    #[accp(code = "MV", strict_serde)]
    #[serde(deny_unknown_fields)]
    struct Move {
        #[serde(alias = "across")]
        x: u8,
        #[serde(default)]
        ways: Vec<Way>,
    }
    #[derive(AccpSchema, Deserialize, Debug, PartialEq)]
    #[accp(strict_serde)]
    #[serde(deny_unknown_fields)]
    enum Way {
        Via { y: u8 },
    }
    assert_eq!(
        read(&frame("{across:1|schema:MV}")),
        Ok(Move { x: 1, ways: vec![] })
    );
    for (payload, name) in [
        ("{x:1|z:2}", "z"),
        ("{dst:2|schema:MV|x:1}", "destination"),
        ("{ways:[{Via:{y:1,z:2}}]|x:1}", "z"),
        ("{ways:[{Via{y,z}}|1,|1,2]|x:1}", "z"),
    ] {
        let error = read::<Move>(&frame(payload)).unwrap_err();
        assert_eq!(
            (error.kind(), error.subject()),
            (ErrorKind::UnknownField, Some(name)),
            "{payload}"
        );
    }
    assert_eq!(read_all_ways::<Move>("{x:1,z:2}"), None);
    assert!(read_all_ways::<Move>("{ways:[{Via{y,z}}|1,|2,],x:1}").is_some());
}

#[test]
fn an_unknown_variant_is_the_other_one() {
    #[derive(AccpSchema, Deserialize, Debug, PartialEq)]
    #[accp(strict_serde)]
    enum Level {
        Low,
        Custom(u8),
        #[serde(other)]
        Unknown,
    }
    assert_eq!(read_all_ways("Low"), Some(Level::Low));
    assert_eq!(read_all_ways("{Custom:1}"), Some(Level::Custom(1)));
    for text in ["Severe", "Unknown", "{Severe:~}"] {
        assert_eq!(read_all_ways(text), Some(Level::Unknown));
    }
    // Data is never dropped, and what is no name names no variant.
    for text in ["{Severe:1}", "Custom", "{}", "1", "~"] {
        assert_eq!(read_all_ways::<Level>(text), None);
    }
}

#[test]
fn the_last_items_of_a_tuple_may_be_missing() {
    fn nine() -> u8 {
        9
    }
    #[derive(AccpSchema, Serialize, Deserialize, Debug, PartialEq)]
    #[accp(strict_serde)]
    struct Version(
        u8,
        #[serde(default = "nine")] u8,
        #[serde(default, skip_serializing_if = "String::is_empty")] String,
    );
    let version = |minor, tag: &str| Version(1, minor, tag.into());
    assert_eq!(
        read_all_ways("[[1],[1,2],[1,2,rc]]"),
        Some([version(9, ""), version(2, ""), version(2, "rc")])
    );
    assert_eq!(read_all_ways::<Version>("[]"), None);
    assert_eq!(read_all_ways::<Version>("[1,2,rc,4]"), None);
    assert_eq!(
        write_both_ways(&[version(2, ""), version(2, "rc")]),
        "[[1,2],[1,2,rc]]"
    );

    #[derive(AccpSchema, Deserialize, Debug, PartialEq, Default)]
    #[accp(strict_serde)]
    #[serde(default)]
    struct Size(u8, u8);
    assert_eq!(read_all_ways("[[],[4]]"), Some([Size(0, 0), Size(4, 0)]));
}

#[test]
fn without_it_those_attributes_have_no_effect() {
    #[derive(AccpSchema, Serialize, Deserialize, Debug, PartialEq)]
    #[serde(deny_unknown_fields)]
    struct Lenient {
        #[serde(skip_serializing_if = "is_secret")]
        key: String,
    }
    #[derive(AccpSchema, Deserialize, Debug)]
    enum Level {
        #[serde(other)]
        Unknown,
    }
    #[derive(AccpSchema, Deserialize, Debug)]
    struct Pair(u8, #[serde(default)] u8);

    let value = Lenient { key: "sk-1".into() };
    assert_round_trip(&value, "{key:sk-1}");
    assert_eq!(read(&frame("{key:sk-1|z:1}")), Ok(value));
    assert!(Level::decode_value(b"Severe", &mut []).is_err());
    assert!(Pair::decode_value(b"[1]", &mut []).is_err());
}

#[test]
fn a_rename_under_cfg_attr_holds_only_where_its_condition_does() {
    #[derive(AccpSchema, Serialize)]
    struct Renamed {
        #[cfg_attr(test, serde(rename = "on"))]
        a: u8,
        #[cfg_attr(not(test), serde(rename = "off"))]
        b: u8,
        #[accp(rename = "fixed")]
        #[cfg_attr(test, serde(rename = "json"))]
        c: u8,
    }
    assert_eq!(
        encoded(&Renamed { a: 1, b: 2, c: 3 }),
        frame("{b:2|fixed:3|on:1}")
    );
}
