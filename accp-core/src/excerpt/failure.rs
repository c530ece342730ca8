//! Finds the word with which a line of a program's output reports a failure.

use super::stems::has_stem;

const WORDS: [&str; 18] = [
    "error",
    "errors",
    "err",
    "fail",
    "fails",
    "failed",
    "failing",
    "failure",
    "failures",
    "fatal",
    "panic",
    "panicked",
    "exception",
    "traceback",
    "denied",
    "refused",
    "aborted",
    "segmentation",
];
const PHRASES: [(&str, &str); 6] = [
    ("not", "ok"),
    ("not", "found"),
    ("no", "such"),
    ("timed", "out"),
    ("unable", "to"),
    ("could", "not"),
];
/// What test runners put before a test that has failed.
const CROSSES: [char; 4] = ['✕', '✗', '✘', '❌'];
/// How the names of failures end, as in `KeyError`.
const ENDINGS: [&str; 2] = ["Error", "Exception"];
/// The words that deny a failure: before it, as in `0 failed`, or as its value, as in `error: null`.
const DENIALS: [&str; 7] = ["0", "no", "without", "null", "none", "nil", "false"];

/// Where the first word that reports a failure starts in `line`.
///
/// Only whole words count, so `test_error_page PASSED` reports none.
pub fn failure_at(line: &str) -> Option<usize> {
    may_fail(line).then(|| first_failure(line)).flatten()
}

/// Whether any line of `text` reports a failure.
pub(crate) fn has_failure(text: &str) -> bool {
    may_fail(text) && text.lines().any(|line| failure_at(line).is_some())
}

/// Where flash is scarce, the table of stems is not linked.
fn may_fail(text: &str) -> bool {
    !cfg!(for_speed) || has_stem(text)
}

fn first_failure(line: &str) -> Option<usize> {
    let unindented = line.trim_ascii_start();
    if unindented.starts_with(CROSSES) {
        return Some(line.len() - unindented.len());
    }
    let mut previous = "";
    let mut end = 0;
    while let Some((start, word)) = word_from(line, end) {
        let gap = &line[end..start];
        end = start + word.len();

        let is_phrase = |(first, second): &(&str, &str)| {
            word.eq_ignore_ascii_case(second) && previous.eq_ignore_ascii_case(first)
        };
        if gap == " " && PHRASES.iter().any(is_phrase) {
            return Some(start - gap.len() - previous.len());
        }
        if is_one_of(word, &WORDS) || ENDINGS.iter().any(|ending| word.ends_with(ending)) {
            let is_denied = gap == " " && is_one_of(previous, &DENIALS);
            if !is_denied && !has_empty_value(&line[end..]) {
                return Some(start);
            }
        }
        previous = word;
    }
    None
}

fn word_from(line: &str, from: usize) -> Option<(usize, &str)> {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let start = from + line.as_bytes()[from..].iter().position(is_letter)?;
    let len = line.as_bytes()[start..]
        .iter()
        .take_while(|byte| is_letter(byte))
        .count();
    Some((start, &line[start..start + len]))
}

fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| word.eq_ignore_ascii_case(other))
}

/// Whether `rest`, which follows a key, gives it a value such as `0`, `null` or `[]`.
fn has_empty_value(rest: &str) -> bool {
    let Some(value) = rest
        .trim_start_matches(['"', '\''])
        .strip_prefix([':', '='])
    else {
        return false;
    };
    let value = value.trim_start_matches(' ');
    let is_empty = ["\"\"", "''", "[]", "{}", "~"]
        .iter()
        .any(|empty| value.starts_with(empty));
    // A value ends with its word: `error: no space left` is a failure.
    let is_denial = word_from(value, 0).is_some_and(|(start, word)| {
        let after = value[start + word.len()..].trim_start();
        let is_last = !after.starts_with(char::is_alphanumeric);
        start == 0 && is_one_of(word, &DENIALS) && (is_last || word == "0")
    });
    is_empty || is_denial
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::format;

    use super::*;

    #[test]
    fn every_report_of_a_failure_has_a_stem() {
        let phrases = PHRASES.map(|(first, second)| format!("{first} {second}"));
        let crosses = CROSSES.map(|cross| format!("{cross}"));
        let spelled = phrases.iter().chain(&crosses).map(|report| report.as_str());
        for report in WORDS.into_iter().chain(ENDINGS).chain(spelled) {
            assert!(has_stem(report), "{report}");
            assert!(has_stem(&report.to_uppercase()), "{report}");
        }
        assert!(!has_stem("all 12 tests passed"));
    }
}
