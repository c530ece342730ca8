//! A request of any format as the flat list of blocks that a model reads.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

use crate::Api;

/// What a block is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A tool's definition.
    Tool,
    /// Words of the system, the user or the model.
    Text,
    /// A picture outside a result.
    Picture,
    /// The model's reasoning.
    Thinking,
    /// A call of a tool.
    Call,
    /// Its result.
    Result,
}

/// One block of a prompt.
#[derive(Clone, Debug)]
pub struct Block {
    /// What it is.
    pub kind: Kind,
    /// `system`, `user` or `assistant`. A result is the user's.
    pub role: String,
    /// The id of a call or a result, or the signature of thinking.
    pub id: String,
    /// The name of a tool or a call.
    pub name: String,
    /// Its words, arguments or definition.
    pub text: String,
    /// The pictures in it.
    pub pictures: usize,
    /// Whether it is a cache breakpoint.
    pub is_marked: bool,
    /// The index of its message, and its own in that.
    pub place: (usize, usize),
}

/// What is bound and cached: not the marks, nor how the blocks are shared among messages.
impl Hash for Block {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.kind, &self.role, &self.id, &self.name).hash(hasher);
        (&self.text, self.pictures).hash(hasher);
    }
}

pub(crate) fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A request as the model sees it.
pub struct Prompt {
    /// Its format.
    pub api: Api,
    /// As it came.
    pub request: Value,
    /// The tools, the system prompt, and the history.
    pub blocks: Vec<Block>,
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn is_marked(value: &Value) -> bool {
    let marks = ["cache_control", "prompt_cache_breakpoint"];
    marks.iter().any(|mark| value[mark].is_object())
}

fn is_picture(part: &Value) -> bool {
    text(&part["type"]).contains("image")
}

impl Block {
    /// Its place, as Anthropic writes it.
    pub(crate) fn path(&self) -> String {
        let (message, position) = self.place;
        format!("messages.{message}.content.{position}")
    }

    fn new(kind: Kind, role: &str, words: &str) -> Self {
        Self {
            kind,
            role: role.to_owned(),
            id: String::new(),
            name: String::new(),
            text: words.to_owned(),
            pictures: usize::from(kind == Kind::Picture),
            is_marked: false,
            place: (0, 0),
        }
    }

    fn tool(tool: &Value) -> Self {
        let function = tool.get("function").unwrap_or(tool);
        let schema = function.get("parameters").unwrap_or(&tool["input_schema"]);
        let definition = format!("{} {schema}", text(&function["description"]));
        Self {
            name: text(&function["name"]).to_owned(),
            is_marked: is_marked(tool),
            ..Self::new(Kind::Tool, "system", &definition)
        }
    }

    fn call(id: &Value, name: &Value, arguments: &str) -> Self {
        Self {
            id: text(id).to_owned(),
            name: text(name).to_owned(),
            ..Self::new(Kind::Call, "assistant", arguments)
        }
    }

    fn result(id: &Value, content: &Value) -> Self {
        let parts = list(content);
        let words: String = parts.iter().map(|part| text(&part["text"])).collect();
        Self {
            id: text(id).to_owned(),
            pictures: parts.iter().filter(|part| is_picture(part)).count(),
            is_marked: parts.iter().any(is_marked),
            ..Self::new(Kind::Result, "user", content.as_str().unwrap_or(&words))
        }
    }

    fn thinking(signature: &Value, words: &Value) -> Self {
        Self {
            id: text(signature).to_owned(),
            ..Self::new(Kind::Thinking, "assistant", text(words))
        }
    }

    fn part(role: &str, part: &Value) -> Self {
        let mut block = match text(&part["type"]) {
            "thinking" => Self::thinking(&part["signature"], &part["thinking"]),
            "tool_use" => Self::call(&part["id"], &part["name"], &part["input"].to_string()),
            "tool_result" => Self::result(&part["tool_use_id"], &part["content"]),
            _ if is_picture(part) => Self::new(Kind::Picture, role, ""),
            _ => Self::new(Kind::Text, role, text(&part["text"])),
        };
        block.is_marked |= is_marked(part);
        block
    }

    fn content(role: &str, content: &Value) -> Vec<Self> {
        match content.as_str() {
            Some("") => Vec::new(),
            Some(words) => vec![Self::new(Kind::Text, role, words)],
            None => list(content)
                .iter()
                .map(|it| Self::part(role, it))
                .collect(),
        }
    }

    fn message(message: &Value) -> Vec<Self> {
        let role = text(&message["role"]);
        let block = match (text(&message["type"]), role) {
            ("reasoning", _) => Self::thinking(&message["id"], &message["summary"][0]["text"]),
            ("function_call", _) => {
                let arguments = text(&message["arguments"]);
                Self::call(&message["call_id"], &message["name"], arguments)
            }
            ("function_call_output", _) => Self::result(&message["call_id"], &message["output"]),
            (_, "tool") => Self::result(&message["tool_call_id"], &message["content"]),
            _ => {
                let mut blocks = Self::content(role, &message["content"]);
                for call in list(&message["tool_calls"]) {
                    let function = &call["function"];
                    let arguments = text(&function["arguments"]);
                    blocks.push(Self::call(&call["id"], &function["name"], arguments));
                }
                return blocks;
            }
        };
        vec![block]
    }
}

impl Prompt {
    /// Reads a request, without judging it.
    pub fn read(api: Api, request: Value) -> Self {
        let mut blocks: Vec<Block> = list(&request["tools"]).iter().map(Block::tool).collect();
        blocks.extend(Block::content("system", &request["system"]));
        blocks.extend(Block::content("system", &request["instructions"]));
        let history = &request[api.history_key()];
        if let Some(words) = history.as_str() {
            blocks.push(Block::new(Kind::Text, "user", words));
        }
        for (index, message) in list(history).iter().enumerate() {
            for (position, mut block) in Block::message(message).into_iter().enumerate() {
                block.place = (index, position);
                blocks.push(block);
            }
        }
        Self {
            api,
            request,
            blocks,
        }
    }

    /// The blocks of one kind.
    pub fn all(&self, kind: Kind) -> impl DoubleEndedIterator<Item = &Block> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }

    /// Whether the model may call this tool.
    pub fn offers(&self, name: &str) -> bool {
        let choice = &self.request["tool_choice"];
        let is_forbidden = choice == "none" || choice["type"] == "none";
        !is_forbidden && self.all(Kind::Tool).any(|tool| tool.name == name)
    }

    pub(crate) fn messages(&self) -> &[Value] {
        list(&self.request[self.api.history_key()])
    }

    pub(crate) fn model(&self) -> &str {
        text(&self.request["model"])
    }
}
