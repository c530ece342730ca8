//! The words and thinking of a hidden round reach the client as the start of its one reply. When the
//! round is put back, they must leave the client's copy, or the model would read them twice.

use accp_fold::Format;

use crate::json::{Object, quote};
use crate::parts::{CHAT_TEXTS, text_of};

/// Members that tell a part from all others of its type. Clients keep at least one.
const IDENTITIES: [&str; 5] = [
    "signature",
    "data",
    "encrypted_content",
    "id",
    "tool_use_id",
];

/// Takes one part of a hidden round out of the client's `parts`, if the client kept it.
pub(super) fn remove_shown(format: Format, parts: &mut Vec<String>, shown: &str) {
    let shown = Object::or_empty(shown);
    if format == Format::Chat {
        if let Some(message) = parts.first_mut() {
            *message = chat_message_after(message, &shown);
        }
    } else if let Some(text) = text_of(&shown) {
        remove_text(format, parts, &text);
    } else if let Some(at) = parts.iter().position(|part| is_same(part, &shown)) {
        parts.remove(at);
    }
}

fn is_same(part: &str, shown: &Object<'_>) -> bool {
    let part = Object::or_empty(part);
    let agrees = |key: &&str| part.text(key).is_some_and(|value| shown.has(key, &value));
    agrees(&"type") && IDENTITIES.iter().any(agrees)
}

/// What follows `start` in `text`. Clients join texts, and trim them.
fn after(text: &str, start: &str) -> Option<String> {
    let start = Some(start.trim()).filter(|start| !start.is_empty())?;
    let rest = text.trim_start().strip_prefix(start)?;
    Some(rest.trim_start().to_owned())
}

fn remove_text(format: Format, parts: &mut Vec<String>, shown: &str) {
    let found = parts.iter().enumerate().find_map(|(at, part)| {
        let text = text_of(&Object::parse(part)?)?;
        Some((at, after(&text, shown)?))
    });
    let Some((at, rest)) = found else { return };
    if rest.is_empty() {
        parts.remove(at);
        return;
    }
    let mut part = Object::or_empty(&parts[at]);
    if format == Format::Anthropic {
        part.set("text", quote(&rest));
    } else {
        part.remove("id");
        part.set("content", quote(&rest));
    }
    parts[at] = part.to_string();
}

fn chat_message_after(message: &str, shown: &Object<'_>) -> String {
    let mut message = Object::or_empty(message);
    for key in CHAT_TEXTS {
        let text = match key {
            "content" => text_of(&message),
            _ => message.text(key),
        };
        if let Some((text, start)) = text.zip(shown.text(key))
            && let Some(rest) = after(&text, &start)
        {
            message.set(key, quote(&rest));
        }
    }
    message.to_string()
}
