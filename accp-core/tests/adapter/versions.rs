//! The handshake, when a registry holds several versions of a code.

use accp_core::adapter::{Adapter, Buffers, Settings};
use accp_core::profile::Plain;
use accp_core::session::{self, BoundedStore, Loan, Origin, Session, Tier};
use accp_core::{Codec, Dynamic, ErrorKind, Field, Intent, Node, Registry, RegistryBuffer, Schema};

use crate::agent::{Agent, agent_with, converse};

/// Versions of `TM` that differ in their default, newest first. `OT` has the same ones.
fn registry(defaults: &[&str]) -> Registry<'static> {
    let buffer = Box::leak(Box::new(RegistryBuffer::<512>::new()));
    for code in ["OT", "TM"] {
        for (place, default) in defaults.iter().enumerate() {
            let fields = [Field::new("mode").with_default(default)];
            let schema = Schema::new(code, &fields);
            match place {
                0 => buffer.register(&schema).unwrap(),
                _ => buffer.register_older(&schema).unwrap(),
            }
        }
    }
    buffer.registry()
}

fn started(name: &'static str, boot: u32, defaults: &[&str]) -> Agent {
    let mut agent = agent_with(name, boot, registry(defaults), Settings::DEFAULT);
    agent.start();
    agent
}

/// Sends `mode` both ways, and asserts that it arrives.
#[track_caller]
fn exchange(left: &mut Agent, right: &mut Agent, mode: &str) {
    let payload = [("mode", Dynamic::Text(mode))];
    let message = Plain::new(Intent::Req, "set", Dynamic::Map(&payload)).with_schema("TM");
    left.send(&message);
    right.send(&message);
    converse(left, right);
    let expected = format!(r#"req:set {{"mode":"{mode}"}}"#);
    for agent in [left, right] {
        assert_eq!(std::mem::take(&mut agent.notes.heard), [&*expected]);
    }
}

fn default_in_use(agent: &Agent) -> Option<&'static str> {
    agent
        .adapter
        .registry()
        .schema("TM")?
        .fields()
        .next()?
        .default
}

#[test]
fn each_link_uses_the_version_that_its_peer_has() {
    let peers: [(&[&str], &str); 4] = [
        (&["a"], "a"),
        (&["b"], "b"),
        (&["c"], "c"),
        (&["b", "a"], "b"),
    ];
    for (versions, expected) in peers {
        let mut gateway = started("gateway", 0, &["c", "b", "a"]);
        let mut device = started("device", 0, versions);
        converse(&mut gateway, &mut device);
        assert_eq!(default_in_use(&gateway), Some(expected));
        for mode in ["a", "b", "c"] {
            exchange(&mut gateway, &mut device, mode);
        }
    }
}

/// Release 0.1.0 opens so, and sends at once.
#[test]
fn an_old_device_need_not_wait_for_the_handshake() {
    let old = registry(&["a"]);
    let (all, own) = (old.hash(), old.schema("TM").unwrap().hash());
    let mut gateway = started("gateway", 0, &["b", "a"]);
    gateway.receive(&format!(
        "@d>sync:registry{{hash:{all}|version:2}}[mid:1,seq:1,ts:0]"
    ));
    gateway.said();
    let replies = gateway.reply_to(&format!("@d>sync:schemas{{TM:{own}}}[mid:2,seq:2,ts:0]"));
    assert!(
        replies.len() == 1 && replies[0].contains(own.as_str()),
        "{replies:?}"
    );
    gateway.receive("@d>req:set{schema:TM}[mid:3,seq:3,ts:0]");
    gateway.receive("@d>req:set{schema:OT}[mid:4,seq:4,ts:0]");
    assert_eq!(gateway.notes.heard, [r#"req:set {"mode":"a"}"#]);
    assert_eq!(gateway.error_kinds(), [ErrorKind::RegistryMismatch]);
}

/// A frame with a reference is read a second time, from the history.
#[test]
fn a_session_records_the_version_that_was_picked() {
    let store = BoundedStore::new([0; 16384]);
    let mut session =
        Session::open(store, session::Settings::DEFAULT, Origin::BootCount(0)).unwrap();
    let (mut nodes, mut scratch) = ([Node::EMPTY; 256], [0; 4096]);
    let loan = Loan::new(Codec::new(), 0, &mut nodes, &mut scratch);
    session.set(loan, "x", b"7", Tier::Warm, None).unwrap();
    let codec = Codec::new().with_registry(registry(&["b", "a"]));
    let mut gateway = Agent::new(Adapter::new("g", session, Buffers::growing()).with_codec(codec));

    let old = registry(&["a"]).schema("TM").unwrap().hash();
    gateway.receive(&format!("@d>sync:schemas{{TM:{old}}}[mid:1,seq:1,ts:0]"));
    gateway.receive("@d>req:set{level:$warm.x|schema:TM}[mid:2,seq:2,ts:0]");
    assert_eq!(gateway.notes.heard, [r#"req:set {"level":7,"mode":"a"}"#]);
}

#[test]
fn a_device_that_is_upgraded_or_rolled_back_is_followed() {
    let mut gateway = started("gateway", 0, &["c", "b", "a"]);
    for (boot, version) in (0..).zip(["a", "a", "b", "c", "a"]) {
        let mut device = started("device", boot, &[version]);
        converse(&mut gateway, &mut device);
        for mode in ["a", "b", "c"] {
            exchange(&mut gateway, &mut device, mode);
        }
    }
    gateway.adapter.on_session_end(&mut gateway.notes).unwrap();
    assert_eq!(default_in_use(&gateway), Some("c"));
}

#[test]
fn a_lost_announcement_is_made_good() {
    let mut gateway = started("gateway", 0, &["b", "a"]);
    let mut device = started("device", 0, &["a"]);
    let picked = registry(&["a"]).schema("TM").unwrap().hash();
    for _ in 0..3 {
        let (down, up) = (
            std::mem::take(&mut gateway.notes.sent),
            std::mem::take(&mut device.notes.sent),
        );
        let kept = down.iter().filter(|frame| !frame.contains(picked.as_str()));
        kept.for_each(|frame| device.receive(frame));
        up.iter().for_each(|frame| gateway.receive(frame));
    }
    gateway.send(&Plain::new(Intent::Req, "set", Dynamic::Map(&[])).with_schema("TM"));
    converse(&mut gateway, &mut device);
    assert_eq!(device.error_kinds(), [ErrorKind::RegistryMismatch]);
    gateway.notes.heard.clear();
    exchange(&mut gateway, &mut device, "b");
}

#[test]
fn peers_with_no_version_to_agree_on_refuse_and_come_to_rest() {
    for theirs in [&["x"][..], &["a", "b"]] {
        let (mut left, mut right) = (started("l", 0, &["b", "a"]), started("r", 0, theirs));
        converse(&mut left, &mut right);
        left.send(&Plain::new(Intent::Req, "set", Dynamic::Map(&[])).with_schema("TM"));
        converse(&mut left, &mut right);
        assert_eq!(right.error_kinds(), [ErrorKind::RegistryMismatch]);
    }
}

#[test]
fn an_older_version_follows_its_newer_one() {
    let mut buffer = RegistryBuffer::<64>::new();
    let fields = [Field::new("mode").with_default("a")];
    let kind = |outcome: Result<(), accp_core::Error>| outcome.unwrap_err().kind();
    assert_eq!(
        kind(buffer.register_older(&Schema::new("TM", &fields))),
        ErrorKind::OutOfOrder
    );
    assert_eq!(
        kind(buffer.register_older(&Schema::new("TX", &fields))),
        ErrorKind::InvalidSchema
    );
}
