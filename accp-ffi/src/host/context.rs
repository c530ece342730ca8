//! What to give a model.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use accp_host::session::MessageKind;

use super::session::{accp_session, call};
use crate::error::accp_error;
use crate::memory::{accp_str, give, offer, required};
use crate::status::accp_status;

/// A short text that teaches a model to read compact frames. It is static.
#[unsafe(no_mangle)]
pub extern "C" fn accp_primer() -> accp_str {
    accp_host::PRIMER.into()
}

/// The context as one text. Between checkpoints it only grows at its end, unless a hot value expires.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_context(
    session: *mut accp_session,
    text: Option<&mut MaybeUninit<accp_str>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, results| {
        Ok(give(text, results.text(session.context()?))?)
    })
}

/// The numbers of the messages that are pinned now, in the order of the context. With none, `numbers` is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_pins(
    session: *mut accp_session,
    numbers: Option<&mut MaybeUninit<*const u64>>,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, results| {
        let pins = session.pins()?;
        give(count, pins.len())?;
        Ok(give(numbers, results.numbers(pins))?)
    })
}

/// Takes the pinned message with this number out of the context. It stays in the history. `was_pinned` may be NULL.
/// To replace a pin, pin the new message and then unpin the old one.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_unpin(
    session: *mut accp_session,
    number: u64,
    was_pinned: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, _| {
        offer(was_pinned, session.unpin(number)?);
        Ok(())
    })
}

/// What an entry of the context is.
pub type accp_entry_kind = u32;
/// A message that is none of the others.
pub const ACCP_ENTRY_MESSAGE: accp_entry_kind = 0;
/// A pinned message.
pub const ACCP_ENTRY_PINNED: accp_entry_kind = 1;
/// A summary with its reference, or the reference to the oldest ones.
pub const ACCP_ENTRY_SUMMARY: accp_entry_kind = 2;
/// A hot value.
pub const ACCP_ENTRY_VALUE: accp_entry_kind = 3;
/// A call. Its content is its arguments, as JSON.
pub const ACCP_ENTRY_TOOL_CALL: accp_entry_kind = 4;
/// The result of a call that stands before it.
pub const ACCP_ENTRY_TOOL_RESULT: accp_entry_kind = 5;

/// One entry of the context, in the shape of a chat API. Later versions may add members.
#[repr(C)]
pub struct accp_context_message {
    /// `sizeof(accp_context_message)`
    pub struct_size: usize,
    /// "system", "user", "assistant" or "tool".
    pub role: accp_str,
    /// A chat message's words, a call's arguments, a tool's result, or else `text`.
    pub content: accp_str,
    /// Ties a result to its call. Optional.
    pub call_id: accp_str,
    /// The tool of a call or a result. Optional.
    pub tool_name: accp_str,
    /// The entry as it stands in the context's text.
    pub text: accp_str,
    /// What it is.
    pub kind: accp_entry_kind,
    /// Whether a result reports a failure.
    pub is_error: bool,
}

fn kind_of(kind: MessageKind) -> accp_entry_kind {
    match kind {
        MessageKind::Pinned => ACCP_ENTRY_PINNED,
        MessageKind::Summary => ACCP_ENTRY_SUMMARY,
        MessageKind::Value => ACCP_ENTRY_VALUE,
        MessageKind::ToolCall => ACCP_ENTRY_TOOL_CALL,
        MessageKind::ToolResult => ACCP_ENTRY_TOOL_RESULT,
        _ => ACCP_ENTRY_MESSAGE,
    }
}

/// Gives `visit` each entry of the context, in order. After a failure it was given none.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_context_messages(
    session: *mut accp_session,
    visit: Option<extern "C" fn(context: *mut c_void, message: *const accp_context_message)>,
    context: *mut c_void,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, _| {
        let visit = required(visit)?;
        for entry in session.context_messages()? {
            let message = accp_context_message {
                struct_size: size_of::<accp_context_message>(),
                role: entry.role.name().into(),
                content: entry.content.as_str().into(),
                call_id: entry.call_id.as_deref().into(),
                tool_name: entry.tool_name.as_deref().into(),
                text: entry.text.as_str().into(),
                kind: kind_of(entry.kind),
                is_error: entry.is_error,
            };
            visit(context, &message);
        }
        Ok(())
    })
}
