use std::collections::HashSet;

use accp_core::session::*;
use accp_core::{Builder, Codec, Envelope, ErrorKind, Form, Header, Intent, Node};

use crate::harness::*;

const PING: &str = r#"{"agent_id":"a","intent":"ping","operation":"x","payload":{}}"#;

fn frame(agent: &str, id: &str, sequence: u64) -> String {
    format!("@{agent}>req:x{{}}[mid:{id},seq:{sequence},ts:0]")
}

#[test]
fn encoding_stamps_and_each_agent_counts_on_after_a_restart() {
    let mut harness = Harness::new();
    assert_eq!(
        harness.encode(PING, Stamp::NONE).unwrap(),
        "@a>ping:x{}[mid:0000000100000000,seq:1,ts:1000]"
    );
    let mut stamp = Stamp::reply_to(&Envelope::new("q", 1, 0));
    stamp.time_to_live = Some(5);
    let with_session = PING.replace(
        "{}}",
        r#"{},"envelope":{"session_id":"s","correlation_id":"old"}}"#,
    );
    assert!(
        harness
            .encode(&with_session, stamp)
            .unwrap()
            .ends_with("seq:2,ts:1000,cid:q,aid:q,sid:s,ttl:5]")
    );

    let mut reopened = Harness::over(MapStore::of(harness.records()), |_| {});
    assert!(
        reopened
            .encode(PING, Stamp::NONE)
            .unwrap()
            .contains("seq:3,")
    );
    assert!(
        reopened
            .encode(&PING.replace(r#""a""#, r#""b""#), Stamp::NONE)
            .unwrap()
            .contains("seq:1,")
    );
}

#[test]
fn ids_do_not_collide_across_a_million_messages_and_reboots() {
    let mut ids = HashSet::new();
    for boot in 0..4 {
        let mut session = EnvelopeSession::<1, 1>::new(Origin::BootCount(boot));
        for _ in 0..250_000 {
            let (mut nodes, mut scratch, mut out) = ([Node::EMPTY; 2], [0; 0], [0; 64]);
            let mut builder = Builder::new(&mut nodes, &mut scratch);
            builder.begin_map().end();
            let draft = builder
                .finish_frame(&Codec::new(), &Header::new("a", Intent::Ping, "x"))
                .unwrap();
            session
                .encode(draft, &Stamp::NONE, 0, Form::Canonical, &mut out)
                .unwrap();
            ids.insert(u64::from_str_radix(str::from_utf8(&out[16..32]).unwrap(), 16).unwrap());
        }
    }
    assert_eq!(ids.len(), 1_000_000);
}

#[test]
fn a_repeat_is_refused_within_its_senders_window() {
    let mut harness = Harness::with(|settings| settings.repeat_window = 2);
    harness.decode(&frame("a", "one", 1)).unwrap();
    harness.decode(&frame("a", "two", 2)).unwrap();
    for (sequence, id) in (1..).zip(["one", "two", "three"]) {
        harness.decode(&frame("b", id, sequence)).unwrap();
    }
    assert_eq!(code(harness.decode(&frame("a", "one", 1))), "E3002");
    harness.decode(&frame("a", "three", 3)).unwrap();
    harness.decode(&frame("a", "one", 1)).unwrap();
}

#[test]
fn expiry_needs_both_clocks_and_a_time_to_live() {
    let mut harness = Harness::new();
    assert_eq!(
        code(harness.decode("@a>req:x{}[mid:a,seq:1,ts:900,ttl:99]")),
        "E3001"
    );
    harness
        .decode("@a>req:x{}[mid:a,seq:1,ts:900,ttl:100]")
        .unwrap();
    harness
        .decode("@a>req:x{}[mid:b,seq:2,ts:0,ttl:1]")
        .unwrap();
    harness
        .decode("@a>req:x{}[mid:c,seq:3,ts:1,ttl:0]")
        .unwrap();
    harness
        .decode("@a>req:x{}[mid:d,seq:4,ts:5,ttl:18446744073709551615]")
        .unwrap();
    harness.now = 0;
    harness
        .decode("@a>req:x{}[mid:e,seq:5,ts:1,ttl:1]")
        .unwrap();
    assert_eq!(
        harness.decode("@a>req:x{}").unwrap_err().kind(),
        ErrorKind::MissingEnvelope
    );
}

#[test]
fn gaps_are_reported_once_and_a_restart_is_not_one() {
    let mut harness = Harness::new();
    let gaps: Vec<_> = ([1, 4, 2, 3, 5, 1, 3, u64::MAX].into_iter().enumerate())
        .map(|(id, sequence)| {
            harness
                .decode(&frame("a", &format!("m{id}"), sequence))
                .unwrap()
                .1
        })
        .map(|gap| gap.map(|gap| (gap.first, gap.count)))
        .collect();
    assert_eq!(
        gaps,
        [
            None,
            Some((2, 2)),
            None,
            None,
            None,
            None,
            Some((2, 1)),
            Some((4, u64::MAX - 4))
        ]
    );
}

#[test]
fn an_envelope_session_forgets_the_sender_it_heard_from_longest_ago() {
    let mut session = EnvelopeSession::<2, 2>::new(Origin::BootCount(0));
    let mut accept = |agent, id| {
        session
            .accept(
                &Header::new(agent, Intent::Req, "x").with_envelope(Envelope::new(id, 1, 0)),
                0,
            )
            .is_ok()
    };
    assert!(accept("a", "1") && accept("b", "1") && accept("a", "2") && accept("c", "1"));
    assert!(!accept("a", "1") && !accept("c", "1"));
    assert!(accept("a", "3") && accept("a", "1") && accept("b", "1"));
}

#[test]
fn a_refused_frame_changes_nothing() {
    let mut harness = Harness::with(|settings| settings.audit = Audit::Off);
    harness.plugs.policies.push(Box::new(DenyColdReferences));
    harness.decode(&frame("a", "one", 1)).unwrap();
    let before = harness.records();
    for (payload, expected) in [
        ("v:$warm.late", "E2001"),
        ("v:$cold.x", "E5001"),
        ("v:", "E1001"),
    ] {
        assert_eq!(
            code(harness.decode(&format!("@a>req:x{{{payload}}}[mid:two,seq:9,ts:0]"))),
            expected
        );
        assert_eq!(harness.records(), before);
    }
    harness.set("late", "1", Tier::Warm, None);
    assert_eq!(
        harness
            .decode("@a>req:x{v:$warm.late}[mid:two,seq:2,ts:0]")
            .unwrap()
            .1,
        None
    );
}

#[test]
fn an_id_is_not_a_repeat_of_another_with_its_hash() {
    let frame = |id: &str| format!("@a>req:x{{}}[mid:{id},seq:1,ts:0]");
    let [mut first, second] = ["one", "two"].map(|id| {
        let mut harness = Harness::new();
        harness.decode(&frame(id)).unwrap();
        harness.records()
    });
    // What is known of `one` goes under the key of `two`.
    let seen = |records: &Records| *records.keys().find(|key| key.table == 13).unwrap();
    let record = first.remove(&seen(&first)).unwrap();
    first.insert(seen(&second), record);
    let mut harness = Harness::over(MapStore::of(first), |_| {});
    harness.decode(&frame("two")).unwrap();
    assert_eq!(code(harness.decode(&frame("two"))), "E3002");
}
