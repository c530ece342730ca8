//! What the shape of a value says about it, whatever its domain: [`Shape::of`].

use super::census::{Census, Kind, is_word_character};
use crate::excerpt::{Excerpt, failure_at, has_failure};
pub(super) use crate::recall::scalar_text;
use crate::{Value, View};

/// The longest text that is always kept whole.
pub(super) const VALUE_BYTES: usize = 96;
const _: () = assert!(VALUE_BYTES <= Census::MAX_BYTES);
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
        let census = Census::of(text);
        let is_one_run = !census.has(Kind::Other);
        let starts_with_digit = text.starts_with(|first: char| first.is_ascii_digit());
        let is_time = !is_one_run && starts_with_digit && text.contains(':');
        let is_one_word = is_one_run || !text.contains(' ');
        let is_exact = match is_one_run {
            true => is_identifier(trimmed(text)),
            false => is_one_word && !is_time && words(text).any(is_identifier),
        };
        let has_only =
            |kind: Kind, sign: Kind| census.count(kind) + census.count(sign) == text.len();
        let is_text = matches!(value.view(), View::Text(_));
        if is_exact && has_only(Kind::Lower, Kind::Underscore) {
            Self::Symbol
        } else if is_exact && has_only(Kind::Digit, Kind::Dash) && census.has(Kind::Dash) {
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
#[cfg_attr(for_speed, inline(always))]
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
        _ => failure_at(key).is_some() || has_failure(text),
    }
}

/// Whether a map's key is itself an id, as where records are keyed by theirs.
pub(super) fn is_record_id(key: &str) -> bool {
    key.len() <= VALUE_BYTES && Census::of(key).count(Kind::Digit) > 2 && is_identifier(key)
}

/// A run of word characters, without the punctuation at its ends.
fn trimmed(run: &str) -> &str {
    run.trim_matches(['.', '-', '_'])
}

/// The ASCII words of `text`, without the punctuation at their ends.
pub(super) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let runs = text.split(|character: char| !is_word_character(character));
    runs.map(trimmed).filter(|word| word.len() >= 3)
}

/// Whether `word` could not be guessed or reworded: a code, a date, a path, an address or a name in a program.
pub(super) fn is_identifier(word: &str) -> bool {
    if !(4..=VALUE_BYTES).contains(&word.len()) {
        return false;
    }
    let census = Census::of(word);
    let digits = census.count(Kind::Digit);
    let capitals = census.count(Kind::Capital);
    if census.has(Kind::Other) {
        return false;
    } else if capitals == 0 && !census.has(Kind::Lower) {
        let is_decimal = census.count(Kind::Point) == 1;
        return digits >= 5 && !is_decimal;
    }
    let is_long = word.len() > 4;
    let is_code = digits > 0 && (capitals > 0 || is_long);
    let is_joined =
        census.has(Kind::Underscore) || census.has(Kind::Joint) || census.has(Kind::Point);
    is_code || is_long && (capitals == word.len() || is_joined)
}

/// Whether `key` is spelled as the keys of ids are, so that even a small number under it names something.
fn is_id_key(key: &str) -> bool {
    let key = key.strip_suffix('s').unwrap_or(key);
    key == "id"
        || ["_id", "-id", "Id", "ID"]
            .iter()
            .any(|end| key.ends_with(end))
}
