//! The user's words outlast checkpoints, in their order and within their budget.

use accp_core::session::Tokenizer;
use serde_json::json;

use crate::harness::*;

#[test]
fn the_first_request_rules_and_the_current_request_outlast_any_talk() {
    let mut harness = Harness::with(|settings| settings.user_tokens = 400);
    harness.say("user", "Plan the move to the new warehouse.");
    for number in 0..150 {
        harness.round(number);
        match number {
            20 => harness.say("user", "From now on, write dates as day, month, year."),
            40 => harness.say("user", "Schreib NIEMALS an den Vermieter."),
            _ => {}
        }
    }
    harness.say("user", "Book the lorries.");
    (0..40).for_each(|number| {
        harness.use_tool("read", json!({"page": number}), json!("word ".repeat(200)))
    });
    let context = harness.context();
    let places = [
        "Plan the move",
        "write dates as",
        "an den Vermieter",
        "Book the lorries",
    ]
    .map(|words| context.find(words));
    assert!(places[0].is_some() && places.is_sorted(), "{context}");
    assert!(context.contains("… | user: ") && !context.contains("parcel PK00010 is"));
    assert!(Tokenizer::Claude.estimate(&context) < 3000);
}

#[test]
fn an_answer_keeps_its_question_wherever_the_checkpoint_falls() {
    let offer = "I can rebook you on the 7:10 train for 48 euros more, with no refund. Shall I?";
    for length in [0, 3000] {
        let mut harness = Harness::new();
        harness.say(
            "assistant",
            &format!("{}{offer}", "Some thoughts. ".repeat(length)),
        );
        harness.checkpoint();
        harness.say("user", "Yes.");
        assert!(harness.context().contains(offer));
        for number in 0..30 {
            harness.use_tool("read", json!({"page": number}), json!("word ".repeat(200)));
        }
        let context = harness.context();
        assert!(
            context.contains(&format!("{offer}\" | user: \"Yes.\"")),
            "{context}"
        );
    }
}

#[test]
fn a_long_paste_keeps_both_ends_and_says_what_is_cut() {
    let mut harness = Harness::new();
    let log = "10:00:07 INFO finished a batch\n".repeat(2000);
    harness.say("user", &format!("Here is the log:\n{log}Why is it slow?"));
    harness.checkpoint();
    let context = harness.context();
    assert!(
        ["Here is the log", "bytes cut", "Why is it slow?"]
            .iter()
            .all(|words| context.contains(words))
    );
    assert!(Tokenizer::Claude.estimate(&context) < 2500);
}
