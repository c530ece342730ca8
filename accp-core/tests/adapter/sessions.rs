//! The adapter on each kind of session.

use accp_core::adapter::{Adapter, Answer, Buffers, Harness, Hooked, Incoming, Outbox, Reply};
use accp_core::profile::ToolCall;
use accp_core::session::{
    BoundedStore, DenyColdReferences, EnvelopeSession, Hooks, Origin, Policy, Session,
};
use accp_core::session::{Loan, Settings, Tier};
use accp_core::{Codec, Error, ErrorKind, Node};
use accp_testkit::allocations_in;

use crate::agent::{Agent, call, lent};

type Bounded = BoundedStore<[u8; 16384]>;

fn open(store: Bounded, boot: u32) -> Session<Bounded> {
    Session::open(store, Settings::DEFAULT, Origin::BootCount(boot)).unwrap()
}

fn session() -> Session<Bounded> {
    open(BoundedStore::new([0; 16384]), 0)
}

#[test]
fn references_arrive_resolved_and_a_policy_can_deny() {
    struct NoCold(DenyColdReferences);
    impl Hooks for NoCold {
        fn policy(&mut self, index: usize) -> Option<&mut dyn Policy> {
            (index == 0).then_some(&mut self.0)
        }
    }
    let (mut session, mut nodes, mut scratch) = (session(), [Node::EMPTY; 256], [0; 4096]);
    session
        .set(
            Loan::new(Codec::new(), 0, &mut nodes, &mut scratch),
            "x",
            b"[1,2]",
            Tier::Warm,
            None,
        )
        .unwrap();
    let hooked = Hooked {
        session,
        hooks: NoCold(DenyColdReferences),
    };
    let mut agent = Agent::new(Adapter::new("me", hooked, Buffers::growing()));
    for (id, arguments, expected) in [
        ("1", "$warm.x", "res:[1,2]"),
        ("1", "$warm.x", "res:[1,2]"),
        ("2", "$warm.y", "E2001"),
        ("3", "$cold.x", "E5001"),
    ] {
        let replies = agent.reply_to(&call(id, "echo", arguments));
        assert!(replies[0].contains(expected), "{replies:?}");
    }
    assert_eq!(agent.notes.runs, 1);
}

#[test]
fn after_a_crash_a_stored_session_does_not_run_a_call_again() {
    let mut agent = Agent::new(Adapter::new("me", session(), lent(1024, 32768)));
    agent.receive(&call("1", "slow", "~"));
    let session = open(agent.adapter.into_session().into_store(), 1);
    let mut agent = Agent::new(Adapter::new("me", session, lent(1024, 32768)));
    assert!(agent.reply_to(&call("1", "slow", "~"))[0].contains("E3002"));
    assert_eq!(agent.notes.runs, 0);
}

#[test]
fn the_end_makes_the_checkpoints_that_were_put_off() {
    let mut session = session();
    session.settings_mut().defer_checkpoints = true;
    let mut agent = Agent::new(Adapter::new("me", session, Buffers::growing()));
    agent.receive(&call("1", "echo", "1"));
    assert_eq!(agent.adapter.session().status().deferred_messages, 2);
    agent.adapter.on_session_end(&mut agent.notes).unwrap();
    assert_eq!(agent.adapter.session().status().deferred_messages, 0);
}

#[test]
fn a_full_store_is_the_caller_s_error() {
    let mut agent = Agent::new(Adapter::new("me", session(), Buffers::growing()));
    let outcome = agent.adapter.receive(
        &mut agent.notes,
        (call("1", "echo", &"x".repeat(20_000)) + "\n").as_bytes(),
    );
    assert_eq!(
        (outcome.unwrap_err().kind(), agent.notes.runs),
        (ErrorKind::StorageFull, 0)
    );
}

#[test]
fn a_frame_too_large_for_fixed_buffers_is_refused_and_the_next_one_passes() {
    let mut agent = Agent::new(Adapter::new(
        "me",
        EnvelopeSession::<1, 8>::new(Origin::BootCount(0)),
        lent(64, 4096),
    ));
    for arguments in ["x".repeat(600), format!("[{}]", ["1"; 40].join(","))] {
        let replies = agent.reply_to(&call("1", "echo", &arguments));
        assert!(
            replies.len() == 1 && replies[0].contains("E1901"),
            "{replies:?}"
        );
    }
    assert!(agent.reply_to(&call("1", "echo", "1"))[0].contains("res:1"));
}

#[test]
fn lent_buffers_need_no_heap() {
    struct Counter(usize);
    impl Harness for Counter {
        fn on_message_out(&mut self, _: &[u8]) {
            self.0 += 1;
        }
        fn on_message_in(&mut self, _: &Incoming, _: &mut Outbox) -> Result<(), Error> {
            Ok(())
        }
        fn on_tool_call(&mut self, call: &ToolCall, reply: &mut Reply) -> Result<(), Error> {
            reply.answer(Answer::Result(call.arguments()?.into()))
        }
    }
    let stream = "@p>stream:x{d:a|idx:1|schema:ST}[mid:2,seq:2,ts:0]";
    let input = format!("{0}\n{0}\n{stream}\n@cut\n", call("1", "echo", "{a:[1]}"));
    let (mut counter, mut adapter) = (Counter(0), Adapter::new("me", session(), lent(1024, 32768)));
    let allocations = allocations_in(|| {
        adapter.on_session_start(&mut counter).unwrap();
        adapter.receive(&mut counter, input.as_bytes()).unwrap();
        adapter.on_session_end(&mut counter).unwrap();
    });
    assert_eq!((allocations, counter.0), (0, 5));
}
