//! Flattened fields, tagged and untagged enums, and the standard collections, against serde_json.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::Debug;
use std::net::Ipv4Addr;
use std::num::{NonZero, NonZeroI8};
use std::rc::Rc;
use std::sync::Arc;

use accp_core::typed::{Any, Decode, Encode};
use accp_core::{AccpSchema, Codec, Error, ErrorKind, Form, Limits, Node};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{HEADER, common, drafted, frame, read};

trait Both: for<'a> Decode<'a> + Serialize + DeserializeOwned + PartialEq + Debug {}
impl<T: for<'a> Decode<'a> + Serialize + DeserializeOwned + PartialEq + Debug> Both for T {}

/// Reads a lone value by both readers, which must agree.
fn decode<T: Both>(text: &str) -> Result<T, Error> {
    let direct = T::decode_value(text.as_bytes(), &mut [0; 256]);
    let (mut nodes, mut scratch) = ([Node::EMPTY; 512], [0; 512]);
    let document = Codec::new().decode_value(text.as_bytes(), &mut nodes, &mut scratch);
    let taped = document.and_then(|document| T::from_value(document.root()));
    let outline = |error: &Error| (error.kind(), error.path().map(|path| path.to_string()));
    assert_eq!(
        direct.as_ref().map_err(outline),
        taped.as_ref().map_err(outline),
        "{text}"
    );
    direct
}

/// The value's text is that of its JSON, and comes back from both forms.
fn assert_agrees<T: Both>(value: &T) {
    let json = serde_json::to_string(value).unwrap();
    let [canonical, compact] =
        common::FORMS.map(|form| common::encode_value(Codec::new(), &json, form).unwrap());
    let mut out = [0; 1024];
    let len = value.encode_value(&mut out).unwrap();
    assert_eq!(str::from_utf8(&out[..len]).unwrap(), canonical);
    assert!(T::MAX_LEN.is_none_or(|most| len <= most), "{canonical}");
    assert_eq!(decode::<T>(&canonical).as_ref(), Ok(value));
    assert_eq!(decode::<T>(&compact).as_ref(), Ok(value));
}

/// The same as a frame's payload, by both writers.
fn assert_agrees_as_payload<T: Both + AccpSchema>(value: &T) {
    assert_agrees(value);
    let mut message =
        json!({"agent_id": "a", "intent": "req", "operation": "op", "payload": value});
    if let Some(schema) = T::SCHEMA {
        message["schema_code"] = schema.code.into();
    }
    let codec = Codec::new().with_registry(T::REGISTRY);
    let expected = common::encode(codec, &message.to_string(), Form::Canonical).unwrap();
    let mut out = [0; 1024];
    let len = value.encode(&HEADER, &mut out).unwrap();
    assert_eq!(str::from_utf8(&out[..len]).unwrap(), expected);
    assert_eq!(drafted(value, Form::Canonical).unwrap(), expected);
    for text in [expected, drafted(value, Form::Compact).unwrap()] {
        assert_eq!(read::<T>(&text).as_ref(), Ok(value));
    }
}

/// Each JSON text is read as serde_json reads it, or refused by both.
fn assert_reads_alike<T: Both>(texts: &[&str]) {
    for json in texts {
        let text = common::encode_value(Codec::new(), json, Form::Compact).unwrap();
        assert_eq!(
            decode::<T>(&text).ok(),
            serde_json::from_str(json).ok(),
            "{json}"
        );
    }
}

fn path_of<T: Both>(text: &str) -> String {
    decode::<T>(text).unwrap_err().path().unwrap().to_string()
}

macro_rules! derived {
    ($($item:item)*) => {$(
        #[derive(AccpSchema, Serialize, Deserialize, Debug, PartialEq, Clone)]
        #[accp(strict_serde)]
        $item
    )*};
}

derived! {
    struct Place { line: u8, source: Option<String> }
    struct Span { #[serde(flatten)] start: Place, len: u8 }

    #[accp(code = "FL")]
    struct Note {
        #[serde(flatten)]
        rest: BTreeMap<String, Vec<u8>>,
        #[accp(abbrev = "sev", default = 1)]
        severity: u8,
        #[serde(flatten)]
        span: Span,
    }
    struct Open { id: u8, #[serde(flatten)] place: Option<Place>, #[serde(flatten)] rest: HashMap<String, u8> }
    #[serde(deny_unknown_fields)]
    struct Closed { id: u8, #[serde(flatten)] inner: Strict }
    #[serde(deny_unknown_fields)]
    struct Strict { x: u8 }

    enum External { Stop, Go(u8) }
    struct Order { id: u8, #[serde(flatten)] action: External }

    #[serde(tag = "kind", rename_all = "lowercase")]
    enum Internal {
        Unit,
        Named { a: u8, z: Option<Box<Internal>> },
        Struct(Place),
        Strict(Strict),
        Map(BTreeMap<String, u8>),
        Flat { #[serde(flatten)] place: Place },
        #[serde(other)]
        Unknown,
    }
    #[serde(tag = "t", content = "c", deny_unknown_fields)]
    enum Adjacent { Unit, One(Option<u8>), Two(u8, f32), Named { a: u8 } }
    #[serde(untagged)]
    enum Untagged { Whole(i64), Float(f64), List(Vec<Untagged>), Nothing, Text(String), Place(Place), Other { line: String } }
    enum Mixed { Low, Level(u8), #[serde(untagged)] Custom(String) }
    struct Event { id: u8, #[serde(flatten)] what: Internal, #[serde(flatten)] how: Adjacent2 }
    #[serde(tag = "t", content = "c")]
    enum Adjacent2 { Fast(u8) }
}

fn place() -> Place {
    let source = Some("a \"b\"".into());
    Place { line: 3, source }
}

#[test]
fn flattened_fields_share_their_map() {
    let span = Span {
        start: place(),
        len: 2,
    };
    assert_agrees_as_payload(&span);
    assert_agrees(&vec![span; 3]);
    assert_agrees_as_payload(&Order {
        id: 1,
        action: External::Go(2),
    });
    assert_agrees_as_payload(&Order {
        id: 1,
        action: External::Stop,
    });
    assert_agrees_as_payload(&Closed {
        id: 1,
        inner: Strict { x: 2 },
    });
    for place in [None, Some(place())] {
        let rest = HashMap::from([("a,b".into(), 1), ("z".into(), 2)]);
        assert_agrees_as_payload(&Open { id: 1, place, rest });
    }
    assert_reads_alike::<Open>(&[
        r#"{"id":1}"#,
        r#"{"id":1,"line":2,"x":3}"#,
        r#"{"x":3}"#,
        "[]",
    ]);
    assert_reads_alike::<Closed>(&[r#"{"id":1,"x":2,"y":3}"#, r#"{"id":1}"#]);
    assert_reads_alike::<Order>(&[r#"{"A":1,"Go":2,"id":1}"#, r#"{"id":1}"#]);
    assert_eq!(path_of::<Vec<Span>>("[{len:1,line:x}]"), "[0].line");
}

#[test]
fn in_a_payload_flattened_keys_are_shortened_and_quoted_as_any_others() {
    let keys = ["sev", "src", "schema", "priority", "line\n"];
    for severity in [1, 2] {
        assert_agrees_as_payload(&Note {
            rest: keys.iter().map(|key| (key.to_string(), vec![1])).collect(),
            severity,
            span: Span {
                start: place(),
                len: 2,
            },
        });
    }
    for (payload, kind) in [
        ("{len:1|line:1}", ErrorKind::MissingField),
        (
            "{len:1|line:1|schema:FL|source:a|src:b}",
            ErrorKind::RepeatedKey,
        ),
        ("{len:1|line:1|schema:CH}", ErrorKind::WrongType),
    ] {
        assert_eq!(read::<Note>(&frame(payload)).unwrap_err().kind(), kind);
    }
}

#[test]
fn no_flattened_value_is_lost() {
    let open = |id| Open {
        id,
        place: None,
        rest: HashMap::from([("id".into(), 1)]),
    };
    let mut out = [0; 64];
    assert_eq!(open(1).encode_value(&mut out), Ok("{id:1}".len()));
    for error in [
        open(2).encode_value(&mut out).unwrap_err(),
        open(2).encode(&HEADER, &mut out).unwrap_err(),
        drafted(&open(2), Form::Compact).unwrap_err(),
    ] {
        assert_eq!(
            (error.kind(), error.subject()),
            (ErrorKind::RepeatedKey, Some("id"))
        );
    }
    // serde would read `None`.
    assert_eq!(path_of::<Open>("{id:1,line:256}"), "line");

    #[derive(AccpSchema, Debug)]
    struct Holder<T> {
        #[accp(flatten)]
        part: T,
    }
    for error in [
        Holder { part: 1 }.encode_value(&mut out).unwrap_err(),
        Holder { part: [1] }.encode_value(&mut out).unwrap_err(),
        Holder::<Any>::decode_value(b"{a:1}", &mut []).unwrap_err(),
    ] {
        assert_eq!(error.kind(), ErrorKind::WrongType);
    }
}

#[test]
fn internally_tagged_enums() {
    let all = vec![
        Internal::Unit,
        Internal::Named {
            a: 1,
            z: Some(Box::new(Internal::Struct(place()))),
        },
        Internal::Struct(place()),
        Internal::Strict(Strict { x: 1 }),
        Internal::Map([("a".into(), 1), ("z".into(), 2)].into()),
        Internal::Flat { place: place() },
    ];
    all.iter().for_each(assert_agrees_as_payload);
    assert_agrees(&all);
    assert_agrees(&vec![Internal::Struct(place()); 4]);
    let what = Internal::Struct(place());
    assert_agrees_as_payload(&Event {
        id: 1,
        what,
        how: Adjacent2::Fast(2),
    });
    assert_reads_alike::<Internal>(&[
        r#"{"kind":"new","a":[1]}"#,
        r#"{"kind":"unit","a":1}"#,
        r#"{"kind":"strict","x":1,"y":2}"#,
        r#"{"kind":"named"}"#,
        r#"{"a":1}"#,
        r#""unit""#,
    ]);
    assert_eq!(path_of::<Internal>("{a:1,kind:named,z:{}}"), "z.kind");
}

#[test]
fn adjacently_tagged_enums() {
    let all = [
        Adjacent::Unit,
        Adjacent::One(None),
        Adjacent::Two(1, 0.5),
        Adjacent::Named { a: 1 },
    ];
    all.iter().for_each(assert_agrees_as_payload);
    assert_agrees(&vec![Adjacent::Named { a: 1 }; 4]);
    assert_reads_alike::<Adjacent>(&[
        r#"{"t":"One"}"#,
        r#"{"t":"Two"}"#,
        r#"{"t":"Unit","c":null}"#,
        r#"{"t":"Unit","c":1}"#,
        r#"{"t":"Unit","x":1}"#,
        r#"{"t":"Three"}"#,
        r#"{"c":1}"#,
    ]);
    assert_eq!(path_of::<Adjacent>("{c:[1,x],t:Two}"), "c[1]");
}

#[test]
fn an_untagged_variant_never_comes_back_as_another() {
    let other = Untagged::Other { line: "x".into() };
    assert_agrees(&Untagged::List(vec![
        Untagged::Whole(1),
        Untagged::Float(1.0),
        Untagged::List(vec![]),
        Untagged::Nothing,
        Untagged::Text("1".into()),
        Untagged::Place(place()),
        Untagged::List(vec![other.clone(); 4]),
    ]));
    assert_agrees_as_payload(&other);
    assert_agrees(&[Mixed::Low, Mixed::Level(1), Mixed::Custom("high".into())]);
    assert_reads_alike::<Untagged>(&["true", "1e2", r#"{"line":[]}"#, "[1,[true]]"]);
    assert_eq!(
        read::<Untagged>(&frame("{a:1|b:2}")).unwrap_err().kind(),
        ErrorKind::WrongType
    );
    let error = Untagged::decode_value(b"{line:[1,]}", &mut []).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::ExpectedValue);
}

#[test]
fn variants_that_would_be_tried_for_ever_meet_the_limit() {
    #[derive(AccpSchema, Debug)]
    #[accp(untagged)]
    enum Fork {
        Left { next: Option<Box<Fork>>, x: u8 },
        Right { next: Option<Box<Fork>>, y: u8 },
    }
    let text = frame(&format!("{}~{}", "{next:".repeat(60), "}".repeat(60)));
    let limits = Limits::DEFAULT.with_expanded_size(10_000);
    let error = Fork::decode_within(&limits, text.as_bytes(), &mut []).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::ExpandsTooFar);
}

#[derive(AccpSchema, Serialize, Deserialize, Debug, PartialEq, Eq, Hash)]
enum Side {
    Left,
}

#[derive(AccpSchema, Serialize, Deserialize, Debug, PartialEq, Eq, Hash)]
struct Id(u16);

#[test]
fn the_standard_collections_and_pointers() {
    assert_agrees(&HashMap::from([
        ("b\n".to_string(), 1),
        ("12".into(), 2),
        ("a".into(), 3),
    ]));
    assert_agrees(&HashMap::from([(9, true), (10, false), (-1i64, true)]));
    assert_agrees(&(
        HashMap::from([(Side::Left, 1)]),
        HashMap::from([(Id(7), 1)]),
    ));
    assert_agrees(&(
        HashMap::from([(true, 1)]),
        HashMap::from([('1', 1), ('@', 2)]),
    ));
    assert_agrees(&(
        BTreeSet::from([10, 9]),
        HashSet::from([1]),
        VecDeque::from([2, 1]),
    ));
    assert_agrees(&(
        Arc::new(place()),
        Arc::<str>::from("x"),
        Rc::<[u8]>::from([1]),
    ));
    assert_agrees(&(NonZero::<u64>::MAX, NonZeroI8::MIN));
    assert_agrees(&heapless::index_set::FnvIndexSet::<u8, 2>::from_iter([
        2, 1,
    ]));
    assert_reads_alike::<NonZero<u8>>(&["0", "256", "1"]);
    assert_reads_alike::<HashSet<u8>>(&["[2,1,2]"]);
    let keys = [
        r#"{"1.0":1}"#,
        r#"{"01":1}"#,
        r#"{"-0":1}"#,
        r#"{"256":1}"#,
        r#"{"x":1}"#,
    ];
    assert_reads_alike::<HashMap<u8, u8>>(&keys);

    let set: HashSet<u8> = (1..=5).collect();
    assert_eq!(
        common::written(|out| set.encode_value(out)).unwrap(),
        "[1,2,3,4,5]"
    );
    let error = HashMap::from([((1, 2), 3)])
        .encode_value(&mut [0; 32])
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::WrongType);
}

#[test]
// The derive has to see the keys spelled out.
#[allow(clippy::type_complexity)]
fn ordered_maps_take_integer_keys_in_a_field() {
    derived! {
        struct Ports {
            plain: BTreeMap<u16, String>,
            nested: Option<Vec<BTreeMap<i8, BTreeMap<NonZero<u8>, u8>>>>,
            bounded: heapless::LinearMap<u32, u8, 2>,
        }
    }
    assert_agrees_as_payload(&Ports {
        plain: [(80, "http".into()), (443, "https".into())].into(),
        nested: Some(vec![[(-1, [(NonZero::<u8>::MIN, 1)].into())].into()]),
        bounded: [(9, 1), (10, 2)].into_iter().collect(),
    });
    assert_eq!(path_of::<Ports>("{plain:{80:1}}"), "plain.80");
    assert_eq!(path_of::<Ports>("{plain:{x:a}}"), "plain.x");
}

#[test]
fn any_other_type_is_handed_to_serde() {
    fn doubled<S: serde::Serializer>(value: &u8, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(value * 2)
    }
    fn halved<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
        u8::deserialize(deserializer).map(|value| value / 2)
    }
    derived! {
        struct Host<T> {
            #[accp(serde)]
            address: Ipv4Addr,
            #[accp(serde)]
            #[serde(skip_serializing_if = "Option::is_none")]
            data: Option<T>,
            #[accp(serde)]
            #[serde(serialize_with = "doubled", deserialize_with = "halved")]
            half: u8,
            #[accp(serde)]
            #[serde(flatten)]
            rest: serde_json::Map<String, serde_json::Value>,
        }
    }
    let large = json!({"items": vec![json!({"a": 1.5, "b": "long text"}); 25]});
    for data in [None, Some(large)] {
        let rest = [("src".into(), json!([null]))].into_iter().collect();
        assert_agrees_as_payload(&Host {
            address: Ipv4Addr::LOCALHOST,
            data,
            half: 2,
            rest,
        });
    }
    assert_eq!(path_of::<Host<u8>>("{address:x,half:2}"), "address");
}
