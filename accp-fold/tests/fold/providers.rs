//! What the providers' rules ask of a folded request: tools, formats and bound thinking.

use std::borrow::Cow;

use accp_fold::{Format, Options, fold, recall_tool};
use accp_mock::{Api, Kind};
use serde_json::{Value, json};

use crate::harness::{is_checkpoint, options, send, send_text, send_with};
use crate::script::{Script, Step};
use crate::spelling::tool;

const FORMATS: [(Api, Format); 3] = [
    (Api::Chat, Format::Chat),
    (Api::Responses, Format::Responses),
    (Api::Anthropic, Format::Anthropic),
];

fn is_untouched(request: &str) -> bool {
    matches!(
        fold(request, &Options::default()).unwrap().request,
        Cow::Borrowed(_)
    )
}

#[test]
fn the_format_is_found_and_the_tool_is_there_from_the_first_turn() {
    for (api, format) in FORMATS {
        let request = Script::new(api).request();
        let folded = fold(&request, &Options::default()).unwrap();
        assert_eq!(folded.format, format);
        let tool = format!(",{}", recall_tool(format, "accp_recall"));
        assert_eq!(folded.request.replace(&tool, ""), request);
        assert_eq!(folded.recall_name.as_deref(), Some("accp_recall"));
    }
}

#[test]
fn a_request_with_no_tools_and_nothing_to_gain_is_untouched() {
    for api in Api::ALL {
        let script = Script::new(api)
            .set("tools", Value::Null)
            .say("Which job?")
            .user("The first.");
        assert!(is_untouched(&script.request()));
    }
    assert!(is_untouched(r#"{"model":"gpt-5","input":"Hello"}"#));
}

#[test]
fn a_history_that_the_server_holds_is_untouched() {
    for (api, key) in [
        (Api::Responses, "previous_response_id"),
        (Api::Responses, "conversation"),
        (Api::Anthropic, "thread"),
    ] {
        assert!(is_untouched(
            &Script::new(api).work(40).set(key, json!("id_1")).request()
        ));
    }
}

#[test]
fn what_is_not_touched_keeps_its_bytes() {
    let odd = r#""zeta" : [1.50, 1E3, "\u00e9\ud83d"],  "zeta":0,"#;
    let request = Script::new(Api::Chat)
        .work(40)
        .request()
        .replacen('{', &format!("{{{odd}"), 1);
    let folded = fold(&request, &Options::default()).unwrap();
    assert!(folded.report.checkpoints > 0);
    assert!(folded.request[1..].starts_with(odd));
}

#[test]
fn an_indented_request_folds_as_a_minified_one() {
    for api in Api::ALL {
        let script = Script::new(api)
            .call("find", json!({"town": ["Orléans", {}]}), "ok")
            .work(40);
        let indented = format!("{:#}", script.body())
            .replace('\n', "\r\n")
            .replace('é', "\\u00e9");
        let (one, other) = (send(&script), send_text(api, indented, &Options::default()));
        assert_eq!(one.report, other.report);
        assert_eq!(one.prompt.request, other.prompt.request);
    }
}

#[test]
fn a_tool_of_the_same_name_stays_the_clients() {
    for api in Api::ALL {
        let script = Script::new(api).set("tools", json!([tool(api, "accp_recall")]));
        let sent = send(
            &script
                .call("accp_recall", json!({}), "its own answer")
                .work(40),
        );
        assert_eq!(sent.recall_name.as_deref(), Some("accp_recall_2"));
        let mut checkpoints = sent
            .prompt
            .all(Kind::Call)
            .filter(|call| is_checkpoint(call));
        assert_eq!(checkpoints.next().unwrap().name, "accp_recall_2");
        assert!(sent.reachable().0.contains("its own answer"));
    }
}

#[test]
fn our_tool_is_not_listed_twice_and_can_be_renamed() {
    for (api, format) in FORMATS {
        let ours: Value = serde_json::from_str(&recall_tool(format, "memory")).unwrap();
        let listed = send(&Script::new(api).set("tools", json!([ours])).work(40));
        assert_eq!(listed.prompt.all(Kind::Tool).count(), 1);
        assert_eq!(listed.recall_name.as_deref(), Some("memory"));

        let renamed = options(|options| options.recall_name = "memory".into());
        assert!(
            send_with(&Script::new(api), &renamed)
                .prompt
                .offers("memory")
        );
    }
}

#[test]
fn the_tool_joins_tools_that_are_listed_in_an_item() {
    let own = tool(Api::Responses, "job_log");
    let namespace =
        json!({"type": "namespace", "name": "functions", "description": "", "tools": [own]});
    for (listed, place) in [
        (own, "/input/0/tools/1"),
        (namespace, "/input/0/tools/0/tools/1"),
    ] {
        let item = json!({"type": "additional_tools", "role": "developer", "tools": [listed]});
        let script = Script::empty(Api::Responses)
            .set("tools", Value::Null)
            .then(Step::Raw(item))
            .user("Why so slow?");
        for sent in [send(&script), send(&script.work(40))] {
            let body = &sent.prompt.request;
            assert_eq!(body.pointer(place).unwrap()["name"], "accp_recall");
            assert!(body["tools"].is_null() && is_untouched(&sent.text));
        }
    }
}

#[test]
fn nothing_leaves_where_the_model_may_not_recall() {
    let cases = [
        (Api::Chat, json!("none"), false),
        (Api::Chat, json!("required"), true),
        (
            Api::Chat,
            json!({"type": "function", "function": {"name": "job_log"}}),
            false,
        ),
        (
            Api::Responses,
            json!({"type": "allowed_tools", "mode": "auto", "tools": [{"type": "function", "name": "job_log"}]}),
            false,
        ),
        (
            Api::Anthropic,
            json!({"type": "tool", "name": "job_log"}),
            false,
        ),
        (Api::Anthropic, json!({"type": "any"}), true),
    ];
    for (api, choice, folds) in cases {
        let sent = send(&Script::new(api).set("tool_choice", choice.clone()).work(40));
        assert_eq!(sent.prompt.request["tool_choice"], choice);
        assert_eq!(sent.report.folded_turns > 0, folds, "{choice}");
    }
}

#[test]
fn a_model_that_binds_its_thinking_is_asked_to_drop_it() {
    let script = Script::new(Api::Anthropic)
        .work(60)
        .thinking()
        .set("model", json!("claude-opus-5-5"));
    let sent = send(&script.set(
        "thinking",
        json!({"type": "adaptive", "display": "summarized"}),
    ));
    let asked = json!({"type": "adaptive", "display": "summarized", "block_binding": {"prefix_mismatch_behavior": "drop_block"}});
    assert_eq!(sent.prompt.request["thinking"], asked);
    let header = sent.headers[0];
    assert_eq!(
        (header.name, header.value),
        ("anthropic-beta", "thinking-binding-controls-2026-08-01")
    );
    assert!(sent.report.turns_without_reasoning >= 10);
}

#[test]
fn other_models_keep_their_thinking_and_need_no_header() {
    let sent = send(&Script::new(Api::Anthropic).work(60).thinking());
    assert!(sent.headers.is_empty() && sent.prompt.request["thinking"].is_null());
    assert_eq!(sent.report.turns_without_reasoning, 0);
    assert_eq!(
        sent.prompt.all(Kind::Thinking).count(),
        60 - sent.report.folded_turns
    );
}

#[test]
fn where_dropping_cannot_be_asked_thinking_is_stripped_between_rounds() {
    let script = Script::new(Api::Anthropic)
        .set("model", json!("claude-sonnet-5-5"))
        .set("thinking", json!({"type": "disabled"}));
    let mid_round = script.work(60).thinking();
    assert_eq!(send(&mid_round).report.checkpoints, 0);

    let sent = send(&mid_round.say("Done.").user("And now?").work(1).thinking());
    assert_eq!(sent.report.checkpoints, 1);
    assert_eq!(sent.prompt.all(Kind::Thinking).count(), 1);
    assert!(sent.headers.is_empty());
}

#[test]
fn manual_thinking_keeps_the_reply_that_opened_the_round() {
    let script = Script::new(Api::Anthropic).set(
        "thinking",
        json!({"type": "enabled", "budget_tokens": 1024}),
    );
    let sent = send(&script.work(1).thinking().work(50));
    assert!(sent.report.folded_turns > 0);
    let first_of_model = sent
        .prompt
        .blocks
        .iter()
        .find(|block| block.role == "assistant");
    assert_eq!(first_of_model.unwrap().kind, Kind::Thinking);
}

#[test]
fn a_checkpoint_has_the_signature_that_gemini_asks_of_a_call() {
    let signed = json!({"role": "assistant", "content": null, "tool_calls": [{
        "id": "g1", "type": "function", "function": {"name": "job_log", "arguments": "{}"},
        "extra_content": {"google": {"thought_signature": "c2ln"}},
    }]});
    let answer = json!({"role": "tool", "tool_call_id": "g1", "content": "ok"});
    let sent = send(
        &Script::new(Api::Chat)
            .then(Step::Raw(signed))
            .then(Step::Raw(answer))
            .work(40),
    );
    let call = &sent.prompt.request["messages"][2]["tool_calls"][0];
    assert_eq!(call["function"]["name"], "accp_recall");
    assert_eq!(
        call["extra_content"]["google"]["thought_signature"],
        "skip_thought_signature_validator"
    );
}

#[test]
fn prices_follow_the_model_unless_they_are_given() {
    let prices = |model: &str, options: &Options| {
        let prices = send_with(&Script::new(Api::Chat).set("model", json!(model)), options)
            .report
            .prices;
        (prices.read, prices.write)
    };
    for (model, expected) in [
        ("gpt-5-2025-08-07", (0.1, 1.0)),
        ("gpt-4o", (0.5, 1.0)),
        ("gpt-5.6", (0.1, 1.25)),
        ("us.anthropic.claude-sonnet-4-20250514", (0.1, 1.25)),
        ("claude-opus-5-5", (0.05, 1.25)),
        ("claude-fable-5-1", (0.025, 1.25)),
        ("llama", (0.1, 1.0)),
    ] {
        assert_eq!(prices(model, &Options::default()), expected, "{model}");
    }
    assert_eq!(
        prices("gpt-4o", &options(|options| options.read_price = Some(0.3))),
        (0.3, 1.0)
    );
}

#[test]
fn a_dearer_read_brings_the_first_checkpoint_forward() {
    let script = Script::new(Api::Chat).work(50);
    let first = |price| {
        let priced = options(|options| options.read_price = Some(price));
        script
            .each_request()
            .position(|script| send_with(&script, &priced).report.checkpoints > 0)
    };
    assert!(first(0.5).unwrap() < first(0.1).unwrap());
    assert_eq!(first(0.0), None);
}

#[test]
fn the_system_prompt_plays_no_part_in_a_decision() {
    let script = Script::new(Api::Responses).work(60);
    let with_long_prompt = script
        .clone()
        .set("instructions", json!("Be careful. ".repeat(5000)));
    assert_eq!(
        send(&script).prompt.request["input"],
        send(&with_long_prompt).prompt.request["input"]
    );
}
