//! Anthropic's Messages.

use serde_json::{Value, json};

use super::{Part, Reply, pieces};
use crate::prompt::text;
use crate::rules::Signer;

pub(super) fn blocks(number: u64, parts: Vec<Part>, signer: &Signer) -> Vec<Value> {
    let block = |(index, part)| match part {
        Part::Thinking(words) => {
            json!({"type": "thinking", "signature": signer.sign(&words), "thinking": words})
        }
        Part::Text(words) => json!({"type": "text", "text": words}),
        Part::Call(name, input) => {
            let id = format!("toolu_{number}_{index}");
            json!({"type": "tool_use", "id": id, "name": name, "input": input})
        }
    };
    parts.into_iter().enumerate().map(block).collect()
}

pub(super) fn whole(reply: &Reply, request: &Value) -> Value {
    let has_calls = reply.parts.iter().any(|block| block["type"] == "tool_use");
    let usage = reply.usage;
    let dropped = |path| json!({"type": "thinking_dropped", "reason": "prefix_binding_mismatch", "path": path});
    json!({
        "id": format!("msg_{}", reply.number),
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": reply.parts,
        "stop_reason": if has_calls { "tool_use" } else { "end_turn" },
        "stop_sequence": null,
        "input_transformations": Value::from_iter(reply.dropped.iter().map(dropped)),
        "usage": {
            "input_tokens": usage.input - usage.read - usage.written,
            "cache_read_input_tokens": usage.read,
            "cache_creation_input_tokens": usage.written,
            "output_tokens": usage.output,
        },
    })
}

pub(super) fn events(reply: &Reply, request: &Value) -> Vec<Value> {
    let mut message = whole(reply, request);
    let stop_reason = message["stop_reason"].take();
    message["content"] = json!([]);
    message["usage"]["output_tokens"] = json!(1);
    let mut events = vec![json!({"type": "message_start", "message": message})];
    for (index, block) in reply.parts.iter().enumerate() {
        let (start, deltas) = split(block);
        events.push(json!({"type": "content_block_start", "index": index, "content_block": start}));
        for delta in deltas {
            events.push(json!({"type": "content_block_delta", "index": index, "delta": delta}));
        }
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    events.push(json!({
        "type": "message_delta",
        "delta": {"stop_reason": stop_reason, "stop_sequence": null},
        "usage": {"output_tokens": reply.usage.output},
    }));
    events.push(json!({"type": "message_stop"}));
    events
}

/// A block as it starts, and its deltas.
fn split(block: &Value) -> (Value, Vec<Value>) {
    let deltas = |kind: &str, key: &str, whole: &str| -> Vec<Value> {
        let delta = |piece| json!({"type": kind, key: piece});
        pieces(whole).into_iter().map(delta).collect()
    };
    match text(&block["type"]) {
        "thinking" => {
            let mut deltas = deltas("thinking_delta", "thinking", text(&block["thinking"]));
            deltas.push(json!({"type": "signature_delta", "signature": block["signature"]}));
            let start = json!({"type": "thinking", "thinking": "", "signature": ""});
            (start, deltas)
        }
        "text" => {
            let start = json!({"type": "text", "text": ""});
            (start, deltas("text_delta", "text", text(&block["text"])))
        }
        _ => {
            let mut start = block.clone();
            let input = std::mem::replace(&mut start["input"], json!({})).to_string();
            (start, deltas("input_json_delta", "partial_json", &input))
        }
    }
}
