//! A model's reply, and how each API writes it, whole and streamed.

mod anthropic;
mod chat;
mod responses;

use serde_json::Value;

use crate::rules::Signer;
use crate::{Api, bill};

/// Streams carry text in pieces of this many characters.
const PIECE_CHARACTERS: usize = 12;

/// Something that the model says.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// Reasoning, which Chat leaves out.
    Thinking(String),
    /// Words.
    Text(String),
    /// A tool's name, and the arguments.
    Call(String, Value),
}

/// The tokens of one request.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Usage {
    /// All of the input.
    pub input: usize,
    /// What of it was read from the cache.
    pub read: usize,
    /// What of it was written to the cache.
    pub written: usize,
    /// The reply.
    pub output: usize,
}

/// A reply.
#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    api: Api,
    number: u64,
    /// Its blocks or items. For Chat they are strings of text, and calls.
    pub parts: Vec<Value>,
    /// Its tokens.
    pub usage: Usage,
    /// The places of the stale thinking that was left out of its input.
    pub dropped: Vec<String>,
}

impl Reply {
    pub(crate) fn new(
        api: Api,
        number: u64,
        parts: Vec<Part>,
        signer: &Signer,
        mut usage: Usage,
    ) -> Self {
        let parts = match api {
            Api::Chat => chat::parts(number, parts),
            Api::Responses => responses::items(number, parts),
            Api::Anthropic => anthropic::blocks(number, parts, signer),
        };
        let tokens = |part: &Value| bill::tokens(&part.to_string());
        usage.output = parts.iter().map(tokens).sum();
        Self {
            api,
            number,
            parts,
            usage,
            dropped: Vec::new(),
        }
    }

    /// The body of a plain response to `request`.
    pub fn whole(&self, request: &Value) -> Value {
        match self.api {
            Api::Chat => chat::whole(self, request),
            Api::Responses => responses::whole(self, request),
            Api::Anthropic => anthropic::whole(self, request),
        }
    }

    /// The events of a streamed response to `request`.
    pub fn events(&self, request: &Value) -> Vec<String> {
        let named = |event: Value| {
            let name = crate::prompt::text(&event["type"]);
            format!("event: {name}\ndata: {event}\n\n")
        };
        match self.api {
            Api::Chat => chat::events(self, request),
            Api::Responses => responses::events(self, request)
                .into_iter()
                .map(named)
                .collect(),
            Api::Anthropic => anthropic::events(self, request)
                .into_iter()
                .map(named)
                .collect(),
        }
    }
}

fn pieces(text: &str) -> Vec<String> {
    let characters: Vec<char> = text.chars().collect();
    let pieces = characters.chunks(PIECE_CHARACTERS);
    pieces.map(String::from_iter).collect()
}
