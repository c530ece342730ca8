//! The rewriting of streams, without sockets: any framing, other servers' habits, and damage.

use accp_fold::Format;
use accp_gateway::rewrite_offline;
use accp_mock::Api;
use accp_mock::agent::RECALL;
use serde_json::{Value, json};

use crate::client::{Client, events};
use crate::harness::{read, recall, say, think};

const FORMATS: [(Api, Format); 3] = [
    (Api::Chat, Format::Chat),
    (Api::Responses, Format::Responses),
    (Api::Anthropic, Format::Anthropic),
];

fn two_rounds(api: Api) -> [String; 2] {
    let client = Client::new(api).streaming();
    let rounds = [
        vec![think("a"), say("né"), recall()],
        vec![say("b"), recall(), read()],
    ];
    rounds.map(|parts| client.reply_of(parts).events(&client.request).concat())
}

fn rewrite(format: Format, rounds: &[String], chunk_bytes: usize) -> String {
    let rounds: Vec<&[u8]> = rounds.iter().map(String::as_bytes).collect();
    String::from_utf8(rewrite_offline(format, RECALL, &rounds, chunk_bytes)).unwrap()
}

#[test]
fn chunks_line_ends_and_split_data_change_nothing() {
    for (api, format) in FORMATS {
        let rounds = two_rounds(api);
        let expected = events(&rewrite(format, &rounds, usize::MAX));
        assert!(Value::from(expected.clone()).to_string().contains("txt"));
        for line_end in ["\n", "\r\n", "\r"] {
            let reframe = |round: &String| {
                round
                    .replace("data: {", "id: 1\ndata:{\ndata: ")
                    .replace('\n', line_end)
            };
            let rounds = rounds.each_ref().map(reframe);
            for chunk_bytes in [1, 2, 7, 100, usize::MAX] {
                let output = rewrite(format, &rounds, chunk_bytes)
                    .replace("\r\n", "\n")
                    .replace('\r', "\n");
                assert_eq!(
                    events(&output.replace("data:{\ndata: ", "data: {")),
                    expected,
                    "{line_end:?} {chunk_bytes}"
                );
            }
        }
    }
}

#[test]
fn a_round_cut_at_any_byte_shows_no_whole_event_of_a_recall() {
    for (api, format) in FORMATS {
        let rounds = two_rounds(api);
        for at in 0..rounds[0].len() {
            let output = rewrite_offline(
                format,
                RECALL,
                &[&rounds[0].as_bytes()[..at], rounds[1].as_bytes()],
                usize::MAX,
            );
            let seen = Value::from(events(&String::from_utf8_lossy(&output))).to_string();
            assert!(
                !seen.contains(RECALL) && !seen.contains("query"),
                "{api:?} at {at}"
            );
        }
    }
}

#[test]
fn without_a_recall_a_damaged_stream_passes_byte_for_byte() {
    for (api, format) in FORMATS {
        let client = Client::new(api).streaming();
        let stream = client
            .reply_of(vec![think("a"), say("né")])
            .events(&client.request)
            .concat()
            .into_bytes();
        for at in 0..stream.len() {
            let mut damaged = stream.clone();
            damaged[at] = b"9\n\r\"{-\xff"[at % 7];
            assert!(
                rewrite_offline(format, RECALL, &[&damaged], 1 + at) == damaged,
                "{api:?} at {at}"
            );
        }
    }
}

/// The fragments of calls that the client sees, and the reason that it is given for the end.
fn chat_calls(fragments: &[Value], finish_reason: &str) -> (Vec<Value>, Value) {
    let chunk = |choice: Value| format!("data: {}\n\n", json!({"choices": [choice]}));
    let mut stream: String = fragments
        .iter()
        .map(|it| chunk(json!({"delta": {"tool_calls": [it]}})))
        .collect();
    stream += &chunk(json!({"delta": {}, "finish_reason": finish_reason}));
    let choices: Vec<Value> = events(&rewrite(Format::Chat, &[stream], 50))
        .iter()
        .map(|it| it["choices"][0].clone())
        .collect();
    let calls = choices
        .iter()
        .filter_map(|choice| choice["delta"]["tool_calls"].as_array());
    (
        calls.flatten().cloned().collect(),
        choices.last().unwrap()["finish_reason"].clone(),
    )
}

#[test]
fn chat_calls_may_come_in_any_pieces() {
    let piece = |index: u64, function: Value| json!({"index": index, "function": function});
    let fragments = [
        json!({"index": 0, "id": "ours"}),
        piece(0, json!({"name": "accp_"})),
        piece(0, json!({"name": "recall"})),
        piece(0, json!({"arguments": "{}"})),
        json!({"index": 1, "id": "theirs", "function": {"name": "accp_recall"}}),
        piece(1, json!({"name": "_all"})),
        piece(1, json!({"arguments": "{}"})),
        json!({"index": 2, "id": "short", "function": {"name": "accp", "arguments": ""}}),
    ];
    let expected = vec![
        json!({"index": 0, "id": "theirs", "type": "function", "function": {"name": "accp_recall_all"}}),
        piece(0, json!({"arguments": "{}"})),
        json!({"index": 1, "id": "short", "type": "function", "function": {"name": "accp", "arguments": ""}}),
    ];
    assert_eq!(
        chat_calls(&fragments, "tool_calls"),
        (expected, json!("tool_calls"))
    );

    let whole =
        |id: &str, name: &str| json!({"id": id, "function": {"name": name, "arguments": "{}"}});
    let (calls, _) = chat_calls(&[whole("a", RECALL), whole("b", "read")], "stop");
    assert!(calls.len() == 1 && calls[0]["id"] == "b");
}

#[test]
fn a_recall_that_ran_out_of_tokens_ends_the_reply() {
    let fragment =
        json!({"index": 0, "id": "a", "function": {"name": RECALL, "arguments": "{\"qu"}});
    assert_eq!(
        chat_calls(&[fragment], "length"),
        (Vec::new(), json!("length"))
    );
}

#[test]
fn a_rewritten_event_keeps_its_numbers_and_the_order_of_its_keys() {
    let block = r#"{"type":"tool_use","id":"b","name":"read","input":{"z":1.10,"a":12345678901234567890123}}"#;
    let start = |index: u8, block: &str| {
        format!(
            "data: {{\"type\":\"content_block_start\",\"index\":{index},\"content_block\":{block}}}\n\n"
        )
    };
    let stream =
        start(0, r#"{"type":"tool_use","id":"a","name":"accp_recall"}"#) + &start(1, block);
    assert_eq!(rewrite(Format::Anthropic, &[stream], 9), start(0, block));
}

#[test]
fn a_recall_is_ours_in_the_default_namespace_and_in_no_other() {
    for (namespace, is_shown) in [("functions", false), ("mcp__notes", true)] {
        let item = json!({"type": "function_call", "call_id": "a", "name": RECALL, "namespace": namespace});
        let event = json!({"type": "response.output_item.done", "output_index": 0, "item": item});
        let output = rewrite(Format::Responses, &[format!("data: {event}\n\n")], 9);
        assert_eq!(output.contains(RECALL), is_shown);
    }
}
