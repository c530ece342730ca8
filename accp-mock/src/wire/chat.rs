//! OpenAI's Chat Completions.

use serde_json::{Value, json};

use super::{Part, Reply, pieces};
use crate::prompt::text;

pub(super) fn parts(number: u64, parts: Vec<Part>) -> Vec<Value> {
    let part = |(index, part)| match part {
        Part::Thinking(_) => None,
        Part::Text(words) => Some(json!(words)),
        Part::Call(name, arguments) => Some(json!({
            "id": format!("call_{number}_{index}"),
            "type": "function",
            "function": {"name": name, "arguments": arguments.to_string()},
        })),
    };
    parts.into_iter().enumerate().filter_map(part).collect()
}

fn calls(reply: &Reply) -> Vec<&Value> {
    reply.parts.iter().filter(|part| part.is_object()).collect()
}

pub(super) fn whole(reply: &Reply, request: &Value) -> Value {
    let words: String = reply.parts.iter().map(text).collect();
    let content = Some(words).filter(|words| !words.is_empty());
    let mut message = json!({"role": "assistant", "content": content});
    let mut finish_reason = "stop";
    if !calls(reply).is_empty() {
        message["tool_calls"] = json!(calls(reply));
        finish_reason = "tool_calls";
    }
    let usage = reply.usage;
    json!({
        "id": format!("chatcmpl-{}", reply.number),
        "object": "chat.completion",
        "created": 0,
        "model": request["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {
            "prompt_tokens": usage.input,
            "prompt_tokens_details": {"cached_tokens": usage.read, "cache_write_tokens": usage.written},
            "completion_tokens": usage.output,
            "total_tokens": usage.input + usage.output,
        },
    })
}

pub(super) fn events(reply: &Reply, request: &Value) -> Vec<String> {
    let mut deltas = vec![json!({"role": "assistant", "content": ""})];
    for words in reply.parts.iter().flat_map(|part| pieces(text(part))) {
        deltas.push(json!({"content": words}));
    }
    for (index, call) in calls(reply).into_iter().enumerate() {
        let mut start = call.clone();
        start["index"] = json!(index);
        let arguments = std::mem::replace(&mut start["function"]["arguments"], json!(""));
        deltas.push(json!({"tool_calls": [start]}));
        for piece in pieces(text(&arguments)) {
            let fragment = json!({"index": index, "function": {"arguments": piece}});
            deltas.push(json!({"tool_calls": [fragment]}));
        }
    }

    let completion = whole(reply, request);
    let event = |choices: Value, usage: &Value| {
        let mut chunk = completion.clone();
        chunk["object"] = json!("chat.completion.chunk");
        chunk["choices"] = choices;
        chunk["usage"] = usage.clone();
        format!("data: {chunk}\n\n")
    };
    let choice = |delta: Value, finish_reason: &Value| {
        let choices = json!([{"index": 0, "delta": delta, "finish_reason": finish_reason}]);
        event(choices, &Value::Null)
    };
    let deltas = deltas.into_iter();
    let mut events: Vec<String> = deltas.map(|delta| choice(delta, &Value::Null)).collect();
    events.push(choice(
        json!({}),
        &completion["choices"][0]["finish_reason"],
    ));
    if request["stream_options"]["include_usage"] == true {
        events.push(event(json!([]), &completion["usage"]));
    }
    events.push("data: [DONE]\n\n".to_owned());
    events
}
