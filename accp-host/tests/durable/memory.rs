//! A session takes at most three times the memory of a bare decode, and gives it back.

use accp_core::Codec;
use accp_host::session::DecodeOptions;
use accp_host::{Session, Workspace};
use accp_testkit::{CountingAllocator, memory_of};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn frame(route: &str, payload: &str, number: u32) -> Vec<u8> {
    format!("@a>{route}{{{payload}}}[mid:m{number},seq:{number},ts:0]").into()
}

/// Takes `large` in, shows it, and moves it to a checkpoint.
fn go_through(session: &mut Session, large: &[u8]) {
    for frame in [large, &frame("done:chat", "content:Done.", 2)] {
        session
            .decode_with(frame, &DecodeOptions::default(), |_, _| ())
            .unwrap();
        session.context().unwrap();
    }
    session.checkpoint().unwrap();
    assert_eq!(session.status().unwrap().checkpointed_messages, 2);
}

#[test]
fn a_frame_with_a_huge_tape_takes_at_most_three_bare_decodes() {
    for rows in [20_000, 27_000, 35_000] {
        let table = format!("v:[{{a{{b{{c{{d}}}}}}}}{}]", "|1".repeat(rows));
        let large = frame("done:x", &table, 1);
        let (bare, _) = memory_of(|| {
            Workspace::new()
                .decode(&Codec::new(), &large, |_| ())
                .unwrap()
        });
        let mut session = Session::new();
        let (peak, kept) = memory_of(|| go_through(&mut session, &large));
        println!("{rows} rows: {bare} bare, {peak} in a session, {kept} kept");
        assert!(peak <= 3 * bare && kept < 1 << 20);
    }
}

#[test]
fn an_idle_session_keeps_little_but_its_history() {
    let result = format!("res:{}end|tool:read", "some words ".repeat(100_000));
    let large = frame("done:tool", &result, 1);
    let mut session = Session::new();
    let (peak, kept) = memory_of(|| go_through(&mut session, &large));
    println!("{} bytes: {peak} in a session, {kept} kept", large.len());
    // The history is a vector, which may have doubled.
    let len = large.len() as isize;
    assert!(peak < 9 * len && kept < 2 * len + (64 << 10));
}
