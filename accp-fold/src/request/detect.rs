//! Finds a request's format from its body: [`format`].

use crate::json::Json;
use crate::{Error, Format};

pub(super) fn format(body: Json<'_, '_>) -> Result<Format, Error> {
    if body.has("messages") {
        let is_claude = body.string_of("model").contains("claude") && body.has("max_tokens");
        let by_model = if is_claude {
            Format::Anthropic
        } else {
            Format::Chat
        };
        let sign = by_settings(body)
            .or_else(|| body.items_of("tools").find_map(by_tool))
            .or_else(|| body.items_of("messages").enumerate().find_map(by_message));
        Ok(sign.unwrap_or(by_model))
    } else if has_any(
        body,
        &[
            "input",
            "previous_response_id",
            "conversation",
            "prompt_cache_key",
        ],
    ) || body.get("prompt").is_some_and(Json::is_object)
    {
        Ok(Format::Responses)
    } else if body.has("thread") {
        Ok(Format::Anthropic)
    } else if body.has("contents") {
        Err(body.refuse("Gemini's own format is not read: use its Chat Completions endpoint"))
    } else {
        Err(body.refuse("not a request to a model: it has neither `messages` nor `input`"))
    }
}

fn has_any(object: Json<'_, '_>, keys: &[&str]) -> bool {
    keys.iter().any(|key| object.has(key))
}

fn by_settings(body: Json<'_, '_>) -> Option<Format> {
    if has_any(
        body,
        &["system", "anthropic_version", "stop_sequences", "thread"],
    ) {
        return Some(Format::Anthropic);
    }
    let of_chat = [
        "max_completion_tokens",
        "stream_options",
        "response_format",
        "functions",
    ];
    has_any(body, &of_chat).then_some(Format::Chat)
}

fn by_tool(tool: Json<'_, '_>) -> Option<Format> {
    if has_any(tool, &["function", "custom"]) {
        return Some(Format::Chat);
    }
    tool.has("name").then_some(Format::Anthropic)
}

fn by_message((place, message): (usize, Json<'_, '_>)) -> Option<Format> {
    match &*message.string_of("role") {
        "tool" | "developer" | "function" => return Some(Format::Chat),
        "system" if place == 0 => return Some(Format::Chat),
        _ if message.has("tool_calls") => return Some(Format::Chat),
        _ => {}
    }
    message
        .items_of("content")
        .find_map(|part| match &*part.string_of("type") {
            "image_url" | "input_audio" | "file" => Some(Format::Chat),
            "tool_use" | "tool_result" | "server_tool_use" | "thinking" | "redacted_thinking"
            | "image" | "document" | "compaction" => Some(Format::Anthropic),
            _ => None,
        })
}
