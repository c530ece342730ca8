//! The conversations on which a session's context once misled, as requests that are long enough to fold.

use std::fs;

use accp_mock::Api;
use serde_json::{Value, json};

use crate::harness::{Sent, references, send};
use crate::script::{Call, Part, Reply, Script, Step};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../accp-testkit/faults");

fn read(file: &str) -> String {
    fs::read_to_string(format!("{FOLDER}/{file}")).unwrap()
}

fn text(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), String::from)
}

fn user_parts(content: &Value) -> Vec<Part> {
    let part = |part: &Value| match part["image_url"]["url"].as_str() {
        Some(url) => Part::Picture(url.split_once(',').unwrap().1.into()),
        None => Part::Text(text(&part["text"])),
    };
    match content.as_array() {
        Some(parts) => parts.iter().map(part).collect(),
        None => vec![Part::Text(text(content))],
    }
}

/// As a harness would send it: each result straight after its call, and an abandoned call closed.
fn script(api: Api, name: &str) -> Script {
    let lines = read(&format!("{name}.jsonl"));
    let messages: Vec<Value> = lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let mut script = Script::empty(api);
    for message in &messages {
        let payload = &message["payload"];
        let step = match (payload["role"].as_str(), message["intent"] == "req") {
            (Some("user"), _) => Step::User(user_parts(&payload["content"])),
            // Messages takes one only after the user's words.
            (Some("system"), _) if api == Api::Anthropic => {
                Step::User(user_parts(&payload["content"]))
            }
            (Some("system"), _) => Step::System(text(&payload["content"])),
            (Some(_), _) => Step::Reply(Reply {
                words: Some(text(&payload["content"])),
                ..Reply::default()
            }),
            (None, true) => {
                let is_answer = |other: &&Value| {
                    other["intent"] != "req" && other["envelope"] == message["envelope"]
                };
                let answer = messages.iter().find(is_answer);
                let result = answer.map_or("interrupted".into(), |answer| {
                    text(&answer["payload"]["result"])
                });
                let call = Call::new(
                    &text(&payload["tool_name"]),
                    payload["arguments"].clone(),
                    &result,
                );
                Step::Reply(Reply {
                    calls: vec![call],
                    ..Reply::default()
                })
            }
            (None, false) => continue,
        };
        script.steps.push(step);
    }
    script
}

fn texts(list: &Value) -> Vec<String> {
    list.as_array()
        .map_or(vec![text(list)], |items| items.iter().map(text).collect())
}

/// Plays a model that fetches whichever text is out of sight, until it sees all at once.
fn after_recalls(mut script: Script, needs: &[String]) -> Sent {
    for need in needs {
        let sent = send(&script);
        assert!(!sent.shows(need));
        let reference = references(&sent.recall(json!({"query": need})).text)
            .next()
            .unwrap();
        let arguments = json!({"reference": reference});
        script = script.call(
            "accp_recall",
            arguments.clone(),
            &sent.recall(arguments).text,
        );
    }
    send(&script.work(5))
}

#[test]
fn each_keeps_what_its_case_asks_for() {
    let cases: serde_json::Map<String, Value> = serde_json::from_str(&read("cases.json")).unwrap();
    assert_eq!(cases.len(), 12);
    for (name, case) in cases {
        for api in Api::ALL {
            let script = script(api, &name);
            let own_turns = send(&script.clone().user("Go on.")).report.turns;
            let script = script.work(45);
            let sent = send(&script);
            let visible = sent.visible();
            assert!(sent.report.folded_turns >= own_turns, "{name}");
            let holds = match case["check"].as_str().unwrap() {
                // `send` has checked the pairs.
                "keep" | "pairs" => texts(&case["keep"])
                    .iter()
                    .all(|words| visible.contains(words)),
                "order" => {
                    visible.rfind(&text(&case["newest"])) > visible.rfind(&text(&case["outdated"]))
                }
                "cut" => texts(&case["bad"])
                    .iter()
                    .any(|words| visible.contains(words)),
                "recall" => {
                    let needs = texts(&case["need"]);
                    let sent = after_recalls(script, &needs);
                    needs.iter().all(|need| sent.shows(need))
                }
                other => panic!("no check is called {other}"),
            };
            assert!(holds, "{name} in {api:?}: {visible}");
        }
    }
}
