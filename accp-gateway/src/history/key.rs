//! The key of a turn: SHA-256 of the credential, the history before the turn, and the turn itself.
//!
//! It leaves out what clients change between requests without changing the conversation: cache
//! marks, system prompts, old reasoning, items' ids, and a string against one text block.

use accp_fold::Format;
use ring::digest::{Context, SHA256};
use serde_json::Value;

use crate::json::Object;
use crate::parts::{Call, is_thinking, text_of};

pub(crate) type Key = [u8; 32];

const IGNORED_MEMBERS: [&str; 8] = [
    "cache_control",
    "prompt_cache_breakpoint",
    "reasoning",
    "reasoning_content",
    "reasoning_details",
    "status",
    "type",
    "id",
];

/// The hash of a history so far.
#[derive(Clone)]
pub(crate) struct Chain(Context);

impl Chain {
    pub(crate) fn new() -> Self {
        Self(Context::new(&SHA256))
    }

    /// The length goes first, so that "ab", "c" and "a", "bc" differ.
    pub(crate) fn add(&mut self, bytes: &[u8]) {
        self.0.update(&(bytes.len() as u64).to_le_bytes());
        self.0.update(bytes);
    }

    pub(super) fn add_message(&mut self, message: &Value) {
        if !matches!(message["role"].as_str(), Some("system" | "developer")) {
            self.add_content(message);
        }
    }

    fn add_content(&mut self, value: &Value) {
        match value {
            Value::Null => {}
            Value::String(text) => self.add(text.as_bytes()),
            Value::Array(elements) => elements.iter().for_each(|each| self.add_content(each)),
            Value::Object(_) if value["type"].as_str().is_some_and(is_thinking) => {}
            Value::Object(members) => {
                for (key, member) in members {
                    if key == "input" {
                        // A call's arguments are the tool's own, whatever their names.
                        self.add(member.to_string().as_bytes());
                    } else if !IGNORED_MEMBERS.contains(&key.as_str()) {
                        self.add_content(member);
                    }
                }
            }
            scalar => self.add(scalar.to_string().as_bytes()),
        }
    }

    /// One history can get several replies. A reply is known by its first call's id, or else by its
    /// words without their spacing, since clients join, trim and drop the other parts.
    pub(super) fn key_of_turn(mut self, format: Format, parts: &[String]) -> Key {
        let name = match parts.iter().find_map(|part| Call::read(format, part)) {
            Some(call) => call.id,
            None => {
                let texts = parts
                    .iter()
                    .filter_map(|part| text_of(&Object::parse(part)?));
                texts.collect::<String>().split_whitespace().collect()
            }
        };
        self.add(name.as_bytes());
        let mut key = Key::default();
        key.copy_from_slice(self.0.finish().as_ref());
        key
    }
}
