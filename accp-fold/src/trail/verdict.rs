//! How a call ended, in a few words from its result: [`push`].
//!
//! It says `FAILED` only on the harness's or the tool's own word, and never says that a call went well.

use std::borrow::Cow;
use std::fmt::Write;

use accp_core::excerpt::failure_at;

use super::clip::push_start;
use crate::json::{Json, Tape};
use crate::marker::counted;

/// A result of at most this many bytes is shown whole.
const WHOLE_BYTES: usize = 64;
const LINE_BYTES: usize = 80;
/// How many lines at each end are read for an exit status or a summary.
const END_LINES: usize = 4;
/// Of a longer line, only so much is read.
const READ_BYTES: usize = 400;
const STATUS_KEYS: [&str; 5] = [
    "exit_code",
    "exitCode",
    "returncode",
    "return_code",
    "exit_status",
];
const STATUS_WORDS: [&str; 7] = [
    "exit code",
    "exit status",
    "returncode",
    "return code",
    "process exited with code",
    "command exited with code",
    "command finished with exit code",
];

/// Appends the verdict on a result.
pub(super) fn push(line: &mut String, result: &str, is_error: bool) {
    let tape = result
        .trim_ascii_start()
        .starts_with('{')
        .then(|| Tape::parse(result).ok())
        .flatten();
    let wrapper = tape.as_ref().map(Tape::root);
    let output = wrapper.and_then(output_of).unwrap_or(Cow::Borrowed(result));
    let output = output.trim_ascii();
    let status = wrapper
        .and_then(status_of)
        .or_else(|| ends(output).find_map(status_in));
    let has_failed = is_error
        || status.is_some_and(|status| status != 0)
        || wrapper.is_some_and(says_it_failed)
        || opens_with_error(output);

    if has_failed {
        line.push_str("FAILED, ");
    }
    if let Some(status) = status.filter(|&status| status != 0) {
        let _ = write!(line, "exit {status}, ");
    }
    if output.is_empty() {
        line.push_str("no text");
    } else if output.len() <= WHOLE_BYTES {
        push_start(line, output, WHOLE_BYTES, true);
    } else {
        let _ = match memchr::memchr_iter(b'\n', output.as_bytes()).count() {
            0 => write!(line, "{} bytes", output.len()),
            breaks => write!(line, "{}", counted(breaks + 1, "line")),
        };
        if let Some(telling) = telling_line(output, has_failed) {
            line.push_str(" with ");
            push_start(
                line,
                telling.trim_matches(['=', '*', ' ']),
                LINE_BYTES,
                true,
            );
        }
    }
}

/// What a command printed, if `wrapper` is a harness's report of one.
fn output_of<'a>(wrapper: Json<'_, 'a>) -> Option<Cow<'a, str>> {
    let streams = ["output", "stdout", "stderr"]
        .into_iter()
        .filter_map(|key| wrapper.get(key)?.string());
    streams.reduce(|all, more| Cow::Owned(all.into_owned() + "\n" + &more))
}

fn status_of(wrapper: Json<'_, '_>) -> Option<i64> {
    let holder = wrapper.get("metadata").unwrap_or(wrapper);
    STATUS_KEYS
        .iter()
        .find_map(|key| holder.get(key).or(wrapper.get(key))?.raw().parse().ok())
}

fn says_it_failed(wrapper: Json<'_, '_>) -> bool {
    let is_false = |key: &&str| wrapper.get(key).is_some_and(|value| value.raw() == "false");
    let is_set = |value: Json<'_, '_>| !matches!(value.raw(), "false" | "0" | "\"\"" | "[]" | "{}");
    ["error", "isError", "is_error"]
        .iter()
        .any(|key| wrapper.get(key).is_some_and(is_set))
        || ["success", "ok"].iter().any(is_false)
        || wrapper.says("status", "error")
}

fn start(line: &str) -> &str {
    &line[..line.floor_char_boundary(READ_BYTES)]
}

/// The last lines, from the end, then the first.
fn ends(output: &str) -> impl Iterator<Item = &str> {
    output
        .rsplit('\n')
        .take(END_LINES)
        .chain(output.split('\n').take(END_LINES))
        .map(start)
}

/// The number in a line such as `Exit code: 1` or `<returncode>1</returncode>`.
fn status_in(line: &str) -> Option<i64> {
    let line = line.trim_start_matches(['<', '[', '(']);
    let has_words = |words: &&str| {
        line.get(..words.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(words))
    };
    let rest =
        line[STATUS_WORDS.into_iter().find(has_words)?.len()..].trim_start_matches([':', '>', ' ']);
    rest.split(|letter: char| !letter.is_ascii_digit() && letter != '-')
        .next()?
        .parse()
        .ok()
}

/// A page that is merely about errors has no colon after the word.
fn opens_with_error(output: &str) -> bool {
    let first = start(output.lines().next().unwrap_or_default());
    let opening = &first[..first.floor_char_boundary(40)];
    first.starts_with("<tool_use_error>")
        || first.starts_with("Traceback (most recent call last)")
        || (failure_at(opening) == Some(0) && first.contains(':'))
}

/// The line that says most of how things went, if one does.
fn telling_line(output: &str, has_failed: bool) -> Option<&str> {
    let from_end = || output.rsplit('\n').map(start);
    let is_failure = |line: &&str| failure_at(line).is_some();
    if has_failed {
        let is_words = |line: &&str| line.contains(' ') && status_in(line).is_none();
        return from_end()
            .find(is_failure)
            .or_else(|| from_end().find(is_words));
    }
    let is_summary = |line: &&str| {
        ["passed", "failed", "FAILED"]
            .iter()
            .any(|word| line.contains(word))
    };
    let summary = from_end()
        .take(END_LINES)
        .find(|line| is_summary(line) || line.trim_ascii() == "OK")?;
    // Good news is never shown while bad news is hidden.
    from_end().find(is_failure).or(Some(summary))
}
