//! OpenAI's Responses.

use serde_json::{Value, json};

use super::{Part, Reply, pieces};
use crate::prompt::{list, text};

pub(super) fn items(number: u64, parts: Vec<Part>) -> Vec<Value> {
    let has_reasoning = matches!(parts.first(), Some(Part::Thinking(_)));
    let item = |(index, part)| {
        // The rules tell by this id which reasoning an item came with.
        let suffix = match index {
            1 if has_reasoning => format!("after_rs_{number}"),
            _ => format!("{number}_{index}"),
        };
        match part {
            Part::Thinking(words) => json!({
                "type": "reasoning",
                "id": format!("rs_{number}"),
                "summary": [{"type": "summary_text", "text": words}],
                "encrypted_content": format!("sealed{number}"),
            }),
            Part::Text(words) => json!({
                "type": "message",
                "id": format!("msg_{suffix}"),
                "role": "assistant",
                "status": "completed",
                "content": [{"type": "output_text", "text": words, "annotations": []}],
            }),
            Part::Call(name, arguments) => json!({
                "type": "function_call",
                "id": format!("fc_{suffix}"),
                "call_id": format!("call_{number}_{index}"),
                "status": "completed",
                "name": name,
                "arguments": arguments.to_string(),
            }),
        }
    };
    parts.into_iter().enumerate().map(item).collect()
}

pub(super) fn whole(reply: &Reply, request: &Value) -> Value {
    let usage = reply.usage;
    json!({
        "id": format!("resp_{}", reply.number),
        "object": "response",
        "created_at": 0,
        "status": "completed",
        "model": request["model"],
        "output": reply.parts,
        "parallel_tool_calls": true,
        "tool_choice": "auto",
        "tools": list(&request["tools"]),
        "usage": {
            "input_tokens": usage.input,
            "input_tokens_details": {"cached_tokens": usage.read, "cache_write_tokens": usage.written},
            "output_tokens": usage.output,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": usage.input + usage.output,
        },
    })
}

pub(super) fn events(reply: &Reply, request: &Value) -> Vec<Value> {
    let response = whole(reply, request);
    let mut start = response.clone();
    start["status"] = json!("in_progress");
    start["output"] = json!([]);
    start["usage"] = Value::Null;
    let mut events = vec![
        json!({"type": "response.created", "response": start}),
        json!({"type": "response.in_progress", "response": start}),
    ];
    for (index, item) in reply.parts.iter().enumerate() {
        let (start, middle) = split(item);
        let first = events.len();
        events.push(json!({"type": "response.output_item.added", "item": start}));
        for mut event in middle {
            event["item_id"] = item["id"].clone();
            events.push(event);
        }
        events.push(json!({"type": "response.output_item.done", "item": item}));
        for event in &mut events[first..] {
            event["output_index"] = json!(index);
        }
    }
    events.push(json!({"type": "response.completed", "response": response}));
    for (sequence, event) in events.iter_mut().enumerate() {
        event["sequence_number"] = json!(sequence);
    }
    events
}

/// An item as it is added, and the events before it is done.
fn split(item: &Value) -> (Value, Vec<Value>) {
    let mut start = item.clone();
    let mut events = Vec::new();
    match text(&item["type"]) {
        "reasoning" => {
            start["summary"] = json!([]);
            start["encrypted_content"] = json!("partial");
        }
        "message" => {
            start["content"] = json!([]);
            let part = &item["content"][0];
            let empty = json!({"type": "output_text", "text": "", "annotations": []});
            events.push(json!({"type": "response.content_part.added", "part": empty}));
            for piece in pieces(text(&part["text"])) {
                events.push(json!({"type": "response.output_text.delta", "delta": piece}));
            }
            events.push(json!({"type": "response.output_text.done", "text": part["text"]}));
            for event in &mut events[1..] {
                event["logprobs"] = json!([]);
            }
            events.push(json!({"type": "response.content_part.done", "part": part}));
            for event in &mut events {
                event["content_index"] = json!(0);
            }
        }
        _ => {
            start["arguments"] = json!("");
            let arguments = text(&item["arguments"]);
            let kind = "response.function_call_arguments";
            for piece in pieces(arguments) {
                events.push(json!({"type": format!("{kind}.delta"), "delta": piece}));
            }
            events.push(json!({"type": format!("{kind}.done"), "arguments": arguments}));
        }
    }
    (start, events)
}
