//! What holds for every request of generated conversations.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::Path;

use accp_core::{Codec, Form, KeyOrder, Node};
use accp_fold::{Options, fold};
use accp_mock::{Api, Block, Kind, Prompt, refusal};
use accp_testkit::generate::seeded;
use proptest::option;
use proptest::test_runner::TestRunner;
use serde_json::value::RawValue;

use crate::generate;
use crate::harness::{Sent, send_with};
use crate::script::{Part, Script, Step};

const CASES: u32 = 24;
/// If this names a folder, each conversation's last folded request is written to a file there.
const SAMPLES: &str = "ACCP_FOLDED_SAMPLES";

#[test]
fn chat() {
    check_generated(Api::Chat, "chat");
}

#[test]
fn responses() {
    check_generated(Api::Responses, "responses");
}

#[test]
fn anthropic() {
    check_generated(Api::Anthropic, "anthropic");
}

fn check_generated(api: Api, name: &str) {
    let cases = (
        generate::script(api),
        generate::options(),
        option::weighted(0.3, 2000..6000_usize),
    );
    let with_checkpoints = Cell::new(0);
    let samples = RefCell::new(String::new());
    let mut config = seeded(CASES);
    config.max_shrink_iters = 0;
    let outcome = TestRunner::new(config).run(&cases, |(script, mut options, budget)| {
        options.budget = budget;
        let last = check_conversation(&script, &options);
        with_checkpoints.update(|count| count + u32::from(last.report.checkpoints > 0));
        samples.borrow_mut().extend([&last.text, "\n"]);
        Ok(())
    });
    outcome.unwrap();
    assert!(with_checkpoints.get() > CASES / 2);
    if let Some(folder) = std::env::var_os(SAMPLES) {
        std::fs::write(
            Path::new(&folder).join(format!("{name}.jsonl")),
            samples.take(),
        )
        .unwrap();
    }
}

fn check_conversation(script: &Script, options: &Options) -> Sent {
    assert_eq!(refusal(&Prompt::read(script.api, script.body()), ""), None);
    let mut before: Option<Sent> = None;
    for script in script.each_request() {
        let sent = send_with(&script, options);
        check_refolding(&sent, options);
        check_what_stays(&script, &sent, options);
        check_bound_thinking(&sent);
        match before {
            Some(before) if before.report.checkpoints == sent.report.checkpoints => {
                check_prefix(&before, &sent, script.has_marks);
            }
            _ => check_nothing_is_lost(&script, &sent),
        }
        before = Some(sent);
    }
    let last = before.unwrap();
    check_nothing_is_lost(script, &last);
    last
}

fn check_refolding(sent: &Sent, options: &Options) {
    let again = fold(&sent.text, options).unwrap();
    assert_eq!(again.request, sent.text);
    assert_eq!(again.recall_name, sent.recall_name);
    // So the report is of the text that was really written.
    let (reported, read) = (sent.report.tokens_after, again.report.tokens_before);
    assert!(
        reported.abs_diff(read) <= read / 50,
        "reported {reported} tokens of {read}"
    );
}

fn check_prefix(before: &Sent, sent: &Sent, has_moving_mark: bool) {
    let key = |block: &Block| {
        (
            block.kind,
            block.id.clone(),
            block.text.clone(),
            block.pictures,
        )
    };
    let keys = |sent: &Sent| sent.prompt.blocks.iter().map(key).collect::<Vec<_>>();
    assert!(
        keys(sent).starts_with(&keys(before)),
        "{}\n{}",
        before.text,
        sent.text
    );

    let history = |sent: &Sent| {
        let body: HashMap<String, Box<RawValue>> = serde_json::from_str(&sent.text).unwrap();
        body[sent.prompt.api.history_key()].get().to_owned()
    };
    assert!(
        has_moving_mark || history(sent).starts_with(history(before).strip_suffix(']').unwrap())
    );
}

fn check_what_stays(script: &Script, sent: &Sent, options: &Options) {
    let has = |role: &str, text: &str| {
        let mut blocks = sent.prompt.all(Kind::Text);
        blocks.any(|block| block.role == role && block.text == text)
    };
    let mut later_turns = 0;
    for (number, step) in script.steps.iter().enumerate().rev() {
        match step {
            Step::System(words) => assert!(has("system", words)),
            _ if options.budget.is_some() && number > 0 => {}
            Step::User(parts) => {
                for part in parts {
                    let Part::Text(words) = part else { continue };
                    let may_be_output = options.user_results && words.len() > 500;
                    assert!(may_be_output || has("user", words), "{words}");
                }
            }
            Step::Reply(reply) if later_turns < options.keep_turns => {
                later_turns += 1;
                assert!(reply.words.iter().all(|words| has("assistant", words)));
                let prefix = format!("call_{number}_");
                let calls = sent.prompt.all(Kind::Call);
                assert_eq!(
                    calls.filter(|call| call.id.starts_with(&prefix)).count(),
                    reply.calls.len()
                );
            }
            _ => {}
        }
    }
}

fn check_bound_thinking(sent: &Sent) {
    let body = &sent.prompt.request;
    let must_ask = body["model"] == "claude-opus-5-5" && sent.text != sent.original;
    let asks = body["thinking"]["block_binding"]["prefix_mismatch_behavior"] == "drop_block";
    assert_eq!(asks, must_ask);
    assert_eq!(sent.headers.len(), usize::from(must_ask));
}

/// The text that a JSON result has when it arrives, if it is made compact.
fn compact(json: &str) -> Option<String> {
    let mut nodes = vec![Node::EMPTY; json.len() + 16];
    let mut scratch = vec![0; 4 * json.len() + 64];
    let mut out = vec![0; 2 * json.len()];
    let codec = Codec::new().with_key_order(KeyOrder::Source);
    let mut draft = codec
        .draft_json_value(json.as_bytes(), &mut nodes, &mut scratch)
        .ok()?;
    let len = draft.write(Form::Compact, &mut out).ok()?;
    String::from_utf8(out[..len].to_vec()).ok()
}

fn check_nothing_is_lost(script: &Script, sent: &Sent) {
    let visible = sent.visible();
    let (fetched, contents) = sent.reachable();
    assert!(fetched.is_empty() || sent.prompt.offers("accp_recall"));
    let check_text = |text: &str| {
        let is_there = visible.contains(text)
            || fetched.contains(text)
            || compact(text).is_some_and(|compact| visible.contains(&compact))
            // With no tool to fetch it, a repeated run only points to where it is shown.
            || (script.settings.get("tools").is_some() && text.lines().all(|line| visible.contains(line)));
        assert!(is_there, "{text:?} is lost from {}", sent.text);
    };
    let check_part = |part: &Part| match part {
        Part::Text(text) => check_text(text),
        Part::Picture(_) if script.api == Api::Chat => {}
        Part::Picture(data) | Part::Document(data) => {
            assert!(sent.text.contains(data) || contents.contains(data));
        }
    };
    for step in &script.steps {
        match step {
            Step::User(parts) => parts.iter().for_each(check_part),
            Step::Reply(reply) => {
                reply.words.iter().for_each(|words| check_text(words));
                for call in &reply.calls {
                    check_text(&call.arguments.to_string());
                    call.result.iter().for_each(check_part);
                }
            }
            Step::System(_) | Step::Raw(_) => {}
        }
    }
}
