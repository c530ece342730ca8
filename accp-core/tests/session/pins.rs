//! Pins: the latest word comes last, they are bounded, and a host can take one away.

use accp_core::session::*;

use crate::harness::*;

fn prompts(harness: &mut Harness) -> Vec<String> {
    let pinned = harness
        .shown()
        .into_iter()
        .filter(|shown| shown.kind == MessageKind::Pinned);
    pinned.map(|shown| shown.content).collect()
}

#[test]
fn prompts_that_are_sent_again_together_stay_where_they_are() {
    let mut harness = Harness::new();
    for number in 0..20 {
        harness.say("system", "Be brief.");
        harness.say("developer", "Answer in Dutch.");
        harness.round(number);
        assert_eq!(prompts(&mut harness), ["Be brief.", "Answer in Dutch."]);
        assert_eq!(harness.shown()[1].content, "Answer in Dutch.");
    }
    harness.say("system", "Be brief.");
    assert_eq!(prompts(&mut harness), ["Answer in Dutch.", "Be brief."]);
}

#[test]
fn a_prompt_with_the_time_in_it_is_bounded_and_the_others_stay() {
    let rules = |topic: &str| -> String {
        ('a'..='z')
            .map(|letter| format!("{topic} {letter}{letter} goes to {letter}{topic}. "))
            .collect()
    };
    let mut harness = Harness::new();
    harness.say("system", &rules("mail"));
    harness.say("system", &rules("freight"));
    for minute in 0..200 {
        let day = ["Monday", "Tuesday", "Wednesday"][minute % 3];
        harness.say(
            "system",
            &format!("It is {day}, 10:{minute}. {}", rules("post")),
        );
        harness.say("user", "And now?");
    }
    let prompts = prompts(&mut harness);
    assert_eq!(prompts[..2], [rules("mail"), rules("freight")]);
    assert!(
        prompts.last().unwrap().contains("10:199") && prompts.len() < 12,
        "{}",
        prompts.len()
    );
}

#[test]
fn prompts_that_all_differ_are_bounded_too_but_what_the_host_pins_stays() {
    let mut harness = Harness::with(|settings| settings.pin_tokens = 0);
    harness.say("system", "First.");
    let frame = b"@a>done:note{v:1}[mid:p,seq:4,ts:0]";
    harness
        .call(|session, loan| session.decode(loan.pinning(), frame).map(drop))
        .unwrap();
    harness.say("system", "A second one, about apples and pears.");
    harness.say("system", "The third has only to do with ships.");
    assert_eq!(
        prompts(&mut harness),
        [
            "First.",
            "@a>done:note{v:1}",
            "The third has only to do with ships."
        ]
    );
}

#[test]
fn a_host_replaces_a_pin() {
    let mut harness = Harness::new();
    harness.say("system", "Old.");
    harness.say("user", "Hello");
    harness.say("system", "New.");
    let unpinned = [1, 1, 2, 9].map(|number| {
        harness
            .call(|session, loan| session.unpin(loan, number))
            .unwrap()
    });
    assert_eq!(unpinned, [true, false, false, false]);
    let mut pinned = Vec::new();
    harness
        .call(|session, loan| session.pins(loan, &mut |number| pinned.push(number)))
        .unwrap();
    assert_eq!(pinned, [3]);
    assert_eq!(harness.shown()[0].content, "New.");
    assert_eq!(harness.message(1)["payload"]["content"], "Old.");
}

#[test]
fn a_pin_is_not_dropped_for_another_with_its_hash() {
    let derived = Key { table: 19, id: 0 };
    // The head has one word, and a pin's hash is its fourth.
    let hash = 32..40;
    let [mut first, second] = ["Read only.", "Write freely."].map(|prompt| {
        let mut harness = Harness::new();
        harness.say("system", prompt);
        harness.records()
    });
    first.get_mut(&derived).unwrap()[hash.clone()].copy_from_slice(&second[&derived][hash]);
    let mut harness = Harness::over(MapStore::of(first), |_| {});
    harness.say("system", "Write freely.");
    assert_eq!(prompts(&mut harness), ["Read only.", "Write freely."]);
}
