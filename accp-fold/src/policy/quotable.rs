//! Whether JSON in a result may be a file's text, which the model must quote exactly to edit it.

use crate::json::Tape;
use crate::request::block::Call;

/// Parts of the names of files that hold JSON.
const JSON_FILES: [&str; 7] = [
    ".json",
    ".ipynb",
    ".geojson",
    ".lock",
    ".map",
    ".har",
    ".webmanifest",
];
/// Words in the names of tools that show files or run commands.
const TOOL_WORDS: [&str; 13] = [
    "read", "cat", "view", "open", "file", "files", "editor", "bash", "shell", "exec", "execute",
    "terminal", "command",
];
/// The arguments of such tools.
const ARGUMENTS: [&str; 7] = [
    "path",
    "file_path",
    "filePath",
    "file",
    "filename",
    "command",
    "cmd",
];

pub(super) fn may_be_quoted(call: &Call<'_>, json: &str) -> bool {
    JSON_FILES
        .iter()
        .any(|ending| call.arguments.contains(ending))
        || (reaches_files(call) && !is_wrapper(json))
}

fn reaches_files(call: &Call<'_>) -> bool {
    let mut words = call
        .name
        .split(|letter: char| !letter.is_ascii_alphabetic());
    words.any(|word| {
        TOOL_WORDS
            .iter()
            .any(|known| word.eq_ignore_ascii_case(known))
    }) || Tape::parse(&call.arguments)
        .is_ok_and(|tape| ARGUMENTS.iter().any(|key| tape.root().has(key)))
}

/// Whether a harness has wrapped a command's output, as in `{"output":"a\nb","exit_code":0}`. The
/// compact form then shows the output's lines as they were printed.
fn is_wrapper(json: &str) -> bool {
    let has_key = |key: &&str| json[..json.floor_char_boundary(80)].contains(key);
    !json.trim_end().contains('\n') && ["\"output\"", "\"stdout\""].iter().any(has_key)
}
