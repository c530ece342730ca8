//! What a recorded reply took from its history: paths, identifiers, figures, and the lines that it edits.

use std::collections::BTreeSet;

use serde_json::Value;

/// The arguments in which editing tools take the text to replace.
const OLD_TEXT_KEYS: [&str; 4] = ["old_str", "old_string", "oldText", "old_text"];
/// A shorter line, such as `else:`, is somewhere in any prompt.
const LEAST_LINE_BYTES: usize = 8;

/// Each is [`spelled_plainly`].
#[derive(Default)]
pub(crate) struct Needs {
    pub(crate) values: BTreeSet<String>,
    pub(crate) edited_lines: BTreeSet<String>,
}

impl Needs {
    /// Adds what the model's words, or a call's arguments, use.
    pub(crate) fn add(&mut self, said: &str) {
        match serde_json::from_str(said) {
            Ok(arguments) => self.add_value("", &arguments),
            Err(_) => self.add_text(said),
        }
    }

    /// The same for a value that has been parsed, and stands under `key`.
    pub(crate) fn add_value(&mut self, key: &str, value: &Value) {
        match value {
            Value::String(text) if OLD_TEXT_KEYS.contains(&key) => {
                let lines = text.lines().map(spelled_plainly);
                self.edited_lines
                    .extend(lines.filter(|line| line.len() >= LEAST_LINE_BYTES));
            }
            Value::String(text) => self.add_text(text),
            Value::Number(number) => self.add_text(&number.to_string()),
            Value::Array(items) => items.iter().for_each(|item| self.add_value(key, item)),
            Value::Object(members) => members
                .iter()
                .for_each(|(key, item)| self.add_value(key, item)),
            Value::Null | Value::Bool(_) => {}
        }
    }

    fn add_text(&mut self, text: &str) {
        let ends_token = |letter: char| !letter.is_ascii_alphanumeric() && !"_./-".contains(letter);
        for token in text
            .split(ends_token)
            .map(|token| token.trim_end_matches(['.', '/', '-']))
        {
            if is_path(token) || is_figure(token) {
                self.values.insert(token.into());
            } else {
                self.values.extend(
                    token
                        .split(['.', '/', '-'])
                        .filter(|word| is_identifier(word))
                        .map(String::from),
                );
            }
        }
    }
}

fn is_path(token: &str) -> bool {
    token.len() >= 6
        && token.contains('/')
        && token.contains(|letter: char| letter.is_ascii_alphabetic())
}

/// Five digits or more, with at most one point among them.
fn is_figure(token: &str) -> bool {
    token.len() >= 5
        && token
            .replacen('.', "", 1)
            .bytes()
            .all(|byte| byte.is_ascii_digit())
}

fn is_identifier(word: &str) -> bool {
    let is_joint = |pair: &[u8]| {
        let (left, right) = (pair[0], pair[1]);
        (left.is_ascii_lowercase() && right.is_ascii_uppercase())
            || (left.is_ascii_alphabetic() && right.is_ascii_digit())
            || (left.is_ascii_digit() && right.is_ascii_alphabetic())
    };
    let has_joint =
        word.trim_matches('_').contains('_') || word.as_bytes().windows(2).any(is_joint);
    (word.len() >= 4 && has_joint) || is_figure(word)
}

/// `text` without backslashes and with single blanks, so that it reads alike however often it was
/// put into JSON.
pub(crate) fn spelled_plainly(text: &str) -> String {
    let mut stretches = text.split('\\');
    let mut unescaped = String::from(stretches.next().unwrap_or_default());
    for stretch in stretches {
        let coded = stretch
            .strip_prefix('u')
            .and_then(|rest| u32::from_str_radix(rest.get(..4)?, 16).ok());
        let (letter, rest) = match (
            coded.and_then(char::from_u32),
            stretch.strip_prefix(['n', 'r', 't']),
        ) {
            (Some(letter), _) => (Some(letter), &stretch[5..]),
            (None, Some(rest)) => (Some(' '), rest),
            (None, None) => (None, stretch),
        };
        unescaped.extend(letter);
        unescaped.push_str(rest);
    }
    unescaped.split_whitespace().collect::<Vec<_>>().join(" ")
}
