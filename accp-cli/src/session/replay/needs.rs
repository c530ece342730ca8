//! The values that a tool call takes from earlier messages.

use accp_core::{Value, View};

/// Each string in `value` of 4 to 64 characters.
pub(super) fn candidates(value: Value<'_, '_>, found: &mut Vec<String>) {
    match value.view() {
        View::Text(text) if (4..=64).contains(&text.chars().count()) => found.push(text.to_owned()),
        View::Array(items) => items.iter().for_each(|item| candidates(item, found)),
        View::Map(entries) => entries.iter().for_each(|(_, item)| candidates(item, found)),
        _ => {}
    }
}

/// Whether one of `texts` has `value`, as it is or with the escapes that quotes need.
pub(super) fn occurs_in_any<'t>(value: &str, mut texts: impl Iterator<Item = &'t str>) -> bool {
    let quoted = serde_json::Value::from(value).to_string();
    let escaped = &quoted[1..quoted.len() - 1];
    texts.any(|text| text.contains(value) || escaped != value && text.contains(escaped))
}
