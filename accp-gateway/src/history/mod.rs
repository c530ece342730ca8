//! A client's request as a list of messages, with the key of each turn of the model. A turn that
//! hid something has a [`Record`] under that key, which [`Conversation::restore`] puts back.

#[cfg(test)]
mod fixture_tests;
mod key;
mod record;
mod restore;
mod shown;

use std::borrow::Borrow;
use std::ops::Range;

use accp_fold::Format;
use serde_json::Value;

pub(crate) use self::key::{Chain, Key};
pub(crate) use self::record::{Beside, Place, Record, Round};
use crate::json::{Object, array, quote, split_list};
use crate::parts;

/// With any of these members the provider holds the history, or the reply comes by another request.
const HELD_BY_PROVIDER: [&str; 4] = [
    "previous_response_id",
    "conversation",
    "thread",
    "background",
];

/// Where things are in a request. Its methods take that request's text.
pub(crate) struct Conversation {
    pub(crate) format: Format,
    pub(crate) is_streamed: bool,
    /// False if the request tells OpenAI not to store its items.
    pub(crate) provider_stores: bool,
    /// The bytes from the first message to the last, or of `prompt`, and those of each message.
    list: Range<usize>,
    messages: Vec<Range<usize>>,
    tool_names: Vec<String>,
    /// A Responses `input` that is only a string, written as an item.
    prompt: Option<String>,
    turns: Vec<Turn>,
    /// The hash of the credential and all the messages.
    chain: Chain,
}

/// One earlier reply of the model.
struct Turn {
    messages: Range<usize>,
    key: Key,
    /// `None` if nothing was hidden, or if that has been lost.
    record: Option<Record>,
}

impl Conversation {
    /// `None` for a request that must go on unchanged.
    pub(crate) fn read(format: Format, request: &str, chain: Chain) -> Option<Self> {
        let key = match format {
            Format::Responses => "input",
            _ => "messages",
        };
        let (root, messages) =
            split_list(request, key).or_else(|| Some((Object::parse(request)?, Vec::new())))?;
        let is_set = |key: &&str| root.get(key).is_some_and(|value| value != "false");
        // Several choices could each ask for a recall of their own.
        if HELD_BY_PROVIDER.iter().any(is_set) || root.number("n").is_some_and(|n| n > 1) {
            return None;
        }
        let is_prompt = |text: &&str| format == Format::Responses && text.starts_with('"');
        let prompt = root.get(key).filter(is_prompt);
        let first = range_in(request, prompt.or(messages.first().copied())?);
        let last = range_in(request, prompt.or(messages.last().copied())?);
        let mut conversation = Self {
            format,
            is_streamed: root.get("stream") == Some("true"),
            provider_stores: root.get("store") != Some("false"),
            list: first.start..last.end,
            messages: messages
                .iter()
                .map(|message| range_in(request, message))
                .collect(),
            tool_names: parts::tool_names(&root),
            prompt: prompt.map(|text| parts::message("user", text)),
            turns: Vec::new(),
            chain,
        };
        conversation.find_turns(request);
        Some(conversation)
    }

    fn find_turns(&mut self, request: &str) {
        let messages: Vec<&str> = match &self.prompt {
            Some(prompt) => vec![prompt],
            None => slices(request, &self.messages),
        };
        // Each turn's messages, and the hash of all that came before it.
        let mut turns: Vec<(Range<usize>, Chain)> = Vec::new();
        for (index, text) in messages.iter().enumerate() {
            // JavaScript can cut a string inside a surrogate pair, which no `String` can hold.
            let mut message = serde_json::from_str(text).unwrap_or_else(|_| Value::from(*text));
            // Another crate in the program may turn on serde_json's `preserve_order`, which must not change a key.
            message.sort_all_objects();
            if message["type"] == "additional_tools" {
                let listed = parts::tool_names(&Object::or_empty(text));
                self.tool_names.extend(listed);
            }
            if is_from_model(&message) {
                match turns.last_mut() {
                    Some((run, _)) if self.format == Format::Responses && run.end == index => {
                        run.end += 1;
                    }
                    _ => turns.push((index..index + 1, self.chain.clone())),
                }
            }
            self.chain.add_message(&message);
        }
        for (run, before) in turns {
            let parts = parts::from_messages(self.format, &messages[run.clone()]);
            self.turns.push(Turn {
                messages: run,
                key: before.key_of_turn(self.format, &parts),
                record: None,
            });
        }
    }

    pub(crate) fn has_tool(&self, name: &str) -> bool {
        self.tool_names.iter().any(|own| own == name)
    }

    pub(crate) fn keys(&self) -> Vec<Key> {
        self.turns.iter().map(|turn| turn.key).collect()
    }

    /// Takes what the store holds for each of [`Self::keys`].
    pub(crate) fn set_records(&mut self, records: Vec<Option<Record>>) {
        for (turn, record) in self.turns.iter_mut().zip(records) {
            turn.record = record;
        }
    }

    /// The key that the reply to this request will have in the next one.
    pub(crate) fn key_of_reply(&self, parts: &[String]) -> Key {
        self.chain.clone().key_of_turn(self.format, parts)
    }

    /// Where the part stands that has this JSON as its signature or id.
    pub(crate) fn find(&self, request: &str, identity: &str) -> Option<Place> {
        let messages = slices(request, &self.messages);
        let message = messages.iter().position(|it| it.contains(identity))?;
        let blocks = parts::blocks_of(&Object::or_empty(messages[message]));
        let earlier = blocks.iter().take_while(|block| !block.contains(identity));
        let after = earlier.filter_map(|block| parts::signature_of(block));
        Some(Place {
            message,
            after: after.collect(),
        })
    }

    fn with_messages(&self, request: &str, messages: &[impl Borrow<str>]) -> String {
        let list = match self.prompt {
            Some(_) => array(messages),
            None => messages.join(","),
        };
        [
            &request[..self.list.start],
            &list,
            &request[self.list.end..],
        ]
        .concat()
    }
}

fn is_from_model(message: &Value) -> bool {
    let kind = message["type"].as_str().unwrap_or_default();
    let is_hosted_output = message["execution"] == "server";
    message["role"] == "assistant"
        || kind.ends_with("_call")
        || matches!(
            kind,
            "reasoning" | "mcp_list_tools" | "mcp_approval_request"
        )
        || is_hosted_output
}

fn slices<'a>(request: &'a str, ranges: &[Range<usize>]) -> Vec<&'a str> {
    ranges.iter().map(|range| &request[range.clone()]).collect()
}

/// Where `part`, which is a slice of `whole`, lies in it.
fn range_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// A folded request in which the model cannot recall. The client's own tools stay, or an agent
/// would stop in the middle of its work.
pub(crate) fn forbid_recall(format: Format, request: &str, recall_name: &str) -> String {
    let mut root = Object::or_empty(request);
    if format == Format::Responses && remove_from_items(&mut root, recall_name) {
        return root.to_string();
    }
    if root.list("tools").len() > 1 {
        parts::remove_tool(&mut root, recall_name);
    } else if format == Format::Anthropic {
        root.set("tool_choice", r#"{"type":"none"}"#);
    } else {
        root.set("tool_choice", quote("none"));
    }
    root.to_string()
}

/// Codex lists its tools in an `additional_tools` item. Returns whether ours was there.
fn remove_from_items(root: &mut Object<'_>, recall_name: &str) -> bool {
    let mut items = parts::owned(&root.list("input"));
    for text in &mut items {
        let mut item = Object::or_empty(text);
        if item.has("type", "additional_tools") && parts::remove_tool(&mut item, recall_name) {
            *text = item.to_string();
            root.set("input", array(&items));
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_tool_is_found_in_an_item_that_lists_tools_and_can_leave_it() {
        let request = |tools: &str| {
            let namespace = format!(r#"{{"name":"functions","tools":[{tools}]}}"#);
            format!(r#"{{"input":[{{"type":"additional_tools","tools":[{namespace}]}}]}}"#)
        };
        let folded = request(r#"{"name":"exec"},{"name":"recall"}"#);
        let conversation = Conversation::read(Format::Responses, &folded, Chain::new());
        assert!(conversation.unwrap().has_tool("recall"));
        let forbidden = forbid_recall(Format::Responses, &folded, "recall");
        assert_eq!(forbidden, request(r#"{"name":"exec"}"#));
    }
}
