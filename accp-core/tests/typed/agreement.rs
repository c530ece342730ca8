//! The derived paths give the bytes and the values of the dynamic one, for every type of field.

use std::borrow::Cow;
use std::collections::BTreeMap;

use accp_core::typed::{Any, Decode, Encode};
use accp_core::{AccpSchema, Codec, Form};
use accp_testkit::generate::{self, seeded, text};
use proptest::collection::{btree_map, vec};
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use serde::Serialize;

use crate::common::{self, FORMS};
use crate::{drafted, encoded, frame, read};

#[derive(AccpSchema, Serialize, Clone, Debug, PartialEq)]
#[accp(code = "ALL")]
pub(crate) struct Everything<'a> {
    #[accp(abbrev = "sev", default = "a")]
    severity: &'a str,
    #[accp(default = 7)]
    priority: u8,
    #[accp(default = ["a", "@"])]
    data: Vec<String>,
    #[accp(default = "Unit")]
    status: Choice,
    #[accp(default = true)]
    flag: Option<bool>,
    d: Cow<'a, str>,
    sev: char,
    schema: (i8, i16, i32, i64, i128),
    #[serde(rename = "a:b")]
    unsigned: (u16, u32, u64, u128, usize),
    rows: Vec<Row<Size>>,
    keyed: BTreeMap<&'a str, Row<Option<Size>>>,
    grid: [[u8; 2]; 2],
    choices: Vec<Choice>,
    bounded: heapless::Vec<heapless::String<160>, 3>,
}

#[derive(AccpSchema, Serialize, Clone, Debug, PartialEq)]
struct Row<T> {
    #[accp(omit_none)]
    #[serde(skip_serializing_if = "Option::is_none")]
    identifier: Option<u8>,
    #[serde(rename = "a\"quoted\nname")]
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    dimensions: Option<Size>,
    inner: T,
}

#[derive(AccpSchema, Serialize, Clone, Debug, PartialEq)]
struct Size {
    width: i16,
    height: Vec<u8>,
}

#[derive(AccpSchema, Serialize, Clone, Debug, PartialEq)]
enum Choice {
    Unit,
    #[serde(rename = "true")]
    Mistakable,
    Newtype(Box<Choice>),
    Tuple(u8, String),
    Struct {
        priority: (),
        after: Meters,
    },
}

#[derive(AccpSchema, Serialize, Clone, Debug, PartialEq)]
struct Meters(i32);

fn borrowed() -> impl Strategy<Value = &'static str> {
    text().prop_map(|text| &*text.leak())
}

fn size() -> impl Strategy<Value = Size> {
    (any::<i16>(), vec(any::<u8>(), 0..3)).prop_map(|(width, height)| Size { width, height })
}

fn row<T: std::fmt::Debug>(inner: impl Strategy<Value = T>) -> impl Strategy<Value = Row<T>> {
    (any::<Option<u8>>(), text(), option::of(size()), inner).prop_map(
        |(identifier, name, dimensions, inner)| Row {
            identifier,
            name,
            dimensions,
            inner,
        },
    )
}

fn choice() -> impl Strategy<Value = Choice> {
    let flat = prop_oneof![
        select(vec![Choice::Unit, Choice::Mistakable]),
        (any::<u8>(), text()).prop_map(|(number, text)| Choice::Tuple(number, text)),
        any::<i32>().prop_map(|after| Choice::Struct {
            priority: (),
            after: Meters(after)
        }),
    ];
    flat.prop_recursive(2, 3, 1, |inner| {
        inner.prop_map(|inner| Choice::Newtype(Box::new(inner)))
    })
}

pub(crate) fn everything() -> impl Strategy<Value = Everything<'static>> {
    let data = prop_oneof![
        vec(text(), 0..3),
        Just(vec!["a".to_owned(), "@".to_owned()])
    ];
    let defaulted = (
        prop_oneof![borrowed(), Just("a")],
        6..9u8,
        data,
        choice(),
        any::<Option<bool>>(),
    );
    let scalars = (
        text(),
        any::<char>(),
        any::<(i8, i16, i32, i64, i128)>(),
        any::<(u16, u32, u64, u128, usize)>(),
    );
    let tables = (
        vec(row(size()), 0..5),
        btree_map(borrowed(), row(option::of(size())), 0..4),
    );
    let lists = (
        any::<[[u8; 2]; 2]>(),
        vec(choice(), 0..4),
        vec(text(), 0..4),
    );
    (defaulted, scalars, tables, lists).prop_map(
        |(defaulted, scalars, (rows, keyed), (grid, choices, bounded))| {
            let ((severity, priority, data, status, flag), (d, sev, schema, unsigned)) =
                (defaulted, scalars);
            let (d, bounded) = (
                d.into(),
                bounded
                    .iter()
                    .map(|text| text.as_str().try_into().unwrap())
                    .collect(),
            );
            Everything {
                severity,
                priority,
                data,
                status,
                flag,
                d,
                sev,
                schema,
                unsigned,
                rows,
                keyed,
                grid,
                choices,
                bounded,
            }
        },
    )
}

#[derive(AccpSchema, Debug, PartialEq)]
struct Holder<T> {
    held: T,
}

/// Floats of every size, and those of few digits, which have paths of their own.
fn float() -> impl Strategy<Value = f64> {
    let short = (any::<i64>(), 0..19u32, 0..22i32).prop_map(|(units, cut, scale)| {
        format!("{}e-{scale}", units / 10i64.pow(cut))
            .parse::<f64>()
            .unwrap()
    });
    prop_oneof![
        any::<u64>().prop_map(f64::from_bits),
        short,
        select(vec![0.0, -0.0, 1e-5, 1e-6, 1e13, 1e15, 1e16])
    ]
}

fn built(build: impl FnOnce(&mut accp_core::Builder)) -> Result<String, accp_core::ErrorKind> {
    let (mut nodes, mut scratch) = (vec![accp_core::Node::EMPTY; 256], vec![0; 1 << 14]);
    let mut builder = accp_core::Builder::new(&mut nodes, &mut scratch);
    build(&mut builder);
    common::write(builder.finish_value(&Codec::new()), Form::Canonical)
        .map_err(|error| error.kind())
}

fn lone(value: &impl Encode) -> Result<String, accp_core::ErrorKind> {
    common::written(|out| value.encode_value(out)).map_err(|error| error.kind())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_derived_type_writes_what_its_json_does_and_reads_it_back(value in everything()) {
        let json = common::message(&format!(r#"{},"schema_code":"ALL""#, serde_json::to_string(&value).unwrap()));
        let codec = Codec::new().with_registry(Everything::REGISTRY);
        prop_assert_eq!(encoded(&value), common::encode(codec, &json, Form::Canonical).unwrap());
        for form in FORMS {
            let text = drafted(&value, form).unwrap();
            prop_assert_eq!(&text, &common::encode(codec, &json, form).unwrap());
            prop_assert_eq!(&read::<Everything>(&text).unwrap(), &value);
            prop_assert_eq!(&read::<Everything>(&format!("\u{feff}\n{text}\n").replace('\n', "\r\n")).unwrap(), &value);
        }
    }

    #[test]
    fn any_value_passes_through_unchanged(value in generate::value()) {
        let json = common::message(&format!(r#"{{"held":{value}}}"#));
        let canonical = common::encode(Codec::new(), &json, Form::Canonical).unwrap();
        for form in FORMS {
            let holder = read::<Holder<Any>>(&common::encode(Codec::new(), &json, form).unwrap()).unwrap();
            prop_assert_eq!(&encoded(&holder), &canonical);
            prop_assert_eq!(drafted(&holder, form), common::encode(Codec::new(), &json, form));
            prop_assert_eq!(lone(&holder.held).ok(), common::encode_value(Codec::new(), &value.to_string(), Form::Canonical).ok());
        }
    }

    #[test]
    fn a_map_in_any_order_is_sorted_as_the_builder_sorts_it(entries in vec((text(), vec(text(), 0..3)), 0..24)) {
        struct Unsorted<'a>(&'a [(String, Vec<String>)]);
        impl Encode for Unsorted<'_> {
            fn write_to<W: accp_core::typed::Writer>(&self, writer: &mut W) -> Result<(), accp_core::typed::Stop> {
                writer.map(self.0.iter().map(|(key, value)| (key.as_str(), value)))
            }
        }
        let mut out = vec![0; 1 << 15];
        let len = Unsorted(&entries).encode_value(&mut out).unwrap();
        prop_assert_eq!(str::from_utf8(&out[..len]).unwrap(), lone(&BTreeMap::from_iter(entries.clone())).unwrap());
        prop_assert_eq!(str::from_utf8(&out[..len]).unwrap(), built(|builder| { builder.typed(&Unsorted(&entries)); }).unwrap());
    }
}

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn floats_are_spelled_as_the_builder_spells_them_and_keep_their_bits(wide in float()) {
        let narrow = wide as f32;
        prop_assert_eq!(lone(&wide), built(|builder| { builder.f64(wide); }));
        prop_assert_eq!(lone(&narrow), built(|builder| { builder.f32(narrow); }));
        if let (Ok(wide_text), Ok(narrow_text)) = (lone(&wide), lone(&narrow)) {
            prop_assert!(wide_text.len() <= f64::MAX_LEN.unwrap() && narrow_text.len() <= f32::MAX_LEN.unwrap());
            let text = format!("[{wide_text},{narrow_text}]");
            let read = <(f64, f32)>::decode_value(text.as_bytes(), &mut []).unwrap();
            prop_assert_eq!((read.0.to_bits(), read.1.to_bits()), (wide.to_bits(), narrow.to_bits()));
        }
    }

    #[test]
    fn names_and_strings_of_every_length_are_spelled_as_the_builder_spells_them(
        len in 0..36usize,
        place in any::<prop::sample::Index>(),
        piece in text(),
        intent in select(accp_core::Intent::ALL),
    ) {
        let mut text = "abcdefghijklmnopqrstuvwxyz0123456789"[..len].to_owned();
        text.insert_str(place.index(len + 1), &piece);
        prop_assert_eq!(lone(&text), built(|builder| { builder.text(&text); }));
        let (header, value) = (accp_core::Header::new(&text, intent, &text), Holder { held: 1 });
        let (mut nodes, mut scratch) = ([accp_core::Node::EMPTY; 4], [0; 8]);
        let drafted = common::write(value.draft(&Codec::new(), &header, &mut nodes, &mut scratch), Form::Canonical);
        prop_assert_eq!(common::written(|out| value.encode(&header, out)), drafted);
    }

    #[test]
    fn integers_of_every_length_keep_their_value(bits in any::<i64>(), shift in 0..64u32) {
        let pair = (bits >> shift, bits as u64 >> shift);
        let text = lone(&pair).unwrap();
        prop_assert_eq!(&text, &format!("[{},{}]", pair.0, pair.1));
        let padded = format!("{text}                ");
        prop_assert_eq!(Decode::decode_value(padded.as_bytes(), &mut []), Ok(pair));
    }
}

#[test]
fn a_value_that_is_not_canonical_is_held_in_its_canonical_form() {
    let text = frame(r#"{held:{b:"\u0061","\u0061":[{y,x}|1,"@"],b:"\u0040",c:null}}"#);
    let holder = read::<Holder<Any>>(&text).unwrap();
    assert_eq!(
        encoded(&holder),
        frame(r#"{held:{a:[{x:@,y:1}],b:@,c:"null"}}"#)
    );
    assert_ne!(
        holder,
        read(&frame(r#"{held:{a:[{x:@,y:1.0}],b:@,c:"null"}}"#)).unwrap()
    );
    assert_eq!(
        lone(
            &read::<Holder<Any>>(&frame(r#"{held:"\u0040a"}"#))
                .unwrap()
                .held
        )
        .unwrap(),
        r#""@a""#
    );
    assert_eq!(
        Any::new("@a", &mut [0; 8]).unwrap(),
        read::<Holder<Any>>(&frame("{held:@a}")).unwrap().held
    );
}

#[test]
fn a_bounded_type_can_reach_its_largest_size() {
    #[derive(AccpSchema, Debug, PartialEq)]
    enum Reading {
        Off,
        Pair(i16, f64),
    }
    #[derive(AccpSchema, Debug, PartialEq)]
    #[accp(code = "B")]
    struct Bounded {
        #[accp(abbrev = "n")]
        name: heapless::String<2>,
        data: heapless::Vec<Option<Reading>, 2>,
        limits: heapless::LinearMap<heapless::String<1>, bool, 2>,
        letter: char,
    }
    let widest = || Some(Reading::Pair(i16::MIN, -f64::MIN_POSITIVE));
    let limits = ["\u{2}", "\u{1}"]
        .map(|key| (key.try_into().unwrap(), false))
        .into_iter()
        .collect();
    let value = Bounded {
        name: "\0\0".try_into().unwrap(),
        data: [widest(), widest()].into(),
        limits,
        letter: '\u{2028}',
    };
    assert_eq!(
        encoded(&value).len(),
        frame("").len() + Bounded::MAX_PAYLOAD_LEN
    );
    assert_eq!(read::<Bounded>(&encoded(&value)).unwrap(), value);
    assert_eq!(
        (Size::MAX_LEN, lone(&Reading::Off).unwrap().as_str()),
        (None, "Off")
    );

    let mut envelope = accp_core::Envelope::new("\0", u64::MAX, u64::MAX);
    (
        envelope.correlation_id,
        envelope.causation_id,
        envelope.session_id,
    ) = (Some("\0"), Some("\0"), Some("\0"));
    envelope.time_to_live = Some(u64::MAX);
    let header =
        accp_core::Header::new("\0", accp_core::Intent::Cancel, "\0").with_envelope(envelope);
    let mut out = [0; accp_core::typed::max_route_len(1)
        + Bounded::MAX_PAYLOAD_LEN
        + accp_core::typed::max_envelope_len(1)];
    assert_eq!(value.encode(&header, &mut out), Ok(out.len()));
}
