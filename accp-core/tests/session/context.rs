use accp_core::session::*;

use crate::harness::*;

#[test]
fn the_context_only_grows_between_checkpoints() {
    let mut harness = Harness::new();
    let (mut before, mut checkpoints) = (String::new(), 0);
    for step in 0..200 {
        match step % 5 {
            0 => harness.set("count", &step.to_string(), Tier::Hot, None),
            1 if step % 25 == 1 => harness.say("system", &format!("Rule {step}")),
            2 => {
                _ = harness
                    .hear("@a>req:tool{args:{}|tool:t}")
                    .and(harness.hear("@a>req:tool{args:{}|tool:u}"))
                    .unwrap()
            }
            3 => {
                _ = harness
                    .hear("@a>done:tool{res:1|tool:u}")
                    .and(harness.hear("@a>done:tool{res:2|tool:t}"))
                    .unwrap()
            }
            _ => harness.say("assistant", "Still working on it."),
        }
        let context = harness.context();
        assert!(
            context.starts_with(&before) || harness.session.status().checkpoints > checkpoints,
            "{step}"
        );
        (before, checkpoints) = (context, harness.session.status().checkpoints);
    }
    assert!(checkpoints > 5);
}

#[test]
fn pins_come_first_and_a_late_one_moves_at_the_next_checkpoint() {
    let mut harness = Harness::new();
    harness.say("system", "Be brief.");
    harness.say("user", "Hello there");
    harness.say("system", "Be brief.");
    harness
        .call(|session, loan| {
            session
                .decode(loan.pinning(), b"@a>done:note{v:1}[mid:p,seq:4,ts:0]")
                .map(drop)
        })
        .unwrap();
    let contents = |harness: &mut Harness| {
        harness
            .shown()
            .into_iter()
            .map(|shown| shown.content)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        contents(&mut harness),
        ["Be brief.", "Hello there", "@a>done:note{v:1}"]
    );
    harness.checkpoint();
    assert_eq!(
        contents(&mut harness),
        [
            "Be brief.",
            "@a>done:note{v:1}",
            r#"$warm.ckpt_1 user: "Hello there""#
        ]
    );
    assert_eq!(
        harness
            .shown()
            .iter()
            .map(|shown| shown.role)
            .collect::<Vec<_>>(),
        [Role::System, Role::User, Role::User]
    );
}

#[test]
fn parallel_results_show_which_call_they_answer() {
    let mut harness = Harness::new();
    harness
        .decode("@a>req:tool{args:{city:Oslo}|tool:weather}[mid:x,seq:1,ts:0,cid:toolu_1]")
        .unwrap();
    harness
        .decode("@a>req:tool{args:{city:Rome}|tool:weather}[mid:y,seq:2,ts:0,cid:toolu_1]")
        .unwrap();
    harness
        .hear_with(
            "@b>done:tool{res:{sky:clear}|tool:weather}",
            ",aid:y,cid:toolu_1",
        )
        .unwrap();
    harness
        .hear_with("@b>fail:error{code:E4002}", ",aid:x")
        .unwrap();
    assert_eq!(
        harness.context(),
        "@a>req:tool{args:{city:Oslo}|tool:weather}\n@a>req:tool{args:{city:Rome}|tool:weather} call #2\n\
         @b>done:tool{res:{sky:clear}|tool:weather} answers call #2\n@b>fail:error{code:E4002} answers call #1\n"
    );
    let shown = harness.shown();
    let rows: Vec<_> = shown
        .iter()
        .map(|shown| {
            (
                shown.role,
                shown.call_id.as_deref().unwrap(),
                shown.is_error,
            )
        })
        .collect();
    let (model, tool) = (Role::Assistant, Role::Tool);
    assert_eq!(
        rows,
        [
            (model, "toolu_1", false),
            (model, "call_2", false),
            (tool, "call_2", false),
            (tool, "toolu_1", true)
        ]
    );
    assert_eq!(
        (&*shown[0].content, &*shown[2].content),
        (r#"{"city":"Oslo"}"#, "{sky:clear}")
    );
}

#[test]
fn housekeeping_stays_out_and_a_stream_enters_once() {
    let mut harness = Harness::new();
    for frame in [
        "@a>sync:registry{hash:abc|version:2}",
        "@a>ping:x{}",
        "@a>pong:x{}",
        "@a>ack:x{}",
    ] {
        harness.hear(frame).unwrap();
    }
    harness
        .hear(r#"@a>stream:log{d:"\"c\""|idx:2|is_final:true|schema:ST}"#)
        .unwrap();
    harness
        .hear("@a>stream:log{d:a|idx:0|name:x|schema:ST}")
        .unwrap();
    harness
        .hear_with("@a>stream:log{d:{n:1}|idx:0|tot:2}", ",cid:other")
        .unwrap();
    assert_eq!(harness.context(), "");
    harness.hear("@a>stream:log{d:b|idx:1|schema:ST}").unwrap();
    harness
        .hear_with("@a>stream:log{d:two|idx:1|tot:2}", ",cid:other")
        .unwrap();
    assert_eq!(
        harness.context(),
        "@a>stream:log{d:\"ab\\\"c\\\"\"|name:x}\n@a>stream:log{d:[{n:1},two]}\n"
    );
    harness.checkpoint();
    assert_eq!(
        harness
            .get("$warm.ckpt_1")
            .unwrap()
            .as_array()
            .unwrap()
            .len(),
        9
    );
}

#[test]
fn chunks_past_a_missing_one_take_linear_work() {
    let reads = |count: u32| {
        let mut harness = Harness::new();
        for index in (0..2 * count).filter(|&index| index != count - 1) {
            harness
                .hear(&format!("@a>stream:log{{d:x|idx:{index}|tot:{count}}}"))
                .unwrap();
        }
        harness.session.store().reads
    };
    assert!(reads(400) < 5 * reads(100));
}
