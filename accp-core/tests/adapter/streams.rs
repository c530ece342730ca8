//! Streams through the adapter.

use accp_core::adapter::{Adapter, Settings};
use accp_core::session::{EnvelopeSession, Origin};
use accp_core::{ErrorKind, Registry};

use crate::agent::{Agent, agent, agent_with, lent};

fn chunk(stream: &str, index: u32, data: &str) -> String {
    format!(
        "@peer>stream:x{{d:{data}|idx:{index}|schema:ST|tot:2}}[mid:{stream}{index}{data:.3},seq:1,ts:0,cid:{stream}]"
    )
}

#[test]
fn a_correlation_id_serves_one_stream_after_another() {
    let mut agent = agent();
    [(1, "b"), (0, "a"), (0, "c"), (1, "d")]
        .iter()
        .for_each(|&(index, data)| agent.receive(&chunk("s", index, data)));
    assert_eq!(agent.notes.heard, ["ab", "cd"]);
}

#[test]
fn a_conflict_is_told_to_both_sides() {
    let mut agent = agent();
    agent.receive(&chunk("s", 0, "a"));
    assert!(agent.reply_to(&chunk("s", 0, "b"))[0].contains("E1903"));
    agent.receive(&chunk("s", 1, "c"));
    assert_eq!(
        (agent.notes.heard.len(), agent.error_kinds()),
        (0, vec![ErrorKind::ConflictingChunk])
    );
}

#[test]
fn a_missing_chunk_is_reported_after_a_silence_or_at_the_end() {
    let mut agent = agent();
    for (now, stream) in [(1000, "s"), (1300, "t")] {
        agent.notes.now = now;
        assert_eq!(agent.reply_to(&chunk(stream, 1, "b")), [""; 0]);
    }
    agent.notes.now = 1301;
    agent.adapter.receive(&mut agent.notes, &[]).unwrap();
    agent.adapter.on_session_end(&mut agent.notes).unwrap();
    let words = "@me>fail:error{code:E3001|msg:a stream was given up with a chunk missing";
    assert_eq!(
        agent.said(),
        [
            format!(
                "{words}: `chunk 0 of s` (it was silent for too long)|retry:true|schema:ER}}[cid:s]"
            ),
            format!("{words}: `chunk 0 of t` (the session ended)|retry:true|schema:ER}}[cid:t]"),
        ]
    );
}

#[test]
fn a_stalled_stream_makes_way_and_one_that_cannot_fit_is_refused() {
    let session = EnvelopeSession::<1, 8>::new(Origin::BootCount(0));
    let (mut agent, long) = (
        Agent::new(Adapter::new("me", session, lent(128, 4096))),
        "x".repeat(400),
    );
    agent.receive(&chunk("stalled", 0, &long));
    agent.receive(&chunk("s", 0, &long));
    agent.receive(&chunk("s", 1, "y"));
    assert_eq!(agent.notes.heard, [format!("{long}y")]);
    (0..2).for_each(|index| agent.receive(&chunk("big", index, &long)));
    assert_eq!(
        agent.error_kinds(),
        [ErrorKind::MissingChunk, ErrorKind::StorageFull]
    );
}

#[test]
fn chunks_can_be_had_as_they_come() {
    let mut settings = Settings::DEFAULT;
    settings.reassembles_streams = false;
    let mut agent = agent_with("me", 0, Registry::BUILTIN, settings);
    agent.receive(&chunk("s", 1, "b"));
    assert!(agent.notes.heard[0].starts_with(r#"stream:x {"data":"b""#));
}
