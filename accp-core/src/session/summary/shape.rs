//! What the shape of a value says about it, whatever its domain: [`Shape::of`].

use crate::excerpt::{Excerpt, failure_at};
pub(super) use crate::recall::scalar_text;
use crate::{Value, View};

/// The longest text that is always kept whole.
pub(super) const VALUE_BYTES: usize = 96;
const LEAST_CUT: usize = 48;
const NAME_WORDS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// A text of which only an excerpt may be shown.
    Long,
    Identifier,
    Date,
    /// Words joined by `_`, which are mostly one of a few choices.
    Symbol,
    Word,
    /// A few words, such as a name or a title.
    Name,
    Phrase,
    /// Also a time, a boolean and anything empty.
    Number,
}

impl Shape {
    pub(super) fn of(key: &str, value: Value<'_, '_>) -> Self {
        let text = scalar_text(value).unwrap_or_default();
        if text.len() > VALUE_BYTES {
            return Self::Long;
        }
        let is_time = text.starts_with(|first: char| first.is_ascii_digit()) && text.contains(':');
        let is_one_word = !text.contains(' ');
        let is_exact = is_one_word && !is_time && words(text).any(is_identifier);
        let has_only =
            |test: fn(&u8) -> bool, sign| text.bytes().all(|byte| test(&byte) || byte == sign);
        let is_text = matches!(value.view(), View::Text(_));
        if is_exact && has_only(u8::is_ascii_lowercase, b'_') {
            Self::Symbol
        } else if is_exact && has_only(u8::is_ascii_digit, b'-') && text.contains('-') {
            Self::Date
        } else if is_exact || is_one_word && is_id_key(key) && !value.is_null() {
            Self::Identifier
        } else if !is_text || is_time || !text.contains(char::is_alphabetic) {
            Self::Number
        } else if is_one_word {
            Self::Word
        } else if text.split(' ').count() <= NAME_WORDS {
            Self::Name
        } else {
            Self::Phrase
        }
    }
}

/// What a summary of `summary_tokens` shows of a text. A failure gets about a quarter of it.
pub(super) fn excerpt_of(text: &str, is_failure: bool, summary_tokens: usize) -> Excerpt<'_> {
    let bytes = if is_failure {
        summary_tokens
    } else {
        summary_tokens / 2
    };
    let bytes = bytes.max(VALUE_BYTES);
    // A cut of a few bytes would be longer than what it saves.
    Excerpt::new(
        text,
        if text.len() <= bytes + LEAST_CUT {
            usize::MAX
        } else {
            bytes
        },
    )
}

/// Whether a member says that something went wrong, as `status: "FAILED"`, `errors: 2` and `ok: false` do.
pub(super) fn reports_failure(key: &str, value: Value<'_, '_>) -> bool {
    let Some(text) = scalar_text(value) else {
        return false;
    };
    match (key, text) {
        ("ok" | "success" | "passed", "false") => true,
        (_, "" | "0" | "false" | "null") => false,
        ("exit_code" | "exitCode" | "returncode" | "is_error" | "isError", _) => true,
        _ => failure_at(key).is_some() || text.lines().any(|line| failure_at(line).is_some()),
    }
}

/// Whether a map's key is itself an id, as where records are keyed by theirs.
pub(super) fn is_record_id(key: &str) -> bool {
    key.bytes().filter(u8::is_ascii_digit).count() > 2 && is_identifier(key)
}

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-' | '.' | '/' | '@')
}

/// The ASCII words of `text`, without the punctuation at their ends.
pub(super) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let runs = text.split(|character: char| !is_word_character(character));
    runs.map(|run| run.trim_matches(['.', '-', '_']))
        .filter(|word| word.len() >= 3)
}

/// Whether `word` could not be guessed or reworded: a code, a date, a path, an address or a name in a program.
pub(super) fn is_identifier(word: &str) -> bool {
    if !(4..=VALUE_BYTES).contains(&word.len()) || !word.chars().all(is_word_character) {
        return false;
    }
    let count = |test: fn(&u8) -> bool| word.bytes().filter(test).count();
    let digits = count(u8::is_ascii_digit);
    let capitals = count(u8::is_ascii_uppercase);
    if count(u8::is_ascii_alphabetic) == 0 {
        let is_decimal = count(|&byte| byte == b'.') == 1;
        return digits >= 5 && !is_decimal;
    }
    let is_long = word.len() > 4;
    let is_code = digits > 0 && (capitals > 0 || is_long);
    is_code || is_long && (capitals == word.len() || word.contains(['_', '/', '@', '.']))
}

/// Whether `key` is spelled as the keys of ids are, so that even a small number under it names something.
fn is_id_key(key: &str) -> bool {
    let key = key.strip_suffix('s').unwrap_or(key);
    key == "id"
        || ["_id", "-id", "Id", "ID"]
            .iter()
            .any(|end| key.ends_with(end))
}
