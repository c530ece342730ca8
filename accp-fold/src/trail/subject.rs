//! What a call was about, in a few words from its arguments.

use super::clip::{CUT, push_start};
use crate::json::Json;

/// The most that is shown of one argument, and of all.
const VALUE_BYTES: usize = 120;
const ALL_BYTES: usize = 240;
const KEY_BYTES: usize = 32;

/// Appends each argument as `key=value`, or a lone one's value. A text of many lines beside a
/// path is what the file got, and the path says enough.
pub(super) fn push_arguments(line: &mut String, arguments: Json<'_, '_>) {
    let value_bytes = VALUE_BYTES;
    let is_lone = arguments.members().nth(1).is_none();
    let has_path = arguments
        .members()
        .any(|(key, _)| key.raw().to_ascii_lowercase().contains("path"));
    let end = line.len() + ALL_BYTES;
    for (key, value) in arguments.members() {
        line.push(' ');
        if line.len() >= end {
            return line.push(CUT);
        }
        if !is_lone {
            push_start(line, &key.string_or_raw(), KEY_BYTES, false);
            line.push('=');
        }
        let text = value.string_or_raw();
        if has_path && !is_lone && value.is_string() && text.trim_ascii().contains('\n') {
            line.push(CUT);
        } else {
            let is_phrase =
                !is_lone && value.is_string() && (text.is_empty() || text.contains(' '));
            push_start(line, &text, value_bytes, is_phrase);
        }
    }
}

/// Appends a text that is no JSON object: free-form arguments, or words that stand for a call.
pub(super) fn push_text(line: &mut String, text: &str) {
    line.push(' ');
    push_start(line, text, VALUE_BYTES, false);
}

/// The last fenced block of `words`, where harnesses without tools have the command.
pub(super) fn command(words: &str) -> Option<&str> {
    let (before, _) = words.rsplit_once("```")?;
    let (_, block) = before.rsplit_once("```")?;
    // Its first line names the language.
    Some(block.split_once('\n').map_or(block, |(_, command)| command))
}
