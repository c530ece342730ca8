//! What a frame is in a conversation, by its route and its fields.

use crate::{Frame, Intent, Map, Value};

/// The text under `key`, if text is what stands there.
pub(crate) fn text_field<'a>(payload: Map<'_, 'a>, key: &str) -> Option<&'a str> {
    payload.get(key)?.as_str().ok()
}

/// The role of a chat message; `None` for any other.
pub(crate) fn chat_role<'a>(frame: &Frame<'_, 'a>) -> Option<&'a str> {
    let is_chat = frame.operation() == "chat" || frame.schema_code() == Some("CH");
    is_chat.then(|| text_field(frame.payload(), "role").unwrap_or("assistant"))
}

pub(crate) fn is_system_role(role: &str) -> bool {
    matches!(role, "system" | "developer")
}

/// Whether a chat message with this role is a tool's output, and not what somebody said.
pub(crate) fn is_tool_role(role: &str) -> bool {
    matches!(role, "tool" | "function")
}

/// What a chat message says: its `content`, or the `data` of a stream.
pub(crate) fn chat_words<'t, 'a>(frame: &'t Frame<'_, 'a>) -> Option<Value<'t, 'a>> {
    let key = if frame.intent() == Intent::Stream && frame.payload().get("data").is_some() {
        "data"
    } else {
        "content"
    };
    frame.payload().get(key)
}

/// Whether the message says itself that it is a failure.
pub(crate) fn is_failure(frame: &Frame<'_, '_>) -> bool {
    frame.intent() == Intent::Fail || text_field(frame.payload(), "status") == Some("error")
}
