//! `accp fold`, `recall` and `replay`.

use serde_json::{Value, json};

use crate::program::accp;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/conversation.json");

fn sample() -> Value {
    parse(&std::fs::read_to_string(SAMPLE).unwrap())
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

/// The sample as it was with only its first `messages`.
fn early_sample(messages: usize) -> Value {
    let mut request = sample();
    request["messages"]
        .as_array_mut()
        .unwrap()
        .truncate(messages);
    request
}

#[test]
fn requests_are_read_as_people_save_them() {
    let request = sample();
    let once = parse(&accp(&["fold", SAMPLE], "").ok());
    assert!(once.to_string().len() < request.to_string().len() / 2);
    let indented = format!("\u{FEFF}{request:#}\n\n{request:#}").replace('\n', "\r\n");
    for input in [
        format!("{request}\n{request}\n"),
        format!("[{request},{request}]"),
        indented,
    ] {
        let folded = accp(&["fold"], input).ok();
        assert_eq!(
            folded.lines().map(parse).collect::<Vec<_>>(),
            [once.clone(), once.clone()]
        );
    }
}

#[test]
fn a_bad_request_is_placed_in_its_file_and_earlier_ones_are_kept() {
    let good = r#"{"messages":[{"role":"user","content":"Hi"}]}"#;
    let outcome = accp(&["fold"], format!("{good}\n{{\"messages\":[\n  {{}}]}}"));
    assert_eq!((outcome.code, outcome.out.trim_end()), (Some(1), good));
    assert!(
        outcome.errors.starts_with("accp: <stdin>:3:3: "),
        "{}",
        outcome.errors
    );
    assert!(outcome.errors.contains("messages[0]: `role` is missing"));
}

#[test]
fn the_report_and_a_needed_header_go_to_standard_error() {
    let request = json!({
        "model": "claude-opus-5-5",
        "max_tokens": 100,
        "tools": [{"name": "df", "input_schema": {"type": "object"}}],
        "messages": [{"role": "user", "content": "Hi"}],
    });
    let beta = "thinking-binding-controls-2026-08-01";
    let errors = accp(&["fold"], format!("{request}{request}")).errors;
    assert_eq!(
        errors,
        format!("accp: send the header `anthropic-beta: {beta}`\n")
    );
    let report = parse(&accp(&["fold", "--report"], request.to_string()).errors);
    assert_eq!(
        (&report["format"], &report["headers"]["anthropic-beta"]),
        (&json!("anthropic"), &json!(beta))
    );
}

#[test]
fn the_flags_reach_folding() {
    let report =
        |flags: &[&str]| parse(&accp(&[&["fold", "--report", SAMPLE], flags].concat(), "").errors);
    assert_eq!(report(&["--keep-turns", "100"])["folded_turns"], 0);
    assert_eq!(report(&["--read-price", "0"])["folded_turns"], 0);
    assert_eq!(
        report(&["--recall-name", "memory"])["recall_name"],
        "memory"
    );
    assert!(
        report(&["--budget", "3000"])["tokens_after"]
            .as_u64()
            .unwrap()
            <= 3000
    );
    let refused = accp(&["fold", "--keep-turns", "0"], "");
    assert!(refused.code != Some(0) && refused.errors.contains("at least one turn"));
}

#[test]
fn recall_answers_and_a_bad_call_has_the_status_1() {
    let found = accp(&["recall", SAMPLE, r#"{"query":"ROUND_HALF_EVEN"}"#], "").ok();
    assert!(found.starts_with("matches 0 to ") && found.contains("$cold."));
    let bad = accp(
        &["recall", SAMPLE, r#"{"reference":"$cold.1"}"#, "--json"],
        "",
    );
    assert_eq!(
        (bad.code, &parse(&bad.out)["is_error"]),
        (Some(1), &json!(true))
    );
}

#[test]
fn replay_bills_a_log_of_every_request_as_one_conversation() {
    let bill = |log: String| {
        let figures = parse(&accp(&["replay", "--json", "-"], log).out);
        assert_eq!(figures["conversations"].as_array().unwrap().len(), 1);
        figures["folded_bill"].clone()
    };
    let [first, second, last] = [2, 4, 6].map(early_sample);
    assert_eq!(
        bill(format!("{first}{second}{last}")),
        bill(last.to_string())
    );
}

#[test]
fn replay_prices_a_prompt_by_the_caches_rules() {
    let say = |role: &str, number: usize| json!({"role": role, "content": format!("word{number} ").repeat(700)});
    let messages = [say("user", 1), say("assistant", 2), say("user", 3)];
    let chat = json!({"model": "gpt-5", "messages": messages});
    let responses = json!({"model": "gpt-5.6", "input": messages});
    let anthropic = json!({"model": "claude-opus-5-5", "max_tokens": 1, "messages": messages});
    for (request, read, write) in [
        (chat, 0.1, 1.0),
        (responses, 0.1, 1.25),
        (anthropic, 0.05, 1.25),
    ] {
        let figures = parse(&accp(&["replay", "--json", "-"], request.to_string()).out);
        let turns = &figures["conversations"][0]["each_turn"];
        let [first, second] = [0, 1].map(|turn| turns[turn]["plain_tokens"].as_f64().unwrap());
        let expected = write * first + read * first + write * (second - first);
        assert!(
            (figures["plain_bill"].as_f64().unwrap() - expected).abs() < 0.01,
            "{figures}"
        );
    }
}

#[test]
fn replay_charges_a_recall_for_a_turn_that_lacks_what_it_used() {
    let mut request = sample();
    let messages = request["messages"].as_array_mut().unwrap();
    let first_result = messages
        .iter_mut()
        .find(|message| message["role"] == "tool")
        .unwrap();
    first_result["content"] = json!(format!(
        "{}\nthe ticket is SHOP4711\n",
        "a line\n".repeat(40)
    ));
    let recalls = |request: &Value| {
        parse(&accp(&["replay", "--json", "-"], request.to_string()).out)["recalls"]
            .as_u64()
            .unwrap()
    };
    let before = recalls(&request);
    let reply = json!({"role": "assistant", "content": "That closes SHOP4711."});
    request["messages"].as_array_mut().unwrap().push(reply);
    assert_eq!(recalls(&request), before + 1);
}

#[test]
fn replay_draws_a_point_for_each_turn_in_each_of_four_lines() {
    let folder = tempfile::tempdir().unwrap();
    let chart = folder.path().join("chart.svg");
    let outcome = accp(
        &["replay", "--json", "-", "--chart", chart.to_str().unwrap()],
        early_sample(12).to_string(),
    );
    let turns = parse(&outcome.out)["turns"].as_u64().unwrap() as usize;
    let svg = std::fs::read_to_string(chart).unwrap();
    let lines = svg.lines().filter(|line| line.starts_with("<polyline"));
    assert_eq!(
        lines
            .map(|line| line.matches(',').count())
            .collect::<Vec<_>>(),
        [turns; 4]
    );
}

#[test]
fn replay_prints_what_the_readme_shows() {
    let (_, rest) = include_str!("../../../README.md")
        .split_once("```text\n")
        .unwrap();
    let (shown, _) = rest.split_once("```").unwrap();
    assert!(accp(&["replay", SAMPLE], "").out.contains(shown));
}
