//! A client that keeps a history in any of the formats, as an agent does.

use std::net::SocketAddr;

use accp_mock::http::{self, Message};
use accp_mock::{Api, Log, Part, Prompt, Provider, Reply};
use serde_json::{Value, json};

#[derive(Clone)]
pub(crate) struct Client {
    pub(crate) api: Api,
    pub(crate) request: Value,
    pub(crate) credential: &'static str,
    /// How many lines its tool returns.
    pub(crate) result_lines: usize,
    results: usize,
}

impl Client {
    pub(crate) fn new(api: Api) -> Self {
        let schema = json!({"type": "object"});
        let mut request = match api {
            Api::Chat => json!({
                "model": "gpt-5.6",
                "tools": [{"type": "function", "function": {"name": "read", "parameters": schema}}],
            }),
            Api::Responses => json!({
                "model": "gpt-5.6",
                "tools": [{"type": "function", "name": "read", "parameters": schema}],
            }),
            Api::Anthropic => json!({
                "model": "claude-opus-5-5",
                "max_tokens": 1000,
                "thinking": {"type": "adaptive"},
                "cache_control": {"type": "ephemeral"},
                "tools": [{"name": "read", "input_schema": schema}],
            }),
        };
        request[api.history_key()] = json!([{"role": "user", "content": "Begin the task."}]);
        Self {
            api,
            request,
            credential: "key-of-ada",
            result_lines: 1,
            results: 0,
        }
    }

    pub(crate) fn streaming(mut self) -> Self {
        self.request["stream"] = json!(true);
        if self.api == Api::Chat {
            self.request["stream_options"] = json!({"include_usage": true});
        }
        self
    }

    pub(crate) fn history(&mut self) -> &mut Vec<Value> {
        self.request[self.api.history_key()].as_array_mut().unwrap()
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let credential = format!("authorization: Bearer {}", self.credential);
        let headers = [
            &credential,
            "anthropic-version: 2023-06-01",
            "anthropic-beta: own",
        ];
        http::request(
            &format!("POST {}", self.api.path()),
            &headers,
            self.request.to_string(),
        )
    }

    pub(crate) fn send(&self, address: SocketAddr) -> Message {
        http::send(address, &self.bytes())
    }

    /// Asks for a plain reply, adds it to the history, and answers it.
    pub(crate) fn turn(&mut self, address: SocketAddr) -> Value {
        let response = self.send(address);
        assert_eq!(response.status(), 200, "{}", response.text());
        self.take(&response.json());
        response.json()
    }

    pub(crate) fn take(&mut self, reply: &Value) {
        let start = self.history().len();
        let turn = match self.api {
            Api::Chat => vec![reply["choices"][0]["message"].clone()],
            Api::Responses => reply["output"].as_array().unwrap().clone(),
            Api::Anthropic => vec![json!({"role": "assistant", "content": reply["content"]})],
        };
        self.history().extend(turn);
        let prompt = Prompt::read(self.api, self.request.clone());
        let calls = prompt
            .all(accp_mock::Kind::Call)
            .filter(|call| call.place.0 >= start);
        let mut results: Vec<Value> = calls.map(|call| self.result(&call.id)).collect();
        if results.is_empty() {
            results.push(json!({"role": "user", "content": "Go on."}));
        } else if self.api == Api::Anthropic {
            results = vec![json!({"role": "user", "content": results})];
        }
        self.history().extend(results);
    }

    fn result(&mut self, id: &str) -> Value {
        self.results += 1;
        let number = self.results;
        let line = |line| {
            format!(
                "The password on line {line} of result {number} is p{}.\n",
                line * number
            )
        };
        let text: String = (1..=self.result_lines).map(line).collect();
        match self.api {
            Api::Chat => json!({"role": "tool", "tool_call_id": id, "content": text}),
            Api::Responses => {
                json!({"type": "function_call_output", "call_id": id, "output": text})
            }
            Api::Anthropic => json!({"type": "tool_result", "tool_use_id": id, "content": text}),
        }
    }

    /// What a model says to this client's request when no gateway is there.
    pub(crate) fn reply_of(&self, parts: Vec<Part>) -> Reply {
        let provider = Provider::start(move |_| Ok(parts.clone()), Log::Everything);
        self.send(provider.address);
        provider.take_log().remove(0).1.unwrap()
    }
}

/// The prompt of a logged request, a line for each block.
pub(crate) fn outline(api: Api, request: &Message) -> Vec<String> {
    let blocks = Prompt::read(api, request.json()).blocks.into_iter();
    blocks
        .map(|it| {
            format!(
                "{:?} {} {} {} {}",
                it.kind, it.role, it.id, it.name, it.text
            )
        })
        .collect()
}

/// The data of each event that is JSON.
pub(crate) fn events(stream: &str) -> Vec<Value> {
    let data = stream
        .lines()
        .filter_map(|line| line.strip_prefix("data: "));
    data.filter_map(|json| serde_json::from_str(json).ok())
        .collect()
}
