//! What a frame is in a conversation, by its route and its fields.

use crate::{Frame, Map};

/// The text under `key`, if text is what stands there.
pub(crate) fn text_field<'a>(payload: Map<'_, 'a>, key: &str) -> Option<&'a str> {
    payload.get(key)?.as_str().ok()
}

/// The role of a chat message; `None` for any other.
pub(crate) fn chat_role<'a>(frame: &Frame<'_, 'a>) -> Option<&'a str> {
    let header = frame.header();
    let is_chat = header.operation == "chat" || header.schema_code == Some("CH");
    is_chat.then(|| text_field(frame.payload(), "role").unwrap_or("assistant"))
}

pub(crate) fn is_system_role(role: &str) -> bool {
    matches!(role, "system" | "developer")
}
