//! The serde, derived and dynamic paths give the same bytes and the same values.

use std::collections::BTreeMap;

use accp_core::serde::{draft_frame, from_payload};
use accp_core::{AccpSchema, Builder, Codec, Dynamic, Form, Header, Intent, Node};
use accp_testkit::generate::{seeded, text};
use proptest::collection::{btree_map, vec};
use proptest::num::{f32, f64};
use proptest::option;
use proptest::prelude::*;
use serde::{Deserialize, Serialize};

use crate::common::{FORMS, write, written};

#[derive(AccpSchema, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[accp(code = "IR")]
struct Incident {
    #[accp(abbrev = "sev", default = "medium")]
    severity: String,
    priority: Option<i64>,
    /// A built-in short form, and so quoted as a key.
    d: u128,
    #[serde(rename = "load avg")]
    load: f32,
    #[accp(default = "Open")]
    status: Status,
    parts: Vec<Part>,
    labels: BTreeMap<String, bool>,
}

#[derive(AccpSchema, Serialize, Deserialize, Clone, Debug, PartialEq)]
enum Status {
    Open,
    Closed(String),
}

#[derive(AccpSchema, Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Part {
    weight: f64,
    data: String,
}

fn incident() -> impl Strategy<Value = Incident> {
    let part = (
        f64::NORMAL | f64::NEGATIVE | f64::POSITIVE | f64::SUBNORMAL | f64::ZERO,
        text(),
    );
    (
        prop_oneof![Just("medium".to_owned()), text()],
        (
            option::of(any::<i64>()),
            any::<u128>(),
            f32::NORMAL | f32::NEGATIVE | f32::POSITIVE | f32::ZERO,
        ),
        prop_oneof![Just(Status::Open), text().prop_map(Status::Closed)],
        vec(part.prop_map(|(weight, data)| Part { weight, data }), 0..4),
        btree_map(text(), any::<bool>(), 0..4),
    )
        .prop_map(
            |(severity, (priority, d, load), status, parts, labels)| Incident {
                severity,
                priority,
                d,
                load,
                status,
                parts,
                labels,
            },
        )
}

fn build(incident: &Incident, builder: &mut Builder) {
    builder
        .begin_map()
        .key("severity")
        .text(&incident.severity)
        .key("priority")
        .dynamic(&incident.priority.into());
    builder
        .key("d")
        .integer(incident.d)
        .key("load avg")
        .f32(incident.load)
        .key("status");
    match &incident.status {
        Status::Open => builder.text("Open"),
        Status::Closed(why) => builder.dynamic(&Dynamic::Map(&[("Closed", Dynamic::Text(why))])),
    };
    builder.key("parts").begin_array();
    for part in &incident.parts {
        builder
            .begin_map()
            .key("weight")
            .f64(part.weight)
            .key("data")
            .text(&part.data)
            .end();
    }
    builder.end().key("labels").begin_map();
    for (label, is_set) in &incident.labels {
        builder.key(label).bool(*is_set);
    }
    builder.end().end();
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_three_paths_agree(incident in incident()) {
        let codec = Codec::new().with_registry(Incident::REGISTRY);
        let header = Header::new("ops", Intent::Req, "report").with_schema("IR");
        let (mut nodes, mut scratch) = (vec![Node::EMPTY; 512], vec![0; 4096]);
        for form in FORMS {
            let mut builder = Builder::new(&mut nodes, &mut scratch);
            build(&incident, &mut builder);
            let dynamic = write(builder.finish_frame(&codec, &header), form).unwrap();
            let by_serde = draft_frame(&codec, &header, &incident, &mut nodes, &mut scratch).unwrap();
            prop_assert_eq!(&write(Ok(by_serde), form).unwrap(), &dynamic);
            prop_assert_eq!(&write(incident.draft(&codec, &header, &mut nodes, &mut scratch), form).unwrap(), &dynamic);
            if form == Form::Canonical {
                prop_assert_eq!(&written(|out| incident.encode(&header, out)).unwrap(), &dynamic);
            }

            prop_assert_eq!(&Incident::decode(dynamic.as_bytes(), &mut scratch).unwrap().1, &incident);
            let frame = codec.decode(dynamic.as_bytes(), &mut nodes, &mut scratch).unwrap();
            prop_assert_eq!(&from_payload::<Incident>(&frame).unwrap(), &incident);
            prop_assert_eq!(&Incident::from_frame(&frame).unwrap(), &incident);
            let load = frame.payload().require("load avg").unwrap().as_f32().unwrap();
            prop_assert_eq!(load.to_bits(), incident.load.to_bits());
        }
    }
}
