//! A model's turn as a list of parts, which is how the rest of the crate sees all three formats.
//!
//! A part is JSON text: a content block for Anthropic, and an item for Responses. For Chat the first
//! part is the message without its calls, and each call is a further part.

use accp_fold::Format;

use crate::json::{Object, array, elements, quote, unquote};

/// The members of a Chat message that hold running text. Compatible servers add the last two.
pub(crate) const CHAT_TEXTS: [&str; 4] = ["content", "refusal", "reasoning_content", "reasoning"];

/// A call that the provider leaves to its caller.
pub(crate) struct Call {
    pub(crate) id: String,
    /// Empty unless it calls a plain function, as a recall does.
    pub(crate) name: String,
    pub(crate) arguments: String,
}

impl Call {
    pub(crate) fn read(format: Format, part: &str) -> Option<Self> {
        let part = Object::parse(part)?;
        match format {
            Format::Anthropic => Some(Self {
                id: part.text("id").filter(|_| part.has("type", "tool_use"))?,
                name: part.text("name").unwrap_or_default(),
                arguments: part.get("input").unwrap_or("{}").to_owned(),
            }),
            Format::Responses => {
                let kind = part.text("type")?;
                let id = match kind.as_str() {
                    "mcp_approval_request" => part.text("id"),
                    _ if part.has("execution", "server") => None,
                    _ => part.text("call_id").filter(|_| kind.ends_with("_call")),
                };
                // `functions` is the namespace of the tools that are given none.
                let namespace = part.text("namespace").filter(|name| name != "functions");
                let is_plain = kind == "function_call" && namespace.is_none();
                Some(Self {
                    id: id?,
                    name: part.text("name").filter(|_| is_plain).unwrap_or_default(),
                    arguments: part.text("arguments").unwrap_or_default(),
                })
            }
            _ => {
                part.get("function").or(part.get("custom"))?;
                let function = part.object("function");
                Some(Self {
                    id: part.text("id").unwrap_or_default(),
                    name: function.text("name").unwrap_or_default(),
                    arguments: function.text("arguments").unwrap_or_default(),
                })
            }
        }
    }

    /// The call's result: a block for Anthropic, and otherwise a whole message. `content` is JSON.
    pub(crate) fn result(&self, format: Format, content: &str, is_error: bool) -> String {
        let id = quote(&self.id);
        match format {
            Format::Anthropic => {
                let flag = if is_error { r#","is_error":true"# } else { "" };
                format!(r#"{{"type":"tool_result","tool_use_id":{id},"content":{content}{flag}}}"#)
            }
            Format::Responses => {
                format!(r#"{{"type":"function_call_output","call_id":{id},"output":{content}}}"#)
            }
            _ => format!(r#"{{"role":"tool","tool_call_id":{id},"content":{content}}}"#),
        }
    }
}

pub(crate) fn is_thinking(kind: &str) -> bool {
    matches!(kind, "thinking" | "redacted_thinking" | "reasoning")
}

/// The words of a text block or a message.
pub(crate) fn text_of(part: &Object<'_>) -> Option<String> {
    if part.has("type", "text") {
        return part.text("text");
    }
    let content = part.get("content").filter(|_| part.get("role").is_some())?;
    unquote(content).or_else(|| {
        let pieces = elements(content)?.into_iter();
        Some(
            pieces
                .filter_map(|piece| Object::parse(piece)?.text("text"))
                .collect(),
        )
    })
}

/// An Anthropic message's content, where a string stands for one text block.
pub(crate) fn blocks_of(message: &Object<'_>) -> Vec<String> {
    match message.get("content") {
        Some(text) if text.starts_with('"') => vec![format!(r#"{{"type":"text","text":{text}}}"#)],
        _ => owned(&message.list("content")),
    }
}

pub(crate) fn owned(parts: &[&str]) -> Vec<String> {
    parts.iter().copied().map(str::to_owned).collect()
}

/// The parts of a turn, which is one message, or a run of items for Responses.
pub(crate) fn from_messages(format: Format, messages: &[&str]) -> Vec<String> {
    let first = || Object::or_empty(messages.first().copied().unwrap_or_default());
    match format {
        Format::Anthropic => blocks_of(&first()),
        Format::Responses => owned(messages),
        _ => {
            let mut message = first();
            let mut parts = owned(&message.list("tool_calls"));
            message.remove("tool_calls");
            parts.insert(0, message.to_string());
            parts
        }
    }
}

/// The reverse of [`from_messages`].
pub(crate) fn into_messages(format: Format, mut parts: Vec<String>) -> Vec<String> {
    if format == Format::Anthropic {
        // The model may write a blank block, but it may not be sent back.
        parts.retain(|block| {
            text_of(&Object::or_empty(block)).is_none_or(|text| !text.trim().is_empty())
        });
    }
    let Some((first, calls)) = parts.split_first() else {
        return parts;
    };
    match format {
        Format::Anthropic => vec![message("assistant", &array(&parts))],
        Format::Responses => parts,
        _ => {
            let mut message = Object::or_empty(first);
            if !calls.is_empty() {
                message.set("tool_calls", array(calls));
            }
            vec![message.to_string()]
        }
    }
}

pub(crate) fn message(role: &str, content: &str) -> String {
    format!(r#"{{"role":"{role}","content":{content}}}"#)
}

/// The JSON that identifies one of Anthropic's thinking blocks.
pub(crate) fn signature_of(block: &str) -> Option<String> {
    let block = Object::parse(block)?;
    Some(block.get("signature").or(block.get("data"))?.to_owned())
}

/// Leaves a turn's reasoning out, except that with the signatures in `kept`.
pub(crate) fn strip_thinking(format: Format, parts: &mut Vec<String>, kept: &[String]) {
    parts.retain(|part| {
        let kind = Object::or_empty(part).text("type").unwrap_or_default();
        !is_thinking(&kind) || signature_of(part).is_some_and(|it| kept.contains(&it))
    });
    if format != Format::Responses {
        return;
    }
    // An item that keeps its id is refused without the reasoning that came with it.
    for part in parts {
        let mut item = Object::or_empty(part);
        if (item.get("call_id").is_some() || item.get("role").is_some()) && item.remove("id") {
            *part = item.to_string();
        }
    }
}

/// The names in the `tools` of a request or an item, and in the namespace `functions` among them.
pub(crate) fn tool_names(holder: &Object<'_>) -> Vec<String> {
    let mut names = Vec::new();
    for tool in holder.list("tools") {
        let name = tool_name(tool);
        if name.as_deref() == Some("functions") {
            let namespace = Object::or_empty(tool);
            names.extend(namespace.list("tools").into_iter().filter_map(tool_name));
        }
        names.extend(name);
    }
    names
}

fn tool_name(definition: &str) -> Option<String> {
    let tool = Object::parse(definition)?;
    tool.text("name").or(tool.object("function").text("name"))
}

/// Takes our tool out of the `tools` of a request, a response or an item, and out of the namespace
/// `functions` among them. Returns whether it was there.
pub(crate) fn remove_tool(holder: &mut Object<'_>, name: &str) -> bool {
    let mut tools = owned(&holder.list("tools"));
    let mut was_there = remove_named(&mut tools, name);
    for tool in &mut tools {
        let mut namespace = Object::or_empty(tool);
        let mut members = owned(&namespace.list("tools"));
        if namespace.has("name", "functions") && remove_named(&mut members, name) {
            namespace.set("tools", array(&members));
            *tool = namespace.to_string();
            was_there = true;
        }
    }
    if was_there {
        holder.set("tools", array(&tools));
    }
    was_there
}

fn remove_named(tools: &mut Vec<String>, name: &str) -> bool {
    let before = tools.len();
    tools.retain(|tool| tool_name(tool).is_none_or(|found| found != name));
    tools.len() < before
}
