//! What a call was about, in a few words from its arguments.

use super::clip::{CUT, push_start};
use crate::json::Json;

/// The most that is shown of one argument, and of all.
const VALUE_BYTES: usize = 100;
const ALL_BYTES: usize = 240;
const KEY_BYTES: usize = 32;
/// The values of these say what they are.
const PLAIN_KEYS: [&str; 6] = ["command", "cmd", "path", "file_path", "query", "url"];

/// Appends each argument as `key=value`, or a lone one's value. A text of many lines beside a
/// path is what the file got, and the path says enough.
pub(super) fn push_arguments(line: &mut String, arguments: Json<'_, '_>) {
    let is_lone = arguments.members().nth(1).is_none();
    let has_path = arguments
        .members()
        .any(|(key, _)| ["path", "Path"].iter().any(|word| key.raw().contains(word)));
    let end = line.len() + ALL_BYTES;
    let mut is_whole = true;
    for (key, value) in arguments.members() {
        let text = value.string_or_json();
        let is_plain = is_lone || PLAIN_KEYS.iter().any(|plain| key.is(plain));
        let is_contents =
            has_path && !is_plain && value.is_string() && text.trim_ascii().contains('\n');
        if is_contents || line.len() >= end {
            is_whole = false;
            continue;
        }
        line.push(' ');
        if !is_plain {
            push_start(line, &key.string_or_json(), KEY_BYTES, false);
            line.push('=');
        }
        let is_phrase = !is_plain && value.is_string() && (text.is_empty() || text.contains(' '));
        push_start(line, &text, VALUE_BYTES, is_phrase);
    }
    if !is_whole {
        line.extend([' ', CUT]);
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
