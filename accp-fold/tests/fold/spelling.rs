//! Writes a script as a request of its format.

use accp_mock::Api;
use serde_json::{Value, json};

use crate::script::{Call, Part, Reply, Script, Step};

const SYSTEM: &str = "You look after a build farm.";

pub(crate) fn tool(api: Api, name: &str) -> Value {
    let schema = json!({"type": "object"});
    match api {
        Api::Chat => json!({"type": "function", "function": {"name": name, "parameters": schema}}),
        Api::Responses => {
            json!({"type": "function", "name": name, "parameters": schema, "strict": false})
        }
        Api::Anthropic => json!({"name": name, "input_schema": schema}),
    }
}

impl Script {
    pub(crate) fn body(&self) -> Value {
        let api = self.api;
        let mut history = Vec::new();
        let mut body = match api {
            Api::Chat => {
                history.push(json!({"role": "system", "content": SYSTEM}));
                json!({"model": "gpt-5"})
            }
            Api::Responses => json!({"model": "gpt-5", "instructions": SYSTEM}),
            Api::Anthropic => json!({
                "model": "claude-sonnet-4-5",
                "max_tokens": 4096,
                "system": [{"type": "text", "text": SYSTEM}],
            }),
        };
        for (number, step) in self.steps.iter().enumerate() {
            match (step, api) {
                (Step::System(words), _) => {
                    history.push(json!({"role": "system", "content": words}))
                }
                (Step::Raw(message), _) => history.push(message.clone()),
                (Step::User(parts), _) => add_user(api, parts, &mut history),
                (Step::Reply(reply), Api::Chat) => history.extend(chat(reply, number)),
                (Step::Reply(reply), Api::Responses) => history.extend(responses(reply, number)),
                (Step::Reply(reply), Api::Anthropic) => history.extend(anthropic(reply, number)),
            }
        }
        if self.has_marks && api == Api::Anthropic {
            let last = history
                .iter_mut()
                .rev()
                .find_map(|message| message["content"].as_array_mut());
            for block in last
                .unwrap()
                .last_mut()
                .into_iter()
                .chain([&mut body["system"][0]])
            {
                block["cache_control"] = json!({"type": "ephemeral"});
            }
        }
        body["tools"] = json!([tool(api, "job_log")]);
        body[api.history_key()] = history.into();
        let members = body.as_object_mut().unwrap();
        members.extend(self.settings.as_object().unwrap().clone());
        members.retain(|_, value| !value.is_null());
        body
    }

    pub(crate) fn request(&self) -> String {
        self.body().to_string()
    }
}

fn part(api: Api, part: &Part) -> Value {
    let source = |kind, data| json!({"type": "base64", "media_type": kind, "data": data});
    let png = |data| format!("data:image/png;base64,{data}");
    let pdf = |data| format!("data:application/pdf;base64,{data}");
    match (part, api) {
        (Part::Text(text), Api::Responses) => json!({"type": "input_text", "text": text}),
        (Part::Text(text), _) => json!({"type": "text", "text": text}),
        (Part::Picture(data), Api::Chat) => {
            json!({"type": "image_url", "image_url": {"url": png(data)}})
        }
        (Part::Picture(data), Api::Responses) => {
            json!({"type": "input_image", "image_url": png(data), "detail": "auto"})
        }
        (Part::Picture(data), Api::Anthropic) => {
            json!({"type": "image", "source": source("image/png", data)})
        }
        (Part::Document(data), Api::Chat) => {
            json!({"type": "file", "file": {"file_data": pdf(data)}})
        }
        (Part::Document(data), Api::Responses) => {
            json!({"type": "input_file", "file_data": pdf(data)})
        }
        (Part::Document(data), Api::Anthropic) => {
            json!({"type": "document", "source": source("application/pdf", data)})
        }
    }
}

fn add_user(api: Api, parts: &[Part], history: &mut Vec<Value>) {
    let spelled = parts.iter().map(|one| part(api, one));
    let last = history.last_mut().filter(|last| last["role"] == "user");
    match (api, last, parts) {
        // What the user says during a call follows its result, in the same message.
        (Api::Anthropic, Some(last), _) => last["content"].as_array_mut().unwrap().extend(spelled),
        (Api::Chat | Api::Responses, _, [Part::Text(text)]) => {
            history.push(json!({"role": "user", "content": text}))
        }
        _ => history.push(json!({"role": "user", "content": Value::from_iter(spelled)})),
    }
}

fn result(api: Api, call: &Call) -> Value {
    let is_legal = |one: &&Part| api != Api::Chat || matches!(one, Part::Text(_));
    match call.result.as_slice() {
        [Part::Text(text)] => json!(text),
        parts => parts
            .iter()
            .filter(is_legal)
            .map(|one| part(api, one))
            .collect(),
    }
}

fn calls(reply: &Reply, number: usize) -> impl Iterator<Item = (String, &Call)> {
    let with_id = move |(place, call)| (format!("call_{number}_{place}"), call);
    reply.calls.iter().enumerate().map(with_id)
}

fn thought(number: usize) -> String {
    format!("Step {number} needs some thought.")
}

fn chat(reply: &Reply, number: usize) -> Vec<Value> {
    let mut messages = vec![json!({"role": "assistant", "content": reply.words})];
    let mut made = Vec::new();
    for (id, call) in calls(reply, number) {
        let function = json!({"name": call.name, "arguments": call.arguments.to_string()});
        made.push(json!({"id": id, "type": "function", "function": function}));
        messages
            .push(json!({"role": "tool", "tool_call_id": id, "content": result(Api::Chat, call)}));
    }
    if !made.is_empty() {
        messages[0]["tool_calls"] = made.into();
    }
    messages
}

fn responses(reply: &Reply, number: usize) -> Vec<Value> {
    let mut items = Vec::new();
    if reply.searches {
        let action = json!({"type": "search", "query": format!("slow job {number}")});
        items.push(json!({"type": "web_search_call", "id": format!("ws_{number}"), "status": "completed", "action": action}));
    }
    if let Some(words) = &reply.words {
        items.push(json!({
            "type": "message", "id": format!("msg_{number}"), "role": "assistant", "status": "completed",
            "content": [{"type": "output_text", "text": words, "annotations": []}],
        }));
    }
    items.extend(calls(reply, number).map(|(id, call)| {
        json!({
            "type": "function_call", "id": format!("fc_{id}"), "call_id": id,
            "name": call.name, "arguments": call.arguments.to_string(),
        })
    }));
    if reply.thinks {
        // By such an id the mock knows that the item needs its reasoning.
        items[0]["id"] = json!(format!("item_after_rs_{number}"));
        let summary = json!([{"type": "summary_text", "text": thought(number)}]);
        let id = format!("rs_{number}");
        items.insert(0, json!({"type": "reasoning", "id": id, "summary": summary, "encrypted_content": "c2VhbGVk"}));
    }
    items.extend(calls(reply, number).map(|(id, call)| {
        json!({"type": "function_call_output", "call_id": id, "output": result(Api::Responses, call)})
    }));
    items
}

fn anthropic(reply: &Reply, number: usize) -> Vec<Value> {
    let mut blocks = Vec::new();
    if reply.thinks {
        blocks.push(json!({"type": "thinking", "thinking": thought(number), "signature": format!("c2ln{number}")}));
    }
    if reply.searches {
        let id = format!("srvtoolu_{number}");
        let found = json!({
            "type": "web_search_result", "title": "Slow jobs",
            "url": format!("https://example.com/{number}"), "encrypted_content": "c2VhbGVk",
        });
        blocks.push(json!({"type": "server_tool_use", "id": id, "name": "web_search", "input": {"query": "slow job"}}));
        blocks
            .push(json!({"type": "web_search_tool_result", "tool_use_id": id, "content": [found]}));
    }
    blocks.extend(
        reply
            .words
            .iter()
            .map(|words| json!({"type": "text", "text": words})),
    );
    let mut results = Vec::new();
    for (id, call) in calls(reply, number) {
        blocks.push(
            json!({"type": "tool_use", "id": id, "name": call.name, "input": call.arguments}),
        );
        let content = result(Api::Anthropic, call);
        results.push(json!({"type": "tool_result", "tool_use_id": id, "content": content, "is_error": call.is_error}));
    }
    let mut messages = vec![json!({"role": "assistant", "content": blocks})];
    if !results.is_empty() {
        messages.push(json!({"role": "user", "content": results}));
    }
    messages
}
