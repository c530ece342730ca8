//! Reads one item of OpenAI Responses.

use std::borrow::Cow;

use super::block::{Call, Kind};
use super::content::{Blocks, is_called_by_program, parts};
use crate::Error;
use crate::json::Json;

pub(super) fn read<'a>(item: Json<'_, 'a>, blocks: &mut Blocks<'_, 'a>) -> Result<(), Error> {
    if !item.is_object() {
        return Err(item.refuse("expected an object"));
    }
    let kind = item.string_of("type");
    let call_id = item.string_of("call_id");
    let output = item.get("output");
    match &*kind {
        "message" => message(item, blocks)?,
        // A reference to a stored item may have only its id.
        "" if item.has("role") || !item.has("id") => message(item, blocks)?,
        "function_call_output" | "custom_tool_call_output" | "computer_call_output" => {
            blocks.result(item, call_id, output)?;
        }
        "local_shell_call_output" => {
            let call_id = if call_id.is_empty() {
                item.string_of("id")
            } else {
                call_id
            };
            blocks.result(item, call_id, output)?;
        }
        "shell_call_output" | "apply_patch_call_output" => {
            blocks.raw_result(item, call_id, output.unwrap_or(item));
        }
        "additional_tools" => drop(blocks.push(item, Kind::Instructions(item.minified()))),
        "compaction" => drop(blocks.push(item, Kind::Compaction(item.minified()))),
        kind => {
            // An unknown item may belong to the reply after it, so it goes with that one.
            blocks.is_reply = !kind.ends_with("_output");
            reply(item, kind, blocks)?;
        }
    }
    Ok(())
}

fn message<'a>(item: Json<'_, 'a>, blocks: &mut Blocks<'_, 'a>) -> Result<(), Error> {
    let role = item.require("role")?.value;
    match &*role {
        "system" | "developer" => blocks.instructions(item, item.get("content")),
        "user" | "assistant" => {
            blocks.is_reply = role == "assistant";
            parts(item.get("content")).try_for_each(|part| blocks.said(part))?;
        }
        _ => blocks.unknown(item),
    }
    Ok(())
}

fn reply<'a>(item: Json<'_, 'a>, kind: &str, blocks: &mut Blocks<'_, 'a>) -> Result<(), Error> {
    let tool = || Cow::Owned(kind.trim_end_matches("_call").to_owned());
    match kind {
        "reasoning" => {
            let parts = item.items_of("summary").chain(item.items_of("content"));
            let texts: Vec<_> = parts.map(|part| part.string_of("text")).collect();
            blocks.reasoning(item, texts.join("\n").into(), "encrypted_content");
        }
        "function_call" | "custom_tool_call" => {
            call(
                item,
                item.require("call_id")?.value,
                item.require("name")?.value,
                blocks,
            );
        }
        "computer_call" | "local_shell_call" | "shell_call" | "apply_patch_call" => {
            call(item, item.require("call_id")?.value, tool(), blocks);
        }
        // The server ran these, and one item holds both the call and its result.
        "web_search_call" | "file_search_call" | "code_interpreter_call" | "mcp_call"
            if !item.has("approval_request_id") =>
        {
            let name = item.get("name").and_then(Json::string).unwrap_or_else(tool);
            call(item, item.string_of("id"), name, blocks);
            let keys = ["output", "outputs", "results"];
            let output = keys.into_iter().find_map(|key| item.get(key));
            blocks.raw_result(item, item.string_of("id"), output.unwrap_or(item));
        }
        _ => blocks.unknown(item),
    }
    Ok(())
}

fn call<'a>(item: Json<'_, 'a>, id: Cow<'a, str>, name: Cow<'a, str>, blocks: &mut Blocks<'_, 'a>) {
    let keys = [
        "arguments",
        "input",
        "action",
        "actions",
        "operation",
        "queries",
        "code",
    ];
    let arguments = keys.into_iter().find_map(|key| item.get(key));
    let arguments = arguments.map(Json::string_or_json).unwrap_or_default();
    let call = Call {
        id,
        name,
        arguments,
        needs_reasoning: item.has("id"),
    };
    blocks.push(item, Kind::Call(call)).stays = is_called_by_program(item) || item.is_true("async");
}
