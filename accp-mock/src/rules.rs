//! What the providers refuse with a 400.

use std::collections::HashSet;

use serde_json::Value;

use crate::Api;
use crate::http::Message;
use crate::prompt::{Block, Kind, Prompt, hash_of, list, text};

const BINDING_BETA: &str = "thinking-binding-controls-2026-08-01";
/// The last is a name from which a gateway cannot tell that the model binds.
const BINDING_MODELS: [&str; 4] = [
    "claude-fable-5-1",
    "claude-opus-5-5",
    "claude-sonnet-5-5",
    "alias",
];
const MAX_BREAKPOINTS: usize = 4;

type Verdict = Result<(), String>;

fn require(holds: bool, message: &str) -> Verdict {
    holds.then_some(()).ok_or_else(|| message.to_owned())
}

pub(crate) fn check(request: &Message, prompt: &Prompt) -> Verdict {
    let has_version = request.header("anthropic-version").is_some();
    require(
        prompt.api != Api::Anthropic || has_version,
        "anthropic-version is required",
    )?;
    check_body(prompt, request.header("anthropic-beta").unwrap_or_default())
}

/// Why a provider would refuse this body, sent with these `betas`. Signatures are not checked.
pub fn refusal(prompt: &Prompt, betas: &str) -> Option<String> {
    check_body(prompt, betas).err()
}

fn check_body(prompt: &Prompt, betas: &str) -> Verdict {
    require(!prompt.blocks.is_empty(), "the request has no history")?;
    check_names(prompt)?;
    check_pairs(prompt)?;
    let marks = prompt.blocks.iter().filter(|block| block.is_marked).count();
    let has_implicit = prompt.api != Api::Anthropic || prompt.request["cache_control"].is_object();
    let marks = marks + usize::from(has_implicit);
    require(marks <= MAX_BREAKPOINTS, "too many cache breakpoints")?;
    let is_marked_reply = |block: &Block| block.is_marked && block.role == "assistant";
    require(
        prompt.api == Api::Anthropic || !prompt.blocks.iter().any(is_marked_reply),
        "the assistant's content has a breakpoint",
    )?;
    match prompt.api {
        Api::Chat => prompt.messages().iter().try_for_each(check_chat_message),
        Api::Responses => check_reasoning(prompt.messages()),
        Api::Anthropic => check_anthropic(prompt, betas),
    }
}

fn check_names(prompt: &Prompt) -> Verdict {
    let is_name = |name: &str, longest: usize| {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
        (1..=longest).contains(&name.len()) && name.bytes().all(is_allowed)
    };
    let longest_id = if prompt.api == Api::Chat { 40 } else { 64 };
    let mut seen = HashSet::new();
    for tool in prompt.all(Kind::Tool) {
        let is_good = is_name(&tool.name, 64) && seen.insert(&tool.name);
        require(is_good, "a tool's name is invalid or repeated")?;
    }
    for call in prompt.all(Kind::Call) {
        let is_good = is_name(&call.id, longest_id) && seen.insert(&call.id);
        require(is_good, "a call's id is invalid or repeated")?;
    }
    Ok(())
}

/// Responses wants each result after its call. The others want it before anything else.
fn check_pairs(prompt: &Prompt) -> Verdict {
    let mut open: Vec<&Block> = Vec::new();
    let mut has_results = false;
    for block in &prompt.blocks {
        if block.kind == Kind::Result {
            let call = open.iter().position(|call| call.id == block.id);
            open.remove(call.ok_or("a result has no call")?);
            has_results = !open.is_empty();
            continue;
        }
        if let Some(call) = open.first() {
            let may_come_between = match prompt.api {
                Api::Chat => block.place.0 == call.place.0,
                Api::Responses => true,
                Api::Anthropic => block.role == "assistant" && !has_results,
            };
            require(may_come_between, "a call's result does not follow at once")?;
        }
        if block.kind == Kind::Call {
            open.push(block);
        }
    }
    require(open.is_empty(), "a call has no result")
}

fn is_empty_list(value: &Value) -> bool {
    value.as_array().is_some_and(Vec::is_empty)
}

fn check_chat_message(message: &Value) -> Verdict {
    let content = &message["content"];
    let calls = &message["tool_calls"];
    require(
        !content.is_null() || calls.is_array(),
        "content is null without calls",
    )?;
    require(
        !is_empty_list(content) && !is_empty_list(calls),
        "a list is empty",
    )?;
    let is_text = list(content).iter().all(|part| part["type"] == "text");
    require(
        message["role"] != "tool" || is_text,
        "a tool's message is not text",
    )
}

/// The item that followed the reasoning `rs_7` has an id such as `fc_after_rs_7`.
fn check_reasoning(items: &[Value]) -> Verdict {
    let id_at = |index: usize| items.get(index).map_or("", |item| text(&item["id"]));
    let follows = |index: usize| id_at(index).split_once("_after_").map(|(_, id)| id);
    for (index, item) in items.iter().enumerate() {
        let id = id_at(index);
        if item["type"] == "reasoning" && follows(index + 1) != Some(id) {
            return Err(format!(
                "Item '{id}' of type 'reasoning' was provided without its required following item."
            ));
        }
        if let Some(reasoning) = follows(index)
            && id_at(index.wrapping_sub(1)) != reasoning
        {
            return Err(format!(
                "Item '{id}' was provided without its required 'reasoning' item: '{reasoning}'."
            ));
        }
    }
    Ok(())
}

fn check_anthropic(prompt: &Prompt, betas: &str) -> Verdict {
    let body = &prompt.request;
    require(body["max_tokens"].is_u64(), "max_tokens is required")?;
    require(
        body.get("tools").is_none_or(Value::is_array),
        "tools is not a list",
    )?;
    require(
        body["thinking"]["block_binding"].is_null() || betas.contains(BINDING_BETA),
        "thinking.block_binding: Extra inputs are not permitted",
    )?;
    let messages = prompt.messages();
    check_roles(messages)?;
    check_lifetimes(prompt)?;
    for message in messages {
        let content = &message["content"];
        require(
            content != "" && !is_empty_list(content),
            "a message is empty",
        )?;
        let members = message.as_object().map_or(0, serde_json::Map::len);
        require(members == 2, "a message has unknown fields")?;
        list(content).iter().try_for_each(check_anthropic_block)?;
    }
    Ok(())
}

fn check_roles(messages: &[Value]) -> Verdict {
    let role_at = |index: usize| messages.get(index).map(|message| text(&message["role"]));
    require(
        role_at(0) == Some("user") && role_at(messages.len() - 1) != Some("assistant"),
        "the history must start and end with the user",
    )?;
    let mut of_system = (1..messages.len()).filter(|&index| role_at(index) == Some("system"));
    require(
        of_system.all(|index| {
            role_at(index - 1) == Some("user")
                && matches!(role_at(index + 1), None | Some("assistant"))
        }),
        "a system message must stand between the user and the assistant",
    )
}

fn check_lifetimes(prompt: &Prompt) -> Verdict {
    let body = &prompt.request;
    let blocks = prompt
        .messages()
        .iter()
        .flat_map(|message| list(&message["content"]));
    let all = list(&body["tools"])
        .iter()
        .chain(list(&body["system"]))
        .chain(blocks)
        .chain([body]);
    let marks = all.filter_map(|holder| holder.get("cache_control"));
    require(
        marks.is_sorted_by_key(|mark| mark["ttl"] != "1h"),
        "a mark for an hour follows one for five minutes",
    )
}

fn check_anthropic_block(block: &Value) -> Verdict {
    let known: &[&str] = match text(&block["type"]) {
        "text" => {
            let is_blank = text(&block["text"]).trim().is_empty();
            require(!is_blank, "a text block is blank")?;
            &["text", "citations", "cache_control"]
        }
        "thinking" => &["thinking", "signature"],
        "image" => &["source", "cache_control"],
        "tool_use" => {
            require(block["input"].is_object(), "a call's input is no object")?;
            &["id", "name", "input", "caller", "cache_control"]
        }
        "tool_result" => &["tool_use_id", "content", "is_error", "cache_control"],
        // The provider knows more types than we do.
        _ => return Ok(()),
    };
    let mut keys = block
        .as_object()
        .into_iter()
        .flat_map(serde_json::Map::keys);
    let is_known = keys.all(|key| key == "type" || known.contains(&key.as_str()));
    require(is_known, "a block has unknown fields")
}

/// Follows a prompt, and signs thinking against all that came before it.
#[derive(Default)]
pub(crate) struct Signer {
    /// The hash of the blocks so far, thinking apart.
    prefix: u64,
    /// The hash of the last signature, or zero.
    previous: u64,
}

impl Signer {
    fn add(&mut self, block: &Block) {
        match block.kind {
            Kind::Thinking => self.previous = hash_of(&block.id),
            _ => self.prefix = hash_of((self.prefix, block)),
        }
    }

    pub(crate) fn sign(&self, thinking: &str) -> String {
        let bound = hash_of((self.prefix, thinking));
        format!("{bound:016x}.{:016x}", self.previous)
    }

    /// Thinking may be removed from the start of a history, but not from its middle.
    fn accepts(&self, block: &Block) -> bool {
        let expected = self.sign(&block.text);
        let is_first = self.previous == 0;
        block.id == expected || (is_first && block.id.get(..16) == expected.get(..16))
    }
}

/// Refuses thinking that is bound to another history, or on request drops it. Returns the places of
/// the dropped blocks, and a signer at the end of the history as it was sent.
pub(crate) fn drop_stale_thinking(prompt: &mut Prompt) -> Result<(Vec<String>, Signer), String> {
    let binds = BINDING_MODELS.contains(&prompt.model());
    let mut signer = Signer::default();
    let stale = prompt.blocks.extract_if(.., |block| {
        let is_stale = binds && block.kind == Kind::Thinking && !signer.accepts(block);
        signer.add(block);
        is_stale
    });
    let places: Vec<String> = stale.map(|block| block.path()).collect();
    let behavior = &prompt.request["thinking"]["block_binding"]["prefix_mismatch_behavior"];
    match places.first() {
        Some(place) if behavior != "drop_block" => Err(format!(
            "{place}: Invalid `signature` in `thinking` block. \
             The block is bound to a different conversation."
        )),
        _ => Ok((places, signer)),
    }
}
