//! The handshake, between peers whose registries are the same or differ.

use accp_core::adapter::Settings;
use accp_core::profile::{Chat, Plain};
use accp_core::{Dynamic, ErrorKind, Field, Intent, Registry, RegistryBuffer, Schema};

use crate::agent::{Agent, agent, agent_with, converse};

/// The schemas `SAME`, and `IR` with this default.
fn registry(default: &str) -> Registry<'static> {
    let buffer = Box::leak(Box::new(RegistryBuffer::<256>::new()));
    buffer
        .register(&Schema::new(
            "IR",
            &[Field::new("level").with_default(default)],
        ))
        .unwrap();
    buffer
        .register(&Schema::new(
            "SAME",
            &[Field::new("level").with_default("1")],
        ))
        .unwrap();
    buffer.registry()
}

fn started(name: &'static str, boot: u32, registry: Registry<'static>) -> Agent {
    let mut agent = agent_with(name, boot, registry, Settings::DEFAULT);
    agent.start();
    agent
}

fn under(code: &str) -> Plain<'_> {
    Plain::new(Intent::Req, code, Dynamic::Map(&[])).with_schema(code)
}

fn routes(agent: &Agent) -> Vec<&str> {
    agent
        .notes
        .heard
        .iter()
        .map(|heard| heard.split(' ').next().unwrap())
        .collect()
}

#[test]
fn equal_registries_take_one_frame_each() {
    let (mut left, mut right) = (
        started("a", 0, registry("low")),
        started("b", 0, registry("low")),
    );
    let hello = right.notes.sent.remove(0);
    assert!(hello.starts_with("@b>sync:registry{hash:") && hello.contains("|version:2}"));
    assert!(hello.contains(registry("low").hash().as_str()));
    left.receive(&hello);
    left.send(&under("IR"));
    assert_eq!(left.notes.sent.len(), 2);
    converse(&mut left, &mut right);
    assert_eq!(right.notes.heard, [r#"req:IR {"level":"low"}"#]);
}

#[test]
fn only_the_schema_that_differs_is_refused_even_before_the_handshake_is_over() {
    let (mut left, mut right) = (
        started("a", 0, registry("low")),
        started("b", 0, registry("high")),
    );
    left.send(&Chat::new("hi"));
    left.send(&under("IR"));
    left.send(&under("SAME"));
    converse(&mut left, &mut right);
    assert_eq!(routes(&right), ["done:chat", "req:SAME"]);
    assert_eq!(right.error_kinds(), [ErrorKind::RegistryMismatch]);
    assert!(
        left.notes.heard[0].contains("E1904"),
        "{:?}",
        left.notes.heard
    );
}

#[test]
fn a_peer_with_only_the_built_in_schemas_is_known_by_its_hash() {
    let (mut left, mut right) = (
        started("a", 0, Registry::BUILTIN),
        started("b", 0, registry("low")),
    );
    left.send(&Chat::new("hi"));
    right.send(&Chat::new("hi"));
    converse(&mut left, &mut right);
    assert_eq!([routes(&left), routes(&right)], [["done:chat"]; 2]);
}

#[test]
fn with_a_peer_that_does_not_answer_only_frames_without_a_schema_pass() {
    let mut agent = started("me", 0, Registry::BUILTIN);
    agent.said();
    let replies = agent.reply_to("@peer>sync:registry{hash:123456|version:2}[mid:1,seq:1,ts:0]");
    assert!(
        replies.len() == 1 && replies[0].starts_with("@me>sync:schemas{CH:"),
        "{replies:?}"
    );
    agent.receive("@peer>done:chat{content:hi|schema:CH}[mid:2,seq:2,ts:0]");
    agent.receive("@peer>req:plain{}[mid:3,seq:3,ts:0]");
    assert_eq!(
        (routes(&agent), agent.error_kinds()),
        (vec!["req:plain"], vec![ErrorKind::RegistryMismatch])
    );
}

#[test]
fn without_a_handshake_an_added_schema_passes_only_if_assumed() {
    for (assumes, heard) in [(false, 1), (true, 2)] {
        let mut settings = Settings::DEFAULT;
        settings.assumes_same_registry = assumes;
        let mut agent = agent_with("me", 0, registry("low"), settings);
        agent.receive("@peer>done:chat{content:hi|schema:CH}[mid:1,seq:1,ts:0]");
        agent.receive("@peer>req:x{schema:IR}[mid:2,seq:2,ts:0]");
        assert_eq!(agent.notes.heard.len(), heard);
    }
}

#[test]
fn a_lost_handshake_is_made_good_and_the_refused_frame_can_be_sent_again() {
    let (mut left, mut right) = (
        started("a", 0, registry("low")),
        started("b", 0, registry("low")),
    );
    left.notes.sent.clear();
    converse(&mut left, &mut right);
    left.send(&under("IR"));
    let frame = left.notes.sent[0].clone();
    converse(&mut left, &mut right);
    assert_eq!(right.error_kinds(), [ErrorKind::RegistryMismatch]);
    right.receive(&frame);
    assert_eq!(routes(&right), ["req:IR"]);
}

#[test]
fn a_peer_that_starts_again_with_another_registry_is_judged_afresh() {
    let (mut left, mut right) = (
        started("a", 0, registry("low")),
        started("b", 0, registry("low")),
    );
    converse(&mut left, &mut right);
    right = started("b", 1, registry("high"));
    converse(&mut left, &mut right);
    for agent in [&mut left, &mut right] {
        agent.send(&under("IR"));
        agent.send(&under("SAME"));
    }
    converse(&mut left, &mut right);
    assert_eq!(
        [routes(&left), routes(&right)],
        [["req:SAME", "fail:error"]; 2]
    );
}

#[test]
fn a_peer_that_answers_every_handshake_with_another_is_not_followed() {
    let mut agent = agent();
    let hash = Registry::BUILTIN.hash();
    let hello =
        |id| format!("@peer>sync:registry{{hash:{hash}|version:2}}[mid:{id},seq:{id},ts:0]");
    assert_eq!(
        [1, 2, 3].map(|id| agent.reply_to(&hello(id)).len()),
        [1, 0, 0]
    );
}
