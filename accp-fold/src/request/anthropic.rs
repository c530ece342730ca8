//! Reads one message of Anthropic Messages.

use super::block::{Call, Kind};
use super::content::{Blocks, is_called_by_program, parts};
use crate::Error;
use crate::json::Json;

pub(super) fn read<'a>(message: Json<'_, 'a>, blocks: &mut Blocks<'_, 'a>) -> Result<(), Error> {
    let role = message.require("role")?.value;
    let content = message.get("content");
    match &*role {
        "system" => blocks.instructions(message, content),
        "user" | "assistant" => {
            blocks.is_reply = role == "assistant";
            parts(content).try_for_each(|part| block(part, blocks))?;
        }
        _ => blocks.unknown(message),
    }
    Ok(())
}

fn block<'a>(json: Json<'_, 'a>, blocks: &mut Blocks<'_, 'a>) -> Result<(), Error> {
    let content = json.get("content");
    match &*json.string_of("type") {
        "thinking" => blocks.reasoning(json, json.string_of("thinking"), "signature"),
        "redacted_thinking" => blocks.reasoning(json, "".into(), "data"),
        "tool_use" | "server_tool_use" | "mcp_tool_use" => {
            let call = Call {
                id: json.require("id")?.value,
                name: json.require("name")?.value,
                arguments: json.get("input").map(Json::minified).unwrap_or_default(),
                needs_reasoning: false,
            };
            blocks.push(json, Kind::Call(call)).stays = is_called_by_program(json);
        }
        "tool_result" => {
            let result = blocks.result(json, json.require("tool_use_id")?.value, content)?;
            // Further results will follow, and they need the call.
            result.stays |= json.says("status", "running");
        }
        "web_search_tool_result"
        | "code_execution_tool_result"
        | "bash_code_execution_tool_result"
        | "text_editor_code_execution_tool_result"
        | "mcp_tool_result" => {
            blocks.raw_result(
                json,
                json.require("tool_use_id")?.value,
                content.unwrap_or(json),
            );
        }
        "web_fetch_tool_result" if !may_be_cited(json) => {
            blocks.raw_result(
                json,
                json.require("tool_use_id")?.value,
                content.unwrap_or(json),
            );
        }
        "compaction" => drop(blocks.push(json, Kind::Compaction(json.minified()))),
        _ => blocks.said(json)?,
    }
    Ok(())
}

/// Citations count the documents before them, so none of those may go.
fn may_be_cited(fetched: Json<'_, '_>) -> bool {
    let path = ["content", "content", "citations"];
    let setting = path
        .into_iter()
        .try_fold(fetched, |parent, key| parent.get(key));
    setting.is_some_and(|setting| setting.is_true("enabled"))
}
