//! The client's end of `accp mcp`, through which the other tests speak.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use accp_core::Codec;
use accp_host::Workspace;
use serde_json::{Value, json};

pub(crate) struct Client {
    pub(crate) proxy: Child,
    pub(crate) output: BufReader<ChildStdout>,
}

impl Client {
    pub(crate) fn with_server(options: &[&str], server: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_accp"));
        command.arg("mcp").args(options).arg("--").args(server);
        let mut proxy = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        Self {
            output: BufReader::new(proxy.stdout.take().unwrap()),
            proxy,
        }
    }

    /// A client past the handshake.
    pub(crate) fn new(options: &[&str]) -> Self {
        let mut client = Self::with_server(options, &["cat"]);
        client.exchange(
            "initialize",
            json!({}),
            json!({"capabilities": {"tools": {}}}),
        );
        client
    }

    /// The next line, which is empty at the end.
    pub(crate) fn read(&mut self) -> Vec<u8> {
        let mut line = Vec::new();
        self.output.read_until(b'\n', &mut line).unwrap();
        line
    }

    pub(crate) fn send_bytes(&mut self, line: &[u8]) -> Vec<u8> {
        self.proxy
            .stdin
            .as_mut()
            .unwrap()
            .write_all(&[line, b"\n"].concat())
            .unwrap();
        self.read()
            .strip_suffix(b"\n")
            .expect("a whole line")
            .into()
    }

    pub(crate) fn send(&mut self, line: impl ToString) -> String {
        String::from_utf8(self.send_bytes(line.to_string().as_bytes())).unwrap()
    }

    /// What the client gets when the server answers this request with `result`.
    pub(crate) fn exchange(&mut self, method: &str, params: Value, result: Value) -> Value {
        self.send(json!({"id": 1, "method": method, "params": params}));
        parse(&self.send(json!({"id": 1, "result": result})))["result"].take()
    }

    pub(crate) fn call(&mut self, tool: &str, result: Value) -> Value {
        self.exchange("tools/call", json!({"name": tool}), result)
    }

    /// What the client gets for a result that is given as text, so that its keys keep their order.
    pub(crate) fn call_raw(&mut self, result: &str) -> Value {
        self.send(json!({"id": 1, "method": "tools/call", "params": {"name": "a"}}));
        parse(&self.send(format!(r#"{{"id":1,"result":{result}}}"#)))["result"].take()
    }

    /// Closes the input, and gives the exit code and the standard error.
    pub(crate) fn finish(self) -> (Option<i32>, String) {
        let output = self.proxy.wait_with_output().unwrap();
        (
            output.status.code(),
            String::from_utf8(output.stderr).unwrap(),
        )
    }
}

pub(crate) fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

pub(crate) fn decode(compact: &str) -> Value {
    parse(
        Workspace::new()
            .value_to_json(&Codec::new(), compact.as_bytes())
            .unwrap(),
    )
}

pub(crate) fn records(count: usize) -> Value {
    json!({"rows": (0..count).map(|id| json!({"id": id, "name": format!("row {id}")})).collect::<Value>()})
}

pub(crate) fn of_texts(texts: &[&str]) -> Value {
    json!({"content": texts.iter().map(|text| json!({"type": "text", "text": text})).collect::<Value>()})
}

pub(crate) fn structured(text: &str, value: &Value) -> Value {
    json!({"content": [{"type": "text", "text": text}], "structuredContent": value})
}

/// A result that holds `value` both ways.
pub(crate) fn twice(value: &Value) -> Value {
    structured(&format!("{value:#}"), value)
}

pub(crate) fn texts(result: &Value) -> Vec<&str> {
    result["content"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|block| block["text"].as_str())
        .collect()
}
