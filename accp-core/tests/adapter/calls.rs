//! Tool calls: answers, late answers and repeats.

use accp_core::adapter::{Adapter, Answer, Settings};
use accp_core::session::{EnvelopeSession, Origin};
use accp_core::{Dynamic, ErrorKind, Registry};

use crate::agent::{Agent, agent, agent_with, call, lent};

#[test]
fn a_call_gets_its_result_or_its_error() {
    for (tool, answer) in [
        ("echo", "done:tool{res:{a:1}|schema:TC|tool:echo}"),
        ("silent", "done:tool{res:~|schema:TC|tool:silent}"),
        (
            "absent",
            "fail:error{code:E4001|msg:unknown tool: `absent`|schema:ER}",
        ),
        (
            "broken",
            "fail:error{code:E4002|msg:web_search timed out|retry:true|schema:ER}",
        ),
        (
            "long",
            "fail:error{code:E4002|msg:a required field is missing: `len`|retry:true|schema:ER}",
        ),
    ] {
        assert_eq!(
            agent().reply_to(&call("m", tool, "{a:1}")),
            [format!("@me>{answer}[cid:m,aid:m]")]
        );
    }
}

#[test]
fn a_repeat_gets_the_same_answer_and_does_not_run() {
    let mut agent = agent();
    [call("1", "echo", "1"), call("2", "broken", "2")]
        .iter()
        .cycle()
        .take(4)
        .for_each(|call| agent.receive(call));
    assert_eq!(agent.notes.sent[..2], agent.notes.sent[2..]);
    assert_eq!(agent.notes.runs, 2);
}

#[test]
fn another_call_under_the_same_id_does_not_get_the_old_result() {
    let mut agent = agent();
    agent.reply_to(&call("1", "echo", "1"));
    assert!(agent.reply_to(&call("1", "echo", "2"))[0].contains("E3002"));
    assert!(
        agent.reply_to(&call("1", "echo", "2").replace("@peer", "@other"))[0].contains("res:2")
    );
}

#[test]
fn past_the_window_a_repeat_is_refused_and_does_not_run() {
    let mut settings = Settings::DEFAULT;
    settings.remembered_calls = 2;
    let mut agent = agent_with("me", 0, Registry::BUILTIN, settings);
    ["1", "2", "3"]
        .iter()
        .for_each(|id| drop(agent.reply_to(&call(id, "echo", id))));
    assert!(agent.reply_to(&call("2", "echo", "2"))[0].contains("res:2"));
    assert!(agent.reply_to(&call("1", "echo", "1"))[0].contains("E3002"));
    assert_eq!(agent.notes.runs, 3);
}

#[test]
fn calls_are_answered_later_in_any_order_and_once() {
    let mut agent = agent();
    ["1", "2", "1", "3"]
        .iter()
        .for_each(|id| agent.receive(&call(id, "slow", "~")));
    let [first, second, _] = agent.notes.waiting[..] else {
        panic!("three calls wait")
    };
    let mut answer = |id, value| {
        agent
            .adapter
            .answer(&mut agent.notes, id, Answer::Result(value))
            .map_err(|e| e.kind())
    };
    assert_eq!(
        answer(second, Dynamic::F64(f64::NAN)),
        Err(ErrorKind::NotFinite)
    );
    assert_eq!(
        (answer(second, "b".into()), answer(first, "a".into())),
        (Ok(()), Ok(()))
    );
    assert_eq!(answer(first, "again".into()), Err(ErrorKind::OutOfOrder));
    agent.adapter.on_session_end(&mut agent.notes).unwrap();
    assert_eq!(
        agent.said(),
        [
            "@me>done:tool{res:b|schema:TC|tool:slow}[cid:2,aid:2]",
            "@me>done:tool{res:a|schema:TC|tool:slow}[cid:1,aid:1]",
            "@me>fail:error{code:E4002|msg:the session ended before the tool answered|retry:true|schema:ER}[cid:3,aid:3]",
        ]
    );
}

#[test]
fn a_call_that_cannot_be_remembered_does_not_run() {
    let mut settings = Settings::DEFAULT;
    settings.max_open_calls = 1;
    let mut agent = agent_with("me", 0, Registry::BUILTIN, settings);
    agent.receive(&call("1", "slow", "~"));
    assert!(agent.reply_to(&call("2", "echo", "~"))[0].contains("E1901"));
    assert_eq!(agent.notes.runs, 1);
}

#[test]
fn fixed_buffers_bound_results_and_growing_ones_do_not() {
    let mut buffers = lent(128, 4096);
    buffers.calls = vec![0; 300].leak();
    let mut small = Agent::new(Adapter::new(
        "me",
        EnvelopeSession::<1, 8>::new(Origin::BootCount(0)),
        buffers,
    ));
    assert!(small.reply_to(&call("1", "long", "{len:5000}"))[0].contains("E4002"));
    assert!(small.reply_to(&call("2", "long", "{len:400}"))[0].contains(&"x".repeat(400)));
    assert!(small.reply_to(&call("2", "long", "{len:400}"))[0].contains("too large to keep"));
    assert_eq!(small.notes.runs, 2);

    let many = format!("[{}]", [r#""a\n""#; 20_000].join(","));
    assert!(agent().reply_to(&call("1", "echo", &many))[0].contains(&many));
}
