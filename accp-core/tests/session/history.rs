use accp_core::session::*;
use accp_core::{Codec, Field, Limits, RegistryBuffer, Schema};
use accp_testkit::{Json, generate};
use proptest::prelude::*;

use crate::harness::*;

/// Encodes `messages`, then expands every checkpoint and the hot state.
fn assert_nothing_is_lost(mut harness: Harness, messages: &[String]) {
    messages
        .iter()
        .for_each(|message| _ = harness.encode(message, Stamp::NONE).unwrap());
    let status = harness.session.status();
    let mut numbers = Vec::new();
    for checkpoint in 1..=status.checkpoints {
        let name = format!("ckpt_{checkpoint}");
        numbers.extend(
            harness
                .call(|session, loan| Ok(session.find_block(loan, &name)?.messages))
                .unwrap(),
        );
    }
    numbers.extend(status.checkpointed_messages + 1..=status.messages);
    assert_eq!(numbers.len(), messages.len());
    for (number, original) in numbers.into_iter().zip(messages) {
        let json = harness.call(|session, loan| {
            session
                .message(loan, number)
                .and_then(|frame| written(|out| frame.write_json(out)))
        });
        assert_eq!(
            Json::parse(&json.unwrap()).without("envelope"),
            Json::parse(original).without("envelope")
        );
    }
    assert_eq!(harness.shown().is_empty(), harness.context().is_empty());
}

#[test]
fn the_corpus_comes_back_exactly() {
    for (_, lines) in accp_testkit::corpus().unwrap_or_default() {
        assert_nothing_is_lost(Harness::new(), &lines);
    }
}

proptest! {
    #![proptest_config(generate::seeded(48))]

    #[test]
    fn any_messages_come_back_exactly(messages in prop::collection::vec(generate::message(), 1..24), tokens in 0..60_u32) {
        let harness = Harness::with(|settings| {
            (settings.checkpoint_tokens, settings.summary_tokens, settings.rollup_tokens) = (tokens, tokens, tokens);
        });
        assert_nothing_is_lost(harness, &messages.iter().map(Json::to_string).collect::<Vec<_>>());
    }

    #[test]
    fn any_words_make_a_summary_of_one_line(words in prop::collection::vec(generate::text(), 1..60), role in "user|assistant") {
        let mut harness = Harness::new();
        harness.say(&role, &words.concat());
        let summary = harness.checkpoint().unwrap();
        assert!(!summary.is_empty() && !summary.contains(['\n', '\r', '\u{2028}']));
        prop_assert!(Tokenizer::Claude.estimate(&summary) <= 200);
        prop_assert_eq!(harness.context().lines().count(), 1);
    }
}

fn codec_with_default(default: &'static str) -> Codec<'static> {
    let registry = Box::leak(Box::new(RegistryBuffer::<256>::new()));
    registry
        .register(&Schema::new(
            "ZZ",
            &[Field::new("colour").with_abbrev("c").with_default(default)],
        ))
        .unwrap();
    Codec::new().with_registry(registry.registry())
}

#[test]
fn history_reads_the_same_when_a_schema_changes_or_goes_or_a_limit_falls() {
    let mut harness = Harness::new();
    for default in ["red", "blue"] {
        harness.codec = codec_with_default(default);
        harness.hear("@a>req:paint{schema:ZZ}").unwrap();
    }
    harness.codec = Codec::new().with_limits(Limits::DEFAULT.with_size(8));
    assert_eq!(
        [1, 2].map(|number| harness.message(number)["payload"]["colour"].clone()),
        ["red", "blue"]
    );
    assert_eq!(
        harness.checkpoint().unwrap(),
        "a>req:paint: colour=red | a>req:paint: colour=blue"
    );
}
