//! [`is_canonical`] checks the form of a default. A writer leaves a field out only when its
//! canonical text equals the default, so any other spelling would never match.

use crate::escape::{self, Escape};
use crate::spelling::{self, Bare};

/// Keeps the check's recursion shallow enough for firmware.
pub(crate) const MAX_DEFAULT_DEPTH: usize = 16;

/// Whether `text` is one value in canonical form, with no reference in it.
pub(crate) fn is_canonical(text: &str) -> bool {
    value(text, MAX_DEFAULT_DEPTH) == Some("")
}

/// The characters of the canonical value `text`, if it is a string.
#[cfg(feature = "toml")]
pub(crate) fn string(text: &str) -> Option<impl Iterator<Item = char>> {
    if spelling::is_bare_string(text.as_bytes()) {
        return Some(unescaped(text));
    }
    text.starts_with('"').then_some(())?;
    quoted(text).map(|(inside, _)| unescaped(inside))
}

/// The key and the text of each entry of the canonical value `text`, if it opens with `bracket`. The
/// items of an array have empty keys.
#[cfg(feature = "toml")]
pub(crate) fn children(
    text: &str,
    bracket: char,
) -> Option<impl Iterator<Item = (std::string::String, &str)>> {
    let mut rest = text;
    let entries = core::iter::from_fn(move || {
        let entry = rest.get(1..).filter(|entry| entry.len() > 1)?;
        let (name, item) = if bracket == '{' {
            let (name, after) = key(entry)?;
            (name, after.strip_prefix(':')?)
        } else {
            ("", entry)
        };
        rest = value(item, MAX_DEFAULT_DEPTH)?;
        let item = item.get(..item.len() - rest.len())?;
        Some((unescaped(name).collect(), item))
    });
    text.starts_with(bracket).then_some(entries)
}

/// Each reader returns what follows the thing that it read.
fn value(text: &str, depth_left: usize) -> Option<&str> {
    if let Some(rest) = text.strip_prefix('[') {
        items(rest, ']', depth_left.checked_sub(1)?)
    } else if let Some(rest) = text.strip_prefix('{') {
        items(rest, '}', depth_left.checked_sub(1)?)
    } else if text.starts_with('"') {
        let (inside, rest) = quoted(text)?;
        (!spelling::is_bare_string(inside.as_bytes())).then_some(rest)
    } else {
        let (bare, rest) = split_bare(text, spelling::is_special)?;
        match spelling::classify(bare.as_bytes()) {
            Bare::Text | Bare::Reference => {
                spelling::is_bare_string(bare.as_bytes()).then_some(rest)
            }
            _ => Some(rest),
        }
    }
}

fn items(mut text: &str, close: char, depth_left: usize) -> Option<&str> {
    if let Some(rest) = text.strip_prefix(close) {
        return Some(rest);
    }
    let mut previous: Option<&str> = None;
    loop {
        if close == '}' {
            let (name, rest) = key(text)?;
            if previous.is_some_and(|before| unescaped(before).ge(unescaped(name))) {
                return None;
            }
            previous = Some(name);
            text = rest.strip_prefix(':')?;
        }
        text = value(text, depth_left)?;
        match text.strip_prefix(',') {
            Some(rest) => text = rest,
            None => return text.strip_prefix(close),
        }
    }
}

fn key(text: &str) -> Option<(&str, &str)> {
    let is_quoted = text.starts_with('"');
    let (name, rest) = if is_quoted {
        quoted(text)?
    } else {
        split_bare(text, |byte| byte == b':')?
    };
    (spelling::is_bare_key(name.as_bytes()) != is_quoted).then_some((name, rest))
}

fn split_bare(text: &str, ends: fn(u8) -> bool) -> Option<(&str, &str)> {
    text.split_at_checked(text.bytes().position(ends).unwrap_or(text.len()))
}

/// Reads quoted text in which exactly the characters that a writer escapes are escaped, its way.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let bytes = text.as_bytes();
    let mut at = 1;
    loop {
        match *bytes.get(at)? {
            b'"' => return Some((text.get(1..at)?, text.get(at + 1..)?)),
            b'\\' => {
                let (character, end) = escape::read(bytes, at).ok()?;
                let written = Escape::at(character.encode_utf8(&mut [0; 4]).as_bytes(), 0)?;
                if written.as_bytes() != bytes.get(at..end)? {
                    return None;
                }
                at = end;
            }
            _ if Escape::at(bytes, at).is_some() => return None,
            _ => at += 1,
        }
    }
}

/// Characters compare in the same order as their UTF-8 bytes.
fn unescaped(mut text: &str) -> impl Iterator<Item = char> {
    core::iter::from_fn(move || {
        let (character, end) = match text.chars().next()? {
            '\\' => escape::read(text.as_bytes(), 0).ok()?,
            character => (character, character.len_utf8()),
        };
        text = text.get(end..)?;
        Some(character)
    })
}
