//! The chat and tool profiles.

use accp_core::profile::{Chat, ToolCall, ToolResult};
use accp_core::{Draft, Dynamic, Error};

use super::any::accp_any;
use super::failure::checked_code;
use super::message::{Drafting, Source, accp_message, read};
use crate::codec::document::accp_document;
use crate::error::accp_error;
use crate::growable::{Growable, growable};
use crate::memory::accp_str;
use crate::status::{ACCP_OK, accp_status};

/// One turn of a conversation. In every profile, empty text in a member that has a default stands for that default.
#[repr(C)]
pub struct accp_chat {
    /// `sizeof(accp_chat)`
    pub struct_size: usize,
    /// What is said.
    pub content: accp_str,
    /// Who speaks: "assistant" by default.
    pub role: accp_str,
    /// The language: "en" by default.
    pub lang: accp_str,
    /// The id of the message that this one answers. Optional.
    pub reply_to: accp_str,
    /// The turn's number.
    pub turn: u64,
    /// Whether `turn` stands even if it is 0.
    pub has_turn: bool,
}

growable!(accp_chat);

impl Source for accp_chat {
    fn draft(this: *const Self, drafting: Drafting<'_>) -> Result<Draft<'_>, Error> {
        let given = Self::argument(this)?;
        let base = Chat::new(given.content.text()?);
        drafting.draft(&Chat {
            role: given.role.or(base.role)?,
            lang: given.lang.or(base.lang)?,
            reply_to: given.reply_to.optional()?,
            turn: (given.has_turn || given.turn > 0).then_some(given.turn),
            ..base
        })
    }
}

/// The message `done:chat`, with schema CH.
#[unsafe(no_mangle)]
pub extern "C" fn accp_chat_as_message(chat: *const accp_chat) -> accp_message {
    accp_chat::message(chat)
}

/// Reads a frame on any route. What it gives points into the document.
#[unsafe(no_mangle)]
pub extern "C" fn accp_chat_read(
    document: Option<&accp_document>,
    chat: *mut accp_chat,
    error: Option<&mut accp_error>,
) -> accp_status {
    read(document, chat, error, |frame, _| {
        Chat::read(frame).map(|found| accp_chat {
            struct_size: size_of::<accp_chat>(),
            content: found.content.into(),
            role: found.role.into(),
            lang: found.lang.into(),
            reply_to: found.reply_to.into(),
            turn: found.turn.unwrap_or(0),
            has_turn: found.turn.is_some(),
        })
    })
}

/// A request to run a tool.
#[repr(C)]
pub struct accp_tool_call {
    /// `sizeof(accp_tool_call)`
    pub struct_size: usize,
    /// The tool.
    pub tool_name: accp_str,
    /// What to give it. Optional.
    pub arguments: accp_any,
}

growable!(accp_tool_call);

impl Source for accp_tool_call {
    fn draft(this: *const Self, drafting: Drafting<'_>) -> Result<Draft<'_>, Error> {
        let given = Self::argument(this)?;
        drafting.draft(&ToolCall {
            tool_name: given.tool_name.text()?,
            arguments: given.arguments.checked()?,
        })
    }
}

/// The message `req:tool`, with schema TC.
#[unsafe(no_mangle)]
pub extern "C" fn accp_tool_call_as_message(call: *const accp_tool_call) -> accp_message {
    accp_tool_call::message(call)
}

/// Reads a frame on any route. What it gives points into the document.
#[unsafe(no_mangle)]
pub extern "C" fn accp_tool_call_read(
    document: Option<&accp_document>,
    call: *mut accp_tool_call,
    error: Option<&mut accp_error>,
) -> accp_status {
    read(document, call, error, |frame, document| {
        Ok(accp_tool_call::of(document, &ToolCall::read(frame)?))
    })
}

impl accp_tool_call {
    pub(crate) fn of(document: *const accp_document, call: &ToolCall<'_>) -> Self {
        Self {
            struct_size: size_of::<Self>(),
            tool_name: call.tool_name.into(),
            arguments: accp_any::read(document, call.arguments),
        }
    }
}

/// What a tool gave.
#[repr(C)]
pub struct accp_tool_result {
    /// `sizeof(accp_tool_result)`
    pub struct_size: usize,
    /// The tool.
    pub tool_name: accp_str,
    /// What it gave. Optional.
    pub result: accp_any,
    /// How it went: by default "ok" or, with an error code, "error".
    pub status: accp_str,
    /// The protocol code of a failure, or `ACCP_OK`.
    pub error_code: accp_status,
}

growable!(accp_tool_result);

impl Source for accp_tool_result {
    fn draft(this: *const Self, drafting: Drafting<'_>) -> Result<Draft<'_>, Error> {
        let given = Self::argument(this)?;
        let tool_name = given.tool_name.text()?;
        let base = match given.error_code {
            ACCP_OK => ToolResult::new(tool_name, Dynamic::Null),
            code => ToolResult::failed(tool_name, checked_code(code)?),
        };
        drafting.draft(&ToolResult {
            result: given.result.checked()?,
            status: given.status.or(base.status)?,
            ..base
        })
    }
}

/// The message `done:tool` or, with an error code, `fail:tool`, with schema TC.
#[unsafe(no_mangle)]
pub extern "C" fn accp_tool_result_as_message(result: *const accp_tool_result) -> accp_message {
    accp_tool_result::message(result)
}

/// Reads a frame on any route. What it gives points into the document.
#[unsafe(no_mangle)]
pub extern "C" fn accp_tool_result_read(
    document: Option<&accp_document>,
    result: *mut accp_tool_result,
    error: Option<&mut accp_error>,
) -> accp_status {
    read(document, result, error, |frame, document| {
        ToolResult::read(frame).map(|found| accp_tool_result {
            struct_size: size_of::<accp_tool_result>(),
            tool_name: found.tool_name.into(),
            result: accp_any::read(document, found.result),
            status: found.status.into(),
            error_code: found
                .error_code
                .map_or(ACCP_OK, |code| code.number().into()),
        })
    })
}
