//! Sessions in fixed buffers, with no allocation and no clock.

use core::fmt::Write;

use accp_core::session::*;
use accp_core::{Builder, Codec, ErrorKind, Form, Header, Intent, Node};
use accp_testkit::{CountingAllocator, allocations_in};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn call(number: u32) -> heapless::String<128> {
    let mut frame = heapless::String::new();
    write!(
        frame,
        "@hub>req:tool{{args:{{probe:P-{number:04}}}|tool:read}}[mid:m{number},seq:{number},ts:0]"
    )
    .unwrap();
    frame
}

fn reply<'b>(nodes: &'b mut [Node], scratch: &'b mut [u8]) -> accp_core::Draft<'b> {
    let mut builder = Builder::new(nodes, scratch);
    builder
        .begin_map()
        .key("tool_name")
        .text("read")
        .key("result")
        .integer(21)
        .end();
    builder
        .finish_frame(&Codec::new(), &Header::new("edge", Intent::Done, "tool"))
        .unwrap()
}

#[test]
fn a_whole_session_runs_until_its_store_is_full() {
    let allocations = allocations_in(|| {
        let mut settings = Settings::DEFAULT;
        (
            settings.checkpoint_tokens,
            settings.summary_tokens,
            settings.rollup_tokens,
        ) = (100, 64, 64);
        settings.audit = Audit::Last(4);
        let mut session = Session::open(
            BoundedStore::new([0; 16 << 10]),
            settings,
            Origin::BootCount(1),
        )
        .unwrap();
        let (mut nodes, mut scratch, mut out) = ([Node::EMPTY; 512], [0; 32 << 10], [0; 2048]);
        let mut deny = DenyColdReferences;
        let mut policies: [&mut dyn Policy; 1] = [&mut deny];
        macro_rules! loan {
            () => {
                Loan::new(Codec::new(), 0, &mut nodes, &mut scratch).with_hooks(&mut policies)
            };
        }
        session
            .set(loan!(), "unit", b"celsius", Tier::Hot, None)
            .unwrap();
        let received = session
            .decode(loan!(), b"@hub>req:x{unit:$hot.unit}[mid:u,seq:0,ts:0]")
            .unwrap();
        assert_eq!(
            received.frame.payload().require("unit").unwrap().as_str(),
            Ok("celsius")
        );

        let full = (1..).find_map(|number| {
            let (mut reply_nodes, mut reply_scratch) = ([Node::EMPTY; 8], [0; 32]);
            let draft = reply(&mut reply_nodes, &mut reply_scratch);
            let decoded = session.decode(loan!(), call(number).as_bytes()).map(drop);
            decoded
                .and_then(|()| {
                    session.encode(loan!(), draft, &Stamp::NONE, Form::Canonical, &mut out)
                })
                .err()
        });
        assert_eq!(full.unwrap().kind(), ErrorKind::StorageFull);

        let status = session.status();
        assert!(status.messages > 40 && status.blocks > status.checkpoints);
        let len = session.context(loan!(), &mut out).unwrap();
        let context = str::from_utf8(&out[..len]).unwrap();
        assert!(context.starts_with("$cold.ckpt_index ") && context.contains("\n$warm.ckpt_"));
        assert!(
            session
                .audit_entry(loan!(), status.audit_entries)
                .unwrap()
                .is_some()
        );
        assert_eq!(
            session
                .message(loan!(), 2)
                .unwrap()
                .envelope()
                .unwrap()
                .msg_id,
            "m1"
        );
        let mut recall = Recall::new("$warm.ckpt_1");
        recall.path = "/1/payload/arguments/probe";
        let loan = Loan::new(Codec::new(), 0, &mut nodes, &mut scratch);
        assert_eq!(
            session.recall(loan, &recall, &mut out).unwrap().content,
            "P-0001"
        );
    });
    assert_eq!(allocations, 0);
}

#[test]
fn an_envelope_session_answers_100_000_calls_across_a_reboot() {
    assert!(size_of::<EnvelopeSession>() < 1280);
    let allocations = allocations_in(|| {
        let mut hub = EnvelopeSession::<1, 64>::new(Origin::BootCount(0));
        for boot in 0..2 {
            let mut edge: EnvelopeSession = EnvelopeSession::new(Origin::BootCount(boot));
            for number in boot * 50_000 + 1..=(boot + 1) * 50_000 {
                let (request, mut nodes, mut scratch, mut out) =
                    (call(number), [Node::EMPTY; 24], [0; 32], [0; 128]);
                let header = Codec::new()
                    .decode(request.as_bytes(), &mut nodes, &mut [])
                    .unwrap()
                    .header();
                assert_eq!(edge.accept(&header, 0), Ok(None));
                assert_eq!(
                    edge.accept(&header, 0).unwrap_err().kind(),
                    ErrorKind::Duplicate
                );
                let stamp = Stamp::reply_to(&header.envelope.unwrap());
                let len = edge
                    .encode(
                        reply(&mut nodes, &mut scratch),
                        &stamp,
                        0,
                        Form::Canonical,
                        &mut out,
                    )
                    .unwrap();
                let answer = Codec::new()
                    .decode(&out[..len], &mut nodes, &mut [])
                    .unwrap()
                    .header();
                assert_eq!(
                    (
                        hub.accept(&answer, 0),
                        answer.envelope.unwrap().causation_id
                    ),
                    (Ok(None), stamp.causation_id)
                );
            }
        }
    });
    assert_eq!(allocations, 0);
}
