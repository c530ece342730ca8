//! Reads one message of OpenAI Chat Completions.

use super::block::{Call, Kind};
use super::content::{Blocks, parts};
use crate::Error;
use crate::json::Json;

pub(super) fn read<'a>(message: Json<'_, 'a>, blocks: &mut Blocks<'_, 'a>) -> Result<(), Error> {
    let content = message.get("content");
    match &*message.require("role")?.value {
        "system" | "developer" => blocks.instructions(message, content),
        "user" => parts(content).try_for_each(|part| blocks.said(part))?,
        "assistant" => reply(message, blocks)?,
        "tool" => drop(blocks.result(message, message.require("tool_call_id")?.value, content)?),
        _ => blocks.unknown(message),
    }
    Ok(())
}

fn reply<'a>(message: Json<'_, 'a>, blocks: &mut Blocks<'_, 'a>) -> Result<(), Error> {
    blocks.is_reply = true;
    // OpenAI sends no reasoning here, but other hosts of this format do.
    let keys = [
        "reasoning_content",
        "reasoning",
        "reasoning_details",
        "thinking_blocks",
    ];
    if let Some(reasoning) = keys.into_iter().find_map(|key| message.get(key)) {
        blocks.reasoning(reasoning, reasoning.string_or_json(), "");
    }
    for part in parts(message.get("content")).chain(message.get("refusal")) {
        blocks.said(part)?;
    }
    for other in ["audio", "function_call"]
        .into_iter()
        .filter_map(|key| message.get(key))
    {
        blocks.unknown(other);
    }
    if let Some(calls) = message.get("tool_calls").filter(|calls| !calls.is_array()) {
        return Err(calls.refuse("`tool_calls` must be an array"));
    }
    for call in message.items_of("tool_calls") {
        let id = call.require("id")?.value;
        let Some(tool) = call.get("function").or(call.get("custom")) else {
            blocks.unknown(call);
            continue;
        };
        let name = tool.require("name")?.value;
        let arguments = tool.get("arguments").or(tool.get("input"));
        let arguments = arguments.map(Json::string_or_json).unwrap_or_default();
        blocks.push(
            call,
            Kind::Call(Call {
                id,
                name,
                arguments,
                needs_reasoning: false,
            }),
        );
    }
    Ok(())
}
