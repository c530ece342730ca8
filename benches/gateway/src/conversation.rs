//! A coding agent's conversation of any length: source files, and every fifth result JSON.

use accp_mock::Api;
use serde_json::{Value, json};

pub(crate) struct Conversation {
    api: Api,
    messages: Vec<Value>,
    turns: usize,
    bytes: usize,
}

fn result_text(turn: usize) -> String {
    if turn.is_multiple_of(5) {
        let row =
            |row| json!({"id": turn * 100 + row, "state": "open", "title": format!("Fault {row}")});
        return format!("{:#}", Value::from_iter((0..30).map(row)));
    }
    let line = |line| {
        let number = turn * 997 + line * 31;
        format!(
            "    let item_{number} = table.lookup(\"key {line}\", {turn}).unwrap_or_default();\n"
        )
    };
    (0..10 + turn * 7 % 60).map(line).collect()
}

impl Conversation {
    pub(crate) fn new(api: Api, task: &str) -> Self {
        Self {
            api,
            messages: vec![json!({"role": "user", "content": task})],
            turns: 0,
            bytes: 0,
        }
    }

    pub(crate) fn next_call_id(&self) -> String {
        format!("call_{}", self.turns + 1)
    }

    /// Adds turns until the history has about this many bytes.
    pub(crate) fn grow_to(&mut self, bytes: usize) {
        while self.bytes < bytes {
            let id = self.next_call_id();
            self.turns += 1;
            for message in self.turn(&id) {
                self.bytes += message.to_string().len();
                self.messages.push(message);
            }
        }
    }

    fn turn(&self, id: &str) -> [Value; 2] {
        let input = json!({"path": format!("src/part_{}.rs", self.turns)});
        let arguments = input.to_string();
        let text = result_text(self.turns);
        match self.api {
            Api::Chat => {
                let function = json!({"name": "read", "arguments": arguments});
                let call = json!({"id": id, "type": "function", "function": function});
                [
                    json!({"role": "assistant", "content": null, "tool_calls": [call]}),
                    json!({"role": "tool", "tool_call_id": id, "content": text}),
                ]
            }
            Api::Responses => [
                json!({"type": "function_call", "call_id": id, "name": "read", "arguments": arguments}),
                json!({"type": "function_call_output", "call_id": id, "output": text}),
            ],
            Api::Anthropic => {
                let call = json!({"type": "tool_use", "id": id, "name": "read", "input": input});
                let result = json!({"type": "tool_result", "tool_use_id": id, "content": text});
                [
                    json!({"role": "assistant", "content": [call]}),
                    json!({"role": "user", "content": [result]}),
                ]
            }
        }
    }

    /// The whole HTTP request.
    pub(crate) fn request(&self, headers: &[&str]) -> Vec<u8> {
        let schema = json!({"type": "object"});
        let tool = match self.api {
            Api::Chat => {
                json!({"type": "function", "function": {"name": "read", "parameters": schema}})
            }
            Api::Responses => json!({"type": "function", "name": "read", "parameters": schema}),
            Api::Anthropic => json!({"name": "read", "input_schema": schema}),
        };
        let mut body = json!({"model": "gpt-5.6", "stream": true, "tools": [tool]});
        if self.api == Api::Anthropic {
            body["model"] = json!("claude-opus-5-5");
            body["max_tokens"] = json!(1000);
            body["cache_control"] = json!({"type": "ephemeral"});
        }
        body[self.api.history_key()] = json!(self.messages);
        accp_mock::http::request(
            &format!("POST {}", self.api.path()),
            headers,
            body.to_string(),
        )
    }
}
