//! Each attribute, and the fields that need a word of their own.

use core::time::Duration;
use std::collections::BTreeMap;

use accp_core::typed::{Any, Decimal, Decode, Reference};
use accp_core::{AccpSchema, Codec, Dynamic, ErrorCode, ErrorKind, Form, Node};
use serde::Serialize;

use crate::{assert_round_trip, common, drafted, encoded, frame, read};

mod seconds {
    use accp_core::typed::{Decode, Encode, Reader, Stop, Writer};
    use core::time::Duration;

    pub(super) fn write_to(value: &Duration, writer: &mut impl Writer) -> Result<(), Stop> {
        value.as_secs().write_to(writer)
    }

    pub(super) fn read_from<'a>(reader: &mut impl Reader<'a>) -> Result<Duration, Stop> {
        u64::read_from(reader).map(Duration::from_secs)
    }
}

#[test]
fn rename_alias_skip_and_with() {
    #[derive(AccpSchema, Debug, PartialEq)]
    #[accp(code = "J", crate = accp_core)]
    struct Job<T> {
        #[accp(rename = "kind", alias = "sort")]
        r#type: u8,
        #[accp(skip)]
        cache: Vec<T>,
        #[accp(with = "seconds", default = 30)]
        timeout: Duration,
    }
    let job = |seconds| Job::<Duration> {
        r#type: 1,
        cache: Vec::new(),
        timeout: Duration::from_secs(seconds),
    };
    assert_round_trip(&job(5), "{kind:1|schema:J|timeout:5}");
    assert_round_trip(&job(30), "{kind:1|schema:J}");
    assert_eq!(read(&frame("{sort:1|cache:[1]}")), Ok(job(30)));
    assert_eq!(
        read::<Job<Duration>>(&frame("{kind:1|sort:2}"))
            .unwrap_err()
            .kind(),
        ErrorKind::RepeatedKey
    );
    let nested = Job::<Duration>::decode_value(b"{kind:1,sort:2}", &mut []);
    assert_eq!(nested.unwrap_err().kind(), ErrorKind::RepeatedKey);
}

#[test]
fn none_is_null_unless_it_is_omitted() {
    #[derive(AccpSchema, Debug, PartialEq)]
    struct Patch<'a> {
        plain: Option<u8>,
        #[accp(omit_none)]
        omitted: Option<u8>,
        #[accp(omit_none)]
        cleared: Option<Option<u8>>,
        #[accp(omit_none)]
        any: Option<Any<'a>>,
    }
    let empty = Patch {
        plain: None,
        omitted: None,
        cleared: None,
        any: None,
    };
    assert_round_trip(&empty, "{plain:~}");
    assert_eq!(read(&frame("{omitted:~}")).as_ref(), Ok(&empty));
    assert_round_trip(
        &Patch {
            cleared: Some(None),
            any: Some(Any::NULL),
            ..empty
        },
        "{any:~|cleared:~|plain:~}",
    );
}

#[test]
fn defaults_of_every_kind_are_left_out_and_restored() {
    #[derive(AccpSchema, Debug, PartialEq)]
    #[accp(code = "D")]
    struct Defaults<'a, T> {
        #[accp(default = "say \"hi\"\n")]
        text: &'a str,
        #[accp(default = -3)]
        generic: T,
        #[accp(default = 1)]
        float: f32,
        #[accp(default = 0.00)]
        money: Decimal,
        #[accp(default = { b = ["1"], "a key" = [] })]
        map: BTreeMap<&'a str, Vec<&'a str>>,
        #[accp(default_accp = "[~,{a:1}]")]
        any: Any<'a>,
        #[accp(default = 1)]
        option: Option<u8>,
    }
    let map = BTreeMap::from([("a key", vec![]), ("b", vec!["1"])]);
    let any = Any::new(&((), BTreeMap::from([("a", 1)])), vec![0; 16].leak()).unwrap();
    let value = Defaults {
        text: "say \"hi\"\n",
        generic: -3i8,
        float: 1.0,
        money: Decimal::new(0, 2),
        map,
        any,
        option: Some(1),
    };
    assert_round_trip(&value, "{schema:D}");
    assert_round_trip(
        &Defaults {
            money: Decimal::new(0, 0),
            option: None,
            ..value
        },
        "{money:0|option:~|schema:D}",
    );
}

#[test]
fn a_default_is_written_where_no_schema_could_restore_it() {
    #[derive(AccpSchema, Debug, PartialEq)]
    #[accp(code = "IN")]
    struct Inner {
        #[accp(abbrev = "lv", default = 1)]
        level: u8,
    }
    #[derive(AccpSchema, Debug, PartialEq)]
    struct Outer {
        data: Inner,
        #[accp(default = 2)]
        count: u8,
    }
    let value = Outer {
        data: Inner { level: 1 },
        count: 2,
    };
    assert_round_trip(&value, "{count:2|d:{level:1}}");
    assert_eq!(read(&frame("{d:{}}")), Ok(value));
}

#[test]
fn a_built_in_code_brings_its_defaults() {
    #[derive(AccpSchema, Debug, PartialEq)]
    #[accp(code = "ER")]
    struct Failure {
        error_code: ErrorCode,
        retryable: bool,
    }
    assert_round_trip(
        &Failure {
            error_code: ErrorCode::DUPLICATE,
            retryable: false,
        },
        "{code:E3002|schema:ER}",
    );
    assert_eq!(
        Failure::REGISTRY.hash(),
        accp_core::Registry::BUILTIN.hash()
    );
    assert_eq!(
        accp_core::RegistryBuffer::<0>::new().register(&Failure::SCHEMA.unwrap()),
        Ok(())
    );
}

#[test]
fn rust_references_are_written_as_what_they_point_to() {
    #[derive(AccpSchema)]
    struct Samples<'a> {
        values: &'a [u8],
        origin: &'a (i8, i8),
    }
    #[derive(AccpSchema)]
    #[accp(encode_only)]
    struct Batch<'a> {
        samples: Samples<'a>,
    }
    let batch = Batch {
        samples: Samples {
            values: &[1, 2],
            origin: &(0, -1),
        },
    };
    assert_eq!(
        encoded(&batch),
        frame("{samples:{origin:[0,-1],values:[1,2]}}")
    );
}

#[test]
fn text_and_references_never_become_each_other() {
    #[derive(AccpSchema, Debug, PartialEq)]
    struct Pair<'a>(Reference<'a>, &'a str);
    #[derive(AccpSchema, Debug, PartialEq)]
    struct Holder<'a> {
        pair: Pair<'a>,
    }
    assert_round_trip(
        &Holder {
            pair: Pair(Reference::new("$hot.x").unwrap(), "$hot.x"),
        },
        r#"{pair:[$hot.x,"$hot.x"]}"#,
    );
    assert!(read::<Holder>(&frame("{pair:[$hot.x,$hot.x]}")).is_err());
    assert!(read::<Holder>(&frame(r#"{pair:["$hot.x",x]}"#)).is_err());
}

#[test]
fn dynamic_fields_go_through_nodes_where_they_must() {
    #[derive(AccpSchema, Debug)]
    struct Call<'a> {
        arguments: Dynamic<'a>,
    }
    let text = frame("{args:{a:[1],b:x}}");
    let json = Call {
        arguments: Dynamic::Json(r#"{"b":"x","a":[1]}"#),
    };
    assert_eq!(drafted(&json, Form::Canonical).unwrap(), text);
    assert!(
        json.encode(&crate::HEADER, &mut [0; 64])
            .unwrap_err()
            .to_string()
            .contains("`draft`")
    );
    assert!(
        Call::decode(text.as_bytes(), &mut [])
            .unwrap_err()
            .to_string()
            .contains("`from_frame`")
    );
    let mut nodes = [Node::EMPTY; 16];
    let decoded = Codec::new()
        .decode(b"@a>req:op{args:{b:x,a:[1]}}", &mut nodes, &mut [])
        .unwrap();
    assert_eq!(encoded(&Call::from_frame(&decoded).unwrap()), text);
}

macro_rules! assert_cases_match_serde {
    ($($rule:literal)*) => {$({
        #[derive(AccpSchema, Serialize, Debug, PartialEq)]
        #[serde(rename_all = $rule, rename_all_fields = $rule)]
        enum Kind { HTTPServer2Go { inner_field_2: u8 } }
        #[derive(AccpSchema, Serialize, Debug, PartialEq)]
        #[serde(rename_all = $rule)]
        struct Cased { _first_of_3: Kind, #[serde(rename(serialize = "kept_so", deserialize = "kept_so"))] other: u8 }

        let value = Cased { _first_of_3: Kind::HTTPServer2Go { inner_field_2: 1 }, other: 2 };
        let json = common::message(&serde_json::to_string(&value).unwrap());
        assert_eq!(encoded(&value), common::encode(Codec::new(), &json, Form::Canonical).unwrap());
    })*};
}

#[test]
fn every_case_rule_gives_the_names_that_serde_does() {
    assert_cases_match_serde!("lowercase" "UPPERCASE" "PascalCase" "camelCase" "snake_case" "SCREAMING_SNAKE_CASE"
        "kebab-case" "SCREAMING-KEBAB-CASE");
}

#[test]
fn other_serde_attributes_are_honoured_or_set_aside() {
    #[derive(AccpSchema, Serialize, Debug, PartialEq)]
    struct Login {
        #[serde(skip)]
        password: String,
        #[serde(default, rename = "lost")]
        #[accp(rename = "tries")]
        attempts: u8,
        method: Method,
    }
    #[derive(AccpSchema, Serialize, Debug, PartialEq)]
    #[serde(tag = "type", rename_all = "lowercase")]
    #[accp(ignore_serde)]
    enum Method {
        Key,
    }
    let login = |password: &str| Login {
        password: password.into(),
        attempts: 0,
        method: Method::Key,
    };
    assert_eq!(encoded(&login("secret")), frame("{method:Key|tries:0}"));
    assert_eq!(read(&frame("{method:Key}")), Ok(login("")));
}
