//! Generates conversations that a provider would accept, and options to fold them with.

use accp_fold::Options;
use accp_mock::Api;
use accp_testkit::generate::text;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::harness;
use crate::script::{Call, Part, Reply, Script, Step, log, records};

/// Never blank, and seldom the same twice.
fn words() -> impl Strategy<Value = String> {
    (0..10_000, text()).prop_map(|(number, text)| format!("note {number}: {text}"))
}

fn picture() -> impl Strategy<Value = Part> {
    (1000..10_000).prop_map(|number| Part::Picture(format!("iVBORw0K{number}")))
}

fn result_text() -> impl Strategy<Value = String> {
    prop_oneof![
        // Few numbers, so that runs of lines come again.
        5 => (0..5_usize, 5..40_usize).prop_map(|(number, lines)| log(number, lines)),
        2 => (0..50_usize, 1..20_usize).prop_map(|(number, rows)| records(number, rows)),
        1 => (0..50_usize).prop_map(|number| json!({"output": log(number, 9), "exit_code": 1}).to_string()),
        1 => words(),
        1 => Just("The file is unchanged since your last read.".to_owned()),
    ]
}

fn call() -> impl Strategy<Value = Call> {
    let name = prop_oneof![
        20 => select(&["job_log", "sales", "Bash", "mcp__farm__farm_status"][..]),
        1 => select(&["TodoWrite", "Skill"][..]),
    ];
    let arguments = prop_oneof![
        Just(json!({})),
        (words(), 0..3).prop_map(|(query, page)| json!({"query": query, "page": page})),
    ];
    let result = prop_oneof![
        8 => result_text().prop_map(|text| vec![Part::Text(text)]),
        1 => Just(vec![Part::Text(String::new())]),
        1 => vec(result_text().prop_map(Part::Text), 2),
        1 => (result_text(), picture()).prop_map(|(text, picture)| vec![Part::Text(text), picture]),
    ];
    (name, arguments, result, prop::bool::weighted(0.1)).prop_map(
        |(name, arguments, result, is_error)| Call {
            name: name.into(),
            arguments,
            result,
            is_error,
        },
    )
}

fn user() -> impl Strategy<Value = Step> {
    let parts = prop_oneof![
        6 => words().prop_map(|words| vec![Part::Text(words)]),
        2 => (50..99_usize).prop_map(|number| vec![Part::Text(log(number, 30))]),
        2 => (words(), picture()).prop_map(|(words, picture)| vec![Part::Text(words), picture]),
        1 => Just(vec![Part::Document("JVBERi0x".into())]),
    ];
    parts.prop_map(Step::User)
}

/// A reply, and what follows it.
fn turn(has_tools: bool) -> impl Strategy<Value = Vec<Step>> {
    let call_counts = if has_tools {
        &[0, 1, 1, 1, 1, 2, 3][..]
    } else {
        &[0]
    };
    let calls = select(call_counts).prop_flat_map(|count| vec(call(), count));
    let said = prop_oneof![
        6 => words(),
        1 => (100..150_usize).prop_map(|number| log(number, 50)),
        2 => (0..1000).prop_map(|number| format!("I will look.\n```sh\ncat job_{number}.log\n```")),
    ];
    // Whether it thinks, searches and speaks, and whether the user and the system add to its results.
    let chances = [0.5, 0.1, 0.4, 0.1, 0.05].map(prop::bool::weighted);
    (calls, said, user(), words(), chances).prop_map(move |(calls, said, user, rule, chances)| {
        let [thinks, searches, speaks, user_speaks, system_speaks] = chances;
        let is_answer = calls.is_empty();
        let reply = Reply {
            thinks,
            searches: searches && has_tools,
            words: (speaks || is_answer).then_some(said),
            calls,
        };
        let mut steps = vec![Step::Reply(reply)];
        steps.extend((user_speaks || is_answer).then_some(user));
        steps.extend(system_speaks.then_some(Step::System(rule)));
        steps
    })
}

pub(crate) fn script(api: Api) -> impl Strategy<Value = Script> {
    let models = match api {
        Api::Anthropic => &["claude-sonnet-4-5", "claude-opus-5-5"],
        _ => &["gpt-5", "gpt-5.6"],
    };
    let turns = prop::bool::weighted(0.8)
        .prop_flat_map(|has_tools| (Just(has_tools), vec(turn(has_tools), 12..28)));
    (select(&models[..]), any::<bool>(), turns).prop_map(
        move |(model, has_marks, (has_tools, turns))| {
            let mut script = Script::new(api).set("model", json!(model));
            script.has_marks = has_marks;
            script.steps.extend(turns.into_iter().flatten());
            if has_tools {
                script
            } else {
                script.set("tools", Value::Null)
            }
        },
    )
}

/// With few turns kept and cheap writes, short conversations get many checkpoints.
pub(crate) fn options() -> impl Strategy<Value = Options> {
    let write_price = select(&[None, Some(0.2), Some(0.1)][..]);
    (1..5_usize, write_price, any::<bool>()).prop_map(|(keep_turns, write_price, user_results)| {
        harness::options(|options| {
            options.keep_turns = keep_turns;
            options.write_price = write_price;
            options.user_results = user_results;
        })
    })
}
