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
    names_json_file(&call.arguments) || (reaches_files(call) && !is_wrapper(json))
}

fn names_json_file(arguments: &str) -> bool {
    // `response.json()` is code.
    let is_ending = |rest: &str| {
        !rest
            .trim_start_matches(char::is_alphanumeric)
            .starts_with('(')
    };
    let mut after_points =
        memchr::memchr_iter(b'.', arguments.as_bytes()).map(|at| &arguments[at..]);
    after_points.any(|rest| {
        JSON_FILES
            .iter()
            .filter_map(|ending| rest.strip_prefix(ending))
            .any(is_ending)
    })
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
pub(super) fn is_wrapper(json: &str) -> bool {
    let has_key = |key: &&str| json[..json.floor_char_boundary(80)].contains(key);
    !json.trim_end().contains('\n') && ["\"output\"", "\"stdout\""].iter().any(has_key)
}
